//! Estimates the start time of each word from its syllables and the pauses in the audio.

use picnic_audio::{Clip, count_syllables};

const FRAME_SECONDS: f32 = 0.01;
/// Loudness below this fraction of the clip's peak counts as silence.
const SILENCE_THRESHOLD: f32 = 0.05;
/// A shorter silence is a stop consonant, not a pause.
const MIN_PAUSE_FRAMES: usize = 10;
/// Maximum distance between a pause and the expected position of the punctuation that it aligns
/// with.
const MAX_ANCHOR_OFFSET_FRAMES: f32 = 100.0;

/// The start time in seconds of each word in a line, for caption highlighting. Words are split by
/// `split_whitespace`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WordTimings(Vec<f32>);

impl WordTimings {
    /// Aligns `text` with `clip`, which is a recording or synthesised babble.
    pub fn new(text: &str, clip: &Clip) -> Self {
        let speech_frames = find_speech_frames(clip);
        let words: Vec<_> = text.split_whitespace().collect();
        // Total weight before each word; the last element is the whole line's weight.
        let mut cumulative_weights = vec![0.0];
        for word in &words {
            cumulative_weights.push(
                cumulative_weights[cumulative_weights.len() - 1] + estimate_word_weight(word),
            );
        }
        let anchors = find_anchors(&words, &cumulative_weights, &speech_frames);
        let positions = anchors.windows(2).flat_map(|pair| {
            let (start, end, cumulative_weights) = (pair[0], pair[1], &cumulative_weights);
            let frames_per_weight = (end.frame_index - start.frame_index) as f32
                / (cumulative_weights[end.word_index] - cumulative_weights[start.word_index]);
            (start.word_index..end.word_index).map(move |word_index| {
                start.frame_index as f32
                    + frames_per_weight
                        * (cumulative_weights[word_index] - cumulative_weights[start.word_index])
            })
        });
        let to_seconds = |frame_index| {
            speech_frames
                .get(frame_index as usize)
                .map_or(0.0, |&frame| frame as f32 * FRAME_SECONDS)
        };
        Self(positions.map(to_seconds).collect())
    }

    /// Returns the number of words that have started at `time_seconds`.
    pub fn count_started_words(&self, time_seconds: f32) -> usize {
        self.0.partition_point(|&start| start <= time_seconds)
    }
}

/// Aligns the start of a word with an index into the speech frames.
#[derive(Clone, Copy)]
struct Anchor {
    word_index: usize,
    frame_index: usize,
}

/// Aligns punctuation with pauses by dynamic programming, maximising the silence explained and
/// minimising changes of speech rate. The result includes the start and the end.
fn find_anchors(
    words: &[&str],
    cumulative_weights: &[f32],
    speech_frames: &[usize],
) -> Vec<Anchor> {
    let frames_per_weight = speech_frames.len() as f32 / cumulative_weights[words.len()];
    let mut candidates = vec![(
        Anchor {
            word_index: 0,
            frame_index: 0,
        },
        0,
    )];
    for frame_index in 1..speech_frames.len() {
        let pause_frames = speech_frames[frame_index] - speech_frames[frame_index - 1] - 1;
        let is_near = |word_index: usize| {
            (frames_per_weight * cumulative_weights[word_index] - frame_index as f32).abs()
                < MAX_ANCHOR_OFFSET_FRAMES
        };
        let phrase_starts = (1..words.len())
            .filter(|&index| pause_frames > 0 && ends_phrase(words[index - 1]) && is_near(index));
        candidates.extend(phrase_starts.map(|word_index| {
            (
                Anchor {
                    word_index,
                    frame_index,
                },
                pause_frames,
            )
        }));
    }
    candidates.push((
        Anchor {
            word_index: words.len(),
            frame_index: speech_frames.len(),
        },
        0,
    ));
    // For each candidate, the minimum cost and the predecessor's index.
    let mut best_paths = vec![(0.0_f32, 0)];
    for &(end, pause_frames) in &candidates[1..] {
        let transitions = (candidates.iter().zip(&best_paths).enumerate())
            .filter(|(_, ((start, _), _))| {
                start.word_index < end.word_index && start.frame_index < end.frame_index
            })
            .map(|(index, ((start, _), (cost, _)))| {
                let (expected, actual) = (
                    frames_per_weight
                        * (cumulative_weights[end.word_index]
                            - cumulative_weights[start.word_index]),
                    (end.frame_index - start.frame_index) as f32,
                );
                (
                    cost + (actual - expected).powi(2) / (actual + expected) - pause_frames as f32,
                    index,
                )
            });
        best_paths.push(
            transitions
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or((0.0, 0)),
        );
    }
    let path = std::iter::successors(Some(best_paths.len() - 1), |&index| {
        (index > 0).then(|| best_paths[index].1)
    });
    let mut anchors: Vec<_> = path.map(|index| candidates[index].0).collect();
    anchors.reverse();
    anchors
}

/// Returns the indices of the frames of `clip` that are not in a pause.
fn find_speech_frames(clip: &Clip) -> Vec<usize> {
    let frames = 0..(clip.duration_seconds() / FRAME_SECONDS) as usize;
    let mut speech_frames: Vec<usize> = Vec::new();
    for frame in frames
        .filter(|&frame| clip.sample_loudness(frame as f32 * FRAME_SECONDS) > SILENCE_THRESHOLD)
    {
        let last = speech_frames
            .last()
            .filter(|&&last| frame - last <= MIN_PAUSE_FRAMES);
        speech_frames.extend(last.map_or(frame, |last| last + 1)..=frame);
    }
    speech_frames
}

/// Returns the relative duration of `word`, from its syllables, letters and phrase-final
/// lengthening.
fn estimate_word_weight(word: &str) -> f32 {
    let letter_count = word
        .chars()
        .filter(|character| character.is_alphanumeric())
        .count();
    let final_lengthening = if letter_count > 0 && ends_phrase(word) {
        1.0
    } else {
        0.0
    };
    0.1 + 0.5 * count_syllables(word) as f32 + 0.25 * letter_count as f32 + final_lengthening
}

fn ends_phrase(word: &str) -> bool {
    !word.ends_with(char::is_alphanumeric)
}
