//! Compares the checker's search over sets of valuations with a search over single states, on
//! generated stories. Both must find exactly the same number of states, endings and dead ends.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use picnic_analysis::check::{FindingKind, Report};
use picnic_compiler::compile_script;
use picnic_story::explore::ChoiceEnumerator;
use picnic_story::{
    PlayHistory, Playthrough, RandomSource, ScriptRunner, ScriptStatus, State, Story, StoryEvent,
    Transition,
};

use crate::fault_injection::CheckedStory;
use crate::support::{list_moves, load_prose, load_story};

/// A story with more states is skipped, because the reference search would be slow.
const MAX_STATE_COUNT: usize = 30_000;

/// Enumerates random outcomes with the given seeds for hands and no redeal.
struct ReferenceRng<'a>(ChoiceEnumerator, &'a [u64]);

impl RandomSource for ReferenceRng<'_> {
    fn choose_index(&mut self, weights: &[u16]) -> usize {
        self.0.choose_index(weights)
    }

    fn next_hand_seed(&mut self) -> u64 {
        self.1[self.0.choose_index(&vec![1; self.1.len()])]
    }

    fn should_keep_hand(&mut self) -> bool {
        true
    }
}

/// A state, the queried endings that earlier plays found, and whether the play has yet to start.
type ReferenceState = (State, BTreeSet<String>, bool);

fn create_key(
    story: &Story,
    mut state: State,
    endings: &BTreeSet<String>,
    is_initial: bool,
) -> ReferenceState {
    state.board.clear_cosmetic_state(story);
    if let Some(game) = &mut state.board.domino_game {
        game.reset_rejected_tile_count();
    }
    let mut endings = endings.clone();
    endings.retain(|name| {
        let mut queried_endings = story.ending_counters.iter().flat_map(|entry| &entry.1);
        queried_endings.any(|&ending| story.endings.name(ending) == name)
    });
    (state, endings, is_initial)
}

fn create_start(story: &Story, history: &PlayHistory) -> ReferenceState {
    create_key(
        story,
        history.create_initial_state(story),
        &history.endings,
        true,
    )
}

/// Returns every state from `start` on, in any play, and whether an ending is reachable from each.
fn search_all_states(
    story: &Story,
    start: ReferenceState,
    report: &Report,
) -> (IndexSet<ReferenceState>, Vec<bool>) {
    let (is_every_tick, hand_seeds) = (report.is_on_every_tick, &report.hands.explored_seeds);
    let mut states = IndexSet::from([start]);
    let (mut edges, mut source) = (Vec::new(), 0);
    while let Some((state, endings, is_initial)) = states.get_index(source).cloned() {
        let mut history = PlayHistory::default().with_play(story, &state);
        history.endings.extend(endings.clone());
        states.insert(create_start(story, &history));
        for transition in list_moves(story, &state) {
            let transition = match transition {
                Transition::Input(_) if is_initial => continue,
                Transition::Wait(_) if is_every_tick => Transition::Wait(1),
                _ => transition,
            };
            let (mut rng, mut has_outcome) =
                (ReferenceRng(ChoiceEnumerator::default(), hand_seeds), true);
            while has_outcome {
                let mut next_state = state.clone();
                next_state.apply_transition(story, transition, &mut rng, &mut Vec::new(), None);
                let (target, _) =
                    states.insert_full(create_key(story, next_state, &endings, false));
                edges.push((source, target));
                has_outcome = rng.0.advance();
            }
        }
        source += 1;
    }
    let mut predecessors = vec![Vec::new(); states.len()];
    (edges.into_iter()).for_each(|(source, target)| predecessors[target].push(source));
    let mut can_finish = vec![false; states.len()];
    let mut stack =
        Vec::from_iter((0..states.len()).filter(|&index| states[index].0.board.ending.is_some()));
    while let Some(index) = stack.pop() {
        if !std::mem::replace(&mut can_finish[index], true) {
            stack.extend(&predecessors[index]);
        }
    }
    (states, can_finish)
}

