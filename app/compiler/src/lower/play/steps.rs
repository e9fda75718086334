//! Lowers a play's rows and blocks to [`Node`]s.

use picnic_story::Framing;
use picnic_story::model::{Action, Condition, Node, NodeKind, VariantOrder};

use super::waits::{list_final_lines, list_last_lines, visit_waits};
use crate::lower::scope::{LOCATED, Scope};
use crate::lower::steps::MAX_CHILDREN;
use crate::syntax::parser::SourceSlice;
use crate::syntax::play::blocks::{Header, MAX_BLOCK_DEPTH, count_indented};
use crate::syntax::play::pattern::{
    is_phrase, match_pattern, split_bracketed, split_list, split_sentences, strip_article,
};
use crate::syntax::play::rows::{parse_ending, parse_go_to, parse_hint, strip_bullet};

/// Maximum number of variants in a block. A shuffle needs a bit of its variable for each.
const MAX_VARIANTS: usize = 24;
/// Maximum number of steps that all rows expand to. A row has one for each speaker and each value.
const MAX_EXPANDED_STEPS: usize = 1_000_000;

/// The steps of one block, as they are lowered.
#[derive(Default)]
struct StepList {
    steps: Vec<Node>,
    /// True if the last step is an `If` that an `Otherwise` can continue.
    has_open_branch: bool,
    depth: usize,
}

fn has_node(step: &Node, is_match: impl Fn(&NodeKind) -> bool) -> bool {
    let mut is_found = false;
    step.visit_subtree(&mut |node| is_found |= is_match(&node.kind));
    is_found
}

/// Returns true if `step` speaks one line, which may depend on the state, and does nothing else.
fn is_single_line(step: &Node) -> bool {
    match &step.kind {
        NodeKind::Do(Action::Say(..)) => true,
        NodeKind::If(_, children)
        | NodeKind::Switch(_, children)
        | NodeKind::Variants(.., children) => {
            !children.is_empty() && children.iter().all(is_single_line)
        }
        _ => false,
    }
}

/// Returns true if a later step or condition could depend on whether this kind of step has run.
fn affects_plot(kind: &NodeKind) -> bool {
    use Action::{Act, Face, Music, Say, Sound, Turn};
    use NodeKind::{Do, LenientSequence, Parallel, Switch, Wait};
    !matches!(
        kind,
        LenientSequence(_)
            | Parallel(_)
            | Switch(..)
            | Wait(_)
            | Do(Say(..) | Act(..) | Face(..) | Turn(..) | Sound(_) | Music(_))
    )
}

