use crate::languages::other::is_among_tests;
use crate::references::{Defined, Role, Site, Uses, Verdict};
use crate::resolve::{Resolver, Symbol};

const MAX_USERS: usize = 12;
const BYTES_FOR_A_CHANGE: usize = 3 << 19;
/// A look-up has parsed the direct users already, and its tests are an aside.
const BYTES_FOR_A_LOOK_UP: usize = 1 << 16;

/// Something whose tests are wanted. It belongs to the workspace that gave it.
#[derive(Clone, Debug)]
pub struct Seed {
    pub path: String,
    /// Empty for a whole file.
    pub name: String,
    pub(super) symbol: Option<Symbol>,
    /// Files that use it, each with the chance that it runs it.
    pub(super) users: Vec<(String, f32)>,
    /// The places outside tests that it has broken: each one's file, and the definition around it.
    pub(super) broken: Vec<(String, Option<String>)>,
    /// How much may be parsed to follow it.
    pub(super) budget: usize,
}

impl Seed {
    pub fn of_file(path: &str) -> Self {
        Self {
            path: path.into(),
            name: String::new(),
            symbol: None,
            users: Vec::new(),
            broken: Vec::new(),
            budget: BYTES_FOR_A_CHANGE,
        }
    }

    pub fn is_test(&self) -> bool {
        is_among_tests(&self.path)
    }

    pub fn of_uses(uses: &Uses) -> Vec<Self> {
        let seed = |(defined, &symbol): (&Defined, _)| Self {
            name: defined.full_name(),
            symbol: Some(symbol),
            budget: BYTES_FOR_A_LOOK_UP,
            ..Self::of_file(&defined.path)
        };
        let of_sites = Self { budget: BYTES_FOR_A_LOOK_UP, ..Self::of_sites("", "?", &uses.sites) };
        let files = uses.defined.iter().filter(|_| uses.symbols.is_empty());
        let files = files.map(|it| Self { budget: BYTES_FOR_A_LOOK_UP, ..Self::of_file(&it.path) });
        uses.defined.iter().zip(&uses.symbols).map(seed).chain(files).chain([of_sites]).collect()
    }

    pub(crate) fn of_symbol(r: &Resolver, symbol: Symbol) -> Self {
        Self {
            name: r.outline(symbol.file).qualified_name(symbol.id),
            symbol: Some(symbol),
            ..Self::of_file(r.path(symbol.file))
        }
    }

    /// A lost name leads nowhere, so the way to its tests goes through the code that still uses it.
    pub(crate) fn of_break(path: &str, name: &str, sites: &[Site]) -> Self {
        let runs = |site: &&Site| site.verdict == Verdict::Sure && site.role != Role::Import;
        let outside_tests = sites.iter().filter(runs).filter(|site| !is_among_tests(&site.path));
        let broken =
            outside_tests.take(MAX_USERS).map(|site| (site.path.clone(), site.within.clone())).collect();
        Self { broken, ..Self::of_sites(path, name, sites) }
    }

    fn of_sites(path: &str, name: &str, sites: &[Site]) -> Self {
        let chance = |site: &Site| match (site.verdict, site.role) {
            (_, Role::Import | Role::InString | Role::Text) => 0.05,
            (Verdict::Sure, _) => 0.7,
            (Verdict::Possible, _) => 0.1,
        };
        let of_file = |sites: &[Site]| {
            (sites[0].path.clone(), 1.0 - sites.iter().map(|it| 1.0 - chance(it)).product::<f32>())
        };
        let mut users: Vec<_> =
            sites.chunk_by(|a, b| a.path == b.path).map(of_file).filter(|it| is_among_tests(&it.0)).collect();
        users.sort_by(|a, b| b.1.total_cmp(&a.1));
        users.truncate(MAX_USERS);
        Self { name: name.into(), users, ..Self::of_file(path) }
    }
}
