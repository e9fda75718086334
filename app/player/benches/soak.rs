//! Plays a story with random input for a simulated hour, and fails if the heap keeps growing.
//!
//! Prints one table row for `scripts/measure --hour`. The argument is a bundled story's name. If
//! `PICNIC_STILLS` names a directory, a screenshot of each minute is saved there.

mod common;

use std::alloc::System;
use std::path::Path;

use anyhow::{Result, ensure};
use common::test_support::random_player::{RandomPlayer, count_inputs};
use common::{parse_story_name, read_memory_megabytes};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

/// Counts Rust's allocations, which exclude the graphics driver's memory.
#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MINUTES_PER_PERIOD: usize = 20;
const PERIOD_COUNT: usize = 3;

fn main() -> Result<()> {
    let story_name = parse_story_name();
    let mut player = RandomPlayer::new(&story_name);
    let (mut input_count, mut ending_count) = (0, 0);
    let mut peak_heap_megabytes = [0; PERIOD_COUNT];
    let mut peak_resident_megabytes = [0; PERIOD_COUNT];
    for minute in 0..PERIOD_COUNT * MINUTES_PER_PERIOD {
        let lines = player.play_for(60);
        input_count += count_inputs(&lines);
        ending_count += lines.iter().filter(|line| line.contains("The end")).count();

        let image = player.app.render_frame()?;
        if let Some(directory) = std::env::var_os("PICNIC_STILLS") {
            image
                .save(Path::new(&directory).join(format!("{story_name}-{:02}.png", minute + 1)))?;
        }
        drop(image);

        let (period, heap) = (minute / MINUTES_PER_PERIOD, ALLOCATOR.stats());
        let heap_megabytes = (heap.bytes_allocated - heap.bytes_deallocated) >> 20;
        peak_heap_megabytes[period] = heap_megabytes.max(peak_heap_megabytes[period]);
        peak_resident_megabytes[period] =
            read_memory_megabytes("VmRSS").max(peak_resident_megabytes[period]);
    }

    let [heap_cell, resident_cell] = [peak_heap_megabytes, peak_resident_megabytes]
        .map(|peaks| peaks.map(|peak| peak.to_string()).join(", "));
    println!("| {story_name} | {input_count} | {ending_count} | {heap_cell} | {resident_cell} |");
    let [_, middle_peak, last_peak] = peak_heap_megabytes;
    ensure!(
        last_peak <= middle_peak * 21 / 20,
        "the heap grew from {middle_peak} MB to {last_peak} MB; expected at most 5 % growth"
    );
    Ok(())
}
