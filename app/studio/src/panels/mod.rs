//! The window layout. Panels read a [`PanelContext`] and request changes as [`UiAction`]s.

mod arcs;
mod blackboard;
mod dialogue;
mod inputs;
mod intervals;
mod macros;
mod phone;
mod planner;
mod shapes;
mod spots;
mod stage;
mod toolbar;
mod tracker;
mod transcript;
mod transport;
mod tree;
mod widgets;

use egui::{CentralPanel, Frame, Panel, RichText, ScrollArea, Ui};
use picnic_compiler::Command;
use picnic_compiler::edit::{SourceEdit, SourceFiles};
use picnic_story::{Gesture, Id, Playthrough, State, Story, StoryObject};

use crate::theme::{BACKGROUND, RED, SURFACE};
use crate::timeline::{SeekTarget, Timeline};
use crate::{FrameInput, PairingServer, PointerPhase, StoryProject};

pub(crate) enum UiAction {
    Execute(Command),
    Seek(SeekTarget),
    SetPaused(bool),
    /// Saves the playthrough as a script with this name.
    SaveScript(String),
    /// Applies a source edit, with its undo label.
    Edit(String, SourceEdit),
    Undo,
    Redo,
    Preview(Id<StoryObject>, Id<Gesture>),
    Touch(PointerPhase, [f32; 2]),
    StartPairing,
    SetMirroring(bool),
}

/// The read-only state that panels display, and the queue of actions that they request.
pub(crate) struct PanelContext<'a> {
    pub playthrough: &'a Playthrough,
    pub view: &'a FrameInput,
    pub project: &'a StoryProject,
    pub timeline: &'a Timeline,
    pub pairing: Option<&'a dyn PairingServer>,
    pub is_paused: bool,
    pub is_mirroring: bool,
    pub diagnostics: Option<&'a str>,
    pub status_message: Option<&'a Result<String, String>>,
    pub actions: Vec<UiAction>,
}

impl<'a> PanelContext<'a> {
    fn story(&self) -> &'a Story {
        self.playthrough.story()
    }

    fn state(&self) -> &'a State {
        self.playthrough.state()
    }

    fn sources(&self) -> &'a SourceFiles {
        self.project.sources()
    }

    fn can_edit(&self) -> bool {
        self.project.get_read_only_reason().is_none()
    }

    fn push_action(&mut self, action: UiAction) {
        self.actions.push(action);
    }

    fn request_edit(&mut self, label: impl Into<String>, edit: SourceEdit) {
        self.push_action(UiAction::Edit(label.into(), edit));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Arcs,
    Tree,
    Blackboard,
    Intervals,
    Planner,
    Tracker,
    Phone,
    Dialogue,
    Spots,
    Macros,
    Shapes,
}

const INSPECTOR_TABS: [Tab; 7] = [
    Tab::Arcs,
    Tab::Tree,
    Tab::Blackboard,
    Tab::Intervals,
    Tab::Planner,
    Tab::Tracker,
    Tab::Phone,
];
const EDITOR_TABS: [Tab; 4] = [Tab::Dialogue, Tab::Spots, Tab::Macros, Tab::Shapes];

/// The UI state of every panel, retained between frames.
#[derive(Default)]
pub(crate) struct Panels {
    tab: Tab,
    stage: stage::StagePanel,
    transport: transport::TransportPanel,
    inputs: inputs::InputsPanel,
    tree: tree::TreePanel,
    blackboard: blackboard::BlackboardPanel,
    planner: planner::PlannerPanel,
    phone: phone::PhonePanel,
    dialogue: dialogue::DialogueEditor,
    spots: spots::SpotEditor,
    macros: macros::MacroEditor,
    shapes: shapes::ShapeEditor,
}

impl Panels {
    pub fn handle_story_reload(&mut self) {
        self.planner = planner::PlannerPanel::default();
        self.macros.handle_story_reload();
    }

    pub fn set_mat_image(&mut self, mat: egui::ColorImage) {
        self.spots.set_mat_image(mat);
    }

    pub fn show_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let create_frame = |fill| Frame::new().fill(fill).inner_margin(8);
        let (width, height) = (ui.available_width(), ui.available_height());
        Panel::top("bar")
            .frame(create_frame(SURFACE))
            .show(ui, |ui| toolbar::show_toolbar(ui, context));
        let side_panel = Panel::right("side")
            .frame(create_frame(BACKGROUND))
            .default_size(0.43 * width)
            .min_size(380.0);
        side_panel.show(ui, |ui| {
            ui.take_available_space();
            self.show_side_panel(ui, context);
        });
        let bottom_panel = Panel::bottom("below")
            .frame(create_frame(BACKGROUND))
            .resizable(true)
            .default_size(0.42 * height);
        bottom_panel.min_size(200.0).show(ui, |ui| {
            ui.take_available_space();
            self.transport.show_panel(ui, context);
            let inputs = Panel::right("inputs")
                .frame(create_frame(BACKGROUND))
                .default_size(0.4 * ui.available_width());
            inputs.show(ui, |ui| self.inputs.show_panel(ui, context));
            transcript::show_panel(ui, context);
        });
        CentralPanel::no_frame()
            .frame(create_frame(SURFACE))
            .show(ui, |ui| self.stage.show_panel(ui, context));
        self.dialogue.commit_text(ui, context);
    }

    fn show_side_panel(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        for (heading, tabs) in [("Watch", &INSPECTOR_TABS[..]), ("Edit", &EDITOR_TABS[..])] {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.add_sized(
                    [40.0, 20.0],
                    egui::Label::new(RichText::new(heading).weak().small()),
                );
                for &tab in tabs {
                    ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
                }
            });
        }
        ui.separator();
        if let Some(reason) = context
            .project
            .get_read_only_reason()
            .filter(|_| EDITOR_TABS.contains(&self.tab))
        {
            ui.colored_label(RED, reason);
        }
        if self.tab == Tab::Dialogue {
            return self.dialogue.show_panel(ui, context);
        }
        ScrollArea::vertical()
            .id_salt(self.tab)
            .auto_shrink(false)
            .show(ui, |ui| match self.tab {
                Tab::Arcs => arcs::show_panel(ui, context),
                Tab::Tree => self.tree.show_panel(ui, context),
                Tab::Blackboard => self.blackboard.show_panel(ui, context),
                Tab::Intervals => intervals::show_panel(ui, context),
                Tab::Planner => self.planner.show_panel(ui, context),
                Tab::Tracker => tracker::show_panel(ui, context),
                Tab::Phone => self.phone.show_panel(ui, context),
                Tab::Spots => self.spots.show_panel(ui, context),
                Tab::Macros => self.macros.show_panel(ui, context),
                Tab::Shapes => self.shapes.show_panel(ui, context),
                Tab::Dialogue => {}
            });
    }
}
