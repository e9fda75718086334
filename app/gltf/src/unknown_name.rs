//! The error for a clip or node that a story names and its model lacks.

use std::fmt;

use picnic_story::FileName;
use picnic_story::diagnostic::{Diagnostic, suggest_name};

/// The names that a model lacks. [`Models::load`](crate::Models::load) renders them with their
/// source lines.
#[derive(Debug, Default)]
pub(crate) struct UnknownNames(pub Vec<Diagnostic>);

impl UnknownNames {
    /// Records that the model has no `kind` called `name` among `candidates`.
    pub fn push(&mut self, name: &FileName, kind: &str, candidates: &[&str]) {
        self.0.push(Diagnostic {
            span: name.origin,
            message: format!("the model has no {kind} called `{:.64}`", name.as_str()),
            help: Some(format!(
                "{}`picnic model FILE` lists what a model has",
                suggest_name(name.as_str(), candidates.iter().copied())
                    .map_or_default(|suggestion| suggestion + "\n")
            )),
        });
    }
}

impl fmt::Display for UnknownNames {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.iter()).try_for_each(|diagnostic| writeln!(formatter, "{}", diagnostic.message))
    }
}

impl std::error::Error for UnknownNames {}
