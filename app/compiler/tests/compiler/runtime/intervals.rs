//! Tests interval networks: the published examples, each sensor type, and camera shots.

use std::sync::Arc;

use picnic_story::{Framing, Location, Playthrough};

use crate::support::{
    HintSession, assert_in_order, assert_saves_round_trip, choose_random_input,
    extract_spoken_text, find_tick, load_story, run_source, run_ticks, start_story,
};

const PASS_THROUGH_NETWORK: &str = "pass_through: (
    roles: { from: Spot, to: Spot, who: Character },
    intervals: { pass: Passive, begin: Touch(who, from), end: Touch(who, to) },
    constraints: [(begin, Starts, pass), (end, Finishes, pass), (begin, Before, end)],
)";

/// Returns RON source with a network `main` that one arc runs once.
fn format_source(intervals: &str, constraints: &str, networks: &str, arcs: &str) -> String {
    format!(
        "(spots: {{ west: (0, 0.3), gate: (0.2, 0.3), door: (0.6, 0.3), east: (0.8, 0.3) }},
        characters: {{ Cy: (toy: blob, at: west, size: 0.1) }}, shapes: {{ vee: [[(0, 0), (5, 9), (9, 0)]] }},
        networks: {{ main: (intervals: {{ {intervals} }}, constraints: [{constraints}]), {networks} }},
        arcs: {{ {arcs} Main: (steps: [Intervals(main, []), End(done)]) }})"
    )
}

fn run_network(intervals: &str, constraints: &str, script: &str) -> Vec<String> {
    run_source(&format_source(intervals, constraints, "", ""), script)
}

/// Runs Codes 3 and 4 of the publication while Cy executes `walk_steps`.
fn run_pass_through(walk_steps: &str) -> Vec<String> {
    let intervals = r#"pass: Network(pass_through, [gate, door, Cy]),
        consequence: Action(Say(Ann, "Through")), hum: Action(Say(Bob, "Hum"))"#;
    let arcs = format!("Stroll: (steps: [{walk_steps}, Until(alarm)]),");
    run_source(
        &format_source(
            intervals,
            "(pass, Meets, consequence)",
            PASS_THROUGH_NETWORK,
            &arcs,
        ),
        "",
    )
}

#[test]
fn pass_through_triggers_during_walk() {
    let lines = run_pass_through("Walk(Cy, east)");
    // Cy leaves the door's 0.05 radius after 0.65 of the 0.8 distance, in a walk of 117 ticks.
    assert_eq!(find_tick(&lines, "Ann: Through"), 1 + 96);
    assert!(!lines.concat().contains("collapses"));
}

#[test]
fn reverse_pass_restarts_only_inner_network() {
    let backward_steps = "Put(Cy, east), Walk(Cy, west)";
    let lines = run_pass_through(backward_steps);
    assert_in_order(&lines, &["pass_through collapses, and starts again"]);
    assert_eq!(lines.concat().matches("collapses").count(), 1);
    assert_eq!(extract_spoken_text(&lines), "Hum");
    assert_eq!(
        extract_spoken_text(&run_pass_through(&format!(
            "{backward_steps}, Walk(Cy, east)"
        ))),
        "Hum Through"
    );
}

/// Intervals and constraints of Figures 4 and 9 of the publication.
const DRAMA_NETWORK: [&str; 2] = [
    "drama: Passive, castle: Action(Race([Shot(Wide, []), Wait(1)])),
    declares: Action(Act(Ann, wave)), kisses: Action(Act(Bob, wave)), wonders: Action(Act(Cy, wave)),
    on_knight: Action(Shot(Close, [Ann])), on_prince: Action(Shot(Medium, [Bob, Cy]))",
    "(drama, StartedBy, castle), (drama, FinishedBy, wonders), (declares, Apart, kisses),
    (castle, Precedes, declares), (castle, Precedes, kisses),
    (declares, Precedes, wonders), (kisses, Precedes, wonders),
    (on_knight, Equals, declares), (on_prince, Equals, kisses)",
];

fn record_shots(mut playthrough: Playthrough, ticks: u32) -> Vec<Option<(Framing, Vec<String>)>> {
    let sample_shot = |_| {
        run_ticks(&mut playthrough, 1);
        let shot = playthrough.state().view().shot()?;
        let get_name =
            |&location: &Location| playthrough.story().location_name(location).to_owned();
        Some((shot.framing, shot.subjects.iter().map(get_name).collect()))
    };
    let mut shots: Vec<_> = (0..ticks).map(sample_shot).collect();
    shots.dedup();
    shots
}

