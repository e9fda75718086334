//! References from a story to image, model and sound files.

use unicode_normalization::UnicodeNormalization;

use super::Story;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, suggest_name};

/// The name of a built-in asset or of a file in the story's directory. See [`Story::find_file`].
#[derive(Clone, Debug, Default)]
pub struct FileName {
    /// The name as spelt in the source.
    pub name: String,
    /// The span of the name.
    pub origin: Span,
}

/// Names are equal if they are spelt alike, wherever they are in the source.
impl PartialEq for FileName {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl FileName {
    /// Returns the name as written in the source.
    pub fn as_str(&self) -> &str {
        &self.name
    }
}

/// A [`FileName`] for [`Story::find_picture`].
pub type PictureName = FileName;

impl Story {
    /// Yields the mat's picture and then each card's.
    pub fn iter_marker_names(&self) -> impl Iterator<Item = &PictureName> {
        let cards = self.cards.iter().map(|card| &card.picture);
        [&self.mat].into_iter().chain(cards)
    }

    /// Yields the markers' pictures and then each toy's.
    pub fn iter_picture_names(&self) -> impl Iterator<Item = &PictureName> {
        let toys = self.toys.iter().filter_map(|(_, toy)| toy.picture.as_ref());
        self.iter_marker_names().chain(toys)
    }

    /// Returns the entry of `pictures` that `requested_name` names.
    pub fn find_picture<'a>(
        &self,
        requested_name: &PictureName,
        pictures: &[&'a str],
    ) -> Result<&'a str, Diagnostics> {
        let cause =
            "picture not found; expected a built-in picture or a file in the story's directory";
        self.find_file(requested_name, pictures, cause)
    }

    /// Returns the entry of `names` that matches `requested_name`, ignoring case. Otherwise returns a
    /// diagnostic with the message `cause`.
    pub fn find_file<'a>(
        &self,
        requested_name: &FileName,
        names: &[&'a str],
        cause: &str,
    ) -> Result<&'a str, Diagnostics> {
        let normalize = |name: &str| {
            name.nfc()
                .collect::<String>()
                .to_lowercase()
                .replace('\\', "/")
        };
        let exact_match = names.iter().find(|&&name| name == requested_name.name);
        let matched_name = exact_match.or_else(|| {
            names
                .iter()
                .find(|name| normalize(name) == normalize(&requested_name.name))
        });
        matched_name.copied().ok_or_else(|| {
            let diagnostic = Diagnostic {
                span: requested_name.origin,
                message: cause.into(),
                help: suggest_name(&requested_name.name, names.iter().copied()),
            };
            Diagnostics::from_diagnostics(&self.sources, vec![diagnostic])
        })
    }
}
