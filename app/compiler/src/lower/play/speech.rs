//! Lowers a play's spoken lines: their speakers, marks and variables.

use picnic_story::model::{Action, Condition, Node, NodeKind, Operand, StageDirections, Variable};
use picnic_story::state::Chorus;
use picnic_story::{Id, Line};

use crate::lower::compute_fingerprint;
use crate::lower::scope::{OBJECT, Scope};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{
    find_inflected, is_phrase, split_at_word, split_bracketed, split_commas, split_list,
};
use crate::syntax::play::rows::split_speech;

/// Maximum number of lines to which one line with variables expands.
const MAX_LINE_VARIANTS: usize = 101;

/// One way in which a line is spoken.
struct Casting {
    condition: Condition,
    speaker: Operand,
    chorus: Vec<Operand>,
}

/// A line whose variables have been replaced up to some position.
struct PartialLine {
    conditions: Vec<Condition>,
    text: String,
    /// The value of each variable that has been replaced.
    values: Vec<(Id<Variable>, i32)>,
}

impl<'a> Scope<'_, 'a> {
    /// Parses `Speaker (marks): text`. The marks may also follow the colon.
    pub(crate) fn parse_speech(&mut self, row: SourceSlice<'a>) -> Option<Node> {
        let Some((head, text)) = split_speech(row.0) else {
            let help = "write a line like `Ann: Hello!`, and a stage direction in brackets";
            return self
                .parser
                .reject_with_help(row, "this line has no speaker", help);
        };
        let (name, marks) = head.split_at(head.find(['(', '[']).unwrap_or(head.len()));
        let (trailing_marks, text) = split_bracketed(text).unwrap_or(("", text));
        let marks = match split_bracketed(marks) {
            None if !marks.is_empty() => {
                let message = "the speaker's marks have no closing `)`";
                return self.parser.reject(SourceSlice(marks), message);
            }
            Some((_, rest)) if !rest.is_empty() => {
                let message = "unexpected text after the marks; expected one speaker or several, then the marks and a colon";
                return self.parser.reject(SourceSlice(rest), message);
            }
            marks => marks.map_or("", |(contents, _)| contents),
        };
        self.reject_spoken_marks(text)?;
        let mut directions = StageDirections::default();
        for mark in split_commas(marks).chain(split_commas(trailing_marks)) {
            self.apply_direction(mark.0, &mut directions);
        }
        let (castings, lines) = (self.parse_speakers(SourceSlice(name.trim())))
            .zip(self.parse_line_variants(SourceSlice(text)))?;
        self.last_speaker = castings.first().map(|casting| casting.speaker);
        let (mut conditions, mut nodes) = (Vec::new(), Vec::new());
        for casting in &castings {
            for (condition, line) in &lines {
                let mut directions = StageDirections {
                    chorus: casting.chorus.clone(),
                    ..directions.clone()
                };
                self.add_mood_gesture(*line, &mut directions);
                let node = self.create_node(
                    row,
                    NodeKind::Do(Action::Say(casting.speaker, *line, directions)),
                );
                if casting.condition.is_always() && condition.is_always() {
                    return Some(node);
                }
                conditions.push(Condition::All(vec![
                    casting.condition.clone(),
                    condition.clone(),
                ]));
                nodes.push(node);
            }
        }
        Some(self.create_node(row, NodeKind::Switch(conditions, nodes)))
    }

    fn reject_spoken_marks(&mut self, text: &str) -> Option<()> {
        let is_mark = |mark: &SourceSlice| {
            find_inflected(mark.0, &self.story.moods).is_some()
                || find_inflected(mark.0, &self.story.gestures).is_some()
        };
        let parentheticals = (text.match_indices(['(', '[']))
            .filter_map(|(offset, _)| split_bracketed(&text[offset..]));
        let mut marks = parentheticals
            .take(8)
            .flat_map(|(contents, _)| split_commas(contents));
        let message = "this mark would be read aloud; move the mark before the colon";
        marks
            .find(is_mark)
            .map_or(Some(()), |mark| self.parser.reject(mark, message))
    }

    /// Gives a line that has a mood and no gesture one of the mood's gestures.
    fn add_mood_gesture(&self, line: Id<Line>, directions: &mut StageDirections) {
        if let Some(mood) = directions.mood.filter(|_| directions.gestures.is_empty()) {
            // The gesture is selected by a hash of the text, so that editing other lines does not
            // change it.
            let gestures = &self.story.moods[mood].gestures;
            let gesture_index = compute_fingerprint(self.interned.lines.name(line)) >> 32;
            let gesture_index = gesture_index as usize % gestures.len().max(1);
            directions.gestures.extend(gestures.get(gesture_index));
        }
    }

    /// Returns the castings of a line. The first whose condition holds is used.
    fn parse_speakers(&mut self, names: SourceSlice<'a>) -> Option<Vec<Casting>> {
        let cast_first_present = |candidates: Vec<Operand>, is_chorus: bool| {
            let cast = |(index, &speaker): (usize, &Operand)| Casting {
                condition: Condition::OnMat(speaker),
                speaker,
                chorus: candidates[index + 1..]
                    .iter()
                    .copied()
                    .filter(|_| is_chorus)
                    .collect(),
            };
            candidates.iter().enumerate().map(cast).collect::<Vec<_>>()
        };
        let mut speakers = vec![names];
        if self.find_reference(names.0).is_none() {
            let candidates = split_at_word(names, "or");
            if is_phrase(names, &["whoever is here", "someone|somebody|anyone"]) {
                return Some(cast_first_present(self.list_characters(), false));
            } else if let Some(members) = self.find_group(names) {
                return Some(cast_first_present(members, true));
            } else if candidates.len() > 1 {
                let candidates = candidates
                    .into_iter()
                    .flat_map(|part| split_commas(part.0))
                    .collect();
                let candidates = self.lower_all(candidates, |scope, name| {
                    scope.resolve_reference(name, OBJECT)
                })?;
                return Some(cast_first_present(candidates, false));
            } else if let Some(help) = suggest_for_heading(names) {
                return self.parser.reject_with_help(
                    names,
                    format!("there is no character or prop called `{}`", names.0),
                    help,
                );
            }
            speakers = Some(split_list(names, "and|&"))
                .filter(|list| !list.is_empty())
                .unwrap_or(speakers);
        }
        if speakers.len() > Chorus::CAPACITY + 1 {
            let message = format!(
                "at most {} can speak at once; found {}",
                Chorus::CAPACITY + 1,
                speakers.len()
            );
            return self.parser.reject(names, message);
        }
        let mut chorus = self.lower_all(speakers, |scope, name| {
            scope.resolve_reference(name, OBJECT)
        })?;
        let speaker = chorus.remove(0);
        Some(vec![Casting {
            condition: Condition::ALWAYS,
            speaker,
            chorus,
        }])
    }

    /// Parses spoken text. Returns one line for each combination of the values of its variables,
    /// with the condition that selects it.
    pub(crate) fn parse_line_variants(
        &mut self,
        slice: SourceSlice<'a>,
    ) -> Option<Vec<(Condition, Id<Line>)>> {
        let mut rest = self.parse_spoken_text(slice)?;
        let mut lines = vec![PartialLine {
            conditions: Vec::new(),
            text: String::new(),
            values: Vec::new(),
        }];
        while let Some((before, after)) = rest.split_once('{')
            && let Some((name, after)) = after.split_once('}')
        {
            lines.iter_mut().for_each(|line| line.text.push_str(before));
            lines = self.expand_placeholder(lines, SourceSlice(name))?;
            rest = after;
        }
        let intern = |line: PartialLine| {
            Some((
                Condition::All(line.conditions),
                self.intern_line(slice, &(line.text + rest))?,
            ))
        };
        lines.into_iter().map(intern).collect()
    }

    /// Appends `{name}` to `lines`: a variable's value, or the form of `{apple/apples}` that agrees
    /// with the last number. Other text stays as it is, for the checker to report.
    fn expand_placeholder(
        &mut self,
        mut lines: Vec<PartialLine>,
        name: SourceSlice,
    ) -> Option<Vec<PartialLine>> {
        let variables = &self.story.variables;
        let id = variables
            .find_normalized(name.0)
            .filter(|&id| !variables[id].is_flag() && !name.0.contains(['$', '|', ':', '/']));
        let Some(id) = id else {
            for line in &mut lines {
                match (name.0.split_once('/'), line.values.last()) {
                    (Some((singular, _)), Some((_, 1))) => line.text.push_str(singular),
                    (Some((_, plural)), Some(_)) => line.text.push_str(plural),
                    _ => line.text.extend(["{", name.0, "}"]),
                }
            }
            return Some(lines);
        };
        self.mark_read(id);
        let (variable, mut expanded_lines) = (&variables[id], Vec::new());
        for line in lines {
            let known_value = line
                .values
                .iter()
                .find(|entry| entry.0 == id)
                .map(|entry| entry.1);
            for value in known_value.map_or(variable.min..=variable.max, |value| value..=value) {
                if expanded_lines.len() == MAX_LINE_VARIANTS {
                    let message = format!(
                        "this line has more than {MAX_LINE_VARIANTS} versions, one for each value of its variables"
                    );
                    return self.parser.reject_with_help(
                        name,
                        message,
                        "declare a smaller range under `Variables:`, as in `apples: 0 to 5`",
                    );
                }
                expanded_lines.push(PartialLine {
                    conditions: [&line.conditions[..], &[Condition::Within(id, value, value)]]
                        .concat(),
                    text: line.text.clone() + &variable.format_value(value).replace('_', " "),
                    values: [&line.values[..], &[(id, value)]].concat(),
                });
            }
        }
        Some(expanded_lines)
    }

    fn parse_spoken_text(&mut self, slice: SourceSlice<'a>) -> Option<&'a str> {
        if let Some(offset) = slice.0.find("->") {
            let message = "`->` in a spoken line would be read aloud; jump to a beat with a choice or `Go to:`";
            return self.parser.reject(SourceSlice(&slice.0[offset..]), message);
        }
        let quoted_text = (slice.0.strip_prefix('"')).and_then(|text| text.strip_suffix('"'));
        Some(
            quoted_text
                .filter(|text| !text.contains('"'))
                .unwrap_or(slice.0),
        )
    }
}

/// Returns help if the unknown speaker `name` looks like a heading that is misplaced.
fn suggest_for_heading(name: SourceSlice) -> Option<&'static str> {
    let declarations =
        "title|mat|music|language|characters|props|spots|cards|variables|import|priority";
    let entries = [
        ("else", "write `Otherwise:`"),
        (
            "event|goal",
            "an event starts with a row such as `Needs:` or `Effects:`, directly below its name",
        ),
        (
            declarations,
            "declarations go at the top of a file, before its first `Dialogue:` or `Scene:`",
        ),
        (
            "one of",
            "put each variant on its own indented row, below `One of:`",
        ),
        (
            "hint",
            "write a hint with its speaker, as in `Hint: Ann: Shake it!`",
        ),
    ];
    (entries
        .into_iter()
        .find(|entry| is_phrase(name, &[entry.0])))
    .map(|entry| entry.1)
}