fn create_shot(framing: Framing, subjects: &[&str]) -> Option<(Framing, Vec<String>)> {
    Some((
        framing,
        subjects.iter().map(|subject| subject.to_string()).collect(),
    ))
}

#[test]
fn drama_example_orders_actions_and_shots() {
    let lines = run_network(DRAMA_NETWORK[0], DRAMA_NETWORK[1], "");
    let expected_order = ["Ann does wave", "Bob does wave", "Cy does wave", "done"];
    assert_eq!(
        expected_order.map(|text| find_tick(&lines, text)),
        [31, 61, 91, 121]
    );
    let expected = [
        create_shot(Framing::Wide, &[]),
        create_shot(Framing::Close, &["Ann"]),
        create_shot(Framing::Medium, &["Bob", "Cy"]),
        None,
    ];
    assert_eq!(
        record_shots(
            start_story(&format_source(DRAMA_NETWORK[0], DRAMA_NETWORK[1], "", "")),
            130
        ),
        expected
    );
}

#[test]
fn filmed_network_frames_newest_action_by_default() {
    let filmed_network = "film: (filmed: true, intervals: {
        stroll: Action(Walk(Cy, east)), pause: Action(Wait(0.5)), waves: Action(Act(Bob, wave)),
        close: Action([Wait(1), Race([Shot(Close, [ball]), Wait(0.2)])]),
    }, constraints: [(pause, Meets, waves)])";
    let [cy, bob] = ["Cy", "Bob"].map(|name| create_shot(Framing::Medium, &[name]));
    let expected = [
        cy.clone(),
        bob.clone(),
        create_shot(Framing::Close, &["ball"]),
        bob,
        cy,
        None,
    ];
    assert_eq!(
        record_shots(
            start_story(&format_source(
                "it: Network(film, [])",
                "",
                filmed_network,
                ""
            )),
            130
        ),
        expected
    );
}

#[test]
fn nested_network_example_preserves_order() {
    // Figure 8: two mutually exclusive actions during a flight, then a final action.
    let finale_network = r#"finale: (intervals: {
        whole: Passive, reach: Action(Say(Ann, "Reach")), fly: Action(Walk(Cy, east)),
        one: Action(Say(Ann, "One")), other: Action(Say(Bob, "Other")), last: Action(Say(Ann, "Last")),
    }, constraints: [
        (whole, StartedBy, reach), (reach, Meets, fly), (one, During, fly), (other, During, fly),
        (one, Apart, other), (fly, Meets, last), (last, Finishes, whole),
    ])"#;
    let root_intervals = r#"end: Network(finale, []), meet: Action(Say(Bob, "Meet")), join: Action(Say(Bob, "Join"))"#;
    let lines = run_source(
        &format_source(
            root_intervals,
            "(meet, Meets, join), (join, Meets, end)",
            finale_network,
            "",
        ),
        "",
    );
    assert_eq!(
        extract_spoken_text(&lines),
        "Meet Join Reach One Other Last"
    );
    let flight_tick = find_tick(&lines, "Cy walks to east");
    assert_eq!(
        [find_tick(&lines, "One"), find_tick(&lines, "Last")],
        [flight_tick, flight_tick + 117]
    );
}

