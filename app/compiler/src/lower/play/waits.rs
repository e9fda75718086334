//! Lowers the stage directions that wait for the player.

use picnic_story::model::{
    Action, Condition, InputPattern, InputWait, Node, NodeKind, Operand, StageDirections,
};
use picnic_story::{Location, SoundEffect};

use super::inputs::StagedInput;
use crate::lower::scope::{OBJECT, Scope};
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::pattern::{match_any, match_pattern, split_at_word, split_list};

const MAX_COUNTED_OBJECTS: usize = 10;
/// The gesture of an object that has been counted.
const COUNTED_GESTURE: &str = "jump";

/// `Say` actions, of which the first whose condition holds is spoken.
pub(super) type HintLines = Vec<(Condition, Action)>;

/// Returns the lines that `step` may end with.
pub(super) fn list_final_lines(step: &Node) -> HintLines {
    let list_under = |condition: &Condition, child: &Node| {
        let lines = list_final_lines(child).into_iter();
        let guard = |(own, line)| (Condition::All(vec![condition.clone(), own]), line);
        lines.map(guard).collect::<Vec<_>>()
    };
    match &step.kind {
        NodeKind::Do(line @ Action::Say(..)) => vec![(Condition::ALWAYS, line.clone())],
        NodeKind::Switch(conditions, children) => (conditions.iter().zip(children))
            .flat_map(|(condition, child)| list_under(condition, child))
            .collect(),
        NodeKind::If(condition, branches) => (branches.iter().zip([condition, &Condition::ALWAYS]))
            .flat_map(|(child, condition)| list_under(condition, child))
            .collect(),
        NodeKind::Variants(.., variants) => list_final_lines(&variants[0]),
        _ => list_last_lines(step.children()),
    }
}

/// A wait takes its prompt from at most this many steps before it.
const MAX_PROMPT_DISTANCE: usize = 32;

/// Returns the last lines of `steps`, latest first, back to the first that is unconditional.
pub(super) fn list_last_lines(steps: &[Node]) -> HintLines {
    let mut lines = Vec::new();
    for step in steps.iter().rev().take(MAX_PROMPT_DISTANCE) {
        lines.extend(list_final_lines(step));
        if !lines.is_empty() && !matches!(step.kind, NodeKind::If(..)) {
            break;
        }
    }
    lines
}

/// Calls `visitor` with each wait for an input under `step`.
pub(super) fn visit_waits(step: &mut Node, visitor: &mut impl FnMut(&mut InputWait)) {
    if let NodeKind::Await(wait) = &mut step.kind {
        visitor(wait);
    }
    (step.children_mut().iter_mut()).for_each(|child| visit_waits(child, visitor));
}

fn create_wait(inputs: Vec<InputPattern>) -> NodeKind {
    let hints = Vec::new();
    NodeKind::Await(Box::new(InputWait { inputs, hints }))
}

