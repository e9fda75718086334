//! A test fixture that hosts the studio on an in-memory copy of a story.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use egui::{Pos2, TextureId, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use picnic_compiler::{compile_story, is_story_file};
use picnic_story::{Playthrough, Story};
use picnic_studio::{
    FrameInput, FrameOutput, PairingServer, StoryProject, StoryStorage, Studio, TextureView,
};

#[derive(Clone)]
struct MemoryStorage(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl StoryStorage for MemoryStorage {
    fn read_file(&self, path: &str) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(self.0.lock().unwrap().get(path).cloned())
    }

    fn write_file(&self, path: &str, bytes: &[u8]) -> anyhow::Result<()> {
        self.0.lock().unwrap().insert(path.into(), bytes.into());
        Ok(())
    }

    fn remove_file(&self, path: &str) -> anyhow::Result<()> {
        self.0.lock().unwrap().remove(path);
        Ok(())
    }
}

pub struct HostState {
    studio: Studio,
    pub playthrough: Playthrough,
    /// The output of every frame so far.
    pub outputs: Vec<FrameOutput>,
}

pub struct StudioFixture {
    pub harness: Harness<'static, HostState>,
    storage: MemoryStorage,
}

fn read_story_files(root: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for directory in ["", "arcs/", "dialogues/", "events/"] {
        for entry in root
            .join(directory)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = format!("{directory}{}", entry.file_name().display());
            files.extend(is_story_file(&path).then(|| (path, fs::read(entry.path()).unwrap())));
        }
    }
    files.sort();
    files
}

fn load_story(files: &[(String, Vec<u8>)]) -> Result<Arc<Story>, String> {
    let load_result = compile_story(
        "tale",
        files.iter().map(|(path, bytes)| (&**path, &**bytes)),
    );
    load_result.map(Arc::new).map_err(|error| error.to_string())
}

impl StudioFixture {
    /// Opens a small story in RON.
    pub fn new() -> Self {
        Self::from_story("tests/stories/ron", None)
    }

    pub fn from_story(story: &str, pairing: Option<Arc<dyn PairingServer>>) -> Self {
        let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let files = read_story_files(&repository.join(story));
        let storage = MemoryStorage(Arc::new(Mutex::new(files.iter().cloned().collect())));
        let story = load_story(&files).unwrap();
        let studio = Studio::new(
            StoryProject::new("tale".into(), Some(Box::new(storage.clone())), files),
            story.clone(),
            0,
            pairing,
        );
        let host = HostState {
            studio,
            playthrough: Playthrough::new(story, 0),
            outputs: Vec::new(),
        };
        let show_studio = |ui: &mut egui::Ui, host: &mut HostState| {
            let stage = TextureView {
                texture: TextureId::User(0),
                size: vec2(640.0, 360.0),
            };
            host.studio.record_ticks(&host.playthrough, 0, &[]);
            host.outputs.push(host.studio.show_ui(
                ui,
                &mut host.playthrough,
                &FrameInput {
                    stage,
                    tracking: None,
                },
            ));
        };
        let harness = Harness::builder()
            .with_size([1280.0, 800.0])
            .with_step_dt(0.02)
            .build_ui_state(show_studio, host);
        let mut fixture = Self { harness, storage };
        fixture.run_seconds(0.1);
        fixture
    }

    pub fn playthrough(&self) -> &Playthrough {
        &self.harness.state().playthrough
    }

    /// Advances the story by `seconds` unless the studio is paused, then renders three frames.
    pub fn run_seconds(&mut self, seconds: f32) {
        let host = self.harness.state_mut();
        for _ in (0..(30.0 * seconds) as u32).filter(|_| !host.studio.is_paused()) {
            host.playthrough.tick(&mut Vec::new());
        }
        self.harness.run_steps(3);
    }

    /// Reloads the story files, as the file watcher does after a save.
    pub fn reload_story(&mut self) {
        let (files, host) = (self.read_files(), self.harness.state_mut());
        let load_result = load_story(&files).map(|story| {
            host.playthrough = Playthrough::restore(story, &host.playthrough.to_save());
            host.studio.handle_story_reload(&host.playthrough);
        });
        host.studio.update_files(Some(files), load_result.err());
        self.harness.run_steps(3);
    }

    /// Writes `text` to `path` as an external editor would.
    pub fn write_file(&self, path: &str, text: impl AsRef<[u8]>) {
        self.storage.write_file(path, text.as_ref()).unwrap();
    }

    pub fn read_file(&self, path: &str) -> String {
        String::from_utf8(self.storage.read_file(path).unwrap().unwrap()).unwrap()
    }

    /// Returns the story's source files, sorted by path.
    pub fn read_files(&self) -> Vec<(String, Vec<u8>)> {
        let files = self.storage.0.lock().unwrap().clone();
        files
            .into_iter()
            .filter(|(path, _)| is_story_file(path))
            .collect()
    }

    #[track_caller]
    pub fn get_centre(&self, label: &str) -> Pos2 {
        self.harness
            .get_all_by_label(label)
            .last()
            .unwrap()
            .rect()
            .center()
    }

    pub fn has_label(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness
            .get_all_by_label(label)
            .last()
            .unwrap()
            .scroll_to_me();
        self.harness.run_steps(20);
        self.drag_along(&[self.get_centre(label)]);
    }

    #[track_caller]
    pub fn type_text(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.event(egui::Event::Text(text.into()));
        self.harness.run_steps(3);
    }

    pub fn drag_along(&mut self, points: &[Pos2]) {
        self.harness.hover_at(points[0]);
        self.harness.drag_at(points[0]);
        points[1..]
            .iter()
            .for_each(|&point| self.harness.hover_at(point));
        self.harness.drop_at(points[points.len() - 1]);
        self.harness.run_steps(4);
    }

    pub fn drag(&mut self, start: Pos2, end: Pos2) {
        self.drag_along(&[start, start.lerp(end, 0.5), end]);
    }

    /// Returns the text of the current line, or an empty string.
    pub fn get_speech_text(&self) -> &str {
        let speech = self.playthrough().state().view().speech();
        speech.map_or("", |speech| {
            self.playthrough().story().line_text(speech.line)
        })
    }

    pub fn is_playing(&self, arc: &str) -> bool {
        self.playthrough()
            .state()
            .is_playing(self.playthrough().story().arcs.find(arc).unwrap())
    }
}
