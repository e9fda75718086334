//! Benchmarks the ticks of The Honey Heist under random input, with the bears as the baseline. Then
//! benchmarks an active network next to 360 and 3,600 dormant intervals.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use picnic_compiler::compile_story;
use picnic_story::{Playthrough, Story, StoryEvent, TICKS_PER_SECOND};

const GAME_COUNT: u64 = 40;
const MAX_TICKS: u32 = 600 * TICKS_PER_SECOND;
/// The mean time between inputs.
const MEAN_INPUT_INTERVAL_TICKS: u32 = 6 * TICKS_PER_SECOND;
const INTERVALS_PER_NETWORK: usize = 60;

fn load_shipped_story(name: &str) -> Arc<Story> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../stories");
    let (root, mut files) = (root.join(name), Vec::new());
    let mut directories = vec![root.clone()];
    while let Some(directory) = directories.pop() {
        for entry in directory
            .read_dir()
            .expect("the story directory must be readable")
            .flatten()
        {
            let path = entry.path();
            let relative_path = path
                .strip_prefix(&root)
                .expect("an entry must be under the story directory");
            match std::fs::read(&path) {
                Ok(bytes) => {
                    files.push((relative_path.to_string_lossy().replace('\\', "/"), bytes))
                }
                Err(_) => directories.push(path),
            }
        }
    }
    let files = files.iter().map(|(path, bytes)| (&**path, &**bytes));
    Arc::new(compile_story(name, files).expect("a shipped story must compile"))
}

/// Returns the microseconds of each tick including its input, and an upper bound on the ticks each
/// plan took: the consecutive non-idle ticks before it.
fn play_with_random_input(story: &Arc<Story>, seed: u64) -> (Vec<f64>, Vec<f64>) {
    let (mut playthrough, mut rng) = (
        Playthrough::new(story.clone(), seed),
        fastrand::Rng::with_seed(seed),
    );
    let (mut times, mut plans, mut events, mut busy_tick_count) =
        (Vec::new(), Vec::new(), Vec::new(), 0.0);
    while playthrough.state().ending(story).is_none() && playthrough.tick_count() < MAX_TICKS.into()
    {
        let inputs = playthrough.state().list_effective_inputs(story);
        let input = rng
            .choice(inputs)
            .filter(|_| rng.u32(..MEAN_INPUT_INTERVAL_TICKS) == 0);
        busy_tick_count = match playthrough.state().ticks_until_event() {
            Some(1) => busy_tick_count + 1.0,
            _ => 0.0,
        };
        let start = Instant::now();
        playthrough.tick(&mut events);
        input.inspect(|&input| playthrough.apply_input(input, &mut events));
        times.push(1e6 * start.elapsed().as_secs_f64());
        if events
            .drain(..)
            .any(|event| matches!(event, StoryEvent::PlanComputed(_)))
        {
            plans.push(std::mem::take(&mut busy_tick_count));
        }
    }
    (times, plans)
}

/// Creates a playthrough in which one network loops forever while `network_count` others wait for
/// it to end.
fn create_dormant_playthrough(network_count: usize) -> Playthrough {
    let (mut intervals, mut constraints, mut network_definitions) =
        (String::new(), String::new(), String::new());
    let dormant_intervals: String = (0..INTERVALS_PER_NETWORK / 2)
        .map(|index| format!("s{index}: Touch(Ann, gate), a{index}: Action(Act(Ann, wave)),"))
        .collect();
    for index in 0..network_count {
        _ = write!(intervals, "n{index}: Network(n{index}, []),");
        _ = write!(constraints, "(stroll, Before, n{index}),");
        _ = write!(
            network_definitions,
            "n{index}: (intervals: {{ {dormant_intervals} }}),"
        );
    }
    let text = format!(
        r#"(version: 1, title: "Dormant", mat: "meadow",
        spots: {{ west: (-0.4, 0), gate: (0, 0), east: (0.4, 0) }},
        characters: {{ Ann: (toy: bear, at: west) }},
        networks: {{
            {network_definitions}
            greeting: (
                intervals: {{ there: Touch(Ann, gate), waves: Action(Forever(Act(Ann, wave))) }},
                constraints: [(there, Equals, waves)],
            ),
            main: (
                intervals: {{
                    stroll: Action(Forever([Walk(Ann, east), Walk(Ann, west)])),
                    greetings: Action(Forever(Intervals(greeting, []))),
                    {intervals}
                }},
                constraints: [{constraints}],
            ),
        }},
        arcs: {{ Main: (steps: Intervals(main, [])) }})"#
    );
    let story = compile_story("dormant", [("story.ron", text.as_bytes())]);
    Playthrough::new(
        Arc::new(story.expect("the generated story must compile")),
        1,
    )
}

fn compute_percentiles<const N: usize>(mut values: Vec<f64>, fractions: [f64; N]) -> [f64; N] {
    values.sort_by(f64::total_cmp);
    fractions.map(|fraction| values[((values.len() - 1) as f64 * fraction) as usize])
}

fn main() {
    for name in ["honey-heist", "bears"] {
        let story = load_shipped_story(name);
        let (times, plans): (Vec<_>, Vec<_>) = (0..GAME_COUNT)
            .map(|seed| play_with_random_input(&story, seed))
            .unzip();
        let (times, plans) = (times.concat(), plans.concat());
        let count = times.len();
        let [median, p99, p999, max] = compute_percentiles(times, [0.5, 0.99, 0.999, 1.0]);
        println!(
            "{name}: {count} ticks, median {median:.1} µs, 99 % within {p99:.1}, \
             99.9 % within {p999:.0}, at most {max:.0}"
        );
        if !plans.is_empty() {
            let (count, [median, max]) = (plans.len(), compute_percentiles(plans, [0.5, 1.0]));
            println!("    {count} plans, in a median of {median} ticks, and at most {max}");
        }
    }

    let counts = [6, 60];
    let (mut playthroughs, mut rounds) = (
        counts.map(create_dormant_playthrough),
        [Vec::new(), Vec::new()],
    );
    // Sizes are interleaved so that system load affects both equally.
    for _ in 0..200 {
        for (playthrough, times) in playthroughs.iter_mut().zip(&mut rounds) {
            let (start, mut events) = (Instant::now(), Vec::new());
            (0..1000).for_each(|_| playthrough.tick(&mut events));
            times.push(1e3 * start.elapsed().as_secs_f64());
        }
    }
    let [small_median, large_median] = rounds.map(|times| compute_percentiles(times, [0.5])[0]);
    for (count, time) in counts.into_iter().zip([small_median, large_median]) {
        println!(
            "{} dormant intervals: {time:.3} µs a tick",
            count * INTERVALS_PER_NETWORK
        );
    }
    println!(
        "Ten times as many take {:.2} times as long.",
        large_median / small_median
    );
}