/// Returns whether `story` has a dead end, or `None` if it is too large to compare.
fn compare_searches(story: Story, source: &str) -> Option<bool> {
    let CheckedStory { story, report } = CheckedStory::new(Arc::new(story), 0.1);
    if !report.is_exhaustive || report.coverage.state_count > MAX_STATE_COUNT {
        return None;
    }
    let start = create_start(&story, &PlayHistory::default());
    let (states, can_finish) = search_all_states(&story, start, &report);
    assert_eq!(report.coverage.state_count, states.len(), "{source}");
    let history_count = states.iter().filter(|state| state.2).count();
    assert_eq!(report.coverage.history_count, history_count, "{source}");
    let endings: HashSet<_> = (states.iter().filter_map(|state| state.0.ending(&story))).collect();
    let reported_endings: HashSet<_> = report.endings_reached.iter().map(String::as_str).collect();
    assert!(reported_endings.is_superset(&endings), "{source}");
    // Random games may find more, but only with another timing or seed.
    if !report.is_on_every_tick || report.has_seeds && !can_finish.contains(&false) {
        return Some(can_finish.contains(&false));
    }
    assert_eq!(reported_endings, endings, "{source}");
    let traps: Vec<_> = (report.problems.iter())
        .filter(|finding| matches!(finding.kind, FindingKind::DeadEnd | FindingKind::Loop))
        .collect();
    assert_eq!(!traps.is_empty(), can_finish.contains(&false), "{source}");
    for trap in &traps {
        let text = trap.script.as_ref().unwrap();
        let script = compile_script(&story, "trap.ron", text.as_bytes()).unwrap();
        let (mut runner, mut playthrough) = (
            ScriptRunner::new(script),
            Playthrough::new(story.clone(), 9),
        );
        let mut events = Vec::new();
        while runner.tick(&mut playthrough, &mut events).unwrap() == ScriptStatus::Running {}
        let key = create_key(
            &story,
            playthrough.state().clone(),
            &playthrough.history().endings,
            false,
        );
        let can_escape = if let Some(index) = states.get_index_of(&key) {
            can_finish[index]
        } else {
            // A script runs on past the start of the trap, where it deals from other seeds.
            assert!(events.contains(&StoryEvent::HandDealt), "{source}\n{text}");
            search_all_states(&story, key, &report).1[0]
        };
        assert!(!can_escape, "{source}\n{text}");
    }
    Some(!traps.is_empty())
}

/// Compares the searches on `story_count` stories. `generate_story` takes a function that joins a
/// number of random items with a separator.
fn compare_generated_stories(
    story_count: usize,
    generate_story: impl Fn(&mut dyn FnMut(&[&str], usize, &str) -> String) -> (String, Story),
) {
    let mut rng = fastrand::Rng::with_seed(23);
    let mut join_random_items = |items: &[&str], count, separator: &str| {
        let items: Vec<_> = (0..count).map(|_| *rng.choice(items).unwrap()).collect();
        items.join(separator)
    };
    let verdicts: Vec<_> = (0..story_count)
        .filter_map(|_| {
            let (source, story) = generate_story(&mut join_random_items);
            compare_searches(story, &source)
        })
        .collect();
    assert!(
        verdicts.len() > story_count / 2,
        "{} compared",
        verdicts.len()
    );
    assert!(
        verdicts.contains(&true) && verdicts.contains(&false),
        "{verdicts:?}"
    );
}

#[test]
fn searches_agree_on_arcs_that_resume() {
    const CONDITIONS: &[&str] = &[
        "alarm",
        "Is(weather, rain)",
        "All([alarm, AtLeast(count, 1)])",
        "Any([Is(count, 2), Not(alarm)])",
        "All([Feels(Bob, sad), Not(Is(weather, rain))])",
        "All([AtLeast(debt, -1), AtMost(debt, 0)])",
    ];
    const CHANGES: &[&str] = &[
        "Set(alarm, false)",
        "Add(count, 1)",
        "Add(count, -1)",
        "Add(debt, 2)",
        "Set(debt, -2)",
        "Set(weather, rain)",
        "Set(weather, sun)",
        "Feel(Bob, sad)",
        "If(AtLeast(count, 2), Set(weather, sun))",
        "Chance([(1, Set(count, 0)), (1, If(alarm, Add(debt, -1)))])",
    ];
    const STEPS: &[&str] = &[
        "Wait(0.1)",
        "Until(alarm)",
        "Until(Is(count, 2))",
        "While(alarm, [Wait(0.1), Add(count, 1), Wait(0.1)])",
        "Race([Wait(0.1), Until(AtLeast(debt, 1))])",
        "If(Is(count, 3), End(full))",
        "If(Not(alarm), End(calm))",
    ];
    compare_generated_stories(100, |join| {
        let arcs = ["High", "Middle", "Low"].map(|name| {
            let condition = join(CONDITIONS, usize::from(name != "Low"), "");
            let mode = join(&["Resume", "Resume", "Restart"], 1, "");
            let steps = join(&[CHANGES, STEPS, STEPS].concat(), 4, ", ");
            format!("{name}: (when: All([{condition}]), interrupted: {mode}, steps: [Face(Bob, Ann), {steps}])")
        });
        let source = format!(
            "(variables: {{ debt: Count(-2, 2) }}, reactions: [(on: Tap(Bob), when: {}, then: [{}])], arcs: {{ {} }})",
            join(CONDITIONS, 1, ""),
            join(CHANGES, 2, ", "),
            arcs.join(", ")
        );
        let story = load_story(&source).unwrap_or_else(|error| panic!("{error}"));
        (source, story)
    });
}

