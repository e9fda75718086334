//! Groups a play's rows into declarations, dialogues, scenes and events.

use picnic_story::diagnostic::SourceFile;

use super::beats::parse_beat;
use super::blocks::Header;
use super::directors::{is_event_note, parse_roles};
use super::pattern::{is_phrase, match_any, match_pattern};
use super::rows::{self, PlayPart, join_rows, parse_ending, parse_go_to, strip_heading};
use super::{declarations, mentions};
use crate::syntax::ast::{
    Arc, Beat, Dialogue, File, InterruptPolicy, NoteKind, Role, Scene, SceneTemplate,
};
use crate::syntax::parser::{Entries, Parser, SourceSlice};

/// The rows that make a scene part of the dominoes library.
const TEMPLATE_NOTES: [(&str, NoteKind); 9] = [
    ("theme", NoteKind::Theme),
    ("themes", NoteKind::Theme),
    ("episode", NoteKind::Episode),
    ("plot", NoteKind::Plot),
    ("resolves", NoteKind::Resolves),
    ("actions", NoteKind::Actions),
    ("cast", NoteKind::Cast),
    ("props", NoteKind::Props),
    ("stays", NoteKind::Stays),
];

#[derive(Clone, Copy)]
enum SectionKind {
    Dialogue,
    Scene,
    Event,
    Goal,
}

/// Returns the kind and the name of the section that `rows` start with, if they start one.
fn parse_section_heading<'a>(rows: &[SourceSlice<'a>]) -> Option<(SectionKind, SourceSlice<'a>)> {
    let (head, name) = rows.first()?.0.split_once(':')?;
    let is_heading = |heading: &str| head.trim_end().eq_ignore_ascii_case(heading);
    // Without a note below it, `Goal: Hello!` is a line whose speaker is called Goal.
    let has_note = || rows.get(1).is_some_and(|&row| is_event_note(row));
    let kind = match () {
        () if is_heading("dialogue") => SectionKind::Dialogue,
        () if is_heading("scene") => SectionKind::Scene,
        () if is_heading("event") && has_note() => SectionKind::Event,
        () if is_heading("goal") && has_note() => SectionKind::Goal,
        () => return None,
    };
    Some((kind, SourceSlice(name.trim())))
}

/// Splits `rows` before the first one that starts a section.
fn split_at_section<'r, 'a>(rows: &'r [SourceSlice<'a>]) -> [&'r [SourceSlice<'a>]; 2] {
    let start = (0..rows.len()).find(|&index| parse_section_heading(&rows[index..]).is_some());
    rows.split_at(start.unwrap_or(rows.len())).into()
}

pub(crate) fn parse_play<'a>(parser: &mut Parser<'a>, source: &'a SourceFile) -> File<'a> {
    let (mut file, text) = (File::default(), source.text.as_str());
    file.is_play = true;
    let all_rows = rows::split_rows(text, PlayPart::Declarations);
    for &row in &all_rows {
        mentions::scan_row(&mut file.mentions, row);
    }
    let [declaration_rows, mut rest] = split_at_section(&all_rows);
    declarations::parse_declarations(parser, &mut file, declaration_rows, text);
    while let Some((kind, name)) = parse_section_heading(rest) {
        let [body, next_sections] = split_at_section(&rest[1..]);
        let body_text = join_rows(text, body).unwrap_or(name);
        match kind {
            SectionKind::Dialogue => {
                let dialogue = parse_dialogue(parser, (name, rest[0]), body, text);
                file.dialogues.0.push((name, dialogue));
            }
            SectionKind::Scene => add_scene(parser, &mut file, name, body, text),
            SectionKind::Event => file.events.0.push((name, body_text)),
            SectionKind::Goal => file.goals.0.push((name, body_text)),
        }
        rest = next_sections;
    }
    file
}

fn parse_dialogue<'a>(
    parser: &mut Parser<'a>,
    (name, heading): (SourceSlice<'a>, SourceSlice<'a>),
    rows: &[SourceSlice<'a>],
    text: &'a str,
) -> Dialogue<'a> {
    let mut dialogue = Dialogue::default();
    // Each beat's name, the rows with which it starts and ends, and its own rows.
    let mut beats = vec![(name, [heading; 2], Vec::new())];
    for &row in rows {
        if let Some(name) = strip_heading(row, "beat") {
            beats.push((name, [row; 2], Vec::new()));
            continue;
        }
        let is_first_beat = beats.len() == 1;
        let (_, [_, last_row], beat_rows) = beats.last_mut().expect("`beats` starts non-empty");
        *last_row = row;
        if let Some(trigger) = strip_heading(row, "starts") {
            if dialogue.opens || dialogue.on.is_some() {
                let message = "a dialogue may have only one `Starts`; join its events with `or`";
                parser.reject::<()>(row, message);
            }
            parse_trigger(&mut dialogue, trigger);
        } else if let Some(line) = strip_heading(row, "resume") {
            dialogue.resume.push(line);
        } else if let Some(policy) = parse_interrupt_policy(row) {
            dialogue.interrupted = Some(policy);
        } else if let Some(line) =
            rows::parse_hint(row).filter(|_| is_first_beat && beat_rows.is_empty())
        {
            dialogue.hint = Some(line);
        } else {
            beat_rows.push(row);
        }
    }
    let skipped_count = usize::from(beats[0].2.is_empty());
    for (name, bounds, rows) in beats.into_iter().skip(skipped_count) {
        let beat = Beat {
            text: join_rows(text, &bounds),
            ..parse_beat(parser, &rows, text)
        };
        dialogue.beats.0.push((name, beat));
    }
    dialogue
}

