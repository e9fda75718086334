//! The input subtree, which applies player input to the blackboard.

use super::TickContext;
use crate::event::StoryEvent;
use crate::model::{Gait, Id, Input, Location, Reaction, Story, StoryObject, Topic};
use crate::state::{Blackboard, Cursor};

pub(super) fn is_possible(board: &Blackboard, input: Input) -> bool {
    let is_on_mat = |object| board.find_spot(Location::Object(object)).is_some();
    board.ending.is_none()
        && match input {
            Input::Tap(object) | Input::Press(object) => {
                is_on_mat(object) || board.is_in_tray(object)
            }
            Input::Throw(prop, receiver) => board.is_in_tray(prop) && is_on_mat(receiver),
            Input::Lay(prop) | Input::SetOn(prop, _) => board.is_in_tray(prop),
            Input::Lift(object) | Input::Cover(object) | Input::Stroke(object) => is_on_mat(object),
            Input::TakeOff(prop, spot) => board[prop].is_resting_at(Location::Spot(spot)),
            Input::Look(subject) | Input::Stare(subject, _) | Input::Peek(subject, _) => {
                board.find_spot(subject).is_some()
            }
            // A look or a covering also ends when its target leaves the mat.
            Input::LookAway(_) | Input::Uncover(_) => true,
            Input::TapSpot(_) | Input::PressSpot(_) => true,
            Input::Shake | Input::ShakeEnd | Input::Draw(_) => true,
            Input::Reach(_) | Input::Side(_) | Input::Closer => true,
            Input::Choose(_) | Input::Tile(_) | Input::TakeBack => false,
        }
}

/// Yields the reactions that `input` triggers now.
pub(crate) fn iter_reactions<'a>(
    story: &'a Story,
    board: &Blackboard,
    input: Input,
) -> impl Iterator<Item = &'a Reaction> {
    let is_valid = is_possible(board, input) && !board.is_prompted(input);
    story.reactions.iter().filter(move |reaction| {
        is_valid && reaction.triggers.contains(&input) && board.evaluate(&reaction.condition, &[])
    })
}

pub(crate) fn is_handled(story: &Story, board: &Blackboard, input: Input) -> bool {
    match input {
        Input::Choose(choice) => board.offered_choices.contains(&choice),
        Input::Tile(_) | Input::TakeBack => list_domino_moves(story, board).contains(&input),
        _ if board.awaited_inputs.contains(&input) => is_possible(board, input),
        _ => iter_reactions(story, board, input).next().is_some(),
    }
}

fn list_domino_moves(story: &Story, board: &Blackboard) -> Vec<Input> {
    let Some(game) = board.open_domino_game() else {
        return Vec::new();
    };
    let deck = (story.deck().iter()).filter(|tile| game.is_paper() && !game.hand().contains(tile));
    let tiles = game.hand().iter().chain(deck).copied().map(Input::Tile);
    (tiles.chain(game.can_take_back().then_some(Input::TakeBack))).collect()
}

/// Returns the first handled look at a target in the room. Not every device can track that far, so
/// a tap substitutes for it.
pub(crate) fn find_room_look(story: &Story, board: &Blackboard) -> Option<Input> {
    let is_room_look = |&input: &Input| {
        let spot = input
            .gaze_target()
            .and_then(|target| board.find_spot(target));
        spot.is_some_and(|spot| story.spots[spot].is_in_room()) && is_handled(story, board, input)
    };
    let awaited_inputs = board.awaited_inputs.iter().copied();
    story
        .iter_reaction_inputs()
        .chain(awaited_inputs)
        .find(is_room_look)
}

/// Lists the handled inputs that [accept](Input::accepts_substitute) `input` as a substitute. A tap
/// on an object also substitutes for the only choice that shows it, and a tap on the target of a
/// look into the room for that look.
pub(crate) fn list_tap_substitutes(story: &Story, board: &Blackboard, input: Input) -> Vec<Input> {
    if input.is_tap()
        && let Some(look) = find_room_look(story, board)
        && look.subject() == input.subject()
    {
        return vec![look];
    }
    if let Input::Tap(object) = input
        && let [&choice] = (board.offered_choices.iter())
            .filter(|&&choice| story.choices[choice].picture == Topic::Object(object))
            .collect::<Vec<_>>()[..]
    {
        return vec![Input::Choose(choice)];
    }
    if !is_possible(board, input) {
        return Vec::new();
    }
    let candidates = iter_candidate_inputs(story, board)
        .filter(|&candidate| can_substitute(story, board, candidate, input));
    list_handled_inputs(story, board, candidates)
}

