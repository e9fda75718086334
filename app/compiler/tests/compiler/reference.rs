//! `docs/reference/nodes.md` has every node, and each of its examples loads.

use picnic_compiler::{compile_script, compile_story};
use picnic_story::Story;

use crate::support::BASE_SOURCE;

const REFERENCE_PAGE: &str = include_str!("../../../../docs/reference/nodes.md");

const SUPPORT_SOURCE: &str = "(
    attributes: [wet], memories: [meeting], shapes: { vee: [[(0, 0), (1, 2), (2, 0)]] },
    scenes: { greet: (roles: { who: Character }, steps: [Act(who, wave), Earn(big_ears)]), munch: (roles: { who: Character, it: Prop }, steps: Wait(1)) },
    dialogues: { tea: (beats: { hello: (steps: Say(Ann, \"Hello!\"), choices: [(picture: cake, say: \"A cake?\", to: hello)]) }) },
    networks: { round: (intervals: { only: Action(Wait(1)) }) },
    goals: { feast: (steps: Wait(1)) },
    stickers: { big_ears: (picture: Ann, title: \"Big ears\") },
    dominoes: (marks: [here], wings: [there]),
)";
const LIBRARY_SOURCE: &str = "Scene: Hello\nPlot: theme introduction\nCast: Ann\nAnn: Hi.";

/// Returns the code spans in the first column of the tables under `heading`.
fn extract_examples(heading: &str) -> Vec<String> {
    let section = REFERENCE_PAGE
        .split("\n## ")
        .find(|section| section.starts_with(heading))
        .unwrap();
    let cells = section
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    cells
        .flat_map(|cell| cell.split('`').step_by(2))
        .filter(|example| !example.is_empty())
        .map(|example| example.replace("\\|", "|"))
        .collect()
}

fn load_examples(source: &str) -> Story {
    let base_source = BASE_SOURCE.replace("at: Player)", "at: Player, affords: { eat: munch })");
    let files = [
        ("story.ron", &*base_source),
        ("rest.ron", SUPPORT_SOURCE),
        ("plot.ron", source),
        ("dialogues/library.txt", LIBRARY_SOURCE),
    ];
    compile_story("tale", files.map(|(path, text)| (path, text.as_bytes()))).unwrap()
}

/// Asserts that each variant of the syntax enum in `source` appears in one of `examples`.
#[track_caller]
fn assert_complete(source: &str, enum_name: &str, examples: &[String]) {
    let variants = source
        .split_once(&format!("enum {enum_name}<'a> {{"))
        .unwrap()
        .1
        .split_once("\n}")
        .unwrap()
        .0;
    let names: Vec<_> = variants
        .lines()
        .filter_map(|line| line.trim().split(['(', ',']).next())
        .filter(|name| !name.is_empty())
        .collect();
    assert!(names.len() > 10);
    for name in names {
        let mentions_variant =
            |token: &String| token.split(['(', ')']).take(2).any(|token| token == name);
        assert!(
            examples.iter().any(mentions_variant),
            "`{name}` is not in the reference"
        );
    }
}

#[test]
fn every_step_condition_and_input_has_an_example_that_loads() {
    let [steps, conditions, inputs] = ["Steps", "Conditions", "Inputs"].map(extract_examples);
    assert_complete(
        include_str!("../../src/lower/steps.rs"),
        "StepSyntax",
        &steps,
    );
    assert_complete(
        include_str!("../../src/lower/conditions.rs"),
        "ConditionSyntax",
        &conditions,
    );
    assert_complete(
        include_str!("../../src/lower/inputs.rs"),
        "InputSyntax",
        &[inputs.clone(), extract_examples("Scripts")].concat(),
    );
    let [steps, conditions, inputs] =
        [steps, conditions, inputs].map(|examples| examples.join(", "));
    load_examples(&format!(
        "(arcs: {{ Day: (when: All([{conditions}]), steps: [{steps}]) }}, reactions: [(on: [{inputs}])])"
    ));
}

#[test]
fn every_script_step_has_an_example_that_loads() {
    let steps = extract_examples("Scripts");
    assert_complete(
        include_str!("../../src/script/mod.rs"),
        "ScriptStepSyntax",
        &steps,
    );
    let script = format!("(version: 1, steps: [{}])", steps.join(", "));
    compile_script(
        &load_examples("(arcs: { Day: (steps: Dialogue(tea)) })"),
        "all.ron",
        script.as_bytes(),
    )
    .unwrap();
}
