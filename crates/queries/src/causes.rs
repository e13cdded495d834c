use analysis::{Break, Cause, Fault};
use text::{list_at_most, one_line};

/// As `net was renamed to netPrice`.
pub fn what_happened(Break { name, cause, .. }: &Break) -> String {
    // A path or a module is never cut, since the reader may have to type it.
    let is_path = matches!(cause, Cause::Deleted | Cause::Unstaged) || name.contains('/');
    let name = if is_path { name.clone() } else { format!("{name:.100}") };
    let happened = match cause {
        Cause::Renamed(successor) => format!("was renamed to {successor:.60}"),
        Cause::Fault(fault) => return one_line(&what_is_wrong(&name, fault)),
        Cause::MovedTo(path) => format!("has moved to {path}"),
        Cause::Head => "has other types or modifiers now".into(),
        Cause::Removed => "was removed".into(),
        Cause::Deleted => "is gone".into(),
        Cause::InSomeBuilds => "has that name in some builds only".into(),
        Cause::Unstaged => "is not staged".into(),
        Cause::Unexported => "is no longer exported".into(),
        Cause::Private => "is now private".into(),
        Cause::Parameters => "now takes other parameters".into(),
        Cause::Required => "is now required".into(),
        Cause::Unmatched => "is a new case to match".into(),
        Cause::Property => "is now a property".into(),
        Cause::Method => "is now a method".into(),
        Cause::Async => "is now async".into(),
        Cause::NotAsync => "is no longer async".into(),
        Cause::Results => "now gives another number of results".into(),
        Cause::Unimplemented(interfaces) => {
            format!("no longer implements {:.60}", list_at_most(interfaces, 2))
        }
        Cause::MayNotImplement => "may no longer implement a library's interface".into(),
    };
    one_line(&format!("{name} {happened}"))
}

/// With how to mend it, where that is known.
fn what_is_wrong(name: &str, fault: &Fault) -> String {
    let or = |nearest: &Option<String>| {
        nearest.as_ref().map_or(String::new(), |it| format!("; nearest: {it:.60}"))
    };
    let some = |names: &[String]| format!("{:.100}", list_at_most(names, 3));
    match fault {
        Fault::Undefined { nearest } => format!("{name} is not defined{}", or(nearest)),
        Fault::NotImported { home: Some(home) } => format!("{name} is not imported; it is in {home}"),
        Fault::NotImported { home: None } => format!("{name} is not imported"),
        Fault::Unbound => format!("{name} is read before it has a value"),
        Fault::NoModule => format!("{name} leads to no file"),
        Fault::UnknownPackage { package } => format!("{package} is in no manifest of the project"),
        Fault::PackageCycle { through } => format!("importing {name} closes a cycle, through {through}"),
        Fault::NoMember { owner, nearest } => {
            format!("{owner} has no {}{}", name.rsplit('.').next().unwrap_or(name), or(nearest))
        }
        Fault::Invented { object, class, nearest } => {
            format!(
                "nothing defines {name}, and {object:.60} seems to be of class {class:.60}{}",
                or(nearest)
            )
        }
        Fault::TooFewArguments { missing } if missing.iter().all(|it| !it.is_empty()) => {
            format!("{name} is called without {}", some(missing))
        }
        Fault::TooFewArguments { .. } => format!("{name} is called with too few arguments"),
        Fault::TooManyArguments => format!("{name} is called with too many arguments"),
        Fault::UnknownKeyword { keyword, nearest } => format!("{name} takes no {keyword:.60}{}", or(nearest)),
        Fault::MissingFields { missing } => format!("{name} needs {}", some(missing)),
        Fault::Duplicate { first } => format!("{name} is defined already, at {first}"),
        Fault::OtherPackage { package, file } => {
            format!("package {name} is in the folder of package {package:.60}, as {file} has it")
        }
        Fault::Cycle { module, wanted, .. } => {
            format!(
                "importing {name} closes a cycle, which needs {wanted:.60} before {module} has defined it"
            )
        }
    }
}
