//! Short status notices for the designer overlay.

use bevy::prelude::*;

use crate::schedule::AppSystems;

const DISPLAY_SECONDS: f32 = 4.0;
const MAX_CHARACTERS: usize = 140;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveNotice>()
        .add_systems(Update, expire_notice.in_set(AppSystems::Animate));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Success,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub severity: Severity,
    pub heading: String,
    /// The source line that the notice refers to, or empty.
    pub source_line: String,
    pub detail: String,
}

impl Notice {
    pub fn new(severity: Severity, heading: &str, detail: &str) -> Self {
        Self {
            severity,
            heading: format_for_display(heading),
            source_line: String::new(),
            detail: format_for_display(detail),
        }
    }

    /// Summarises the first diagnostic in `text`, which is in the terminal format.
    pub fn from_diagnostics(text: &str) -> Self {
        let first_diagnostic = text.split("\n\n").next().unwrap_or_default();
        let iter_rows = || first_diagnostic.lines().map(str::trim);
        let find_suffix = |prefix| iter_rows().find_map(|row| row.strip_prefix(prefix));
        let cause = find_suffix("error: ").unwrap_or(first_diagnostic);
        let source_line = iter_rows().find_map(|row| {
            let (line_number, line) = row.split_once('|')?;
            line_number
                .trim()
                .parse::<u32>()
                .is_ok()
                .then_some(line.trim())
        });
        // Keeps the last two path components, since the full path may be wider than the screen.
        let location = find_suffix("--> ").map(|location| {
            let start_index = location
                .rmatch_indices('/')
                .nth(1)
                .map_or(0, |separator| separator.0 + 1);
            &location[start_index..]
        });
        let remaining_count = text.matches("\n\nerror: ").count();
        let remaining_note =
            (remaining_count > 0).then(|| format!("({remaining_count} more in the studio)"));
        let detail = [location, find_suffix("= help: "), remaining_note.as_deref()];
        let detail: Vec<_> = detail.into_iter().flatten().collect();
        Self {
            source_line: truncate_text(source_line.unwrap_or_default()),
            ..Self::new(Severity::Error, cause, &detail.join("   "))
        }
    }

    /// Like [`Notice::from_diagnostics`], but without a source location.
    pub fn from_command_error(text: &str) -> Self {
        Self {
            detail: String::new(),
            ..Self::from_diagnostics(text)
        }
    }
}

/// Truncates `text` and replaces backquotes, which the font draws as accents.
fn format_for_display(text: &str) -> String {
    truncate_text(&text.replace('`', "\""))
}

fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The displayed notice and its remaining seconds.
#[derive(Resource, Default)]
pub(crate) struct ActiveNotice(Option<(Notice, f32)>);

impl ActiveNotice {
    pub fn show_notice(&mut self, notice: Notice) {
        self.0 = Some((notice, DISPLAY_SECONDS));
    }

    pub fn get_notice(&self) -> Option<&Notice> {
        self.0.as_ref().map(|entry| &entry.0)
    }
}

fn expire_notice(time: Res<Time>, mut active_notice: ResMut<ActiveNotice>) {
    active_notice.0.take_if(|(_, remaining_seconds)| {
        *remaining_seconds -= time.delta_secs();
        *remaining_seconds <= 0.0
    });
}