/// Like [`Input::accepts_substitute`], but an object that has a gesture for taps keeps it unless
/// the story is waiting for the hand `input`.
fn can_substitute(story: &Story, board: &Blackboard, input: Input, substitute: Input) -> bool {
    let has_tap_gesture =
        |object: Id<StoryObject>| story.objects[object].appearance.idle_tap_gesture.is_some();
    input.accepts_substitute(substitute)
        && (!substitute.is_tap()
            || !input.hand_target().is_some_and(has_tap_gesture)
            || board.awaited_inputs.contains(&input))
}

/// Returns the tap on the subject of `input`, if it gives `input` while it has no handler.
pub(crate) fn find_substitute_tap(
    story: &Story,
    board: &Blackboard,
    input: Input,
) -> Option<Input> {
    Some(Input::Tap(input.subject()?.object()?))
        .filter(|&tap| is_possible(board, tap) && can_substitute(story, board, input, tap))
}

/// Yields the offered choices, the playable tiles, and then the inputs that have a reaction or a
/// sensor, in source order.
pub(super) fn iter_candidate_inputs(
    story: &Story,
    board: &Blackboard,
) -> impl Iterator<Item = Input> {
    (board.offered_choices.iter().copied().map(Input::Choose))
        .chain(list_domino_moves(story, board))
        .chain(story.iter_reaction_inputs())
        .chain(board.awaited_inputs.iter().copied())
}

/// Lists the distinct candidate inputs that are handled now.
pub(crate) fn list_effective_inputs(story: &Story, board: &Blackboard) -> Vec<Input> {
    list_handled_inputs(story, board, iter_candidate_inputs(story, board))
}

fn list_handled_inputs(
    story: &Story,
    board: &Blackboard,
    candidates: impl Iterator<Item = Input>,
) -> Vec<Input> {
    let mut inputs = Vec::new();
    for input in candidates {
        let is_domino_move = matches!(input, Input::Tile(_) | Input::TakeBack);
        if !inputs.contains(&input) && (is_domino_move || is_handled(story, board, input)) {
            inputs.push(input);
        }
    }
    inputs
}

/// Runs every reaction to `input`. Returns false if the input is ignored.
pub(super) fn handle_input(context: &mut TickContext, input: Input) -> bool {
    // Select all reactions before running any, so that one cannot disable another.
    let reactions: Vec<_> = iter_reactions(context.story, context.board, input).collect();
    if !is_handled(context.story, context.board, input) {
        let substitutes = list_tap_substitutes(context.story, context.board, input);
        if substitutes.is_empty() {
            context.events.push(StoryEvent::InputIgnored(input));
            return false;
        }
        let index = context.rng.choose_index(&vec![1; substitutes.len()]);
        return handle_input(context, substitutes[index]);
    }
    context.end_flashback();
    context.events.push(StoryEvent::InputHandled(input));
    context.sensor_input = Some(input);
    if let Input::Choose(choice) = input {
        context.pending_choice = Some(choice);
    }
    context.pending_domino_move =
        matches!(input, Input::Tile(_) | Input::TakeBack).then_some(input);
    match input {
        Input::Throw(prop, receiver) => {
            let (story, receiver) = (context.story, Location::Object(receiver));
            (context.board).start_movement(story, prop, receiver, Gait::Lob, context.events);
        }
        Input::SetOn(prop, spot) => context.put_object(prop, Location::Spot(spot)),
        Input::TakeOff(prop, _) => context.put_object(prop, Location::Player),
        _ => {}
    }
    for reaction in reactions {
        context.tick_node(&reaction.body, &mut Cursor::NotStarted, &[]);
    }
    true
}
