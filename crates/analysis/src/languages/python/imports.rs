//! Which file a dotted name means. The path that Python would search is not written down, so every folder that is
//! no package counts as a root, and the nearest wins.

use std::collections::BTreeSet;

use crate::language::Import;
use crate::layout::{
    FileId, Layout, Listing, extension, file_name, folder, folders_above, inside, join, nearness, stem,
};
use crate::vocabulary::Key;
use crate::words::is_among;

pub const STANDARD_MODULES: &str = "abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop \
    base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd \
    code codecs codeop collections colorsys compileall compression concurrent \
    configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses \
    datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum \
    errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc \
    genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html \
    http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword \
    linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap \
    modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path \
    numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes \
    pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd \
    py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource \
    rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site \
    smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys \
    sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time \
    timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types \
    typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser \
    winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

/// Every module and folder of modules, without an extension, in the order of their last names' keys. Each is the
/// first so many bytes of a file's path.
struct Modules(Vec<(Key, FileId, usize)>);

impl Modules {
    fn of(listing: &Listing) -> Self {
        let (mut modules, mut previous) = (Vec::new(), "");
        for file in listing.under("").filter(|&it| matches!(extension(listing.path(it)), "py" | "pyi")) {
            let path = listing.path(file);
            let bare = &path[..path.len() - extension(path).len() - 1];
            let new_folders = folders_above(path).take_while(|it| inside(it, previous).is_none());
            modules.extend(new_folders.chain([bare]).map(|it| (Key::word(file_name(it)), file, it.len())));
            previous = path;
        }
        modules.sort_unstable();
        Self(modules)
    }

    fn named<'a>(&self, listing: &'a Listing, name: &str) -> BTreeSet<&'a str> {
        let key = Key::word(name);
        let alike = self.0[self.0.partition_point(|it| it.0 < key)..].iter().take_while(|it| it.0 == key);
        alike.map(|it| &listing.path(it.1)[..it.2]).filter(|it| file_name(it) == name).collect()
    }
}

fn at(layout: &Layout, path: &str) -> Option<Import> {
    let files =
        [join(path, "__init__.py"), format!("{path}.py"), join(path, "__init__.pyi"), format!("{path}.pyi")];
    let file = files.iter().find_map(|file| layout.find(file)).map(Import::File);
    let has_modules = || layout.under(path).any(|file| extension(layout.path(file)) == "py");
    file.or_else(|| has_modules().then(|| Import::Folder(path.into())))
}

pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    let name: String = name.chars().filter(|it| !it.is_whitespace() && *it != '\\').collect();
    let dotted = name.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(up) = (name.len() - dotted.len()).checked_sub(1) {
        let path = folders_above(from).nth(up).map(|base| join(base, &relative));
        return path.and_then(|path| at(layout, path.trim_end_matches('/'))).unwrap_or(Import::Lost);
    }
    let top = dotted.split('.').next().unwrap_or_default();
    let is_standard = is_among(STANDARD_MODULES, top);
    let is_package = |path: &str| layout.find(&join(path, "__init__.py")).is_some();
    let modules = layout.derived(Modules::of);
    let ranked = modules.named(layout, file_name(&relative)).into_iter().filter_map(|path| {
        let root = path
            .strip_suffix(&relative)
            .filter(|root| root.is_empty() || root.ends_with('/'))?
            .trim_end_matches('/');
        let is_above = inside(root, from).is_some();
        let found = at(layout, path)?;
        let is_file = matches!(found, Import::File(_));
        let is_root = !is_package(root);
        // A stray `__init__.py` may be in a root, but a package's subpackage is none.
        let may_be_root = is_root || (is_above && (root.is_empty() || !is_package(folder(root))));
        // Any other folder with no `__init__.py` is likelier a namespace, whose `json` hides nothing.
        let is_on_path = root.is_empty() || is_among("src lib", root) || root == folder(from);
        let counts = if is_standard { is_root && is_above && is_file && is_on_path } else { may_be_root };
        counts.then(|| {
            ((is_root, is_file, is_above, nearness(&join(root, "_"), from), !root.contains("build/")), found)
        })
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|it| std::cmp::Reverse(it.0));
    match &ranked[..] {
        [best, next, ..] if best.0 == next.0 => Import::Lost,
        // Inside a package only a script finds its neighbour so, and a module finds a library of that name.
        [((false, ..), _), ..] if is_package(folder(from)) && !dotted.contains('.') => Import::Lost,
        [best, ..] => best.1.clone(),
        [] if is_standard => Import::Foreign,
        // The project may be the inside of a package, or a build may give a folder the package's name.
        [] => match relative.split_once('/').map_or("", |it| it.1) {
            rest if is_package("") => at(layout, rest).filter(|_| !rest.is_empty()).unwrap_or(Import::Lost),
            rest if !rest.is_empty()
                && ["src", "lib"].iter().any(|it| layout.find(&format!("{it}/{rest}.py")).is_some()) =>
            {
                Import::Lost
            }
            _ if !modules.named(layout, top).is_empty() => Import::Lost,
            _ => Import::Foreign,
        },
    }
}

/// `module` is a file, or a folder with a `/` at its end.
pub fn submodule(layout: &Layout, module: &str, name: &str) -> Option<Import> {
    at(layout, &join(folder(module), name)).filter(|_| matches!(stem(module), "__init__" | ""))
}
