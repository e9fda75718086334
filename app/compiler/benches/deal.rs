//! Benchmarks loading and dealing from a generated library of 520 scenes, and of 5,200. The
//! baseline parses the same text as a `ron::Value`.

use std::fmt::Write;
use std::time::Instant;

use picnic_compiler::compile_library;
use picnic_story::{DealOptions, MatchRule};

const EPISODE_COUNT: usize = 65;
const SEED_COUNT: u64 = 20;
const THEMES: [&str; 5] = ["ramps", "magnets", "echoes", "mirrors", "ice"];
const GUESTS: [&str; 8] = ["ant", "bat", "cat", "dog", "eel", "fly", "gnu", "hen"];
const PLOTS: [&str; 8] = [
    "ThemeIntroduction",
    "ThemeIntroduction",
    "ConflictIntroduction, Attempt",
    "Attempt",
    "Attempt",
    "Comedy",
    "Resolution",
    "PostCompletion",
];

/// Generates `episodes` episodes of eight scenes. Each scene has two or three characters, drawn
/// from two leads and three guests.
fn generate_library(episodes: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = "(scenes: [\n".to_owned();
    for episode in 0..episodes {
        let mut character_pool = vec!["Ann", "Bob"];
        character_pool.extend(rng.choose_multiple(GUESTS, 3));
        for (index, plot) in PLOTS.into_iter().enumerate() {
            let mut sample_names = |candidates: &[&'static str], min: usize, max: usize| {
                let count = rng.usize(min..=max.min(candidates.len()));
                rng.choose_multiple(candidates.iter().copied(), count)
            };
            let characters = sample_names(&character_pool, 2, 3);
            let (start, end) = (
                sample_names(&characters, 1, 3),
                sample_names(&characters, 1, 3),
            );
            let is_generic = matches!(plot, "Comedy" | "PostCompletion") && rng.bool();
            let themes = Vec::from_iter((!is_generic).then_some(THEMES[episode % THEMES.len()]));
            let resolves = Vec::from_iter((plot == "Resolution").then(|| format!("e{episode}-2")));
            _ = writeln!(
                text,
                "    (id: \"e{episode}-{index}\", episode: \"e{episode}\", plot: [{plot}], \
                 resolves: {resolves:?}, themes: {themes:?}, characters: {characters:?}, \
                 start: {start:?}, end: {end:?}),"
            );
        }
    }
    text + "])\n"
}

/// Returns the milliseconds to load and deal, to deal alone, and for the baseline to parse.
fn measure_milliseconds(text: &str, request: &DealOptions, seed: u64) -> [f64; 3] {
    let start = Instant::now();
    let library =
        compile_library("library.ron", text.as_bytes()).expect("the generated library must load");
    let load_time = start.elapsed();
    library
        .deal_hand(request, seed)
        .expect("the library must contain a hand for the request");
    let total_time = start.elapsed();
    ron::from_str::<ron::Value>(text).expect("the generated library must be valid RON");
    [
        total_time,
        total_time - load_time,
        start.elapsed() - total_time,
    ]
    .map(|duration| 1000.0 * duration.as_secs_f64())
}

fn main() {
    let texts = [EPISODE_COUNT, 10 * EPISODE_COUNT].map(generate_library);
    let mut rounds = Vec::new();
    for game in [MatchRule::Explicit, MatchRule::Implicit, MatchRule::Rewrite] {
        for seed in 0..SEED_COUNT {
            let mut request = DealOptions::new(game, 8);
            request.theme = Some(THEMES[seed as usize % THEMES.len()].into());
            request.has_choices = seed % 2 == 1;
            // Sizes are interleaved so that system load affects both equally.
            rounds.push(
                texts
                    .each_ref()
                    .map(|text| measure_milliseconds(text, &request, seed)),
            );
        }
    }
    let [base_median, tenfold_median] = [0, 1].map(|size_index| {
        let [total, deal, baseline] = [0, 1, 2].map(|metric_index| {
            let mut times: Vec<_> = rounds
                .iter()
                .map(|round| round[size_index][metric_index])
                .collect();
            times.sort_by(f64::total_cmp);
            (times[times.len() / 2], times[times.len() - 1])
        });
        println!(
            "{:4} scenes: median {:.2} ms, at most {:.2}; dealing alone {:.2}, at most {:.2}; \
             ron::Value alone {:.2}",
            texts[size_index].lines().count() - 2,
            total.0,
            total.1,
            deal.0,
            deal.1,
            baseline.0,
        );
        total.0
    });
    println!(
        "Ten times the scenes take {:.1} times as long.",
        tenfold_median / base_median
    );
}
