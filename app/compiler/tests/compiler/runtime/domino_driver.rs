//! A test driver that plays the Domino Show.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use picnic_story::{DominoGameState, Input, Playthrough, Story, StoryEvent, Tile};

use crate::support::{get_story_directory, load_built_in_story};

pub static DOMINO_SHOW: LazyLock<Arc<Story>> = LazyLock::new(|| load_built_in_story("dominoes"));

pub const THEME_CHOICES: [&str; 3] = ["Things that float?", "Shadows?", "The wind?"];
pub const GAME_CHOICES: [&str; 3] = [
    "Everyone in a scene?",
    "Who ends one scene, and who starts the next?",
    "Who goes, and who comes?",
];
pub const FACE_CHOICES: [&str; 2] = ["Our faces?", "Our toys?"];
pub const LENGTH_CHOICES: [&str; 3] = ["Four tiles?", "Seven tiles?", "Ten tiles?"];

#[derive(Clone)]
pub struct DominoDriver {
    pub playthrough: Playthrough,
    pub events: Vec<StoryEvent>,
}

impl DominoDriver {
    /// Selects `choices` in order and waits for the first hand.
    pub fn with_choices(seed: u64, choices: &[&str]) -> Self {
        let mut driver = Self {
            playthrough: Playthrough::new(DOMINO_SHOW.clone(), seed),
            events: Vec::new(),
        };
        choices
            .iter()
            .for_each(|choice| driver.select_choice(choice));
        driver.wait_for_hand();
        driver
    }

    /// Selects `options` in the options menu and then `theme`, and waits for the first hand.
    pub fn with_options(seed: u64, options: &[&str], theme: &str) -> Self {
        Self::with_choices(
            seed,
            &[&["Or change the game?"], options, &["Or go back?", theme]].concat(),
        )
    }

