//! Collects the player's diagnostics, for the settings page and for the browser's dialog.

use std::collections::VecDeque;
use std::env::consts::{ARCH, OS};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use picnic_platform::{CameraMode, DeviceLifecycle, DiagnosticsSection};

use crate::render::TriangleBudget;
use crate::schedule::{
    AppSystems, DeviceErrorToast, DiagnosticsReport, DiagnosticsRequest, FAILURE_MESSAGE,
    MenuStatus,
};
use crate::session::Settings;
use crate::tracking::TrackingState;
use crate::ui::MenuSystems;

/// The number of most recent frames of play that the rates cover.
const MAX_FRAME_SAMPLES: usize = 1200;
const EXPORT_FILE_NAME: &str = "picnic-diagnostics.txt";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DiagnosticsReport>()
        .init_resource::<PlayStatistics>()
        .add_systems(
            Update,
            (
                // The page that a request opens reads the report when its state is entered.
                (handle_requests.run_if(on_message::<DiagnosticsRequest>))
                    .in_set(MenuSystems::Navigate),
                record_frame.in_set(AppSystems::LayoutUi),
            ),
        );
}

struct FrameSample {
    seconds: f32,
    has_camera_frame: bool,
    has_mat_pose: bool,
}

#[derive(Resource, Default)]
struct PlayStatistics {
    /// Oldest first. Menus and pauses are excluded.
    frames: VecDeque<FrameSample>,
    was_playing: bool,
    camera_frame_count: u64,
    /// The size of the last camera frame.
    camera_frame_size: Option<UVec2>,
    has_save_failed: bool,
    has_load_failed: bool,
}

fn record_frame(
    (time, tracking, menu): (Res<Time<Real>>, Res<TrackingState>, Res<MenuStatus>),
    lifecycle: NonSend<DeviceLifecycle>,
    mut toasts: MessageReader<DeviceErrorToast>,
    mut statistics: ResMut<PlayStatistics>,
) {
    for &toast in toasts.read() {
        statistics.has_save_failed |= toast == DeviceErrorToast::SaveFailed;
        statistics.has_load_failed |= toast == DeviceErrorToast::LoadFailed;
    }
    let frame_count = lifecycle.camera_frame_count();
    let has_camera_frame =
        std::mem::replace(&mut statistics.camera_frame_count, frame_count) < frame_count;
    let is_playing = lifecycle.is_active() && !menu.is_open;
    // The first frame's delta time includes the pause before it.
    if !std::mem::replace(&mut statistics.was_playing, is_playing) || !is_playing {
        return;
    }
    if has_camera_frame {
        statistics.camera_frame_size = Some(tracking.frame_size.as_uvec2());
    }
    if statistics.frames.len() == MAX_FRAME_SAMPLES {
        statistics.frames.pop_front();
    }
    statistics.frames.push_back(FrameSample {
        seconds: time.delta_secs(),
        has_camera_frame,
        has_mat_pose: has_camera_frame && tracking.is_mat_measured(),
    });
}

impl PlayStatistics {
    fn count_frames(&self, predicate: fn(&FrameSample) -> bool) -> usize {
        self.frames.iter().filter(|frame| predicate(frame)).count()
    }

    fn sum_seconds(&self) -> f32 {
        self.frames.iter().map(|frame| frame.seconds).sum()
    }

    /// Returns the number of frames per second that satisfy `predicate`, as text.
    fn format_rate(&self, predicate: fn(&FrameSample) -> bool) -> String {
        let rate = self.count_frames(predicate) as f32 / self.sum_seconds().max(f32::EPSILON);
        format!("{rate:.1}")
    }
}

#[derive(SystemParam)]
struct DiagnosticsSources<'w, 's> {
    lifecycle: NonSendMut<'w, DeviceLifecycle>,
    statistics: Res<'w, PlayStatistics>,
    tracking: Res<'w, TrackingState>,
    settings: Res<'w, Settings>,
    triangle_budget: Res<'w, TriangleBudget>,
    adapter: Option<Res<'w, RenderAdapterInfo>>,
    window: Single<'w, 's, &'static Window>,
}

impl DiagnosticsSources<'_, '_> {
    fn collect_sections(&mut self) -> Vec<DiagnosticsSection> {
        vec![
            describe_app(),
            self.describe_camera(),
            self.describe_frame_rate(),
            self.describe_tracking(),
            self.describe_sound(),
            self.describe_storage(),
        ]
    }

