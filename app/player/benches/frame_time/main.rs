//! Measures the tick time, frame time, draw calls, start-up time and memory of one story.
//!
//! Prints one table row for `scripts/measure`. The argument is a bundled story's name, or `tenfold`.

#[path = "../common/mod.rs"]
mod common;
mod tenfold;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use common::test_support::stories::{SCREEN_SIZE, load_story_assets, read_story_files};
use common::{parse_story_name, read_memory_megabytes};
use picnic_audio::{Mixer, create_mixer};
use picnic_gestures::RESTING_ACCELERATION;
use picnic_player::{AppConfig, HeadlessApp};
use picnic_story::{Input, Playthrough, State, Story, TICKS_PER_SECOND};

const TICK_COUNT: usize = 30_000;
const FRAME_COUNT: u32 = 90 * TICKS_PER_SECOND;
/// After these frames the stationary table is no longer tracked. Tracking has its own benchmark.
const WARM_UP_FRAME_COUNT: u32 = 2 * TICKS_PER_SECOND;
const FRAMES_PER_RENDER: u32 = 5 * TICKS_PER_SECOND;
const MEAN_TICKS_PER_INPUT: u32 = 6 * TICKS_PER_SECOND;
const SAMPLES_PER_FRAME: usize = 800;
const MAX_DRAW_CALLS: usize = 100;

fn main() -> Result<()> {
    let story_name = parse_story_name();
    let files = match story_name.as_str() {
        "tenfold" => tenfold::generate_story_files(),
        name => read_story_files(name),
    };
    let pack_megabytes = picnic_assets::pack::write_pack(&files)?.len() as f32 / 1e6;

    let start = Instant::now();
    let loaded_story = load_story_assets(&story_name, files);
    let load_ms = measure_elapsed_ms(start);
    let story = loaded_story.story().clone();
    let mut config = AppConfig::new(loaded_story);
    config.window_size = Some(SCREEN_SIZE.as_uvec2().into());
    config.seed = 1;
    let mut app = HeadlessApp::new(&config)?;
    let start_seconds = start.elapsed().as_secs_f32();

    let mut rng = fastrand::Rng::with_seed(1);
    let tick_us = 1e3 * compute_mean(&measure_ticks(&story, &mut rng));
    let frames = measure_frames(&mut app, &story, &mut rng)?;
    println!(
        "| {story_name} | {tick_us:.1} | {:.2} | {:.2} | {:.1} | {} | {} | {load_ms:.0} | {start_seconds:.1} | {} | {pack_megabytes:.2} |",
        compute_mean(&frames.system_times_ms),
        compute_99th_percentile(frames.system_times_ms),
        compute_mean(&frames.frame_times_ms),
        frames.max_draw_calls,
        frames.max_triangles / 1000,
        read_memory_megabytes("VmHWM"),
    );
    ensure!(
        frames.max_draw_calls <= MAX_DRAW_CALLS,
        "a frame has {} draw calls; expected at most {MAX_DRAW_CALLS}",
        frames.max_draw_calls
    );
    Ok(())
}

/// Returns the milliseconds of each tick of `story` without the app, including its input.
fn measure_ticks(story: &Arc<Story>, rng: &mut fastrand::Rng) -> Vec<f32> {
    let mut playthrough = Playthrough::new(story.clone(), 1);
    let measure_tick = |_| {
        if playthrough.state().ending(story).is_some() {
            playthrough = Playthrough::new(story.clone(), rng.u64(..));
        }
        let input = sample_input(story, playthrough.state(), rng);
        let start = Instant::now();
        playthrough.tick(&mut Vec::new());
        if let Some(input) = input {
            playthrough.apply_input(input, &mut Vec::new());
        }
        measure_elapsed_ms(start)
    };
    (0..TICK_COUNT).map(measure_tick).collect()
}

#[derive(Default)]
struct FrameMeasurements {
    /// The time in `FixedUpdate` and `Update`, which hold the player's systems.
    system_times_ms: Vec<f32>,
    frame_times_ms: Vec<f32>,
    max_draw_calls: usize,
    max_triangles: usize,
}

fn measure_frames(
    app: &mut HeadlessApp,
    story: &Story,
    rng: &mut fastrand::Rng,
) -> Result<FrameMeasurements> {
    let (controller, mut mixer) = create_mixer(TICKS_PER_SECOND * SAMPLES_PER_FRAME as u32);
    app.connect_mixer(controller);
    app.start_clock();
    add_system_timer(app.app_mut());
    for _ in 0..WARM_UP_FRAME_COUNT {
        run_frame(app, &mut mixer)?;
    }

    let mut measurements = FrameMeasurements::default();
    for frame_number in 1..=FRAME_COUNT {
        if let Some(input) = sample_input(story, app.get_story_state(), rng) {
            app.send_story_input(input);
        }
        let start = Instant::now();
        run_frame(app, &mut mixer)?;
        measurements.frame_times_ms.push(measure_elapsed_ms(start));
        let timer = app.app_mut().world().resource::<SystemTimer>();
        measurements.system_times_ms.push(timer.elapsed_ms);

        if frame_number.is_multiple_of(FRAMES_PER_RENDER) {
            let statistics = app.measure_rendering()?;
            measurements.max_draw_calls =
                measurements.max_draw_calls.max(statistics.draw_call_count);
            measurements.max_triangles = measurements.max_triangles.max(statistics.triangle_count);
            // Reading a frame back waits for the renderer, which would slow the next timed frame.
            app.render_frame()?;
        }
    }
    Ok(measurements)
}

fn run_frame(app: &mut HeadlessApp, mixer: &mut Mixer) -> Result<()> {
    app.send_acceleration(RESTING_ACCELERATION);
    app.advance_frame()?;
    mixer.fill_buffer(&mut [0.0; SAMPLES_PER_FRAME], 1);
    Ok(())
}

/// Returns a random effective input, on average once in [`MEAN_TICKS_PER_INPUT`] calls.
fn sample_input(story: &Story, state: &State, rng: &mut fastrand::Rng) -> Option<Input> {
    let is_due = rng.u32(..MEAN_TICKS_PER_INPUT) == 0;
    rng.choice(is_due.then(|| state.list_effective_inputs(story))?)
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum TimerSchedule {
    Start,
    Stop,
}

/// Times the latest frame from the end of `PreUpdate` to the end of `Update`.
#[derive(Resource)]
struct SystemTimer {
    start: Instant,
    elapsed_ms: f32,
}

fn add_system_timer(app: &mut App) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(PreUpdate, TimerSchedule::Start);
    order.insert_after(Update, TimerSchedule::Stop);
    app.insert_resource(SystemTimer {
        start: Instant::now(),
        elapsed_ms: 0.0,
    })
    .add_systems(TimerSchedule::Start, |mut timer: ResMut<SystemTimer>| {
        timer.start = Instant::now();
    })
    .add_systems(TimerSchedule::Stop, |mut timer: ResMut<SystemTimer>| {
        timer.elapsed_ms = measure_elapsed_ms(timer.start);
    });
}

fn measure_elapsed_ms(start: Instant) -> f32 {
    1e3 * start.elapsed().as_secs_f32()
}

fn compute_mean(samples: &[f32]) -> f32 {
    samples.iter().sum::<f32>() / samples.len() as f32
}

fn compute_99th_percentile(mut samples: Vec<f32>) -> f32 {
    samples.sort_by(f32::total_cmp);
    samples[samples.len() * 99 / 100]
}
