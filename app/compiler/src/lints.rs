//! Source-level lints, which the checker reports.

use picnic_story::Story;
use picnic_story::diagnostic::Diagnostic;

use crate::syntax::parser::{Parser, is_play_path};
use crate::syntax::play::rows::{PlayPart, parse_rows};

/// Returns a diagnostic for each row of a play that is not spoken but may have been meant as speech.
pub fn find_ambiguous_rows(story: &Story) -> Vec<Diagnostic> {
    let parser = Parser::new(&story.sources);
    let plays = (story.sources.iter()).filter(|source| is_play_path(&source.path));
    plays
        .flat_map(|source| parse_rows(&source.text, PlayPart::Declarations).1)
        .map(|ambiguity| Diagnostic {
            span: parser.get_span(ambiguity.line),
            message: ambiguity.message.to_owned(),
            help: Some(ambiguity.help.to_owned()),
        })
        .collect()
}