    fn describe_camera(&mut self) -> DiagnosticsSection {
        let mut section = DiagnosticsSection::new("Camera");
        let mode = match self.lifecycle.mode() {
            CameraMode::VirtualTable(reason) => format!("off ({reason:?})"),
            mode => format!("{mode:?}"),
        };
        section.add_fact("mode", mode);
        let permission_status = self.lifecycle.get_permission_status();
        section.add_fact("permission", format!("{permission_status:?}"));
        if let Some(UVec2 { x, y }) = self.statistics.camera_frame_size {
            section.add_fact("frame size", format!("{x}x{y}"));
        }
        if let Some(error) = self.lifecycle.last_camera_error() {
            section.add_fact("last error", error);
        }
        section
    }

    fn describe_frame_rate(&self) -> DiagnosticsSection {
        let mut section = DiagnosticsSection::new("Frame rate");
        let statistics = &self.statistics;
        let rate = statistics.format_rate(|_| true);
        let seconds = statistics.sum_seconds().abs();
        section.add_fact("per second", format!("{rate} over {seconds:.0} s"));
        let frame_seconds = statistics.frames.iter().map(|frame| frame.seconds);
        let max_milliseconds = 1000.0 * frame_seconds.fold(0.0, f32::max);
        section.add_fact("slowest frame", format!("{max_milliseconds:.0} ms"));
        let UVec2 { x, y } = self.window.physical_size();
        let scale_factor = self.window.scale_factor();
        section.add_fact("window", format!("{x}x{y} at {scale_factor:.2}"));
        section.add_fact("triangle budget", self.triangle_budget.0.to_string());
        if let Some(adapter) = &self.adapter {
            section.add_fact("graphics", format!("{}, {}", adapter.backend, adapter.name));
        }
        section
    }

    fn describe_tracking(&self) -> DiagnosticsSection {
        let mut section = DiagnosticsSection::new("Tracking");
        let statistics = &self.statistics;
        let rate = statistics.format_rate(|frame| frame.has_camera_frame);
        section.add_fact("frames per second", rate);
        let pose_count = statistics.count_frames(|frame| frame.has_mat_pose);
        let frame_count = statistics.count_frames(|frame| frame.has_camera_frame);
        section.add_fact("with the mat", format!("{pose_count} of {frame_count}"));
        if self.lifecycle.mode() == CameraMode::Live {
            let focal_length = self.tracking.focal_length();
            section.add_fact("focal length", format!("{focal_length:.0} px"));
        }
        section
    }

    fn describe_sound(&self) -> DiagnosticsSection {
        let mut section = DiagnosticsSection::new("Sound");
        let volume = format!("{} of {}", self.settings.volume, Settings::MAX_VOLUME);
        section.add_fact("volume", volume);
        self.lifecycle.speaker().add_diagnostics(&mut section);
        section
    }

    fn describe_storage(&self) -> DiagnosticsSection {
        let mut section = DiagnosticsSection::new("Storage");
        let describe = |has_failed| if has_failed { "has failed" } else { "no error" };
        section.add_fact("saving", describe(self.statistics.has_save_failed));
        section.add_fact("loading", describe(self.statistics.has_load_failed));
        section
    }
}

fn describe_app() -> DiagnosticsSection {
    let mut section = DiagnosticsSection::new("Picnic");
    let version = format!("{}, {ARCH} {OS}", env!("CARGO_PKG_VERSION"));
    section.add_fact("version", version.trim_end());
    section
}

fn handle_requests(
    mut requests: MessageReader<DiagnosticsRequest>,
    mut sources: DiagnosticsSources,
    mut report: ResMut<DiagnosticsReport>,
) {
    for request in requests.read() {
        match request {
            DiagnosticsRequest::Show => {
                report.sections = sources.collect_sections();
                report.status_message = None;
                #[cfg(target_arch = "wasm32")]
                picnic_platform::show_diagnostics_dialog(&report.sections);
            }
            DiagnosticsRequest::Export => {
                let texts: Vec<_> = report.sections.iter().map(ToString::to_string).collect();
                let store = sources.lifecycle.store();
                let message = store
                    .export(EXPORT_FILE_NAME, texts.join("\n").as_bytes())
                    .inspect_err(|error| warn!("cannot export the diagnostics: {error:#}"))
                    .unwrap_or(FAILURE_MESSAGE);
                report.status_message = Some(message);
            }
        }
    }
}
