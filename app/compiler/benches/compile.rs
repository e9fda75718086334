//! Benchmarks compiling a generated play of the size of AESOP's case study, and one ten times that
//! size.

use std::fmt::Write;
use std::time::Instant;

use picnic_compiler::compile_story;

const CASE_STUDY_SIZE: [usize; 3] = [346, 480, 691];
const ROUND_COUNT: usize = 31;

const MAIN_FILE_TEXT: &str = r#"(version: 1, title: "Long", mat: "meadow", spots: { left: (-0.2, 0), right: (0.2, 0) },
    characters: { Ann: (toy: bear, at: left), Bob: (toy: rabbit, at: right) },
    props: { ball: (toy: beach_ball, at: Ann) })"#;

/// Generates one dialogue with exactly `beats` beats, `edges` edges and `lines` spoken lines, with
/// two gestures per line.
fn generate_play([beats, edges, lines]: [usize; 3]) -> String {
    let count_for_beat =
        |total: usize, beat: usize| (beat + 1) * total / beats - beat * total / beats;
    let mut text = "Dialogue: Long\nStarts: at the beginning\n".to_owned();
    for beat in 0..beats {
        _ = writeln!(text, "\nBeat: Part {beat}");
        for line in 0..count_for_beat(lines, beat) {
            let speaker = ["Ann", "Bob"][line % 2];
            _ = writeln!(
                text,
                "{speaker} (happily, waving): This is line {line} of part {beat}."
            );
            _ = writeln!(text, "(Meanwhile, Bob shakes his head.)");
        }
        for edge in 0..count_for_beat(edges, beat) {
            let target = (beat + 1 + 17 * edge) % beats;
            let marks = if edge == 0 {
                String::new()
            } else {
                format!(", if before Part {target}")
            };
            _ = writeln!(
                text,
                "* (ball{marks}) Way {edge} from part {beat}? -> Part {target}"
            );
        }
    }
    text
}

fn measure_milliseconds(play: &str) -> f64 {
    let files = [("story.ron", MAIN_FILE_TEXT), ("dialogues/long.txt", play)];
    let start = Instant::now();
    let story = compile_story("long", files.map(|(path, text)| (path, text.as_bytes())));
    let elapsed = start.elapsed();
    story.expect("the generated story must compile");
    1000.0 * elapsed.as_secs_f64()
}

fn main() {
    let sizes = [
        [1; 3],
        CASE_STUDY_SIZE,
        CASE_STUDY_SIZE.map(|count| 10 * count),
    ];
    let plays = sizes.map(generate_play);
    // Sizes are interleaved so that system load affects all three equally.
    let rounds: Vec<_> = (0..ROUND_COUNT)
        .map(|_| plays.each_ref().map(|play| measure_milliseconds(play)))
        .collect();
    let [minimal_median, case_study_median, tenfold_median] = [0, 1, 2].map(|size_index| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[size_index]).collect();
        times.sort_by(f64::total_cmp);
        let ([beats, edges, lines], median) = (sizes[size_index], times[ROUND_COUNT / 2]);
        println!("{beats:5} beats, {edges:5} edges, {lines:5} lines: {median:7.1} ms");
        median
    });
    println!(
        "Ten times the story takes {:.1} times as long.",
        tenfold_median / case_study_median
    );
    let growth = (tenfold_median - minimal_median) / (case_study_median - minimal_median);
    println!("Without the time that any story takes, {growth:.1} times.");
}
