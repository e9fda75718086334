//! Button identifiers, and the hit areas that the UI registers for them.

use bevy::prelude::*;
use picnic_gestures::Overlay;
use picnic_story::{Id, Input, Sticker};

use crate::render::UiLayer;
use crate::schedule::{AppSystems, StoryState};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HitAreas>()
        .add_message::<ButtonPressed>()
        .add_systems(OnEnter(StoryState::Loaded), clear_hit_areas)
        .add_systems(Update, clear_hit_areas.in_set(AppSystems::Animate));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ButtonId {
    Restart,
    VirtualTable,
    Camera,
    /// Turns the virtual table's view back to the mat.
    Recentre,
    /// Sends an input to the story.
    StoryInput(Input),
    Drawer,
    /// The next page of the drawer or the settings.
    NextPage,
    /// The previous page of the settings, or the first page of the drawer.
    PreviousPage,
    ParentGate,
    Close,
    Digit(u8),
    Backspace,
    /// Submits the gate's answer or a rating, or closes the settings.
    Submit,
    Volume(u8),
    Captions,
    ReducedMotion,
    LeftHanded,
    Minutes(u8),
    /// Starts the play time limit again.
    MoreTime,
    /// Selects the caption language with this index in the list of options.
    Language(usize),
    Log,
    LogAsCsv,
    LogAsJson,
    /// Asks a parent to confirm.
    Confirm(EraseTarget),
    /// Declines a confirmation.
    Cancel,
    EraseLog,

    EraseProgress,
    EraseHistory,
    /// Opens the keyboard for the director's name.
    EditName,
    Letter(char),
    Accent,
    /// Opens the episode list.
    Episodes,
    /// Replays the current story's episode with this index, newest first.
    Episode(usize),
    /// Stops an episode replay.
    StopReplay,
    EraseEpisodes,
    /// Enables or disables a rating scale.
    ToggleRatingScale(RatingScale),
    /// Selects this value on a rating scale.
    Rating(u8),
    /// Returns to the story picker.
    StoryPicker,
    /// Starts the story with this catalog index.
    Story(usize),
    /// Opens the album.
    Album,
    NextAlbumPage,
    PreviousAlbumPage,
    /// A sticker or its outline, with its story's catalog index.
    Sticker(usize, Id<Sticker>),
    OpenPack,
    Diagnostics,
    ExportDiagnostics,
    #[cfg(feature = "designer")]
    Designer(DesignerButton),
    /// A touch that hits no button.
    Background,
}

impl ButtonId {
    /// Returns the name by which a host identifies this button.
    pub fn format_id(self) -> String {
        format!("{self:?}")
    }
}

impl serde::Serialize for ButtonId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.format_id())
    }
}

/// The data that a parent is asked to confirm erasing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EraseTarget {
    Episodes,
    Log,
    /// The current story's save.
    Progress,
    /// The current story's save, and what it remembers of earlier plays.
    History,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RatingScale {
    /// A seven-point scale, between the child's least and most favourite games.
    Ladder,
    /// A five-point scale of faces, from very sad to very happy.
    Smiley,
}

/// The designer overlay's buttons.
#[cfg(feature = "designer")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DesignerButton {
    Open,
    /// Jumps to the arc with this index.
    Jump(usize),
    Scan,
}

#[derive(Message)]
pub(crate) struct ButtonPressed {
    pub button: ButtonId,
    pub is_long_press: bool,
}

/// The hit areas of the buttons drawn in the last frame.
#[derive(Resource, Default)]
pub(crate) struct HitAreas(Vec<HitArea>);

/// The hit area of a button's body or of a badge attached to it.
pub(crate) struct HitArea {
    pub button: ButtonId,
    pub overlay: Overlay,
    centre: Vec2,
    is_badge: bool,
}

impl HitArea {
    /// Returns the centre and radius of a disc of similar size.
    pub fn to_disc(&self) -> (Vec2, f32) {
        let area = Vec2::from(self.overlay.size).element_product();
        (self.centre, area.sqrt() / 2.0)
    }

    pub fn get_bounds(&self) -> Rect {
        Rect::from_center_size(self.centre, self.overlay.size.into())
    }

    /// Returns true if the area is on or above the modal layer.
    pub fn is_on_modal(&self) -> bool {
        self.overlay.z_index >= UiLayer::Menu.compute_z_index(0)
    }
}

impl HitAreas {
    /// Each button, with the centre and radius of its body.
    #[cfg(any(test, feature = "xr"))]
    pub fn iter_buttons(&self) -> impl Iterator<Item = (ButtonId, (Vec2, f32))> {
        self.iter_bodies().map(|area| (area.button, area.to_disc()))
    }

    /// Each area that is not a badge.
    pub fn iter_bodies(&self) -> impl Iterator<Item = &HitArea> {
        self.iter().filter(|area| !area.is_badge)
    }

    pub fn iter(&self) -> impl Iterator<Item = &HitArea> {
        self.0.iter()
    }

    /// Registers a circular hit area for `button`.
    pub fn add_disc(&mut self, button: ButtonId, layer: UiLayer, centre: Vec2, radius: f32) {
        self.add_rectangle(button, layer, centre, Vec2::splat(2.0 * radius), radius);
    }

    pub fn add_rectangle(
        &mut self,
        button: ButtonId,
        layer: UiLayer,
        centre: Vec2,
        size: Vec2,
        corner_radius: f32,
    ) {
        let overlay = Overlay {
            size: size.into(),
            corner_radius,
            z_index: layer.compute_z_index(self.0.len()),
        };
        self.0.push(HitArea {
            button,
            overlay,
            centre,
            is_badge: false,
        });
    }

    /// Adds a circular hit area to the last registered button.
    pub fn add_badge(&mut self, layer: UiLayer, (centre, radius): (Vec2, f32)) {
        if let Some(button) = self.0.last().map(|area| area.button) {
            self.add_disc(button, layer, centre, radius);
            self.0
                .last_mut()
                .into_iter()
                .for_each(|area| area.is_badge = true);
        }
    }
}

fn clear_hit_areas(mut hit_areas: ResMut<HitAreas>) {
    hit_areas.0.clear();
}
