//! The scenery of the built-in mats, which a story requests with `Scenery: built in`.

use picnic_story::diagnostic::SourceFile;
use picnic_story::model::names_match;

use crate::passes::DEFAULT_MAT;
use crate::syntax::ast::File;
use crate::syntax::parser::Parser;
use crate::syntax::play::parse_play;

/// Each mat's name, and its scenery as a play.
const SCENERY_FILES: [(&str, &str); 4] = [
    ("hilltop", include_str!("../cast/scenery/hilltop.txt")),
    ("meadow", include_str!("../cast/scenery/meadow.txt")),
    ("orchard", include_str!("../cast/scenery/orchard.txt")),
    ("riverside", include_str!("../cast/scenery/riverside.txt")),
];

pub(crate) const SOURCE_COUNT: usize = SCENERY_FILES.len();

pub(crate) fn get_scenery_sources() -> impl Iterator<Item = SourceFile> {
    SCENERY_FILES.into_iter().map(|(mat, text)| SourceFile {
        path: format!("built-in scenery/{mat}.txt"),
        text: text.to_owned(),
    })
}

/// Returns the scenery of the story's mat, if `files` request it and that mat is built in.
/// `sources` are those of [`get_scenery_sources`].
pub(crate) fn parse_requested_scenery<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    sources: &'a [SourceFile],
) -> Option<File<'a>> {
    files.iter().find(|file| file.scenery.built_in)?;
    let mat = files[0].mat.map_or(DEFAULT_MAT, |mat| mat.name());
    let index = (SCENERY_FILES.iter()).position(|entry| names_match(entry.0, mat))?;
    Some(File {
        scenery: parse_play(parser, &sources[index]).scenery,
        is_imported: true,
        ..File::default()
    })
}
