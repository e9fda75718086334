//! The story editor: inspection panels, a timeline and source editors.
//!
//! The crate is an [`egui`] UI over a [`Playthrough`] and a [`StoryProject`]. The host ticks the
//! story, renders the stage to a texture, and reports each reload.

mod history;
mod panels;
mod project;
mod storage;
mod theme;
mod timeline;
mod view;

use std::sync::Arc;

use panels::{PanelContext, Panels, UiAction};
use picnic_compiler::Command;
use picnic_story::{Gesture, Id, Input, Playthrough, Save, Story, StoryEvent, StoryObject};
use timeline::Timeline;

pub use project::StoryProject;
pub use storage::StoryStorage;
pub use theme::apply_theme;
pub use view::{FrameInput, PointerPhase, TextureView, TrackedMarker, TrackerView};

/// The studio's end of the connection to a designer's phone.
pub trait PairingServer: Send + Sync {
    /// Starts listening on the local network, if not yet started, and returns the pairing URL.
    fn start_listening(&self) -> anyhow::Result<String>;
    /// Returns the pairing URL, or `None` if the server is not listening.
    fn address(&self) -> Option<String>;
    /// Returns the phone's latest state, or `None` if none has arrived since the previous call.
    fn take_snapshot(&self) -> Option<Save>;
    /// Returns true if a phone has sent a request recently.
    fn is_paired(&self) -> bool;
    /// Queues `command` for execution on the phone.
    fn send_command(&self, command: &Command);
}

/// The results of one studio frame, for the host that renders the stage.
#[derive(Default)]
#[non_exhaustive]
pub struct FrameOutput {
    /// The events emitted by a command or seek, or `None` if the playthrough was not modified.
    pub story_events: Option<Vec<StoryEvent>>,
    /// An object and the gesture to preview on it once.
    pub preview: Option<(Id<StoryObject>, Id<Gesture>)>,
    /// Touches on the stage, in stage texture pixels.
    pub touches: Vec<(PointerPhase, [f32; 2])>,
}

/// The state of the editor. The host renders the stage.
pub struct Studio {
    project: StoryProject,
    timeline: Timeline,
    panels: Panels,
    pairing: Option<Arc<dyn PairingServer>>,
    is_paused: bool,
    /// True while the displayed playthrough is a copy of the phone's.
    is_mirroring: bool,
    /// True if a phone was paired in the previous frame.
    was_paired: bool,
    /// Diagnostics of the current files, shown while the last valid story keeps running.
    diagnostics: Option<String>,
    /// The success or error message of the latest action.
    status_message: Option<Result<String, String>>,
}

impl Studio {
    /// Creates a studio for a playthrough of `story` that starts from `seed`.
    pub fn new(
        project: StoryProject,
        story: Arc<Story>,
        seed: u64,
        pairing: Option<Arc<dyn PairingServer>>,
    ) -> Self {
        Self {
            project,
            timeline: Timeline::new(story, seed),
            panels: Panels::default(),
            pairing,
            is_paused: false,
            is_mirroring: false,
            was_paired: false,
            diagnostics: None,
            status_message: None,
        }
    }

    /// Returns true if the host should not tick the story.
    pub fn is_paused(&self) -> bool {
        self.is_paused && !self.is_mirroring
    }

    /// Records the ticks of `playthrough` since the previous call, followed by `inputs`.
    pub fn record_ticks(&mut self, playthrough: &Playthrough, seed: u64, inputs: &[Input]) {
        if !self.is_mirroring {
            self.timeline.record_ticks(playthrough, seed, inputs);
        }
    }

    /// Updates the timeline and panels after `playthrough` was restored into a reloaded story.
    pub fn handle_story_reload(&mut self, playthrough: &Playthrough) {
        self.timeline
            .handle_story_reload(playthrough, !self.is_mirroring);
        self.panels.handle_story_reload();
    }

    /// Updates the project with the changed `files` and the `diagnostics` from loading them.
    pub fn update_files(
        &mut self,
        files: Option<Vec<(String, Vec<u8>)>>,
        diagnostics: Option<String>,
    ) {
        if files.is_some_and(|files| self.project.update_files(files)) {
            self.status_message = diagnostics.is_none().then(|| Ok("Reloaded".to_owned()));
        }
        self.diagnostics = diagnostics;
    }

