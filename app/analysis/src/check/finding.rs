//! Checker findings, each with a source location and a script that reproduces it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer};
use picnic_story::diagnostic::{Diagnostic, Span};
use picnic_story::{Diagnostics, FileName, SourceLocation, Story};

use super::route::Route;

macro_rules! finding_kinds {
    ($($(#[$doc:meta])* $fault:ident = $name:literal,)*) => {
        /// The kinds of finding, in descending order of severity.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum FindingKind {
            $($(#[$doc])* $fault,)*
        }

        impl FindingKind {
            /// Returns the stable identifier used in reports, such as `dead-end`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$fault => $name,)*
                }
            }
        }
    };
}

finding_kinds! {
    /// The story does not load.
    CompileError = "mistake",
    /// The story becomes idle and no ending is reachable.
    DeadEnd = "dead-end",
    /// The story cycles and no ending is reachable.
    Loop = "loop",
    /// An `Until` or a sensor is never satisfied.
    EndlessWait = "endless-wait",
    /// An entry of `rules` is violated.
    BrokenRule = "broken-rule",
    /// Two scenes use one character or prop at once.
    Conflict = "clash",
    /// A step fails.
    FailedStep = "failed-step",
    /// The dealer cannot deal the requested hand.
    DealFailed = "undealt",
    /// An arc's condition holds only while a higher-priority arc claims its cast.
    HiddenArc = "hidden-arc",
    /// An arc never plays.
    UnreachedArc = "unreached-arc",
    /// An ending is never reached.
    UnreachedEnding = "unreached-ending",
    /// A secret's sticker is never earned.
    UnreachedSticker = "unreached-sticker",
    /// A scene, a beat, a network or an event never plays.
    UnreachedScene = "unreached-scene",
    /// A line is never said, or a choice never offered.
    UnreachedLine = "unreached-line",
    /// A reaction never runs.
    UnreachedReaction = "unreached-reaction",
    /// An ending is unreachable with tap input alone.
    NeedsMoreThanTaps = "needs-more-than-taps",
    /// A line or a choice holds another tool's markup, which would be shown and spoken.
    ForeignMarkup = "foreign-markup",
    /// A row of a play is not spoken, although it may be part of a spoken line.
    AmbiguousRow = "ambiguous-row",
    /// Progress requires an input on a specific tick. Reported as a note.
    NeedsTiming = "needs-timing",
    /// Continual random input prevents an ending. Reported as a note.
    Starvation = "starvation",
    /// One of the story's scripts fails.
    FailingScript = "failing-script",
    /// A referenced picture file is missing.
    MissingPicture = "missing-picture",
    /// Lines have no recording.
    MissingRecording = "missing-recording",
    /// A translation is missing lines.
    MissingTranslation = "missing-translation",
    /// No font has a character of a displayed text.
    MissingGlyph = "missing-glyph",
    /// Built-in texts have no translation into one of the story's languages. Reported as a note.
    EnglishText = "english-text",
    /// A line cannot be wrapped between its words. Reported as a note.
    NoWordBreaks = "no-word-breaks",
    /// The mat or a card has a poor tracking rating.
    WeakMat = "weak-mat",
    /// The tracker would take a card for the mat or for another card.
    SimilarPictures = "similar-pictures",
    /// A document appears to belong to the story but is not loaded.
    IgnoredDocument = "ignored-document",
    /// A recording's name fits several lines, or a line fits several inexact names.
    AmbiguousRecording = "ambiguous-recording",
    /// A recording is played for a line that its name does not quote in full. Reported as a note.
    InexactRecording = "inexact-recording",
    /// A file in the story's directory is not used. Reported as a note.
    UnusedFile = "unused-file",
}

/// A problem or a note. `Display` renders it with source snippets, like a diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The category of the finding.
    pub kind: FindingKind,
    /// A one-sentence description.
    pub message: String,
    /// The source line that the finding refers to.
    pub location: Option<SourceLocation>,
    /// A script that reproduces the finding. For unreached content, it reaches the nearest step.
    pub script: Option<String>,
    rendered: String,
}

impl Finding {
    /// Creates a problem from the diagnostics of a failed compilation or script run.
    pub fn from_diagnostics(kind: FindingKind, diagnostics: &Diagnostics) -> Self {
        let mut finding = Self::from_error(kind, &diagnostics.to_string());
        finding.location = diagnostics.location().cloned();
        finding
    }

    /// Creates a problem from `error`, with no source location.
    pub fn from_error(kind: FindingKind, error: &str) -> Self {
        let error = error.strip_prefix("error: ").unwrap_or(error);
        Self {
            kind,
            message: error.lines().next().unwrap_or_default().to_owned(),
            location: None,
            script: None,
            rendered: format!("problem[{}]: {error}", kind.name()),
        }
    }

    /// Creates a note from `text`, with no source location.
    pub fn from_note(kind: FindingKind, text: &str) -> Self {
        Self {
            rendered: format!("note[{}]: {text}", kind.name()),
            ..Self::from_error(kind, text)
        }
    }

    /// Creates a problem located at the story's reference to `file`.
    pub fn from_file_reference(
        story: &Story,
        file: &FileName,
        kind: FindingKind,
        message: String,
        help: &str,
    ) -> Self {
        FindingBuilder::new(kind, file.origin, message)
            .with_help(help)
            .build_problem(story)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// Builder for a [`Finding`] with a source span.
pub(super) struct FindingBuilder {
    kind: FindingKind,
    span: Span,
    message: String,
    secondary_label: Option<(Span, String)>,
    help: Option<String>,
    route: Option<Route>,
}

impl FindingBuilder {
    pub fn new(kind: FindingKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            span,
            message: message.into(),
            secondary_label: None,
            help: None,
            route: None,
        }
    }

    pub fn from_diagnostic(kind: FindingKind, diagnostic: Diagnostic) -> Self {
        Self {
            help: diagnostic.help,
            ..Self::new(kind, diagnostic.span, diagnostic.message)
        }
    }

    /// Adds a second snippet at `span`, annotated with `label`.
    pub fn with_secondary_label(self, span: Span, label: impl Into<String>) -> Self {
        let secondary_label = Some((span, label.into()));
        Self {
            secondary_label,
            ..self
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        let help = Some(help.into());
        Self { help, ..self }
    }

    pub fn with_route(self, route: Option<Route>) -> Self {
        Self { route, ..self }
    }

    pub fn build_problem(self, story: &Story) -> Finding {
        self.build(story, Level::ERROR.with_name("problem"))
    }

    pub fn build_note(self, story: &Story) -> Finding {
        self.build(story, Level::NOTE)
    }

    fn build(self, story: &Story, level: Level) -> Finding {
        let secondary_label = self.secondary_label.iter().map(|(span, label)| {
            span.to_snippet(&story.sources, |range| {
                AnnotationKind::Context.span(range).label(label)
            })
        });
        let group = (level.primary_title(&self.message).id(self.kind.name()))
            .element(
                (self.span).to_snippet(&story.sources, |range| AnnotationKind::Primary.span(range)),
            )
            .elements(secondary_label)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let location = self.span.to_location(&story.sources);
        let script = self.route.as_ref().map(|route| route.to_script(story));
        Finding {
            kind: self.kind,
            rendered: Renderer::plain().render(&[group]),
            script: script.map(|script| {
                format!(
                    "// {location}: {}\n{script}",
                    self.message.replace('\n', " ")
                )
            }),
            location: Some(location),
            message: self.message,
        }
    }
}
