//! What English words say of whether a prompt is about code. Any other word is judged by the project.

use super::terms::{Term, term};

const GRAMMAR: &str = "a an the and or but if of to in on at by for with from as is are was were be been being am it \
    its this that these those there here i me my we us our you your he she they them their do does \
    did doing done not no so than then too very can could should would will shall may might must \
    have has had what which who whom whose when why how all any some each more most other such only \
    own same just also about into over under again once out up down off don doesn isn didn ll ve re \
    please";
const EVERYDAY: &str = "able actually ahead already always anything around ask away difference back bad before after \
    best better big bit both call carry change check close come continue correct current different \
    early easy else end enough even ever every everything explain exactly far few find fine first \
    five four full get give go good got great happen hard help hold idea instead keep kind know last \
    later latest leave left less let like line little long look lot make many maybe mean much need \
    never new next nothing now often old one open option part past people place plain plan point \
    prefer pretty probably put question quick quite rather read ready real really right run running \
    second see seem set short show simple since small something soon sort start state status step \
    still stop stuff sure take tell ten thing third three time try turn twice two use using version \
    wait want way well while whole without word work write wrong yet";
const ASIDE: &str = "afternoon agent answer awesome branch brew brief bye chat cheers colleague commit conversation \
    cool cost day dinner disk draft email english evening friday git github hello hey hi hmm hour \
    install joke laptop lunch machine merged manager meeting minute monday morning nah nevermind \
    nice night nope oh ok okay origin perfect poem pr pull push rebase remember reply said say sense \
    sorry sound squash stash summarise summarize talk team terminal thank thanks think thought today \
    told tomorrow translate week weekend year yeah yep yes yesterday";
const TASK: &str = "add allow api argument assert avoid broken bug build class cleanup code comment crash deprecate \
    doc docstring endpoint error exception fail feat feature field fix function handle handler \
    implement improve interface lint logic method module panic param parameter parse perf refactor \
    regression remove rename replace return revert simplify struct support test throw type typo \
    update validate variable where";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It helps to rank files, but any prompt may hold it.
    Everyday,
    /// It belongs to talk, or to chores such as committing.
    Aside,
    /// It belongs to work on code.
    Task,
    Other,
}

pub fn is_grammar(word: &str) -> bool {
    GRAMMAR.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub struct Vocabulary(Vec<(Term, Kind)>);

impl Vocabulary {
    pub fn new() -> Self {
        let lists = [(TASK, Kind::Task), (ASIDE, Kind::Aside), (EVERYDAY, Kind::Everyday)];
        Self(lists.iter().flat_map(|(list, kind)| list.split(' ').map(|word| (term(word), *kind))).collect())
    }

    pub fn kind_of(&self, wanted: Term) -> Kind {
        self.0.iter().find(|(known, _)| *known == wanted).map_or(Kind::Other, |(_, kind)| *kind)
    }
}
