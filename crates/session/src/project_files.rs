//! What explore's answers need to know of the files themselves.

use std::path::Path;

use analysis::first_place_of;
use codegraph::explore::ProjectFiles;
use workspace::{ReadContext, Tree};

pub struct FilesOnDisk<'a> {
    pub root: &'a Path,
    pub context: ReadContext<'a>,
}

impl ProjectFiles for FilesOnDisk<'_> {
    fn first_places_of(&self, names: &[&str]) -> Option<Vec<Option<String>>> {
        self.context.ask(&Tree::at(self.root), |workspace| {
            let places = names.iter().map(|name| first_place_of(workspace, name)).collect();
            workspace.has_time().then_some(places)
        })
    }

    fn is_withheld(&self, path: &str) -> bool {
        workspace::is_withheld(self.root, self.context.environment, path)
    }
}
