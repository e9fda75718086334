//! The fonts that a story brings for scripts that the built-in typefaces lack.

use std::sync::Arc;

use anyhow::Result;
use picnic_locale::fonts::Typeface;
use picnic_story::diagnostic::Diagnostic;
use picnic_story::{Diagnostics, FileName, Story};

use crate::AssetSource;

/// Maximum size of a font file, which is enough for one weight of a CJK typeface.
const MAX_FONT_BYTES: usize = 20 << 20;
const EXTENSIONS: [&str; 5] = [".ttf", ".otf", ".ttc", ".woff", ".woff2"];

/// A font file that [`Typeface::parse`] accepts.
#[derive(Clone)]
pub struct StoryFont {
    /// The file's path in the story.
    pub path: String,
    /// The file's contents.
    pub bytes: Arc<[u8]>,
}

/// Reads the fonts that `story` names. A name may omit the file's directory.
pub(crate) fn load_fonts(story: &Story, source: &impl AssetSource) -> Result<Vec<StoryFont>> {
    let load_font = |name: &FileName| {
        let path = resolve_path(story, source, name)?;
        let bytes = source.read(path, MAX_FONT_BYTES)?;
        let cause = match bytes.len() {
            0..=MAX_FONT_BYTES => Typeface::parse(&bytes).err(),
            _ => Some(format!("it is over {} MB", MAX_FONT_BYTES >> 20)),
        };
        if let Some(cause) = cause {
            let diagnostic = Diagnostic {
                span: name.origin,
                message: format!("the font {path} cannot be used: {cause}"),
                help: Some("use the .ttf or .otf file of one weight of the typeface".into()),
            };
            return Err(Diagnostics::from_diagnostics(&story.sources, vec![diagnostic]).into());
        }
        Ok(StoryFont {
            path: path.to_owned(),
            bytes: bytes.into(),
        })
    };
    story.fonts.iter().map(load_font).collect()
}

fn resolve_path<'a>(
    story: &Story,
    source: &'a impl AssetSource,
    name: &FileName,
) -> Result<&'a str> {
    let is_font = |path: &&str| {
        EXTENSIONS
            .iter()
            .any(|end| path.to_lowercase().ends_with(end))
    };
    let paths: Vec<_> = source.paths().filter(is_font).collect();
    let file_names = paths.iter().filter_map(|path| path.rsplit('/').next());
    let names: Vec<_> = paths.iter().copied().chain(file_names).collect();
    let cause = "font not found; expected a .ttf or .otf file in the story's directory";
    let matched_name = story.find_file(name, &names, cause)?;
    let index = names.iter().position(|&name| name == matched_name);
    Ok(paths[index.unwrap_or_default() % paths.len()])
}
