//! Tests that source edits change only the intended bytes.

use picnic_compiler::compile_story;
use picnic_compiler::edit::{LinkKind, NewLink, SourceEdit, SourceFiles};

use crate::support::{BASE_SOURCE, read_story_files};

const PLAY_SOURCE: &str = "\
// The café.
Dialogue: Tea
Starts: at the beginning
Ann: “Zoë’s here…”
• (cake) Cake? --> Cake
• (ball) Ball? --> Ball

# Sweet things.
Beat: Cake
If count is 1: Go to: Ball
Bob: Mmm… lovely.
Go to: Ball

Beat: Ball
The end: Done
// The last word.
";

const RON_SOURCE: &str = "\
// A talk.
(
    dialogues: {
        tea: (opens: true, beats: {
            hello: (
                steps: Say(Ann, \"Hi, [you]!\"), // Waves.
                choices: [
                    (picture: cake, say: \"Cake?\", to: cake), // Sweet.
                    (picture: ball, say: \"Ball?\", to: ball) // No comma.
                ],
            ),
            cake: (next: [(to: ball)]),
            ball: (steps: End(done)),
        }),
    },
    spots: { far: (0.5 /* right */, -0.25, 0.1) },
    gestures: {
        jig: (mix: [
            (gesture: wave, speed: 2), // Quick.
            (gesture: nod),
        ]),
    },
)
";

fn parse_file(path: &str, bytes: impl Into<Vec<u8>>) -> SourceFiles {
    SourceFiles::parse("tale", vec![(path.into(), bytes.into())]).unwrap()
}

fn parse_sample_play() -> SourceFiles {
    parse_file("dialogues/tea.txt", PLAY_SOURCE)
}

fn parse_sample_ron() -> SourceFiles {
    parse_file("tea.ron", RON_SOURCE)
}

/// Asserts that `edit` makes exactly the replacements in `changes`, and that the result loads,
/// apart from unreachable beats.
#[track_caller]
fn assert_edit_replaces(edit: SourceEdit, changes: &[(&str, &str)]) {
    let mut expected = String::from_utf8(edit.before.unwrap()).unwrap();
    for (old_text, new_text) in changes {
        assert!(expected.contains(old_text), "{old_text}");
        expected = expected.replacen(old_text, new_text, 1);
    }
    let edited_bytes = edit.after.unwrap();
    assert_eq!(str::from_utf8(&edited_bytes).unwrap(), expected);
    let load_result = compile_story(
        "tale",
        [
            ("story.ron", BASE_SOURCE.as_bytes()),
            (&edit.path, &edited_bytes),
        ],
    );
    if let Err(diagnostics) = load_result {
        assert!(
            diagnostics.to_string().contains("this beat is unreachable"),
            "{diagnostics}"
        );
    }
}

fn create_choice_link(target: &str) -> NewLink {
    NewLink {
        target_name: target.into(),
        choice: Some(("ball".into(), "Say \"no\"?".into())),
    }
}

#[test]
fn lists_redirects_adds_and_removes_play_links() {
    let sources = parse_sample_play();
    let (dialogue, [first_beat, cake, _]) =
        (&sources.dialogues[0], &sources.dialogues[0].beats[..])
    else {
        panic!()
    };
    let links: Vec<_> = cake
        .links
        .iter()
        .map(|link| (link.kind, &*link.label, &*link.target_name))
        .collect();
    assert_eq!(
        links,
        [
            (LinkKind::GoTo, "count is 1", "Ball"),
            (LinkKind::GoTo, "", "Ball")
        ]
    );
    assert_edit_replaces(
        sources.redirect_link(dialogue, &first_beat.links[1], "Cake"),
        &[("Ball? --> Ball", "Ball? --> Cake")],
    );
    assert_edit_replaces(
        sources.remove_link(dialogue, &cake.links[0]),
        &[("If count is 1: Go to: Ball\n", "")],
    );
    let replacements = [
        ("--> Ball\n", "--> Ball\n* (ball) Say \"no\"? -> Later on\n"),
        ("Done\n", "Done\n\nBeat: Later on\n"),
    ];
    assert_edit_replaces(
        sources.add_link(dialogue, first_beat, &create_choice_link("Later on")),
        &replacements,
    );
    let replacements = [
        ("• (cake) Cake? --> Cake\n", ""),
        (
            "Beat: Cake\nIf count is 1: Go to: Ball\nBob: Mmm… lovely.\nGo to: Ball\n",
            "",
        ),
    ];
    assert_edit_replaces(sources.remove_beat(dialogue, cake), &replacements);
}

#[test]
fn beat_rewrite_preserves_unchanged_curly_quotes() {
    let sources = parse_sample_play();
    let first_beat = &sources.dialogues[0].beats[0];
    let text = first_beat
        .text
        .replace("here", "home")
        .replace("Ball?", "A ball?");
    assert_edit_replaces(
        sources.rewrite_beat(&sources.dialogues[0], first_beat, &text),
        &[("here", "home"), ("Ball?", "A ball?")],
    );
    let text = first_beat
        .text
        .replace("\n• (cake)", "\nBob: Hello.\n• (cake)");
    assert_edit_replaces(
        sources.rewrite_beat(&sources.dialogues[0], first_beat, &text),
        &[("• (cake)", "Bob: Hello.\n• (cake)")],
    );
}

#[test]
fn ron_link_edits_preserve_list_formatting() {
    let sources = parse_sample_ron();
    let (dialogue, [hello, cake, ball]) = (&sources.dialogues[0], &sources.dialogues[0].beats[..])
    else {
        panic!()
    };
    assert_edit_replaces(
        sources.redirect_link(dialogue, &cake.links[0], "hello"),
        &[("[(to: ball)]", "[(to: hello)]")],
    );
    let row = "to: ball), // No comma.\n                    (picture: ball, say: \"Say \\\"no\\\"?\", to: \"later on\"),\n";
    let beat = "End(done)),\n            \"later on\": (),\n";
    assert_edit_replaces(
        sources.add_link(dialogue, hello, &create_choice_link("later on")),
        &[("to: ball) // No comma.\n", row), ("End(done)),\n", beat)],
    );
    let direct_link = NewLink {
        target_name: "cake".into(),
        choice: None,
    };
    assert_edit_replaces(
        sources.add_link(dialogue, ball, &direct_link),
        &[("End(done))", "End(done), next: [(to: cake)])")],
    );
    let replacements = [
        ("(picture: cake, say: \"Cake?\", to: cake), ", ""),
        ("            cake: (next: [(to: ball)]),\n", ""),
    ];
    assert_edit_replaces(sources.remove_beat(dialogue, cake), &replacements);
}

#[test]
fn spot_and_macro_edits_change_only_values() {
    let sources = parse_sample_ron();
    assert_edit_replaces(
        sources.move_spot(&sources.spots[0], [-0.001, 0.333]),
        &[("0.5 /* right */, -0.25", "0 /* right */, 0.33")],
    );
    assert_edit_replaces(
        sources.add_spot("near by", [0.1, 0.0]),
        &[("0.1) }", "0.1), \"near by\": (0.1, 0) }")],
    );
    let [wave, nod] = &sources.macros[0].entries[..] else {
        panic!()
    };
    let mut mix = wave.parameters.clone();
    (mix.speed, mix.delay_seconds, mix.gesture) = (1.5, 0.25, "bow".into());
    assert_edit_replaces(
        sources.update_mix_entry(wave, &mix),
        &[("wave, speed: 2)", "bow, speed: 1.5, after: 0.25)")],
    );
    assert_edit_replaces(
        sources.remove_mix_entry(nod),
        &[("            (gesture: nod),\n", "")],
    );
    assert_edit_replaces(
        sources.add_mix_entry("jig", "clap"),
        &[("nod),\n", "nod),\n            (gesture: clap),\n")],
    );
    let new_macro =
        "        ]),\n        hop: (mix: [\n            (gesture: clap),\n        ]),\n";
    assert_edit_replaces(
        sources.add_mix_entry("hop", "clap"),
        &[("nod),\n        ]),\n", &format!("nod),\n{new_macro}"))],
    );
}

#[test]
fn first_shape_creates_file_and_degenerate_stroke_is_rejected() {
    let edit = parse_sample_ron()
        .add_example("vee", &[[10.0, 10.0], [20.0, 30.0], [30.0, 10.0]])
        .unwrap();
    assert_eq!((&*edit.path, &edit.before), ("shapes.ron", &None));
    let sources = parse_file("shapes.ron", edit.after.unwrap());
    assert_eq!(
        sources.shapes[0].examples,
        [[[0.0, 0.0], [50.0, 100.0], [100.0, 0.0]]]
    );
    let circle_points: Vec<_> = (0..2000)
        .map(|index| (index as f32 / 300.0).sin_cos().into())
        .collect();
    let sources = parse_file(
        "shapes.ron",
        sources
            .add_example("vee", &circle_points)
            .unwrap()
            .after
            .unwrap(),
    );
    assert!((40..=50).contains(&sources.shapes[0].examples[1].len()));
    assert_eq!(
        parse_file(
            "shapes.ron",
            sources.remove_example(&sources.shapes[0], 0).after.unwrap()
        )
        .shapes[0]
            .examples
            .len(),
        1
    );
    assert_eq!(
        (
            sources.add_example("dot", &[[1.0, 1.0]; 3]),
            sources.add_example("dot", &[])
        ),
        (None, None)
    );
}

#[test]
fn edit_preserves_encoding_and_line_endings() {
    let encode_windows_1252 = |text: &str| {
        let encode_character = |character| match character {
            '“' => 0x93,
            '”' => 0x94,
            '’' => 0x92,
            '…' => 0x85,
            '•' => 0x95,
            character => character as u8,
        };
        text.chars().map(encode_character).collect()
    };
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 6] = [
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| {
            text.replace('ë', "e\u{308}")
                .replace('é', "e\u{301}")
                .replace("Ann: ", "Ann:\u{a0}")
                .into()
        },
        &|text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        &|text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        &encode_windows_1252,
    ];
    let add_link = |sources: SourceFiles| {
        sources
            .add_link(
                &sources.dialogues[0],
                &sources.dialogues[0].beats[0],
                &create_choice_link("Après"),
            )
            .after
            .unwrap()
    };
    let expected_text = String::from_utf8(add_link(parse_sample_play())).unwrap();
    for encode in encoders {
        assert_eq!(
            add_link(parse_file("dialogues/tea.txt", encode(PLAY_SOURCE))),
            encode(&expected_text)
        );
    }
}

#[test]
fn built_in_link_and_spot_edits_round_trip() {
    let mut edit_count = 0;
    for name in ["bears", "stuck-kite", "dominoes", "honey-heist"] {
        let sources = SourceFiles::parse(name, read_story_files(name)).unwrap();
        let reparse = |edit: SourceEdit| parse_file(&edit.path, edit.after.unwrap());
        for spot in sources.spots.iter().step_by(5) {
            let edited_sources = reparse(sources.move_spot(spot, [0.12, -0.3]));
            assert_eq!(
                edited_sources
                    .spots
                    .iter()
                    .find(|candidate| candidate.name == spot.name)
                    .unwrap()
                    .position,
                [0.12, -0.3]
            );
        }
        for dialogue in &sources.dialogues {
            for (beat_index, beat) in dialogue.beats.iter().enumerate() {
                for (link_index, link) in beat.links.iter().enumerate() {
                    let edited_sources =
                        reparse(sources.redirect_link(dialogue, link, "Elsewhere"));
                    let edited_dialogue = edited_sources
                        .dialogues
                        .iter()
                        .find(|candidate| candidate.name == dialogue.name)
                        .unwrap();
                    assert_eq!(
                        edited_dialogue.beats[beat_index].links[link_index].target_name,
                        "Elsewhere"
                    );
                    edit_count += 1;
                }
            }
        }
    }
    assert!(edit_count > 30, "{edit_count}");
}

#[test]
fn beat_rename_updates_links_and_choice_precedes_go_to() {
    let sources = parse_sample_play();
    let (dialogue, cake) = (&sources.dialogues[0], &sources.dialogues[0].beats[1]);
    let rename_edit = sources.rewrite_beat(
        dialogue,
        cake,
        &cake.text.replace("Beat: Cake", "Beat: A slice"),
    );
    assert_edit_replaces(
        rename_edit,
        &[("--> Cake", "--> A slice"), ("Beat: Cake", "Beat: A slice")],
    );
    assert_edit_replaces(
        sources.add_link(dialogue, cake, &create_choice_link("Cake")),
        &[("lovely.\n", "lovely.\n* (ball) Say \"no\"? -> Cake\n")],
    );
    let sources = parse_sample_ron();
    let (dialogue, cake) = (&sources.dialogues[0], &sources.dialogues[0].beats[1]);
    let rename_edit = sources.rewrite_beat(dialogue, cake, &cake.text.replace("cake:", "slice:"));
    assert_edit_replaces(
        rename_edit,
        &[("to: cake", "to: slice"), ("cake: (next", "slice: (next")],
    );
}
