//! The order of a frame.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    let sets = (
        AppSystems::ReceiveFrame,
        AppSystems::UpdateCamera,
        AppSystems::SelectStory,
        AppSystems::ReadInput,
        AppSystems::RecognizeGestures,
        AppSystems::HandleButtons,
        AppSystems::HandleRequests,
        AppSystems::UpdateAudio,
        AppSystems::UpdateTransforms,
        AppSystems::Animate,
        AppSystems::LayoutUi,
        AppSystems::LayoutNotes,
        AppSystems::SyncMeshes,
    );
    let is_active = not(resource_exists::<UpdatesSuspended>);
    app.configure_sets(Update, sets.chain().run_if(is_active));
}

/// System sets of `Update`, in execution order. The story ticks earlier, in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AppSystems {
    /// Receives the newest camera frame and its tracked poses.
    ReceiveFrame,
    /// Aligns the virtual camera with the tracked pose.
    UpdateCamera,
    /// Switches story if another story's mat is in view.
    SelectStory,
    /// Reads the platform's touch and accelerometer samples.
    ReadInput,
    /// Converts those samples and the camera pose to story inputs.
    RecognizeGestures,
    /// Executes button presses.
    HandleButtons,
    /// Executes the requests that those presses sent, and publishes the story's events.
    HandleRequests,
    /// Starts and stops sounds.
    UpdateAudio,
    /// Interpolates object transforms toward the story state.
    UpdateTransforms,
    /// Computes each puppet's pose.
    Animate,
    /// Lays out the UI.
    LayoutUi,
    /// Positions the notes for parents, clear of the buttons that have been laid out.
    LayoutNotes,
    /// Writes poses and UI layout to entity transforms and meshes.
    SyncMeshes,
}

/// While this resource exists, no [`AppSystems`] set runs.
#[derive(Resource)]
pub(crate) struct UpdatesSuspended;
