//! Composite and decorator nodes.

use super::Status::{Failure, Running, Success};
use super::{Status, TickContext, TraceMark};
use crate::model::{Action, Id, Location, Node, NodeKind, Operand, Scene};
use crate::state::{Access, Cursor, SceneInstance};

impl TickContext<'_> {
    /// Runs `node` until it blocks or finishes. A finished node resets `cursor` to `NotStarted`.
    pub(super) fn tick_node(
        &mut self,
        node: &Node,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let is_starting = matches!(cursor, Cursor::NotStarted);
        if is_starting {
            self.record_trace(TraceMark::Entered, node.origin);
        }
        let status = match &node.kind {
            NodeKind::Sequence(children) => self.tick_in_order(children, Success, cursor, cast),
            NodeKind::Selector(children) => self.tick_in_order(children, Failure, cursor, cast),
            NodeKind::LenientSequence(children) => {
                self.tick_lenient_sequence(children, cursor, cast)
            }
            NodeKind::Dialogue(dialogue) => self.tick_dialogue(*dialogue, cursor),
            NodeKind::Dominoes => {
                self.board.report_access(Access::Dominoes);
                self.tick_dominoes(cursor)
            }
            NodeKind::Premiere => {
                self.board.report_access(Access::Dominoes);
                self.tick_premiere(cursor, false)
            }
            NodeKind::GoTo(beat) => {
                self.pending_beat = Some(*beat);
                Running
            }
            NodeKind::Chance(weights, children) => {
                let (index, inner) =
                    cursor.enter_child(children.len(), || self.draw_and_record(weights));
                self.tick_node(&children[usize::from(*index)], inner, cast)
            }
            NodeKind::If(condition, children) => {
                let select_branch = || usize::from(!self.board.evaluate(condition, cast));
                let (index, inner) = cursor.enter_child(2, select_branch);
                let child = children.get(usize::from(*index));
                child.map_or(Success, |child| self.tick_node(child, inner, cast))
            }
            NodeKind::Switch(conditions, children) => {
                let is_true = |condition| self.board.evaluate(condition, cast);
                let select_branch = || {
                    conditions
                        .iter()
                        .position(is_true)
                        .unwrap_or(children.len())
                };
                let (index, inner) = cursor.enter_child(children.len(), select_branch);
                let child = children.get(usize::from(*index));
                child.map_or(Success, |child| self.tick_node(child, inner, cast))
            }
            NodeKind::Variants(order, variable, children) => {
                let select_variant = || self.select_variant(*order, *variable, children.len());
                let (index, inner) = cursor.enter_child(children.len(), select_variant);
                self.tick_node(&children[usize::from(*index)], inner, cast)
            }
            NodeKind::Await(wait) => self.tick_input_wait((wait, node.origin), cursor, cast),
            NodeKind::Parallel(_) => self.tick_parallel(node, false, cursor, cast),
            NodeKind::Race(_) => self.tick_parallel(node, true, cursor, cast),
            NodeKind::Repeat(repeat_count, body) => {
                self.tick_repeat(*repeat_count, body, cursor, cast)
            }
            NodeKind::While(condition, body) if self.board.evaluate(condition, cast) => {
                self.tick_node(body, cursor, cast)
            }
            NodeKind::While(_, body) => {
                self.halt_node(body, cursor, cast);
                Success
            }
            NodeKind::Play(scene, operands) => self.tick_scene(*scene, operands, cursor, cast),
            NodeKind::Use(affordance, operands) => {
                let scene =
                    self.story.affordances[*affordance].find_scene(operands[1].resolve(cast));
                self.failure_origin = node.origin;
                scene.map_or(Failure, |scene| {
                    self.tick_scene(scene, operands, cursor, cast)
                })
            }
            NodeKind::Intervals(network) => self.tick_network(*network, cursor, cast),
            NodeKind::Web => {
                self.board.report_access(Access::Planner);
                self.tick_planner(cursor)
            }
            NodeKind::Remember(memory, body) => {
                if let (Cursor::NotStarted, NodeKind::Play(scene, operands)) = (&cursor, &body.kind)
                {
                    self.record_memory(
                        *memory,
                        SceneInstance::from_operands(*scene, operands, cast),
                    );
                }
                self.with_recording(Some(*memory), |context| {
                    context.tick_node(body, cursor, cast)
                })
            }
            NodeKind::Flashback(memory) => self.tick_flashback(*memory, cursor),
            NodeKind::Shot(framing, subjects) => {
                let subjects = subjects.iter().map(|subject| subject.resolve(cast));
                self.board.request_shot(*framing, subjects, true);
                Running
            }
            NodeKind::Wait(ticks) => match cursor {
                Cursor::Waiting(0) => Success,
                Cursor::Waiting(_) => Running,
                _ => {
                    *cursor = Cursor::Waiting(*ticks);
                    Running
                }
            },
            NodeKind::Until(condition) | NodeKind::Check(condition)
                if self.board.evaluate(condition, cast) =>
            {
                Success
            }
            NodeKind::Until(_) => Running,
            NodeKind::Check(_) => Failure,
            NodeKind::Do(action) => self.tick_action(action, cursor, cast),
        };
        let plays_scene = matches!(node.kind, NodeKind::Play(..) | NodeKind::Use(..));
        let is_leaf = node.children().is_empty() && !plays_scene;
        if status == Failure && is_leaf {
            self.failure_origin = node.origin;
            if let NodeKind::Do(Action::Travel { object, .. }) = node.kind
                && let Some(object) = object.resolve(cast).object()
            {
                self.record_trace(
                    TraceMark::MoveFailed(object, self.board[object].location),
                    node.origin,
                );
            }
        }
        let has_started =
            || matches!(cursor, Cursor::ActionRunning) && !matches!(node.kind, NodeKind::Await(_));
        if is_starting && is_leaf && (status == Success || has_started()) {
            self.record_trace(TraceMark::Passed, node.origin);
        }
        if status != Running {
            *cursor = Cursor::NotStarted;
        }
        status
    }

    /// Halts the running leaves under `node`, and preserves the path to them in `cursor`.
    pub(super) fn halt_node(&mut self, node: &Node, cursor: &mut Cursor, cast: &[Location]) {
        match (&node.kind, &mut *cursor) {
            (NodeKind::While(_, body) | NodeKind::Remember(_, body), _) => {
                self.halt_node(body, cursor, cast)
            }
            (NodeKind::Intervals(network), Cursor::InNetwork(network_state)) => {
                self.halt_network(*network, network_state, cast)
            }
            (NodeKind::Web, Cursor::InPlanner(planner)) => self.halt_planner(planner),
            (NodeKind::Flashback(_), Cursor::ActionRunning) => {
                self.end_flashback();
                *cursor = Cursor::NotStarted;
            }
            // The halt may be caused by the awaited condition itself, which then counts as passed.
            (NodeKind::Until(condition), _) if self.board.evaluate(condition, cast) => {
                self.record_trace(TraceMark::Passed, node.origin)
            }
            // Force another pass, which clears the shot or the prompts.
            (NodeKind::Shot(..) | NodeKind::Await(_), _) => {
                (*cursor, self.has_changed) = (Cursor::NotStarted, true)
            }
            (NodeKind::Dominoes | NodeKind::Premiere, _) => {
                self.board.report_access(Access::Dominoes);
                self.halt_dominoes(cursor)
            }
            (NodeKind::Repeat(_, body), Cursor::InChild(_, inner)) => {
                self.halt_node(body, inner, cast)
            }
            (_, Cursor::InChild(index, inner)) => {
                if let Some(child) = node.children().get(usize::from(*index)) {
                    self.halt_node(child, inner, cast);
                }
            }
            (_, Cursor::InParallel(cursors)) => {
                for (child, inner) in node.children().iter().zip(cursors) {
                    inner
                        .iter_mut()
                        .for_each(|cursor| self.halt_node(child, cursor, cast));
                }
            }
            (_, Cursor::InScene(instance)) => instance.halt(self),
            (_, Cursor::InDialogue(dialogue_state)) => self.halt_dialogue(dialogue_state),
            (NodeKind::Do(action), Cursor::ActionRunning) => {
                self.halt_action(action, cast);
                // A thrown or given prop has now landed, so the action cannot be restarted.
                if !matches!(
                    action,
                    Action::Travel {
                        holder: Some(_),
                        ..
                    }
                ) {
                    *cursor = Cursor::NotStarted;
                }
            }
            (_, Cursor::ActionRunning | Cursor::Waiting(_)) => *cursor = Cursor::NotStarted,
            (
                _,
                Cursor::NotStarted
                | Cursor::BeforeIteration(_)
                | Cursor::InNetwork(_)
                | Cursor::InPlanner(_),
            ) => {}
        }
    }

    fn tick_scene(
        &mut self,
        scene: Id<Scene>,
        operands: &[Operand],
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let mut instance = match std::mem::replace(cursor, Cursor::NotStarted) {
            Cursor::InScene(instance) if instance.scene == scene => instance,
            _ => Box::new(SceneInstance::from_operands(scene, operands, cast)),
        };
        let status = instance.tick(self);
        *cursor = Cursor::InScene(instance);
        status
    }

    /// Runs `children` in order while each returns `continue_status`.
    fn tick_in_order(
        &mut self,
        children: &[Node],
        continue_status: Status,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let (index, inner) = cursor.enter_child(children.len(), || 0);
        while let Some(child) = children.get(usize::from(*index)) {
            let status = self.tick_node(child, inner, cast);
            if status != continue_status {
                return status;
            }
            *index += 1;
        }
        continue_status
    }

    fn tick_lenient_sequence(
        &mut self,
        children: &[Node],
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        loop {
            match self.tick_in_order(children, Success, cursor, cast) {
                Failure => self.report_skipped_step(),
                status => return status,
            }
            let (failed_index, _) = cursor.enter_child(children.len(), || 0);
            if usize::from(*failed_index) + 1 == children.len() {
                return Success;
            }
            *failed_index += 1;
        }
    }

    /// Runs all children until all succeed or one fails. If `is_race`, stops when any finishes.
    fn tick_parallel(
        &mut self,
        node: &Node,
        is_race: bool,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let children = node.children();
        let mut cursors = match std::mem::replace(cursor, Cursor::NotStarted) {
            Cursor::InParallel(cursors) if cursors.len() == children.len() => cursors,
            _ => vec![Some(Cursor::NotStarted); children.len()],
        };
        let mut outcome = Success;
        for (child, slot) in children.iter().zip(&mut cursors) {
            let Some(inner) = slot else { continue };
            match self.tick_node(child, inner, cast) {
                Running => outcome = Running,
                Success if !is_race => *slot = None,
                final_status => {
                    outcome = final_status;
                    break;
                }
            }
        }
        *cursor = Cursor::InParallel(cursors);
        if outcome != Running {
            self.halt_node(node, cursor, cast);
        }
        outcome
    }

    fn tick_repeat(
        &mut self,
        repeat_count: Option<u16>,
        body: &Node,
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        while !matches!(cursor, Cursor::BeforeIteration(_)) {
            let (iteration, inner) = cursor.enter_child(repeat_count.map_or(1, usize::from), || 0);
            let is_new_iteration = *inner == Cursor::NotStarted;
            let status = self.tick_node(body, inner, cast);
            if status != Success {
                return status;
            }
            // An infinite loop does not count iterations, so that its states repeat.
            *iteration += u16::from(repeat_count.is_some());
            if Some(*iteration) == repeat_count {
                return Success;
            }
            if is_new_iteration {
                *cursor = Cursor::BeforeIteration(*iteration);
            }
        }
        Running
    }
}
