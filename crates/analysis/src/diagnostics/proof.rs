use super::fault::{Diagnostic, Fault};
use super::{calls, dependencies, invented, members, names, standard};
use crate::checks::Inspection;
use crate::languages::other::is_fixture;
use crate::layout::FileId;
use crate::outline::Outline;
use crate::references::Verdict;
use crate::resolve::Resolver;
use crate::span::Span;

/// Decides which of a file's diagnostics are errors by themselves, with no earlier version to compare with.
pub struct Prover<'a> {
    r: &'a Resolver<'a>,
    file: FileId,
    pub inspection: Inspection,
}

impl<'a> Prover<'a> {
    pub fn of(r: &'a Resolver<'a>, file: FileId) -> Self {
        let language = r.language(file);
        let inspect = |it: &Outline| (language.checks.inspect)((language.dialect)(r.path(file)), it.source());
        Self { r, file, inspection: r.parsed(file).map(inspect).unwrap_or_default() }
    }

    /// Whether the code expects a failure at a place, or is not meant to run.
    pub fn is_expected(&self, at: u32) -> bool {
        is_fixture(self.r.path(self.file)) || self.inspection.guarded.iter().any(|it| it.contains(at))
    }

    /// Whether the code allows for a member or a call that fails at a place.
    pub fn is_probed(&self, at: u32) -> bool {
        self.inspection.probed.iter().any(|it| it.contains(at))
    }

    /// Whether the project has told its checkers to pass over a place. The mark may be on any line of a call, an import or a literal.
    pub fn is_silenced(&self, at: u32) -> bool {
        let (outline, checks) = (self.r.outline(self.file), &self.r.language(self.file).checks);
        let (text, mention) = (outline.source(), outline.mentions_at(at).first());
        let call = mention.and_then(|&it| outline.call_of(it)).map(|it| outline[it].span);
        let import =
            outline.defined_at(at).first().filter(|_| mention.is_some()).map(|&it| outline[it].extent);
        let literal = outline.records.iter().map(|it| it.span).find(|it| it.start == at);
        let lines = call.or(import).or(literal).unwrap_or(Span { start: at, end: at }).whole_lines(text);
        let before = text[..lines.start as usize].lines().next_back().unwrap_or_default();
        lines.of(text).lines().any(|line| (checks.is_silenced)(text, line, before))
    }

    /// With how to mend it, where that is known.
    pub fn prove(&self, found: &Diagnostic) -> Option<(Verdict, Fault)> {
        let r = self.r;
        let as_it_is = |verdict: Option<Verdict>| Some((verdict?, found.fault.clone()));
        let is_of_an_object = found.fault.is_of_a_call()
            || matches!(found.fault, Fault::NoMember { .. } | Fault::Invented { .. });
        match &found.fault {
            _ if is_of_an_object && self.is_probed(found.at) => None,
            _ if self.is_expected(found.at) || self.is_silenced(found.at) => None,
            Fault::Undefined { .. } | Fault::NotImported { .. } => names::prove(r, found),
            Fault::NoMember { owner, .. } => standard::prove(r, found)
                .or_else(|| members::prove(r, found, owner))
                .or_else(|| invented::prove(r, found)),
            Fault::Invented { .. } => invented::prove(r, found),
            Fault::NoModule | Fault::UnknownPackage { .. } => {
                let language = r.language(found.file);
                match (language.checks.place_of_import)(r.layout(), r.path(found.file), &found.name) {
                    Some(place) => {
                        as_it_is((!r.may_have_unlisted(&place, found.file)).then_some(Verdict::Sure))
                    }
                    None => dependencies::prove(r, found),
                }
            }
            Fault::TooFewArguments { .. } | Fault::TooManyArguments | Fault::UnknownKeyword { .. } => {
                as_it_is(standard::prove_misfit(r, found).or_else(|| calls::prove(r, found)))
            }
            Fault::Cycle { is_certain: false, .. } => as_it_is(Some(Verdict::Possible)),
            Fault::Unbound
            | Fault::PackageCycle { .. }
            | Fault::OtherPackage { .. }
            | Fault::MissingFields { .. }
            | Fault::Duplicate { .. }
            | Fault::Cycle { .. } => as_it_is(Some(Verdict::Sure)),
        }
    }
}