impl<'a> Scope<'_, 'a> {
    /// Lowers the `text` after `Wait until`, in the direction `slice`.
    pub(super) fn lower_wait(
        &mut self,
        slice: SourceSlice<'a>,
        text: SourceSlice<'a>,
    ) -> Option<NodeKind> {
        let repetition = (text.0.strip_suffix(" times"))
            .and_then(|rest| rest.rsplit_once(char::is_whitespace))
            .map(|(rest, count)| (SourceSlice(rest.trim_end()), SourceSlice(count)))
            .filter(|(rest, _)| self.is_input_phrase(*rest));
        if let Some((rest, count)) = repetition {
            let count = self
                .parser
                .parse_number(count, "the number of times", 1, 100)?;
            let kind = self.lower_wait(slice, rest)?;
            return Some(NodeKind::Repeat(
                Some(count),
                Box::new(self.create_node(slice, kind)),
            ));
        }
        let patterns = [
            "_ or _ second|seconds pass|passes",
            "_ or _ second|seconds have|has passed",
        ];
        if let Some(seconds) =
            (patterns.iter()).find_map(|pattern| match_pattern::<2>(text, pattern))
        {
            // The shortest first capture leaves every other alternative in the second.
            let seconds = *split_at_word(seconds[1], "or").last()?;
            let rest = &text.0[..seconds.0.as_ptr().addr() - text.0.as_ptr().addr()];
            let rest = match_any(SourceSlice(rest), &["_ or"])?;
            let kinds = [
                self.lower_wait(slice, SourceSlice(rest.0.trim_end_matches(',')))?,
                NodeKind::Wait(self.parse_duration(seconds)?),
            ];
            return Some(NodeKind::Race(
                kinds.map(|kind| self.create_node(slice, kind)).into(),
            ));
        }
        if !self.is_input_phrase(text) {
            return Some(NodeKind::Until(self.parse_condition(text)?));
        }
        let inputs = self.lower_all(split_at_word(text, "or"), Self::lower_input_sentence)?;
        let inputs: Vec<_> = inputs.into_iter().flatten().collect();
        if (inputs.iter()).all(|input| input.preparation.is_none() && input.completion.is_none()) {
            return Some(create_wait(
                inputs.iter().map(|input| input.pattern).collect(),
            ));
        }
        let create_branch = |input: StagedInput| {
            let wait = self.create_node(text, create_wait(vec![input.pattern]));
            let steps = (input.preparation.into_iter().chain([wait])).chain(input.completion);
            self.create_node(slice, NodeKind::Sequence(steps.collect()))
        };
        Some(NodeKind::Race(
            inputs.into_iter().map(create_branch).collect(),
        ))
    }

    /// Returns the objects in `names`: a group, or a list of at least two.
    pub(crate) fn find_counted_objects(&self, names: SourceSlice<'a>) -> Option<Vec<Operand>> {
        let find_object = |name: SourceSlice| {
            Some(Operand::Fixed(Location::Object(
                self.story.objects.find_normalized(name.0)?,
            )))
        };
        self.find_group(names).or_else(|| {
            let objects: Vec<_> = split_list(names, "and")
                .into_iter()
                .map(find_object)
                .collect::<Option<_>>()?;
            (objects.len() > 1).then_some(objects)
        })
    }

    /// Lowers `Count the apples`: the player taps each of `names` that is on the mat, in any order,
    /// and `speaker` says each number.
    pub(super) fn lower_counting(
        &mut self,
        slice: SourceSlice<'a>,
        speaker: Option<SourceSlice<'a>>,
        names: SourceSlice<'a>,
    ) -> Option<NodeKind> {
        let help = "count a group, such as `the apples` after `apples: 3 apples`, or a list, such as `the bun and the drum`";
        let objects = (self.find_counted_objects(names)).or_else(|| {
            self.parser
                .reject_with_help(names, "these are not things that can be counted", help)
        })?;
        if objects.len() > MAX_COUNTED_OBJECTS {
            let message = format!(
                "at most {MAX_COUNTED_OBJECTS} things can be counted; found {}",
                objects.len()
            );
            return self.parser.reject(names, message);
        }
        let speaker = match speaker {
            Some(name) => self.resolve_reference(name, OBJECT)?,
            None => self.last_speaker.or_else(|| {
                let help = "name the speaker, as in `Ann counts the apples`";
                self.parser.reject_with_help(
                    slice,
                    "nobody has spoken yet, so nobody can count aloud",
                    help,
                )
            })?,
        };
        let total = objects.len() as i32;
        let user_counter = (self.story.variables.find_normalized(names.0)).filter(|&id| {
            let variable = &self.story.variables[id];
            variable.value_names.is_empty() && variable.min == 0 && variable.max >= total
        });
        let counter = user_counter.unwrap_or_else(|| self.generate_variable("count", slice, total));
        let has_finished = self.generate_variable("counted", slice, 1);
        let mut lines = Vec::new();
        for number in 1..=total {
            lines.push(self.intern_line(slice, &format!("{number}!"))?);
        }
        // The checker reports a line by its span, so a number that is never reached is not a finding.
        let create_node = |kind| self.create_node(slice, kind);
        let create_action = |action| create_node(NodeKind::Do(action));
        let gesture = self.story.gestures.find(COUNTED_GESTURE);
        let count_object = |&object: &Operand| {
            let mut steps = vec![
                create_node(create_wait(vec![InputPattern::Tap(object)])),
                create_action(Action::Add(counter, 1)),
                create_action(Action::Sound(SoundEffect::BuiltIn("pop"))),
            ];
            steps.extend(gesture.map(|gesture| create_action(Action::Act(object, gesture))));
            create_node(NodeKind::If(
                Condition::OnMat(object),
                vec![create_node(NodeKind::Sequence(steps))],
            ))
        };
        let taps = vec![
            create_node(NodeKind::Parallel(
                objects.iter().map(count_object).collect(),
            )),
            create_action(Action::Set(has_finished, 1)),
        ];
        // The numbers are spoken in a branch of their own, so that quick taps cannot reorder them.
        let say_number = |(line, number)| {
            let is_reached = Condition::Within(counter, number, i32::MAX);
            let is_decided = Condition::Any(vec![
                is_reached.clone(),
                Condition::Within(has_finished, 1, 1),
            ]);
            let say = create_action(Action::Say(speaker, line, StageDirections::default()));
            [
                NodeKind::Until(is_decided),
                NodeKind::If(is_reached, vec![say]),
            ]
            .map(create_node)
        };
        let numbers = lines.into_iter().zip(1..).flat_map(say_number).collect();
        let branches = [taps, numbers].map(|steps| create_node(NodeKind::Sequence(steps)));
        let reset =
            || [counter, has_finished].map(|variable| create_action(Action::Set(variable, 0)));
        let steps = (reset().into_iter())
            .chain([create_node(NodeKind::Parallel(branches.into()))])
            .chain(
                reset()
                    .into_iter()
                    .skip(usize::from(user_counter.is_some())),
            );
        Some(NodeKind::Sequence(steps.collect()))
    }
}
