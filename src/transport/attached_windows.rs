//! On Windows the daemon's pipe has a name that any user can take first, so the spawned server stays.

use super::{Doubt, Link, Target};

pub async fn connect(_: &Target) -> Result<Link, Doubt> {
    Err(Doubt::Unfamiliar)
}
