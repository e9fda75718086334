//! Passes that define moods, gestures and gesture macros.

use picnic_story::model::{Layer, Track};
use picnic_story::time::seconds_to_ticks;
use picnic_story::{Gesture, Mood, Pose, Story};

use crate::lower::resolve_sound;
use crate::syntax::ast::{self, File};
use crate::syntax::parser::{Parser, SourceSlice};

/// Maximum number of tracks in a macro after nested macros are expanded.
const MAX_TRACKS: usize = 64;
const MAX_DURATION_SECONDS: f32 = 60.0;

fn parse_pose<'a>(parser: &mut Parser<'a>, slice: SourceSlice<'a>) -> Option<Pose> {
    let pose = Some(parser.parse_value(slice)?).filter(Pose::is_finite);
    pose.or_else(|| parser.reject(slice, "every value in a pose must be a finite number"))
}

pub(super) fn define_moods<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for (name, syntax) in files.iter().flat_map(|file| &file.moods.0) {
        let mood = Mood {
            pose: parse_pose(parser, syntax.pose).unwrap_or_default(),
            speaking_style: syntax.manner,
            gestures: Vec::new(),
        };
        parser.define_name(*name, &mut story.moods, mood);
    }
}

pub(super) fn resolve_mood_gestures<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    for (name, syntax) in files.iter().flat_map(|file| &file.moods.0) {
        let gestures = (syntax.gestures.iter())
            .filter_map(|&slice| parser.resolve_name(slice, "gesture", &story.gestures))
            .collect();
        if let Some(mood) = story.moods.find(name.name()) {
            story.moods.get_mut(mood).gestures = gestures;
        }
    }
}

pub(super) fn define_gestures<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    let mut definitions: Vec<_> = (files.iter())
        .flat_map(|file| {
            file.gestures
                .0
                .iter()
                .map(|entry| ((!file.is_built_in, !file.is_imported), entry))
        })
        .collect();
    // Macros are sorted last, so that they can refer to a gesture from any file.
    definitions.sort_by_key(|(rank, (_, syntax))| (!syntax.mix.is_empty()).then_some(*rank));
    for (_, (name, syntax)) in definitions {
        if story.moods.find(name.name()).is_some() {
            let message = format!(
                "the gesture `{}` has the same name as a mood, so a stage direction would be ambiguous",
                name.name()
            );
            parser.reject::<()>(*name, message);
        }
        let gesture = lower_gesture(parser, *name, syntax, story);
        parser.define_name(*name, &mut story.gestures, gesture);
    }
}

fn lower_gesture<'a>(
    parser: &mut Parser<'a>,
    name: SourceSlice,
    syntax: &ast::Gesture<'a>,
    story: &Story,
) -> Gesture {
    let mut gesture = Gesture::default();
    if let Some(seconds) = syntax.seconds {
        let seconds = parser.parse_number(
            seconds,
            "a gesture's duration in seconds",
            0.05,
            MAX_DURATION_SECONDS,
        );
        gesture.tracks.push(Track {
            start_seconds: 0.0,
            duration_seconds: picnic_story::Timer::new(seconds_to_ticks(
                seconds.unwrap_or_default(),
            ))
            .duration_seconds(),
            keyframes: lower_keyframes(parser, &syntax.keys),
        });
        gesture.layer_mask = Layer::to_mask(if syntax.layers.is_empty() {
            &Layer::ALL
        } else {
            &syntax.layers
        });
    } else if !syntax.keys.is_empty() {
        parser.reject::<()>(name, "a gesture with `keys` requires `seconds`");
    }
    for part in &syntax.mix {
        mix_gesture(parser, &mut gesture, part, story);
    }
    let end_times = gesture
        .tracks
        .iter()
        .map(|track| track.start_seconds + track.duration_seconds);
    let seconds = end_times.fold(0.0, f32::max);
    if seconds > MAX_DURATION_SECONDS {
        parser.reject::<()>(
            name,
            format!("this gesture lasts {seconds} s, more than {MAX_DURATION_SECONDS} s"),
        );
    }
    gesture.duration_ticks = seconds_to_ticks(seconds);
    gesture.sound = (syntax.sound.map(|slice| resolve_sound(parser, slice))).or(gesture.sound);
    let particle_toy =
        (syntax.puff).and_then(|slice| parser.resolve_name(slice, "toy", &story.toys));
    gesture.particle_toy = particle_toy.or(gesture.particle_toy);
    gesture
}

fn lower_keyframes<'a>(
    parser: &mut Parser<'a>,
    syntax: &[(SourceSlice<'a>, SourceSlice<'a>)],
) -> Vec<(f32, Pose)> {
    let mut keys: Vec<(f32, Pose)> = Vec::new();
    for &(key_time, pose_slice) in syntax {
        let min_time = keys.last().map_or(0.0, |(key_time, _)| *key_time);
        let key_time = parser.parse_number(
            key_time,
            "a key's time, as a fraction of the gesture,",
            min_time,
            1.0,
        );
        keys.extend(key_time.zip(parse_pose(parser, pose_slice)));
    }
    keys
}

fn mix_gesture<'a>(
    parser: &mut Parser<'a>,
    macro_gesture: &mut Gesture,
    syntax: &ast::MixEntry<'a>,
    story: &Story,
) -> Option<()> {
    let mut parse_optional_number =
        |slice: Option<SourceSlice<'a>>, description, min, max, default| {
            slice.map_or(Some(default), |slice| {
                parser.parse_number(slice, description, min, max)
            })
        };
    let delay_seconds =
        parse_optional_number(syntax.after, "a delay", 0.0, MAX_DURATION_SECONDS, 0.0)?;
    let speed = parse_optional_number(syntax.speed, "a speed", 0.1, 10.0, 1.0)?;
    let strength = parse_optional_number(syntax.strength, "a strength", -3.0, 3.0, 1.0)?;
    let part =
        &story.gestures[parser.resolve_name(syntax.gesture, "earlier gesture", &story.gestures)?];
    if macro_gesture.tracks.len() + part.tracks.len() > MAX_TRACKS {
        let message = format!(
            "a macro may expand to at most {MAX_TRACKS} gestures; found {}",
            macro_gesture.tracks.len() + part.tracks.len()
        );
        return parser.reject(syntax.gesture, message);
    }
    macro_gesture.tracks.extend(part.tracks.iter().map(|track| {
        Track {
            start_seconds: delay_seconds + track.start_seconds / speed,
            duration_seconds: track.duration_seconds / speed,
            keyframes: (track
                .keyframes
                .iter()
                .map(|&(key_time, pose)| (key_time, pose * strength)))
            .collect(),
        }
    }));
    macro_gesture.layer_mask |= part.layer_mask;
    if delay_seconds == 0.0 {
        (macro_gesture.sound, macro_gesture.particle_toy) = (
            macro_gesture.sound.or(part.sound),
            macro_gesture.particle_toy.or(part.particle_toy),
        );
    }
    Some(())
}
