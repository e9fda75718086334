//! Scene transitions: characters exit and enter, and props are placed.

use crate::model::{
    Action, Id, Location, ObjectKind, Operand, Scene, SceneTemplate, SpeakerLines, Spot,
    StoryObject, TransitionLines,
};
use crate::state::{Cursor, DominoGameState, SceneInstance};
use crate::tree::TickContext;

fn start_scene(scene: Id<Scene>, cast: Vec<Location>) -> Cursor {
    Cursor::InScene(Box::new(SceneInstance::new(scene, cast)))
}

impl TickContext<'_> {
    /// Starts moving every character to its position for the next scene.
    pub(super) fn start_transition(&mut self, game: &DominoGameState) -> Vec<Cursor> {
        let (story, dominoes) = (self.story, &self.story.dominoes);
        let props = self.list_prop_locations(game);
        let mut exit_usage: Vec<_> = dominoes.exit_spots.iter().map(|&spot| (spot, 0)).collect();
        let (mut departure_lines, mut arrival_lines, mut cursors) =
            (Vec::new(), Vec::new(), Vec::new());
        for &object in &dominoes.managed_objects {
            if story.objects[object].kind == ObjectKind::Prop {
                if !props.iter().any(|&(prop, _)| prop == object) {
                    self.move_object(object, Location::Away);
                }
                continue;
            }
            let object_state = &mut self.board[object];
            (object_state.mood, object_state.facing) = (None, Location::Player);
            let destination = match (
                self.board.find_spot(Location::Object(object)),
                self.find_start_spot(game, object),
            ) {
                (None, None) => continue,
                (Some(_), Some(start_spot)) => start_spot,
                (Some(current_spot), None) => {
                    departure_lines.extend(
                        self.select_transition_line(game, object, |lines| &lines.departures),
                    );
                    self.allocate_exit_spot(&mut exit_usage, current_spot)
                }
                (None, Some(start_spot)) => {
                    arrival_lines
                        .extend(self.select_transition_line(game, object, |lines| &lines.arrivals));
                    let exit_spot = self.allocate_exit_spot(&mut exit_usage, start_spot);
                    self.move_object(object, Location::Spot(exit_spot));
                    start_spot
                }
            };
            let cast = vec![Location::Object(object), Location::Spot(destination)];
            cursors.extend(dominoes.walk_scene.map(|walk| start_scene(walk, cast)));
        }
        // Repeating a scene is not part of the plot, so it has no transition lines.
        if !game.status.is_repeat {
            cursors.extend(departure_lines.into_iter().chain(arrival_lines));
        }
        cursors
    }

    /// Places every object at its starting location, and returns the scene's cursor.
    pub(super) fn set_up_scene(&mut self, game: &DominoGameState) -> Cursor {
        let (dominoes, bound_scene) = (
            &self.story.dominoes,
            game.played_scenes[game.current_scene_index],
        );
        let props = self.list_prop_locations(game);
        for &object in &dominoes.managed_objects {
            if !props.iter().any(|&(prop, _)| prop == object) {
                self.move_object(
                    object,
                    self.find_start_spot(game, object)
                        .map_or(Location::Away, Location::Spot),
                );
                self.board[object].facing = Location::Player;
            }
        }
        // Remove held props first, so that placing a new prop does not drop the old one.
        for &(prop, destination) in &props {
            if self.board[prop].location != destination
                && self.board[prop].location.object().is_some()
            {
                self.board[prop].location = Location::Away;
            }
        }
        props
            .into_iter()
            .for_each(|(prop, destination)| self.move_object(prop, destination));
        let layout = dominoes.layout(dominoes.library.bound_scene(bound_scene).scene);
        start_scene(layout.scene, dominoes.get_cast(bound_scene))
    }

    /// Selects one of `lines` whose speaker is on the mat.
    pub(super) fn select_line(&self, game: &DominoGameState, lines: &SpeakerLines) -> Vec<Cursor> {
        let is_present = |speaker| self.board.find_spot(Location::Object(speaker)).is_some();
        select_line_for_scene(game, lines, is_present)
            .into_iter()
            .collect()
    }

    /// Selects the line of `speaker` for the current anchor's plot part, or else the default line.
    fn select_transition_line(
        &self,
        game: &DominoGameState,
        speaker: Id<StoryObject>,
        lines: fn(&TransitionLines) -> &SpeakerLines,
    ) -> Option<Cursor> {
        let dominoes = &self.story.dominoes;
        let anchor = self
            .find_previous_anchor(game)
            .map(|id| dominoes.library.scene(id));
        let overrides = (dominoes.transition_lines_by_part.iter())
            .filter(|(part, _)| anchor.is_some_and(|scene| scene.has_plot_part(*part)))
            .map(|(_, entry)| entry);
        (overrides.chain([&dominoes.transition_lines])).find_map(|transition| {
            select_line_for_scene(game, lines(transition), |candidate| candidate == speaker)
        })
    }

    fn find_previous_anchor(&self, game: &DominoGameState) -> Option<Id<SceneTemplate>> {
        self.story
            .library()
            .compute_progress(&game.played_scenes[..game.current_scene_index])?
            .anchor
    }

    /// Returns the starting spot of `character`, if it is present when the scene starts.
    fn find_start_spot(
        &self,
        game: &DominoGameState,
        character: Id<StoryObject>,
    ) -> Option<Id<Spot>> {
        let dominoes = &self.story.dominoes;
        let bound_scene = dominoes
            .library
            .bound_scene(game.played_scenes[game.current_scene_index]);
        let role = bound_scene
            .cast
            .iter()
            .position(|&member| member == character)?;
        (bound_scene.characters.start.contains(character))
            .then(|| dominoes.layout(bound_scene.scene).start_spots[role])
    }

    /// Lists the scene's props and the persistent props of the plot's anchor.
    fn list_prop_locations(&self, game: &DominoGameState) -> Vec<(Id<StoryObject>, Location)> {
        let (dominoes, bound_scene) = (
            &self.story.dominoes,
            game.played_scenes[game.current_scene_index],
        );
        let (library, cast) = (&dominoes.library, dominoes.get_cast(bound_scene));
        let scene_props = dominoes
            .layout(library.bound_scene(bound_scene).scene)
            .props
            .iter();
        let mut props: Vec<_> = scene_props
            .map(|&(prop, operand)| (prop, operand.resolve(&cast)))
            .collect();
        let anchor = self.find_previous_anchor(game);
        for &(prop, spot) in anchor
            .into_iter()
            .flat_map(|anchor| &dominoes.layout(anchor).persistent_props)
        {
            if props.iter().all(|&(listed_prop, _)| listed_prop != prop) {
                props.push((prop, Location::Spot(spot)));
            }
        }
        props
    }

    /// Returns the least-used exit spot nearest to `origin_spot`, and increments its usage.
    fn allocate_exit_spot(
        &self,
        exit_usage: &mut [(Id<Spot>, u8)],
        origin_spot: Id<Spot>,
    ) -> Id<Spot> {
        let nearest = self.story.spots[origin_spot].find_nearest(&self.story.spots, {
            let min_usage = exit_usage.iter().map(|&(_, usage_count)| usage_count).min();
            (exit_usage.iter()).filter_map(move |&(exit_spot, usage_count)| {
                (Some(usage_count) == min_usage).then_some(exit_spot)
            })
        });
        let entry = exit_usage
            .iter_mut()
            .find(|(exit_spot, _)| Some(*exit_spot) == nearest);
        entry.map_or(origin_spot, |(exit_spot, usage_count)| {
            *usage_count += 1;
            *exit_spot
        })
    }

    fn move_object(&mut self, object: Id<StoryObject>, destination: Location) {
        let action = Action::Put(
            Operand::Fixed(Location::Object(object)),
            Operand::Fixed(destination),
        );
        self.tick_action(&action, &mut Cursor::NotStarted, &[]);
    }
}

/// Selects by scene index, not randomly, so that a premiere repeats the game's lines.
fn select_line_for_scene(
    game: &DominoGameState,
    lines: &SpeakerLines,
    can_speak: impl Fn(Id<StoryObject>) -> bool,
) -> Option<Cursor> {
    let candidates: Vec<_> = lines
        .iter()
        .filter(|(speaker, _)| can_speak(*speaker))
        .collect();
    let index =
        (game.played_scenes[0].index() + game.current_scene_index).checked_rem(candidates.len())?;
    Some(start_scene(candidates[index].1, Vec::new()))
}