impl<'a> Scope<'_, 'a> {
    pub(crate) fn lower_play_rows(&mut self, rows: &[SourceSlice<'a>]) -> Vec<Node> {
        if let Some(&extra) = rows.get(MAX_CHILDREN) {
            let message = format!(
                "a beat may have at most {MAX_CHILDREN} lines; found {}",
                rows.len()
            );
            return self.parser.reject(extra, message).unwrap_or_default();
        }
        self.lower_rows(rows, 0)
    }

    fn lower_rows(&mut self, mut rows: &[SourceSlice<'a>], depth: usize) -> Vec<Node> {
        let mut list = StepList {
            depth,
            ..StepList::default()
        };
        while let Some((&row, rest)) = rows.split_first() {
            let header = Header::parse(row);
            let block_length = (header.filter(|(_, text)| text.0.is_empty()))
                .map_or(0, |_| count_indented(self.parser, row, rest));
            let (block, after) = rest.split_at(block_length);
            if self.add_row(&mut list, (row, header), block).is_none() {
                // Error recovery: a placeholder `If` prevents a cascading error from a following
                // `Otherwise`.
                let kind = NodeKind::If(Condition::ALWAYS, Vec::new());
                list.steps.push(self.create_node(row, kind));
                list.has_open_branch = true;
            }
            rows = after;
        }
        list.steps
    }

    /// Lowers `row`, unless the story has exceeded [`MAX_EXPANDED_STEPS`].
    fn lower_counted_row(&mut self, row: SourceSlice<'a>) -> Option<Node> {
        if self.parser.symbols.step_count > MAX_EXPANDED_STEPS {
            return None;
        }
        let step = self.lower_row(row)?;
        step.visit_subtree(&mut |_| self.parser.symbols.step_count += 1);
        if self.parser.symbols.step_count > MAX_EXPANDED_STEPS {
            let message = format!(
                "the rows up to this one expand to more than {MAX_EXPANDED_STEPS} steps; narrow the ranges of the variables in lines"
            );
            return self.parser.reject(row, message);
        }
        Some(step)
    }

    /// Wraps `steps` in one node, located at `slice`.
    pub(crate) fn group_steps(&self, slice: SourceSlice, steps: Vec<Node>) -> Node {
        match <[Node; 1]>::try_from(steps) {
            Ok([step]) => step,
            Err(steps) => self.create_node(slice, NodeKind::LenientSequence(steps)),
        }
    }

    fn add_row(
        &mut self,
        list: &mut StepList,
        (row, header): (SourceSlice<'a>, Option<(Header<'a>, SourceSlice<'a>)>),
        block: &[SourceSlice<'a>],
    ) -> Option<()> {
        let has_open_branch = std::mem::take(&mut list.has_open_branch);
        let Some((header, text)) = header else {
            if let Some(line) = parse_hint(row) {
                return self.replace_hint(list, row, line);
            }
            let step = self.lower_counted_row(row)?;
            return self.append_row(list, step, row);
        };
        if list.depth == MAX_BLOCK_DEPTH && text.0.is_empty() {
            return self.parser.reject(
                row,
                format!("blocks may be nested at most {MAX_BLOCK_DEPTH} deep"),
            );
        }
        let depth = list.depth + 1;
        let lower_body = |scope: &mut Self| match text.0 {
            "" => {
                scope.require_block(row)?;
                // An empty span keeps the checker from confusing the block with its header.
                let steps = scope.lower_rows(block, depth);
                Some(scope.group_steps(text, steps))
            }
            _ => scope.lower_counted_row(text),
        };
        let kind = match header {
            Header::If(condition) => {
                let (condition, body) = self.parse_condition(condition).zip(lower_body(self))?;
                let step = self.create_node(row, NodeKind::If(condition, vec![body]));
                self.append_row(list, step, text);
                list.has_open_branch = true;
                return Some(());
            }
            Header::OtherwiseIf(condition) => {
                let (condition, body) = self.parse_condition(condition).zip(lower_body(self))?;
                list.has_open_branch = true;
                return self.add_branch((list, has_open_branch), row, Some(condition), body);
            }
            Header::Otherwise => {
                let body = lower_body(self)?;
                return self.add_branch((list, has_open_branch), row, None, body);
            }
            Header::Variants(order, is_persistent) => {
                self.lower_variants((row, block), (order, is_persistent), depth)?
            }
            Header::Together => NodeKind::Parallel(self.lower_items(row, block, depth)?),
            Header::Repeat(count) => {
                let count = self
                    .parser
                    .parse_number(count, "the repeat count", 1, 10_000);
                let (count, body) = count.zip(lower_body(self))?;
                NodeKind::Repeat(Some(count), Box::new(body))
            }
            Header::Shot(framing, subjects) => {
                let (shot, body) = self.lower_shot(framing, subjects).zip(lower_body(self))?;
                NodeKind::Race(vec![self.create_node(framing, shot), body])
            }
        };
        let step = self.create_node(row, kind);
        self.append_row(list, step, row)
    }

    /// Reports a block `header` that has no indented row below it. A block whose rows are all
    /// choices is valid, although they are not among the steps.
    fn require_block(&mut self, header: SourceSlice) -> Option<()> {
        if self.parser.has_indented_line_after(header) {
            return Some(());
        }
        let message =
            "expected the body on this line after the colon, or on indented rows below it";
        self.parser
            .reject(SourceSlice(&header.0[header.0.len()..]), message)
    }

    /// Adds `body` to the `If` at the end of `list`, as an `Otherwise` with an optional condition.
    fn add_branch(
        &mut self,
        (list, has_open_branch): (&mut StepList, bool),
        row: SourceSlice,
        condition: Option<Condition>,
        mut body: Node,
    ) -> Option<()> {
        let Some((last_step, earlier_steps)) =
            list.steps.split_last_mut().filter(|_| has_open_branch)
        else {
            return self
                .parser
                .reject(row, "`Otherwise` must directly follow an `If`");
        };
        fill_hints(&mut body, earlier_steps);
        match (&mut last_step.kind, condition) {
            (NodeKind::If(_, branches), None) => branches.push(body),
            (NodeKind::If(first_condition, branches), Some(condition)) => {
                let conditions = vec![first_condition.clone(), condition];
                let branches = std::mem::take(branches).into_iter().chain([body]).collect();
                last_step.kind = NodeKind::Switch(conditions, branches);
            }
            (NodeKind::Switch(conditions, branches), condition) => {
                conditions.push(condition.unwrap_or(Condition::ALWAYS));
                branches.push(body);
            }
            _ => {
                return self
                    .parser
                    .reject(row, "`Otherwise` must directly follow an `If`");
            }
        }
        Some(())
    }

    /// Lowers each outermost row of `block`, with the rows that are indented below it, to one step.
    fn lower_items(
        &mut self,
        header: SourceSlice,
        mut block: &[SourceSlice<'a>],
        depth: usize,
    ) -> Option<Vec<Node>> {
        self.require_block(header)?;
        let mut items = Vec::new();
        while let Some((&row, rest)) = block.split_first() {
            let (continuation, after) = rest.split_at(count_indented(self.parser, row, rest));
            let rows = [
                &[strip_bullet(row.0).map_or(row, SourceSlice)],
                continuation,
            ]
            .concat();
            let steps = self.lower_rows(&rows, depth);
            items.push(self.group_steps(SourceSlice(&row.0[..0]), steps));
            block = after;
        }
        Some(items)
    }

    fn lower_variants(
        &mut self,
        (header, block): (SourceSlice<'a>, &[SourceSlice<'a>]),
        (order, is_persistent): (VariantOrder, bool),
        depth: usize,
    ) -> Option<NodeKind> {
        let variants = self.lower_items(header, block, depth)?;
        if !(2..=MAX_VARIANTS).contains(&variants.len()) {
            let message = format!(
                "this block needs from 2 to {MAX_VARIANTS} rows at the same indentation; found {}",
                variants.len()
            );
            return self.parser.reject(header, message);
        }
        let max_value = match order {
            VariantOrder::Shuffle => (2 << variants.len()) - 1,
            VariantOrder::Cycle | VariantOrder::Stopping => variants.len() as i32 - 1,
        };
        let variable = self.generate_variable("variants", block[0], max_value);
        if is_persistent {
            self.parser.symbols.persistent_variables.push(variable);
        } else if order == VariantOrder::Shuffle
            && !variants
                .iter()
                .any(|variant| has_node(variant, affects_plot))
        {
            self.parser.symbols.cosmetic_variables.push(variable);
        }
        Some(NodeKind::Variants(order, variable, variants))
    }

    fn lower_shot(&mut self, framing: SourceSlice, subjects: SourceSlice<'a>) -> Option<NodeKind> {
        let framings = [
            ("close", Framing::Close),
            ("medium", Framing::Medium),
            ("wide", Framing::Wide),
        ];
        let entry = framings
            .into_iter()
            .find(|entry| is_phrase(strip_article(framing), &[entry.0]));
        let (_, framing) = entry.or_else(|| {
            self.parser.report_unknown_name(
                framing,
                "kind of shot",
                framings.iter().map(|entry| entry.0),
            )
        })?;
        let mut names = split_list(subjects, "and");
        names.retain(|&name| !is_phrase(name, &["the mat"]));
        let subjects =
            self.lower_all(names, |scope, name| scope.resolve_reference(name, LOCATED))?;
        Some(NodeKind::Shot(framing, subjects))
    }

    /// Makes `line` the hint of the wait at the end of `list`.
    fn replace_hint(
        &mut self,
        list: &mut StepList,
        row: SourceSlice,
        line: SourceSlice<'a>,
    ) -> Option<()> {
        let (hints, mut has_wait) = (list_final_lines(&self.parse_speech(line)?), false);
        if let Some(step) = list.steps.last_mut() {
            visit_waits(step, &mut |wait| {
                (wait.hints, has_wait) = (hints.clone(), true)
            });
        }
        let message = "`Hint` must directly follow a wait for the player, or a dialogue's `Starts`";
        has_wait
            .then_some(())
            .or_else(|| self.parser.reject(row, message))
    }

    /// Appends the `step` of the row `text`. A wait at its start begins with the line before it, so
    /// that a child who acts during the request is not ignored.
    fn append_row(&self, list: &mut StepList, mut step: Node, text: SourceSlice) -> Option<()> {
        fill_hints(&mut step, &list.steps);
        let first_sentence = split_bracketed(text.0)
            .and_then(|(contents, _)| split_sentences(contents).first().copied());
        if let NodeKind::LenientSequence(sentences) = &mut step.kind
            && let Some(first_step) = sentences.first_mut()
            && has_node(first_step, |kind| matches!(kind, NodeKind::Await(_)))
            && let Some(request) = list.steps.pop_if(|last_step| is_single_line(last_step))
        {
            let wait = std::mem::replace(first_step, Node::empty(request.origin));
            first_step.kind = NodeKind::Parallel(vec![request, wait]);
            list.steps.push(step);
        } else {
            self.append_step(&mut list.steps, step, first_sentence.unwrap_or(text));
        }
        Some(())
    }

    /// Appends `step` to `steps`, or runs it in parallel with the last step if `slice` starts with
    /// "meanwhile".
    fn append_step(&self, steps: &mut Vec<Node>, mut step: Node, slice: SourceSlice) {
        let is_jump = |kind: &NodeKind| matches!(kind, NodeKind::GoTo(_));
        if match_pattern::<1>(slice, "meanwhile _").is_some()
            && let Some(mut previous_step) = steps.pop_if(|node| !has_node(node, is_jump))
        {
            if let NodeKind::Parallel(children) = &mut previous_step.kind {
                children.push(step);
                step = previous_step;
            } else {
                step = self.create_node(slice, NodeKind::Parallel(vec![previous_step, step]));
            }
        }
        steps.push(step);
    }

    fn lower_row(&mut self, row: SourceSlice<'a>) -> Option<Node> {
        if let Some(name) = parse_ending(row) {
            let ending = (self.interned.endings).intern(name.0.trim_end_matches('.'), ());
            return Some(self.create_node(row, NodeKind::Do(Action::End(ending))));
        }
        if let Some(beat) = parse_go_to(row) {
            let beat = self.resolve_local_beat(beat)?;
            return Some(self.create_node(row, NodeKind::GoTo(beat)));
        }
        if !row.0.starts_with(['(', '[']) {
            return self.parse_speech(row);
        }
        match split_bracketed(row.0) {
            Some((contents, "" | ".")) => {
                let (sentences, mut steps) = (split_sentences(contents), Vec::new());
                let directions = self.lower_all(sentences.clone(), Self::parse_direction)?;
                for (step, slice) in directions.into_iter().zip(sentences) {
                    self.append_step(&mut steps, step, slice);
                }
                Some(self.create_node(row, NodeKind::LenientSequence(steps)))
            }
            Some((_, rest)) => (self.parser).reject(
                SourceSlice(rest),
                "text after a stage direction needs its own line, with a speaker",
            ),
            None => (self.parser).reject(row, "the stage direction has no closing `)`"),
        }
    }
}

/// Gives each wait under `step` that has no hint the last line of `earlier_steps`.
fn fill_hints(step: &mut Node, earlier_steps: &[Node]) {
    visit_waits(step, &mut |wait| {
        if wait.hints.is_empty() {
            wait.hints = list_last_lines(earlier_steps);
        }
    });
}
