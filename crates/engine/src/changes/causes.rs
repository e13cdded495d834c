use analysis::{Break, Cause};

/// As `net was renamed to netPrice`.
pub fn what_happened(Break { name, cause, .. }: &Break) -> String {
    let happened = match cause {
        Cause::Renamed(successor) => format!("was renamed to {successor:.60}"),
        Cause::Removed => "was removed".into(),
        Cause::Deleted => "is gone".into(),
        Cause::Moved => "has moved away from what it imports".into(),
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
            format!("no longer implements {:.60}", text::list_at_most(interfaces, 2))
        }
        Cause::MayNotImplement => "may no longer implement a library's interface".into(),
    };
    text::one_line(&format!("{name:.100} {happened}"))
}