    /// Sets the mat image of the spot editor. `rgb` is row-major sRGB of `size` pixels.
    pub fn set_mat_image(&mut self, size: [u32; 2], rgb: &[u8]) {
        self.panels.set_mat_image(egui::ColorImage::from_rgb(
            size.map(|length| length as usize),
            rgb,
        ));
    }

    /// Draws the studio in `ui` and applies the requested actions to `playthrough` and the project.
    pub fn show_ui(
        &mut self,
        ui: &mut egui::Ui,
        playthrough: &mut Playthrough,
        view: &FrameInput,
    ) -> FrameOutput {
        let mut output = FrameOutput::default();
        self.poll_phone(playthrough);
        let mut context = PanelContext {
            playthrough,
            view,
            project: &self.project,
            timeline: &self.timeline,
            pairing: self.pairing.as_deref(),
            is_paused: self.is_paused,
            is_mirroring: self.is_mirroring,
            diagnostics: self.diagnostics.as_deref(),
            status_message: self.status_message.as_ref(),
            actions: Vec::new(),
        };
        self.panels.show_panel(ui, &mut context);
        for action in context.actions {
            match self.execute_action(action, playthrough, &mut output) {
                Ok(None) => {}
                Ok(Some(message)) => self.status_message = Some(Ok(message)),
                Err(error) => self.status_message = Some(Err(format!("{error:#}"))),
            }
        }
        output
    }

    fn poll_phone(&mut self, playthrough: &mut Playthrough) {
        let Some(pairing) = self.pairing.clone() else {
            return;
        };
        let is_paired = pairing.is_paired();
        if is_paired != std::mem::replace(&mut self.was_paired, is_paired) {
            self.set_mirroring(is_paired, playthrough);
        }
        if let Some(save) = pairing.take_snapshot().filter(|_| self.is_mirroring) {
            *playthrough = Playthrough::restore(playthrough.story().clone(), &save);
        }
    }

    fn set_mirroring(&mut self, is_mirroring: bool, playthrough: &mut Playthrough) {
        if std::mem::replace(&mut self.is_mirroring, is_mirroring) && !is_mirroring {
            *playthrough = self.timeline.playthrough().clone();
        }
    }

    fn execute_action(
        &mut self,
        action: UiAction,
        playthrough: &mut Playthrough,
        output: &mut FrameOutput,
    ) -> anyhow::Result<Option<String>> {
        let mut events = Vec::new();
        match action {
            UiAction::Touch(phase, position) => output.touches.push((phase, position)),
            UiAction::Preview(actor, gesture) => output.preview = Some((actor, gesture)),
            UiAction::SetPaused(is_paused) => self.is_paused = is_paused,
            UiAction::SetMirroring(is_mirroring) => self.set_mirroring(is_mirroring, playthrough),
            UiAction::StartPairing => {
                _ = self
                    .pairing
                    .as_ref()
                    .map(|server| server.start_listening())
                    .transpose()?
            }
            UiAction::Edit(label, edit) => return self.project.apply_edit(label, edit),
            UiAction::Undo => return self.project.undo(),
            UiAction::Redo => return self.project.redo(),
            UiAction::SaveScript(name) => {
                let path = self
                    .project
                    .save_script(&name, &self.timeline.export_script()?)?;
                return Ok(Some(format!(
                    "Saved as {path}, which `picnic check` now runs"
                )));
            }
            UiAction::Execute(command) if self.is_mirroring => self
                .pairing
                .iter()
                .for_each(|server| server.send_command(&command)),
            UiAction::Execute(command) => {
                self.status_message = None;
                self.timeline.execute_command(&command, &mut events)?;
                (*playthrough, output.story_events) =
                    (self.timeline.playthrough().clone(), Some(events));
            }
            UiAction::Seek(destination) => {
                self.timeline.seek(destination, &mut events);
                (*playthrough, output.story_events) =
                    (self.timeline.playthrough().clone(), Some(events));
                self.is_paused = true;
            }
        }
        Ok(None)
    }
}
