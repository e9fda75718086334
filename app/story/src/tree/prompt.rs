//! Steps and choices that ask the player for an input.

use super::Status::{Running, Success};
use super::{Status, TickContext, TraceMark};
use crate::diagnostic::Span;
use crate::model::{Input, InputWait, Location, Remark};
use crate::state::{Cursor, Prompt};

impl TickContext<'_> {
    pub(super) fn tick_input_wait(
        &mut self,
        (wait, origin): (&InputWait, Span),
        cursor: &mut Cursor,
        cast: &[Location],
    ) -> Status {
        let iter_inputs = || wait.inputs.iter().filter_map(|input| input.resolve(cast));
        // An input satisfies only a wait that had already started, so not two consecutive waits.
        let has_started = std::mem::replace(cursor, Cursor::ActionRunning) == Cursor::ActionRunning;
        if has_started && iter_inputs().any(|input| self.sensor_input == Some(input)) {
            self.record_trace(TraceMark::Passed, origin);
            self.has_changed = true;
            return Success;
        }
        let hint = (wait.hints.iter())
            .find(|(condition, _)| self.board.evaluate(condition, cast))
            .and_then(|(_, line)| Remark::from_say_action(line, cast));
        iter_inputs().for_each(|input| self.publish_prompt(input, hint));
        Running
    }

    /// Makes the story accept `input` until the next pass.
    pub(super) fn publish_prompt(&mut self, input: Input, hint: Option<Remark>) {
        self.board.awaited_inputs.push(input);
        self.board.prompts.push(Prompt { input, hint });
    }
}
