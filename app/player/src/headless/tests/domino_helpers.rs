//! Helpers that play a game of dominoes.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use picnic_story::{DominoGameState, Input, Tile, Topic};
use picnic_vision::MarkerImage;

use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, load_bundled_story};
use crate::input::ButtonId;
use crate::session::{LoadedStory, SessionView, StorySession};

fn load_dominoes() -> LoadedStory {
    let story = Arc::new(load_bundled_story("dominoes", |_| true, &[]));
    let mat = include_bytes!("../../../../../markers/riverside/riverside.png");
    LoadedStory::new(story, MarkerImage::decode(mat).unwrap(), Vec::new())
        .with_save_name("dominoes")
}

impl TestApp {
    pub fn with_dominoes(screen: Vec2) -> Self {
        let mut app = Self::from_loaded_story(load_dominoes(), 1, screen);
        app.run_for(0.2);
        app
    }

    pub fn with_dominoes_stored_in(directory: &Path) -> Self {
        let mut app = Self::from_loaded_story(load_dominoes(), 1, SCREEN_SIZE);
        app.attach_storage(directory);
        app.run_for(0.2);
        app
    }

    /// Ticks the story with few frames until `condition` holds, then runs half a second of frames.
    pub fn skip_until(&mut self, condition: impl Fn(&SessionView) -> bool) {
        let mut session = bevy::ecs::system::SystemState::<SessionView>::new(self.world_mut());
        for tick in 1..30 * 900 {
            if condition(&session.get(self.world_mut()).unwrap()) {
                return self.run_for(0.5);
            }
            self.world_mut().run_schedule(FixedUpdate);
            if tick % 300 == 0 {
                self.step_frame();
            }
        }
        panic!(
            "condition not met within 900 s of story time; transcript:\n{}",
            self.get_transcript()
        );
    }

    /// Selects the choice with each of `pictures` when it is offered.
    pub fn select_choices(&mut self, pictures: &[&str]) {
        for picture in pictures {
            let find_choice = |session: &StorySession| {
                let story = session.story();
                let topic = Topic::Object(story.objects.find(picture).unwrap());
                let mut choices = session.view().choices().iter().copied();
                choices.find(|&choice| story.choices[choice].picture == topic)
            };
            self.skip_until(|session| find_choice(session).is_some());
            let choice = find_choice(self.resource()).unwrap();
            self.press_button(ButtonId::StoryInput(Input::Choose(choice)));
        }
    }

    /// Starts a game on the floating topic with `options`.
    pub fn start_domino_game(&mut self, options: &[&str]) {
        if !options.is_empty() {
            self.select_choices(&[&["cog"], options, &["back_arrow"]].concat());
        }
        self.select_choices(&["boat"]);
        self.wait_for_hand();
        // Wait for the deal animation to finish.
        self.run_for(0.8);
    }

    /// Returns true if the hand opened, or false if the game ended with a choice.
    pub fn wait_for_hand(&mut self) -> bool {
        self.skip_until(|session| {
            let has_choices = !session.view().choices().is_empty();
            (session.view().domino_game())
                .is_some_and(|game_state| game_state.is_open() || has_choices)
        });
        self.get_game_state().is_open()
    }

    pub fn get_game_state(&self) -> &DominoGameState {
        self.resource::<StorySession>()
            .view()
            .domino_game()
            .unwrap()
    }

    pub fn list_hand_tiles(&self) -> Vec<Tile> {
        self.get_game_state().hand().to_vec()
    }

    /// Returns the button of the first tile in the hand whose fit equals `should_fit`.
    pub fn find_tile_button(&self, should_fit: bool) -> ButtonId {
        let story = self.resource::<StorySession>().story();
        let is_match =
            |tile: &Tile| self.get_game_state().matches_last_scene(story, *tile) == should_fit;
        ButtonId::StoryInput(Input::Tile(
            self.list_hand_tiles().into_iter().find(is_match).unwrap(),
        ))
    }

    /// Plays a game of four tiles, signs it with a rainbow, and stops at the opening titles.
    pub fn play_episode(&mut self) {
        self.start_domino_game(&["seven_tiles", "four_tiles"]);
        self.press_button(self.find_tile_button(true));
        while self.wait_for_hand() {
            self.press_button(self.find_tile_button(true));
        }
        self.select_choices(&["rainbow"]);
        self.wait_for_titles();
    }

    pub fn wait_for_titles(&mut self) {
        self.skip_until(|session| {
            session
                .view()
                .domino_game()
                .and_then(DominoGameState::titles)
                .is_some()
        });
        self.run_for(0.7);
    }

    pub fn has_text(&mut self, text: &str) -> bool {
        self.list_texts()
            .iter()
            .any(|visible_text| visible_text == text)
    }
}
