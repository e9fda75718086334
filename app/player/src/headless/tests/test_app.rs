//! A phone-sized headless app on a manual clock, with simulated touch input and captured audio.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use image::RgbImage;
use picnic_audio::{Mixer, create_mixer};
use picnic_gestures::{RESTING_ACCELERATION, TouchPhase, simulate_shake};
use picnic_story::Story;
use picnic_vision::MarkerImage;

use super::test_support::fake_device::FakeDevice;
use super::test_support::stories::{SCREEN_SIZE, load_bears};
use crate::HeadlessApp;
use crate::desktop::{SimulatedCameraRig, attach_storage};
use crate::input::{ButtonId, HitAreas, HitTargets};
use crate::scene::PortraitOf;
use crate::session::{AppConfig, LoadedStory, StoryCatalog, StorySession};
use crate::ui::{Arrow, Demonstration, HintDisplay, OffscreenArrow};

const SAMPLES_PER_FRAME: usize = 800;

pub struct TestApp {
    pub headless: HeadlessApp,
    mixer: Mixer,
    transcript_lines: Arc<Mutex<Vec<String>>>,
    pub is_shaking: bool,
    /// The peak audio amplitude of the last frame, and since `max_peak` was last reset.
    pub frame_peak: f32,
    pub max_peak: f32,
    /// While `Some`, each frame is rendered into it.
    pub captured_frame: Option<RgbImage>,
}

/// Returns the product of the numbers that `text` spells out.
pub fn compute_gate_answer(text: &str) -> usize {
    let factors = ["six", "seven", "eight", "nine"].into_iter().zip(6_usize..);
    factors
        .map(|(word, factor)| factor.pow(text.matches(word).count() as u32))
        .product()
}

impl FakeDevice {
    /// Starts the app on the story picker.
    pub fn start_app(&self, config: &AppConfig, screen_size: Vec2) -> TestApp {
        let mut app = TestApp::from_headless(self.create_app(config, screen_size));
        app.run_for(0.2);
        app
    }
}

impl TestApp {
    pub fn with_bears(seed: u64) -> Self {
        Self::new(load_bears(|_| true, &[]), seed, SCREEN_SIZE)
    }

    pub fn new(story: Story, seed: u64, screen_size: Vec2) -> Self {
        let mat = MarkerImage::decode(include_bytes!("../../../../../markers/meadow/meadow.png"));
        Self::from_loaded_story(
            LoadedStory::new(Arc::new(story), mat.unwrap(), Vec::new()),
            seed,
            screen_size,
        )
    }

    pub fn from_loaded_story(loaded_story: LoadedStory, seed: u64, screen_size: Vec2) -> Self {
        Self::from_config(AppConfig::new(loaded_story), seed, screen_size)
    }

    pub fn from_config(mut config: AppConfig, seed: u64, screen_size: Vec2) -> Self {
        (config.window_size, config.seed) = (Some(screen_size.as_uvec2().into()), seed);
        Self::from_headless(HeadlessApp::new(&config).unwrap())
    }

    pub fn from_headless(mut headless: HeadlessApp) -> Self {
        let (controller, mixer) = create_mixer(30 * SAMPLES_PER_FRAME as u32);
        let transcript_lines = Arc::new(Mutex::new(Vec::new()));
        let shared_lines = transcript_lines.clone();
        let write_line = move |line: &str| shared_lines.lock().unwrap().push(line.to_owned());
        headless.connect_mixer(controller);
        headless.set_transcript_sink(write_line);
        headless.start_clock();
        Self {
            headless,
            mixer,
            transcript_lines,
            is_shaking: false,
            frame_peak: 0.0,
            max_peak: 0.0,
            captured_frame: None,
        }
    }

    /// Attaches the desktop's file storage in `directory`.
    pub fn attach_storage(&mut self, directory: &Path) {
        let mut config = self.resource::<StoryCatalog>().config.clone();
        config.data_directory = Some(directory.into());
        attach_storage(&mut self.headless.app, &config);
    }

    pub fn app_mut(&mut self) -> &mut App {
        &mut self.headless.app
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.headless.app.world_mut()
    }

