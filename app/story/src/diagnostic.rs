//! Diagnostics for story source files, rendered with the offending line.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

/// Maximum number of diagnostics rendered. More usually share one cause and obscure it.
const MAX_RENDERED_DIAGNOSTICS: usize = 20;

/// A source file's text, normalised to LF line endings and NFC.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path shown in diagnostics.
    pub path: String,
    /// The normalised contents.
    pub text: String,
}

/// A byte range in the source file at index `file`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The index of the source file.
    pub file: u16,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

/// A line in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The story directory as given by the caller, followed by the relative path.
    pub file: String,
    /// One-based line number.
    pub line: usize,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Span {
    /// Returns the file and line in `sources` at which the span starts.
    pub fn to_location(self, sources: &[SourceFile]) -> SourceLocation {
        let SourceFile { path, text } = &sources[usize::from(self.file)];
        SourceLocation {
            file: path.clone(),
            line: text[..self.start as usize].matches('\n').count() + 1,
        }
    }

    /// Formats the span as `file:line: text`, with the first line of its text.
    pub fn format_citation(self, sources: &[SourceFile]) -> String {
        let text = &sources[usize::from(self.file)].text[self.start as usize..self.end as usize];
        let first_line = text.lines().next().unwrap_or_default();
        format!("{}: {first_line}", self.to_location(sources))
    }

    /// Returns a snippet that annotates only the span's first line, to keep multi-line steps short.
    pub fn to_snippet<'a>(
        self,
        sources: &'a [SourceFile],
        annotate: impl FnOnce(Range<usize>) -> Annotation<'a>,
    ) -> Snippet<'a, Annotation<'a>> {
        let SourceFile { path, text } = &sources[usize::from(self.file)];
        let (start, end) = (self.start as usize, self.end as usize);
        let end = text[start..end]
            .find('\n')
            .map_or(end, |length| start + length);
        Snippet::source(text)
            .path(path)
            .annotation(annotate(start..end))
    }

    /// The empty span at the start of the first file, used to report missing fields.
    pub const START: Self = Self {
        file: 0,
        start: 0,
        end: 0,
    };
}

/// One error at a source span.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// The offending text.
    pub span: Span,
    /// The error message.
    pub message: String,
    /// A suggested fix.
    pub help: Option<String>,
}

/// All errors in a story or script. `Display` renders each one's file, source line and message.
#[derive(Clone)]
pub struct Diagnostics {
    rendered: String,
    summary: String,
    first_location: Option<SourceLocation>,
    /// The individual diagnostics. Empty if `self` is a single diagnostic or has no location.
    parts: Vec<Self>,
}

impl Diagnostics {
    /// Returns each message and help text on its own line, without source snippets.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Returns the individual diagnostics, including those beyond `MAX_RENDERED_DIAGNOSTICS`.
    pub fn parts(&self) -> &[Self] {
        if self.parts.is_empty() {
            std::slice::from_ref(self)
        } else {
            &self.parts
        }
    }

    /// Returns the location of the first diagnostic, if it has one.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.first_location.as_ref()
    }

    /// Sorts, deduplicates and renders `diagnostics`, whose spans point into `sources`.
    pub fn from_diagnostics(sources: &[SourceFile], mut diagnostics: Vec<Diagnostic>) -> Self {
        diagnostics.sort();
        diagnostics.dedup();
        let mut rendered: Vec<_> = (diagnostics.iter().take(MAX_RENDERED_DIAGNOSTICS))
            .map(|diagnostic| render_diagnostic(sources, diagnostic))
            .collect();
        let parts = split_diagnostics(sources, &diagnostics, &rendered);
        if diagnostics.len() > MAX_RENDERED_DIAGNOSTICS {
            rendered.push(format!(
                "and {} more",
                diagnostics.len() - MAX_RENDERED_DIAGNOSTICS
            ));
        }
        let summary: Vec<_> = (diagnostics.iter().take(MAX_RENDERED_DIAGNOSTICS))
            .flat_map(|diagnostic| {
                [diagnostic.message.as_str()]
                    .into_iter()
                    .chain(diagnostic.help.as_deref())
            })
            .collect();
        Self {
            rendered: rendered.join("\n\n"),
            summary: summary.join("\n"),
            first_location: diagnostics
                .first()
                .map(|diagnostic| diagnostic.span.to_location(sources)),
            parts,
        }
    }

    /// Creates a diagnostic for the file at `path` as a whole, with no source line.
    pub fn from_file_error(path: &str, message: impl fmt::Display) -> Self {
        let summary = format!("{path}: {message}");
        Self {
            rendered: format!("error: {summary}"),
            summary,
            first_location: None,
            parts: Vec::new(),
        }
    }
}

/// Splits sorted `diagnostics` into parts. `rendered_texts` holds the text of the leading ones.
fn split_diagnostics(
    sources: &[SourceFile],
    diagnostics: &[Diagnostic],
    rendered_texts: &[String],
) -> Vec<Diagnostics> {
    let mut parts = Vec::new();
    for group in diagnostics.chunk_by(|a, b| a.span.file == b.span.file) {
        let SourceFile { path, text } = &sources[usize::from(group[0].span.file)];
        // Lines are counted incrementally, so the cost is linear in the file's size.
        let (mut offset, mut line) = (0, 1);
        for Diagnostic { span, message, .. } in group {
            line += text[offset..span.start as usize].matches('\n').count();
            offset = span.start as usize;
            let file = path.clone();
            let rendered_text = rendered_texts.get(parts.len()).cloned();
            parts.push(Diagnostics {
                rendered: rendered_text
                    .unwrap_or_else(|| format!("error: {message}\n --> {path}:{line}")),
                summary: message.clone(),
                first_location: Some(SourceLocation { file, line }),
                parts: Vec::new(),
            });
        }
    }
    parts
}

fn render_diagnostic(sources: &[SourceFile], diagnostic: &Diagnostic) -> String {
    let snippet =
        (diagnostic.span).to_snippet(sources, |range| AnnotationKind::Primary.span(range));
    let group = Level::ERROR
        .primary_title(&diagnostic.message)
        .element(snippet)
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::plain().render(&[group])
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl std::error::Error for Diagnostics {}

/// Returns help text with the entry of `names` most similar to `input`, or with all names if none
/// is similar.
pub fn suggest_name<'a>(input: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    const MAX_LISTED_NAMES: usize = 30;
    let input: String = input.to_lowercase().chars().take(64).collect();
    let names: Vec<_> = names.collect();
    let similarity =
        |name: &str| strsim::normalized_damerau_levenshtein(&input, &name.to_lowercase());
    let closest_name =
        (names.iter().rev()).max_by(|a, b| similarity(a).total_cmp(&similarity(b)))?;
    Some(
        if similarity(closest_name) >= 0.5 || names.len() > MAX_LISTED_NAMES {
            format!("did you mean `{closest_name}`?")
        } else {
            format!("expected one of `{}`", names.join("`, `"))
        },
    )
}
