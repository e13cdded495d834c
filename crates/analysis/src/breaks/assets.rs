//! Imports of data, a style sheet or a picture that was deleted.

use super::report::{Break, Cause};
use crate::coverage::Coverage;
use crate::language::Import;
use crate::layout::{FileId, stem};
use crate::outline::{Form, Region};
use crate::references::{Hit, Role, Verdict, sites};
use crate::resolve::Resolver;
use crate::vocabulary::Key;

pub fn lost_asset(r: &Resolver, asset: FileId, coverage: &mut Coverage) -> Option<Break> {
    let (workspace, path, mut hits) = (r.workspace, r.path(asset), Vec::new());
    let mut files = r.files_with(Key::name(stem(path)));
    let as_imported = format!("/{}", stem(path));
    files.retain(|&it| {
        workspace.language(it).is_some() && workspace.read(it).is_ok_and(|text| text.contains(&as_imported))
    });
    workspace.prepare(&files);
    for file in files {
        let Ok(outline) = workspace.outline(file).map_err(|gap| gap.map(|it| coverage.add(it, r.path(file))))
        else {
            continue;
        };
        for expr in outline.expression_ids().filter(|&it| outline[it].form == Form::Module) {
            let import = |layout| (r.language(file).import)(layout, r.path(file), outline.spelling(expr));
            let at = outline[expr].span.start;
            if matches!(import(&workspace.earlier_layout), Import::File(it) if it == asset)
                && !matches!(import(&workspace.layout), Import::File(_))
            {
                let is_sure = outline.region_at(at) != Some(Region::String);
                hits.push(Hit::new(
                    file,
                    at,
                    if is_sure { Verdict::Sure } else { Verdict::Possible },
                    Role::Import,
                ));
            }
        }
    }
    hits.first().filter(|it| !r.may_have_unlisted(path, it.file)).map(|_| Break {
        name: path.into(),
        cause: Cause::Deleted,
        origins: vec![path.into()],
        sites: sites(r, &hits),
        faint_files: Vec::new(),
    })
}