    /// Selects a theme, game, tile faces and length at random from `seed`.
    pub fn with_random_choices(seed: u64) -> Self {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut choose_option = |options: &[&'static str]| *rng.choice(options).unwrap();
        let options = [
            "The way the tiles match?",
            choose_option(&GAME_CHOICES),
            "The pictures on them?",
            choose_option(&FACE_CHOICES),
            "How many there are?",
            choose_option(&LENGTH_CHOICES),
        ];
        Self::with_options(seed, &options, choose_option(&THEME_CHOICES))
    }

    pub fn run_until(&mut self, condition: impl Fn(&Playthrough) -> bool) {
        let tick_limit = self.playthrough.tick_count() + 30 * 60 * 20;
        while !condition(&self.playthrough) {
            self.playthrough.tick(&mut self.events);
            assert!(
                self.playthrough.tick_count() < tick_limit,
                "{}",
                self.format_transcript()
            );
        }
    }

    pub fn select_choice(&mut self, choice_text: &str) {
        self.run_until(|playthrough| !playthrough.state().view().choices().is_empty());
        let mut offered_choices = self.playthrough.state().view().choices().iter();
        let choice = offered_choices.find(|&&choice| {
            DOMINO_SHOW.line_text(DOMINO_SHOW.choices[choice].line) == choice_text
        });
        self.send_input(Input::Choose(*choice.expect(choice_text)));
    }

    pub fn send_input(&mut self, input: Input) {
        self.playthrough.apply_input(input, &mut self.events);
    }

    pub fn get_game_state(&self) -> &DominoGameState {
        self.playthrough.state().view().domino_game().unwrap()
    }

    /// Runs until a hand is open or the game ends. Returns true if a hand is open.
    pub fn wait_for_hand(&mut self) -> bool {
        self.run_until(|playthrough| {
            let stage = playthrough.state().view();
            (stage.domino_game())
                .is_some_and(|game_state| game_state.is_open() || !stage.choices().is_empty())
        });
        self.get_game_state().is_open()
    }

    pub fn filter_hand(&self, should_fit: bool) -> Vec<Tile> {
        let hand = self.get_game_state().hand().iter().copied();
        hand.filter(|&tile| {
            self.get_game_state().matches_last_scene(&DOMINO_SHOW, tile) == should_fit
        })
        .collect()
    }

    pub fn lay_tile(&mut self, tile: Tile) -> bool {
        self.send_input(Input::Tile(tile));
        self.wait_for_hand()
    }

    pub fn lay_all_tiles(&mut self, rng: &mut fastrand::Rng) {
        while self.lay_tile(rng.choice(self.filter_hand(true)).unwrap()) {}
    }

    /// Returns the next scene for each tile that fits.
    pub fn list_next_scenes(&self) -> Vec<String> {
        let get_next_scene = |tile| {
            let mut fork = self.clone();
            fork.send_input(Input::Tile(tile));
            fork.list_played_scenes().pop().unwrap()
        };
        self.filter_hand(true)
            .into_iter()
            .map(get_next_scene)
            .collect()
    }

    pub fn list_played_scenes(&self) -> Vec<String> {
        list_staged_scenes(&self.events)
    }

    pub fn interrupt_with(&mut self, input: Input) {
        self.send_input(input);
        assert!(!self.get_game_state().is_open());
        assert!(self.wait_for_hand());
    }

    pub fn format_transcript(&self) -> String {
        let lines = self
            .events
            .iter()
            .filter_map(|event| event.format_description(&DOMINO_SHOW));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Asserts that every sequence of fitting tiles completes the plot. Returns the number of
    /// sequences.
    pub fn assert_all_paths_finish(&self) -> usize {
        if self.get_game_state().is_open() {
            let path_counts = self.filter_hand(true).into_iter().map(|tile| {
                let mut fork = self.clone();
                fork.lay_tile(tile);
                fork.assert_all_paths_finish()
            });
            let path_count = path_counts.sum();
            assert!(path_count > 0, "{}", self.format_transcript());
            return path_count;
        }
        assert_plot_is_complete(&self.list_played_scenes());
        let is_failure = |event: &&StoryEvent| {
            matches!(
                event,
                StoryEvent::StepSkipped(_) | StoryEvent::ArcFailed(..) | StoryEvent::DealFailed(_)
            )
        };
        assert_eq!(
            self.events.iter().find(is_failure),
            None,
            "{:?}",
            self.list_played_scenes()
        );
        1
    }
}

pub fn list_staged_scenes(events: &[StoryEvent]) -> Vec<String> {
    let names = events.iter().filter_map(|event| match event {
        StoryEvent::SceneSelected(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}

/// Returns the value of `heading` for `scene`, parsed from the source files independently of the
/// compiler.
pub fn read_annotation(scene: &str, heading: &str) -> String {
    static LIBRARY_TEXT: LazyLock<String> = LazyLock::new(|| {
        let files = get_story_directory("dominoes")
            .join("dialogues")
            .read_dir()
            .unwrap();
        (files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())).collect()
    });
    let (_, text) = LIBRARY_TEXT
        .split_once(&format!("Scene: {scene}\n"))
        .unwrap();
    let mut annotations = text.lines().take_while(|line| !line.is_empty());
    let value = annotations.find_map(|line| line.strip_prefix(heading)?.strip_prefix(": "));
    // Every joke is also an interlude.
    let value = value.unwrap_or_default();
    value.trim_end_matches(", interlude").to_owned()
}

pub fn assert_plot_is_complete(scenes: &[String]) {
    assert_eq!(
        scenes.iter().collect::<HashSet<_>>().len(),
        scenes.len(),
        "{scenes:?}"
    );
    let has_plot_part =
        |scene: &String, parts: &[&str]| parts.contains(&&*read_annotation(scene, "Plot"));
    let conflict = scenes
        .iter()
        .position(|scene| has_plot_part(scene, &["conflict introduction"]))
        .unwrap();
    let (opening_scenes, [conflict, middle_scenes @ .., resolution, last_scene]) =
        scenes.split_at(conflict)
    else {
        panic!("{scenes:?}");
    };
    let is_same_episode =
        |scene: &String| read_annotation(scene, "Episode") == read_annotation(conflict, "Episode");
    let is_complete = has_plot_part(&opening_scenes[0], &["theme introduction"])
        && opening_scenes
            .iter()
            .all(|scene| has_plot_part(scene, &["theme introduction", "comedy"]))
        && middle_scenes.iter().all(|scene| {
            has_plot_part(scene, &["comedy"])
                || has_plot_part(scene, &["attempt"]) && is_same_episode(scene)
        })
        && read_annotation(resolution, "Resolves") == *conflict
        && has_plot_part(last_scene, &["post completion"])
        && (is_same_episode(last_scene) || read_annotation(last_scene, "Theme").is_empty());
    assert!(is_complete, "{scenes:?}");
}