#[test]
fn searches_agree_on_beats_and_later_plays() {
    const ROWS: &[&str] = &[
        "(Add 1 to visits.)",
        "(Set visits to 0.)",
        "(Wait 0.1 seconds.)",
        "(Wait until the drum is tapped.)",
        "If visits is 2: Go to: C",
        "If after B: Go to: C",
        "If before C: (Wait 0.1 seconds.)",
        "If after A and visits is 1: The end: Early",
        "If the ending Late was found: (Add 1 to visits.)",
        "If at least 2 endings were found and visits is 2: (Wait until the cake is here.)",
        "In turn, for good:\n    (Add 1 to visits.)\n    (Take 1 from visits.)",
        "One of:\n    (Add 1 to visits.)\n    (Wait 0.1 seconds.)",
    ];
    compare_generated_stories(60, |join| {
        let [first, second, third] = [(); 3].map(|()| join(ROWS, 2, "\n"));
        let source = format!(
            "Beat: A\n{first}\nGo to: B\nBeat: B\n{second}\nIf visits is 1: The end: Early\nGo to: C\nBeat: C\n{third}\nThe end: Late"
        );
        let declarations = "Variables:\n    visits: 0 to 2, for good\nWhen the phone is shaken, if after A and before C: (Take 1 from visits.)";
        let story = load_prose(declarations, &source).unwrap_or_else(|error| panic!("{error}"));
        (source, story)
    });
}

#[test]
fn searches_agree_on_interrupted_dominoes() {
    const ROWS: &[&str] = &[
        "(Add 1 to score.)",
        "(Take 1 from score.)",
        "(Set score to 0.)",
        "If score is 2: (Wait 0.1 seconds.)",
    ];
    let scenes = [
        ("Start", "Plot: theme introduction", "the drum"),
        (
            "Trouble",
            "Episode: E\nPlot: conflict introduction",
            "the cake",
        ),
        ("Cure", "Episode: E\nResolves: Trouble", "the bell"),
        ("Try", "Episode: E\nPlot: attempt", "the cup"),
        ("Luck", "Episode: E\nResolves: Trouble", "the cup"),
        ("Bow", "Plot: post completion", "the hat"),
    ];
    compare_generated_stories(8, |join| {
        let scenes = scenes.map(|(name, plot, prop)| {
            let row = join(ROWS, 1, "");
            format!("Scene: {name}\n{plot}\nCast: Ann, Bob\nProps: {prop} with Ann\n{row}\n(Wait 0.1 seconds.)\n")
        });
        let source = format!(
            "(Play dominoes.)\nIf score is {}: (Wait until apples is tapped.)\n{}\nThe end\n\nScene: Fright\nStarts: while scared\n(Ann faces Bob. Wait 0.1 seconds. Forget scared.)\n{}\n\n{}",
            join(&["0", "1"], 1, ""),
            join(
                &[
                    "(Pause.)",
                    "If score is at least 1: (Wait until Bob is not here.)"
                ],
                1,
                ""
            ),
            join(ROWS, 1, ""),
            scenes.join("\n")
        );
        let declarations = "    the bell: bun, away\n    the hat: bun, away\n    the cup: bun, away\nVariables:\n    score: 0 to 2\nDominoes:\n    faces: props\n    count: 4\n    choices: yes\nWhen the phone is shaken: (Remember scared.)";
        let story = load_prose(declarations, &source).unwrap_or_else(|error| panic!("{error}"));
        (source, story)
    });
}