    pub fn resource<R: Resource>(&self) -> &R {
        self.headless.app.world().resource()
    }

    pub fn camera_rig_mut(&mut self) -> Mut<'_, SimulatedCameraRig> {
        self.world_mut().resource_mut()
    }

    pub fn elapsed_seconds(&self) -> f64 {
        self.headless.elapsed_seconds()
    }

    pub fn step_frame(&mut self) {
        let now = self.elapsed_seconds();
        let is_shaking = self.is_shaking;
        let acceleration = if is_shaking {
            simulate_shake(now)
        } else {
            RESTING_ACCELERATION
        };
        self.headless.send_acceleration(acceleration);
        match &mut self.captured_frame {
            Some(image) => *image = self.headless.render_frame().unwrap(),
            None => self.headless.advance_frame().unwrap(),
        }
        let mut samples = [0.0; SAMPLES_PER_FRAME];
        self.mixer.fill_buffer(&mut samples, 1);
        self.frame_peak = samples
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak));
        self.max_peak = self.max_peak.max(self.frame_peak);
    }

    pub fn run_for(&mut self, seconds: f32) {
        (0..(30.0 * seconds) as u32).for_each(|_| self.step_frame());
    }

    pub fn wait_for_transcript(&mut self, text: &str) {
        let previous_count = self.get_transcript().matches(text).count();
        for _ in 0..240 {
            self.run_for(0.25);
            if self.get_transcript().matches(text).count() > previous_count {
                return;
            }
        }
        panic!("no `{text}` after:\n{}", self.get_transcript());
    }

    /// Queues a touch for the next frame.
    pub fn send_touch(&mut self, phase: TouchPhase, position: Vec2) {
        self.headless.send_touch(1, phase, position);
    }

    /// Touches down and moves along `path` in `seconds`, without releasing.
    pub fn drag_without_release(&mut self, path: &[Vec2], seconds: f32) {
        self.send_touch(TouchPhase::Down, path[0]);
        let frame_count = (30.0 * seconds).ceil();
        for frame in 1..=frame_count as u32 {
            let path_position = frame as f32 / frame_count * (path.len() - 1) as f32;
            let start = path[path_position as usize];
            let end = path[path_position.ceil() as usize];
            self.send_touch(TouchPhase::Move, start.lerp(end, path_position.fract()));
            self.step_frame();
        }
    }

    pub fn trace_path(&mut self, path: &[Vec2], seconds: f32) {
        self.drag_without_release(path, seconds);
        self.send_touch(TouchPhase::Up, path[path.len() - 1]);
        self.step_frame();
    }

    pub fn tap_at(&mut self, position: Vec2) {
        self.trace_path(&[position], 0.1);
    }

    pub fn find_button(&self, button: ButtonId) -> Option<Vec2> {
        let mut buttons = self.resource::<HitAreas>().iter_buttons();
        buttons
            .find(|entry| entry.0 == button)
            .map(|(_, disc)| disc.0)
    }

    pub fn press_button(&mut self, button: ButtonId) {
        let position = self.find_button(button);
        self.tap_at(position.unwrap_or_else(|| panic!("{button:?} is not on the screen")));
        self.run_for(0.4);
    }

    /// Returns the screen position of the touch target called `name`.
    pub fn find_target(&self, name: &str) -> Vec2 {
        let mut targets = self.resource::<HitTargets>().targets().iter();
        targets
            .find(|target| target.name == name)
            .unwrap()
            .centre
            .into()
    }

    /// Renders a frame, and returns the mean colour of the 40 by 40 pixels around `centre`.
    pub fn sample_mean_colour(&mut self, centre: Vec2) -> Vec3 {
        let image = self.headless.render_frame().unwrap();
        let corner = (centre - 20.0).as_uvec2();
        let read_pixel = |index: u32| {
            image[(corner.x + index % 40, corner.y + index / 40)]
                .0
                .map(f32::from)
        };
        (0..1600).map(read_pixel).map(Vec3::from).sum::<Vec3>() / 1600.0
    }

    /// Renders a frame into the directory `PICNIC_STILLS`, if that variable is set.
    pub fn save_screenshot(&mut self, name: &str) {
        if let Some(directory) = std::env::var_os("PICNIC_STILLS") {
            let path = Path::new(&directory).join(name).with_extension("png");
            self.headless.render_frame().unwrap().save(path).unwrap();
        }
    }

    /// Returns the number of visible portraits.
    pub fn count_portraits(&mut self) -> usize {
        let world = self.world_mut();
        let mut query = world.query_filtered::<&Visibility, With<PortraitOf>>();
        query
            .iter(world)
            .filter(|visibility| **visibility != Visibility::Hidden)
            .count()
    }

    pub fn get_demonstration(&self) -> Option<Demonstration> {
        self.resource::<HintDisplay>().demonstration.clone()
    }

    pub fn get_arrow(&self) -> Option<Arrow> {
        self.resource::<OffscreenArrow>().arrow
    }

    /// Returns every visible text.
    pub fn list_texts(&mut self) -> Vec<String> {
        self.list_text_spans()
            .iter()
            .map(|spans| spans.concat())
            .collect()
    }

    /// Returns every visible text, split into its spans.
    pub fn list_text_spans(&mut self) -> Vec<Vec<String>> {
        let world = self.world_mut();
        let mut texts = world.query::<(&Text, &InheritedVisibility, Option<&Children>)>();
        let read_span = |child| Some(world.get::<TextSpan>(child)?.0.clone());
        let collect_spans = |(text, _, children): (&Text, _, Option<&Children>)| {
            let child_spans = children
                .into_iter()
                .flat_map(|children| children.iter().filter_map(read_span));
            [text.0.clone()].into_iter().chain(child_spans).collect()
        };
        texts
            .iter(world)
            .filter(|entry| entry.1.get())
            .map(collect_spans)
            .collect()
    }

    /// Returns the bounds of the visible text that contains `text`.
    pub fn find_text_bounds(&mut self, text: &str) -> Rect {
        let world = self.world_mut();
        let mut texts = world.query::<(
            &Text,
            &InheritedVisibility,
            &ComputedNode,
            &UiGlobalTransform,
        )>();
        let matching_text =
            (texts.iter(world)).find(|entry| entry.1.get() && entry.0.contains(text));
        let (.., node, transform) = matching_text.unwrap();
        Rect::from_center_size(transform.translation, node.size())
    }

    /// Opens the gate, and submits the correct product plus `error`.
    pub fn answer_gate(&mut self, error: usize) {
        self.press_button(ButtonId::ParentGate);
        self.answer_question(error);
    }

    pub fn answer_question(&mut self, error: usize) {
        let product = compute_gate_answer(&self.list_texts().concat());
        for digit in (product + error).to_string().bytes() {
            self.press_button(ButtonId::Digit(digit - b'0'));
        }
        self.press_button(ButtonId::Submit);
    }

    pub fn change_settings(&mut self, buttons: &[ButtonId]) {
        self.press_button(ButtonId::Drawer);
        self.answer_gate(0);
        buttons.iter().for_each(|&button| self.press_button(button));
        self.press_button(ButtonId::Submit);
    }

    pub fn has_text_containing(&mut self, text: &str) -> bool {
        self.list_texts()
            .iter()
            .any(|visible_text| visible_text.contains(text))
    }

    /// Returns and clears the transcript lines.
    pub fn take_transcript(&self) -> Vec<String> {
        std::mem::take(&mut self.transcript_lines.lock().unwrap())
    }

    pub fn get_transcript(&self) -> String {
        self.transcript_lines.lock().unwrap().join("\n")
    }

    pub fn has_ended(&self) -> bool {
        self.resource::<StorySession>().has_ended()
    }

    pub fn list_unplayed_arcs(&self) -> BTreeSet<&str> {
        let names = self.resource::<StorySession>().story().arcs.names();
        let transcript = self.get_transcript();
        names
            .filter(|name| !transcript.contains(&format!("== {name} begins")))
            .collect()
    }
}