#[test]
fn every_input_is_a_sensor_and_sustained_inputs_span_actions() {
    for (input, ending_input) in [
        ("Shake", "ShakeEnd"),
        ("Look(Bob)", "LookAway(Bob)"),
        ("Stare(gate, 2)", "LookAway(gate)"),
        ("Peek(Bob, Behind)", "LookAway(Bob)"),
        ("Phone(Near)", "Phone(Far)"),
        ("Phone(Left)", "Phone(Above)"),
    ] {
        let intervals = format!("it: On({input}), waving: Action(Forever(Act(Ann, wave)))");
        let script = format!("Wait(1), Do({input}), Wait(2.5), Do({ending_input})");
        let lines = run_network(&intervals, "(it, Equals, waving)", &script);
        assert_eq!(
            [find_tick(&lines, "wave"), find_tick(&lines, "done")],
            [30, 105],
            "{input}"
        );
        let story = load_story(&format_source(&intervals, "", "", "")).unwrap();
        assert!(
            story.iter_inputs().count() > 2,
            "the player must watch for {input} and its end"
        );
    }
    for input in [
        "Tap(Bob)",
        "Tap(gate)",
        "Press(ball)",
        "Throw(cake, Bob)",
        "Lay(cake)",
        "Lift(ball)",
        "Draw(vee)",
        "Phone(Closer)",
        "ShakeEnd",
        "LookAway(Bob)",
    ] {
        let intervals = format!(r#"it: On({input}), then: Action(Say(Ann, "Yes"))"#);
        let lines = run_network(
            &intervals,
            "(it, Meets, then)",
            &format!("Wait(1), Do({input})"),
        );
        assert_eq!(find_tick(&lines, "Yes"), 30, "{input}");
    }
}

#[test]
fn holding_and_proximity_trigger_sensors() {
    let intervals = r#"holds: While(Holds(Bob, ball)), close: Near(ball, Bob, 0.22),
        play: Action([Throw(Ann, ball, Bob), Wait(2), Put(ball, west)]),
        glad: Action(Forever(Act(Bob, wave))), warn: Action(Say(Ann, "Catch"))"#;
    let lines = run_network(
        intervals,
        "(holds, Equals, glad), (warn, Starts, close)",
        "",
    );
    let ticks =
        ["Catch", "Bob catches ball", "Bob does wave", "done"].map(|text| find_tick(&lines, text));
    assert_eq!(ticks, [19, 37, 37, 97]);
}

const TAP_SEQUENCE_NETWORK: [&str; 2] = [
    r#"one: On(Tap(Ann)), two: On(Tap(Ann)), three: On(Tap(Bob)), open: Action(Say(Ann, "Open"))"#,
    "(one, Before, two), (two, Before, three), (three, Meets, open)",
];

#[test]
fn input_triggers_one_sensor_and_wrong_input_restarts_sequence() {
    let run_taps = |taps: &str| {
        let taps: Vec<_> = taps
            .split(' ')
            .map(|target| format!("Do(Tap({target}))"))
            .collect();
        extract_spoken_text(&run_network(
            TAP_SEQUENCE_NETWORK[0],
            TAP_SEQUENCE_NETWORK[1],
            &taps.join(", "),
        ))
    };
    assert_eq!(run_taps("Ann Ann Bob"), "Open");
    assert_eq!(run_taps("Ann Bob Ann Bob"), "");
    assert_eq!(run_taps("Ann Bob Ann Ann Bob"), "Open");
}

#[test]
fn following_hints_completes_network() {
    let story = load_story(&format_source(
        TAP_SEQUENCE_NETWORK[0],
        TAP_SEQUENCE_NETWORK[1],
        "",
        "",
    ))
    .unwrap();
    let mut session = HintSession::new(Arc::new(story), 1);
    while !session.has_ended() && session.elapsed_seconds() < 120.0 {
        session.tick();
        if let Some(hint) = session.hint_engine.hint() {
            session.send_input(hint.action.input);
        }
    }
    assert!(session.has_ended(), "{}", session.format_transcript());
}

#[test]
fn action_repeats_until_contained_sensor_triggers() {
    let intervals = r#"song: Action(Say(Ann, "La")), tap: On(Tap(Bob))"#;
    let lines = run_network(intervals, "(tap, During, song)", "Wait(2.2), Do(Tap(Bob))");
    assert_eq!(extract_spoken_text(&lines), "La La La");
    assert_in_order(&lines, &["done"]);
}

#[test]
fn action_can_end_its_own_sensor() {
    let intervals = r#"on: While(alarm), cry: Action([Say(Ann, "Oh"), Set(alarm, false)])"#;
    let lines = run_network(intervals, "(on, Equals, cry)", "Do(Shake)");
    assert_eq!(extract_spoken_text(&lines), "Oh");
    assert_in_order(&lines, &["done"]);
}

#[test]
fn early_sustained_sensor_triggers_when_allowed() {
    let intervals = r#"tap: On(Tap(Ann)), on: While(alarm), cry: Action(Say(Ann, "Oh"))"#;
    let constraints = "(tap, Before, on), (cry, Starts, on)";
    let lines = run_network(intervals, constraints, "Do(Shake), Wait(1), Do(Tap(Ann))");
    assert_in_order(&lines, &["starts again", "taps Ann", "Oh"]);
}

#[test]
fn inactive_network_ignores_input_and_can_rerun() {
    let inner_network = r#"knock: (roles: { who: Character },
        intervals: { tap: On(Tap(who)), answer: Action(Say(who, "Yes")) }, constraints: [(tap, Meets, answer)])"#;
    let intervals =
        "first: Network(knock, [Ann]), second: Action(Repeat(2, Intervals(knock, [Bob])))";
    let script =
        "Do(Tap(Bob)), Do(Tap(Ann)), Wait(2), Do(Tap(Ann)), Do(Tap(Bob)), Wait(2), Do(Tap(Bob))";
    let lines = run_source(
        &format_source(intervals, "(first, Before, second)", inner_network, ""),
        script,
    );
    let expected_order = [
        "Bob, in vain",
        "Ann: Yes",
        "Ann, in vain",
        "Bob: Yes",
        "Bob: Yes",
        "done",
    ];
    assert_in_order(&lines, &expected_order);
}