fn parse_interrupt_policy(row: SourceSlice) -> Option<InterruptPolicy> {
    let policy = SourceSlice(strip_heading(row, "interrupted")?.0.trim_end_matches('.'));
    (is_phrase(policy, &["restart|restarts"]).then_some(InterruptPolicy::Restart)).or(is_phrase(
        policy,
        &["resume|resumes"],
    )
    .then_some(InterruptPolicy::Resume))
}

fn parse_trigger<'a>(dialogue: &mut Dialogue<'a>, trigger: SourceSlice<'a>) {
    let (mut during_choices, mut once) = (false, false);
    let mut strip_clauses = |mut text: SourceSlice<'a>| loop {
        text.0 = text.0.trim_end_matches([',', '.']);
        if let Some(rest) = match_any(text, &["_ during a choice"]) {
            (text, during_choices) = (rest, true);
        } else if let Some(rest) =
            match_any(text, &["_ only once", "_ once"]).filter(|rest| rest.0.ends_with(','))
        {
            (text, once) = (rest, true);
        } else {
            return text;
        }
    };
    let mut trigger = strip_clauses(trigger);
    if let Some([event, condition]) = match_pattern(trigger, "_ if _") {
        (trigger, dialogue.when) = (strip_clauses(event), Some(condition));
    }
    (dialogue.during_choices, dialogue.once) = (during_choices, once);
    if is_phrase(trigger, &["at the beginning|start"]) {
        dialogue.opens = true;
    } else if let Some(condition) =
        match_any(trigger, &["while _"]).filter(|_| dialogue.when.is_none())
    {
        (dialogue.opens, dialogue.interrupts, dialogue.when) = (true, true, Some(condition));
    } else {
        dialogue.on = Some(trigger);
    }
}

/// Adds a scene of the dominoes library, a scene that others play, or an arc.
fn add_scene<'a>(
    parser: &mut Parser<'a>,
    file: &mut File<'a>,
    name: SourceSlice<'a>,
    rows: &[SourceSlice<'a>],
    text: &'a str,
) {
    let parse_note = |row: SourceSlice<'a>| {
        let (head, value) = row.0.split_once(':')?;
        let note = TEMPLATE_NOTES
            .iter()
            .find(|note| note.0.eq_ignore_ascii_case(head.trim()))?;
        Some((note.1, SourceSlice(value.trim())))
    };
    let notes: Vec<_> = rows.iter().filter_map(|&row| parse_note(row)).collect();
    for &row in rows {
        let rest = Header::parse(row).map_or(row, |(_, rest)| rest);
        let choice = rows::strip_choice_bullet(rest).filter(|_| rest.0.contains("->"));
        let has_branches = (parse_go_to(rest).or(choice).or(strip_heading(row, "beat"))).is_some();
        if !notes.is_empty() && (has_branches || parse_ending(rest).is_some()) {
            let message = "a scene cannot contain beats, choices or endings; the tiles determine the next scene";
            parser.reject::<()>(row, message);
        } else if has_branches {
            let help = "start it with `Dialogue:` rather than `Scene:`";
            parser.reject_with_help::<()>(row, "a scene cannot contain beats or choices", help);
        }
    }
    if !notes.is_empty() {
        let lines = rows
            .iter()
            .copied()
            .filter(|&row| parse_note(row).is_none());
        let lines = lines.collect();
        return file.templates.push(SceneTemplate { name, notes, lines });
    }
    let (mut roles, mut trigger, mut steps) = (Entries::default(), Dialogue::default(), rows);
    while let Some((&row, rest)) = steps.split_first() {
        if let Some(list) = strip_heading(row, "roles") {
            roles.0.extend(
                parse_roles(list).map(|(role, kind)| (role, parse_role_kind(parser, kind))),
            );
        } else if let Some(text) = strip_heading(row, "starts") {
            parse_trigger(&mut trigger, text);
        } else if let Some(policy) = parse_interrupt_policy(row) {
            trigger.interrupted = Some(policy);
        } else {
            break;
        }
        steps = rest;
    }
    let Some(steps) = join_rows(text, steps) else {
        let message = "this scene is empty; expected at least one line or stage direction";
        return parser.reject(name, message).unwrap_or_default();
    };
    if let Some(event) = trigger.on {
        let message = "a scene starts `at the beginning` or `while` a condition holds";
        parser.reject_with_help::<()>(
            event,
            message,
            "start it with `Dialogue:` rather than `Scene:`",
        );
    } else if !trigger.opens {
        file.scenes.0.push((name, Scene { roles, steps }));
    } else if let Some(&(role, _)) = roles.0.first() {
        parser.reject::<()>(role, "a scene with `Starts` cannot have roles");
    } else {
        let arc = Arc {
            when: trigger.when,
            interrupted: trigger.interrupted,
            steps,
            is_background: !trigger.interrupts,
        };
        file.arcs.0.push((name, arc));
    }
}

fn parse_role_kind(parser: &mut Parser, kind: Option<SourceSlice>) -> Role {
    let Some(kind) = kind.map(super::pattern::strip_article) else {
        return Role::Character;
    };
    let kinds = [
        ("character", Role::Character),
        ("prop", Role::Prop),
        ("spot", Role::Spot),
    ];
    let entry = kinds.into_iter().find(|entry| is_phrase(kind, &[entry.0]));
    let entry = entry.or_else(|| {
        parser.report_unknown_name(kind, "kind of role", kinds.iter().map(|entry| entry.0))
    });
    entry.map_or(Role::Character, |entry| entry.1)
}
