//! A generated story that is ten times the size of the bears'.

use std::fmt::Write;

use picnic_assets::pack::PackFiles;
use picnic_story::ObjectKind;

use crate::common::test_support::stories::load_bundled_story;

const SCALE: usize = 10;
const SPOTS_PER_ROW: usize = 14;

/// Returns a story with ten times the bears' characters, props, arcs and lines. Every object is on
/// the stage, and every character moves.
pub fn generate_story_files() -> PackFiles {
    let bears = load_bundled_story("bears", |_| true, &[]);
    let bear_characters =
        (bears.objects.iter()).filter(|(_, object)| object.kind == ObjectKind::Character);
    let character_count = SCALE * bear_characters.count();
    let object_count = SCALE * bears.objects.iter().count();
    let arc_count = SCALE * bears.arcs.iter().count();
    let line_count = SCALE * bears.list_utterances().len();

    let [mut spots, mut characters, mut props, mut arcs] = [const { String::new() }; 4];
    for index in 0..object_count {
        let x = (index % SPOTS_PER_ROW) as f32 * 0.065 - 0.42;
        let y = (index / SPOTS_PER_ROW) as f32 * 0.055 - 0.28;
        _ = write!(spots, "s{index}: ({x}, {y}),");
        _ = match index < character_count {
            true => write!(
                characters,
                "b{index}: (toy: bear, wears: [scarf], size: 0.1, at: s{index}),"
            ),
            false => write!(props, "p{index}: (toy: apple, size: 0.04, at: s{index}),"),
        };
    }
    for arc in 0..arc_count {
        let actor = arc % character_count;
        let format_steps = |line| {
            let spot = (7 * arc + line) % object_count;
            format!(
                r#"Walk(b{actor}, s{spot}), Act(b{actor}, wave), Say(b{actor}, "Line {line} of arc {arc}."),"#
            )
        };
        let steps: String = (0..line_count / arc_count).map(format_steps).collect();
        _ = write!(
            arcs,
            "A{arc}: (steps: Parallel([Forever([Act(b{actor}, bounce), Wait(1)]), Hold])),"
        );
        _ = write!(
            arcs,
            "T{arc}: (when: Is(turn, {arc}), steps: [{steps} Add(turn, 1)]),"
        );
    }
    let priority: String = ["T", "A"]
        .iter()
        .flat_map(|prefix| (0..arc_count).map(move |arc| format!("{prefix}{arc},")))
        .collect();
    let text = format!(
        r#"(version: 1, title: "Tenfold", mat: "meadow", spots: {{ {spots} }}, characters: {{ {characters} }},
        props: {{ {props} }}, variables: {{ turn: Count(0, {arc_count}) }}, priority: [{priority}], arcs: {{ {arcs} }})"#
    );
    [("story.ron".to_owned(), text.as_bytes().into())].into()
}