#[test]
fn input_selects_order_of_exclusive_networks() {
    let inner_network = r#"visit: (roles: { who: Character },
        intervals: { tap: On(Tap(who)), answer: Action(Say(who, "Yes")) }, constraints: [(tap, Meets, answer)])"#;
    let intervals = "hers: Network(visit, [Ann]), his: Network(visit, [Bob])";
    let script = "Do(Tap(Bob)), Do(Tap(Ann)), Wait(2), Do(Tap(Ann))";
    let lines = run_source(
        &format_source(intervals, "(hers, Apart, his)", inner_network, ""),
        script,
    );
    assert_in_order(&lines, &["Bob: Yes", "Ann, in vain", "Ann: Yes", "done"]);
}

#[test]
fn save_round_trips_on_every_tick() {
    let intervals = format!(
        "{}, {}, pass: Network(pass_through, [gate, door, Cy]), looks: On(Look(Bob))",
        DRAMA_NETWORK[0], TAP_SEQUENCE_NETWORK[0]
    );
    let constraints = format!("{}, {}", DRAMA_NETWORK[1], TAP_SEQUENCE_NETWORK[1]);
    let arcs =
        r#"Alarm: (when: alarm, steps: [Say(Ann, "Oh"), Walk(Cy, east), Set(alarm, false)]),"#;
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..4 {
        assert_saves_round_trip(
            start_story(&format_source(
                &intervals,
                &constraints,
                PASS_THROUGH_NETWORK,
                arcs,
            )),
            500,
            |playthrough| {
                (rng.u8(..20) == 0).then(|| choose_random_input(playthrough.story(), &mut rng))
            },
        );
    }
}

#[test]
fn network_errors_report_minimal_conflicting_constraints() {
    let four_intervals = "a: Passive, b: Passive, c: Passive, d: Passive";
    let excess_intervals: String = (0..65).map(|index| format!("i{index}: Passive,")).collect();
    for (intervals, constraints, expected_cause) in [
        (
            four_intervals,
            "(a, Before, b), (d, During, a), (b, [Meets, Overlaps], c), (d, Apart, b), (c, Starts, a)",
            "this constraint conflicts with `(a, Before, b)` and `(b, [Meets, Overlaps], c)`\n",
        ),
        (
            four_intervals,
            "(a, Before, a)",
            "this constraint is unsatisfiable",
        ),
        (
            four_intervals,
            "(a, [], b)",
            "this constraint is unsatisfiable",
        ),
        (four_intervals, "(a, Befor, b)", "did you mean `Before`?"),
        (four_intervals, "(a, Before, e)", "no interval called `e`"),
        ("a: Passive, a: Passive", "", "`a` is defined twice"),
        ("a: Network(main, [])", "", "plays itself recursively"),
        ("a: Network(main, [Ann])", "", "but 1 are cast"),
        ("a: On(TakeBack)", "", "only the `Dominoes` step"),
        (&excess_intervals, "", "from 1 to 64 intervals"),
    ] {
        let message = load_story(&format_source(intervals, constraints, "", ""))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(expected_cause) && message.contains("plot.ron:"),
            "{message}"
        );
    }
}
