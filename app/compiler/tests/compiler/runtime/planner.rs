//! Tests the `Web` planner: planning, both modes, preferences, interference and crowds.

use std::sync::Arc;

use picnic_story::{Playthrough, Save};

use crate::support::{
    HintSession, assert_in_order, assert_saves_round_trip, choose_random_input,
    extract_spoken_text, find_tick, load_play, load_story, run_script, run_source, run_ticks,
    start_story,
};

/// Both goals require an open chest and a lit lamp. Opening the chest requires `has_key`.
const SOURCE: &str = r#"(
    attributes: [hero, has_key, open, lit, busy], memories: [getting_it],
    spots: { nook: (0, 0.3), den: (0.4, 0.3), back: (0, -0.3), side: (0.4, -0.3), spare: (0.45, 0.3) },
    standing: [spare],
    characters: {
        Dee: (toy: blob, at: nook, has: [hero]), Eve: (toy: blob, at: nook, has: [hero]),
        Far: (toy: blob, at: back), Nigh: (toy: blob, at: side),
    },
    props: {
        chest: (toy: blob, at: den, affords: { work: lift_lid }),
        lamp: (toy: blob, at: side, affords: { work: strike }),
    },
    variables: { silliness: Count(0, 3), kindness: Count(0, 3), hurry: Count(0, 3), steering: Flag },
    reactions: [
        (on: Tap(Ann), then: Add(silliness, 3)), (on: Tap(Bob), then: Add(kindness, 3)),
        (on: Press(Bob), then: Add(hurry, 3)),
        (on: Press(Ann), then: IfElse(steering, Set(steering, false), Set(steering, true))),
        (on: Tap(chest), then: [Lose(Dee, has_key), Lose(Eve, has_key)]),
        (on: Tap(lamp), then: [Lose(lamp, lit), Lose(Far, busy), Lose(Nigh, busy)]),
    ],
    scenes: {
        lift_lid: (roles: { who: Character, it: Prop }, steps: [Approach(who, it), Say(who, "Creak")]),
        strike: (roles: { who: Character, it: Prop }, steps: [Wait(0.3), Say(who, "Strike"), Act(who, wave), Say(who, "Lit")]),
        fidget: (roles: { who: Character }, steps: Act(who, wave)),
    },
    crowds: { folk: (members: [Far, Nigh], pastimes: [fidget], every: 1) },
    web: (choosing: steering, haste: hurry),
    events: {
        find: (roles: { who: Has(hero) }, needs: [Not(Has(who, has_key))], effects: [Gain(who, has_key)], cost: 2,
            memory: getting_it, offer: Say(who, "(about ball) Find?"), steps: [Say(who, "Where"), Say(who, "Here")]),
        juggle: (roles: { who: [Dee] }, needs: [Not(Has(who, has_key))], effects: [Gain(who, has_key)], cost: 4,
            feels: { silliness: 1 }, offer: Say(who, "(about cake) Juggle?"), steps: Act(who, wave)),
        unlock: (roles: { who: Has(hero) }, needs: [Has(who, has_key), Not(Has(chest, open))], effects: [Gain(chest, open)],
            foiled: Feel(who, sad), offer: Say(who, "Unlock?"), steps: Use(who, chest, work)),
        light: (roles: { helper: Extra(folk), it: [lamp] }, needs: [Not(Has(it, lit))], effects: [Gain(it, lit), Gain(helper, busy)],
            cost: 3, offer: Say(Ann, "(about it) Light?"), steps: Use(helper, it, work)),
    },
    goals: {
        keep: (needs: [Has(chest, open), Has(lamp, lit)], offer: Say(Ann, "Keep?"), steps: [Say(Ann, "Mine"), End(kept)]),
        share: (needs: [Has(chest, open), Has(lamp, lit)], cost: 3, feels: { kindness: 1 },
            offer: Say(Bob, "Share?"), steps: [Flashback(getting_it), End(shared)]),
    },
    arcs: { Alarm: (when: alarm, steps: [Say(Dee, "Oh"), Set(alarm, false)]), Plot: (steps: Web) },
)"#;

/// Returns the planner event names in `lines`, without role bindings.
fn list_event_names(lines: &[String]) -> String {
    let names = lines
        .iter()
        .filter_map(|line| line.split_once("Event: ")?.1.split(' ').next());
    names.collect::<Vec<_>>().join(" ")
}

fn contains_line(lines: &[String], text: &str) -> bool {
    lines.iter().any(|line| line.contains(text))
}

#[test]
fn runs_cheapest_plan_with_concurrent_events_and_serial_speech() {
    let lines = run_source(SOURCE, "");
    let mut event_names: Vec<_> = list_event_names(&lines)
        .split(' ')
        .map(str::to_owned)
        .collect();
    event_names[..2].sort();
    assert_eq!(event_names, ["find", "light", "unlock", "keep"]);
    assert_eq!(
        find_tick(&lines, "find [Dee]"),
        find_tick(&lines, "light [Nigh, lamp]")
    );
    let expected_order = [
        "Where",
        "Here",
        "Strike",
        "Nigh does wave",
        "Lit",
        "Creak",
        "Mine",
        "kept",
    ];
    assert_in_order(&lines, &expected_order);
    assert_in_order(&lines, &["Dee walks to spare"]);
    assert_eq!(lines.concat().matches("The plan").count(), 1);

    let lines = run_source(&SOURCE.replace("haste: hurry", "at_once: 1"), "");
    assert!(find_tick(&lines, "find [Dee]") != find_tick(&lines, "light [Nigh, lamp]"));
}

#[test]
fn preference_change_replans_path_and_goal() {
    assert!(contains_line(
        &run_source(SOURCE, "Do(Tap(Ann))"),
        "Event: juggle"
    ));
    assert!(!contains_line(
        &run_source(SOURCE, "Do(Tap(Ann)), Do(Press(Bob))"),
        "Event: juggle"
    ));
    let lines = run_source(SOURCE, "Happens(unlock), Do(Tap(Bob))");
    let expected_order = [
        "leads to keep",
        "leads to share",
        "Creak",
        "getting_it",
        "Here",
        "present",
        "shared",
    ];
    assert_in_order(&lines, &expected_order);
    assert_eq!(list_event_names(&lines).matches("unlock").count(), 1);
}

#[test]
fn generative_mode_prompts_each_round_and_retains_chosen_goal() {
    let script = "Do(Press(Ann)), Choose(juggle), Choose(unlock), Choose(lamp), Choose(\"Share?\")";
    let lines = run_source(&SOURCE.replace("Flashback(getting_it), ", ""), script);
    assert_eq!(list_event_names(&lines), "juggle unlock light share");
    let choice_prompts: Vec<_> = lines
        .iter()
        .filter_map(|line| line.split_once("pictures are "))
        .collect();
    assert_eq!(choice_prompts.len(), 4);
    assert!(
        choice_prompts[0].1.ends_with(", cake") && choice_prompts[3].1.starts_with("Ann, "),
        "{choice_prompts:?}"
    );
    assert_in_order(&lines, &["Juggle?", "chooses \"Juggle?\"", "shared"]);

    // Without a choice input, no event starts.
    assert_eq!(list_event_names(&run_source(SOURCE, "Do(Press(Ann))")), "");
}

#[test]
fn previous_goal_takes_priority_over_cheaper_goal() {
    // Once the key is gone, `keep` costs 3 and `share` 2.
    let source = SOURCE
        .replace("keep: (needs: [", "keep: (needs: [Has(Dee, has_key), ")
        .replace("cost: 3, feels: { kindness", "cost: 2, feels: { kindness");
    let interfering_steps =
        "Until(Has(lamp, lit)), Do(Tap(lamp)), Until(Has(chest, open)), Do(Tap(chest))";
    let lines = run_source(&source, interfering_steps);
    assert!(!contains_line(&lines, "leads to share"));
    assert_in_order(&lines, &["taps chest", "find [Dee]", "kept"]);
    // A preference change discards the previous goal.
    assert_in_order(
        &run_source(&source, &format!("{interfering_steps}, Do(Press(Bob))")),
        &["shared"],
    );
}

#[test]
fn switches_modes_during_playthrough() {
    let script = "Happens(find), Do(Press(Ann)), Choose(unlock), Wait(9), Do(Press(Ann))";
    let lines = run_source(SOURCE, script);
    let expected_order = [
        "presses Ann",
        "Here",
        "Lit",
        "Unlock?",
        "Creak",
        "Keep?",
        "presses Ann",
        "kept",
    ];
    assert_in_order(&lines, &expected_order);
}

#[test]
fn invalidated_precondition_aborts_event_and_replans() {
    let lines = run_source(SOURCE, "Happens(unlock), Wait(0.3), Do(Tap(chest))");
    let expected_order = [
        "unlock is foiled",
        "Dee feels sad",
        "leads to keep",
        "Where",
        "Creak",
        "kept",
    ];
    assert_in_order(&lines, &expected_order);
    assert_eq!(lines.concat().matches("Creak").count(), 1);
}

#[test]
fn event_waiting_for_input_triggers_hints() {
    for wait_step in ["Until(AtLeast(hurry, 1))", "Intervals(knock, [])"] {
        let knock_network = r#"networks: { knock: (
            intervals: { it: On(Tap(Eve)), hum: Action(Forever(Act(Eve, wave))) }, constraints: [(hum, Meets, it)],
        ) }, crowds:"#;
        let source = SOURCE
            .replace("crowds:", knock_network)
            .replace("Say(Ann, \"Mine\")", wait_step);
        let mut session = HintSession::new(Arc::new(load_story(&source).unwrap()), 1);
        session.run_seconds(6.0);
        assert!(session.hint_engine.hint().is_none());
        session.run_seconds(14.0);
        assert!(
            session.hint_engine.hint().is_some(),
            "{}",
            session.format_transcript()
        );
    }
}

#[test]
fn promoted_crowd_member_is_reserved_until_released() {
    let lines = run_source(SOURCE, "");
    assert_in_order(
        &lines,
        &["Nigh steps out of the crowd", "Nigh: Lit", "Far does wave"],
    );
    let later_lines = lines.iter().skip_while(|line| !line.ends_with("Lit"));
    assert_eq!(later_lines.filter(|line| line.contains("Nigh")).count(), 1);

    // No plan exists while every crowd member is busy; an input releases one.
    let busy_crowd_source = SOURCE.replace(
        "steps: Web",
        "steps: [Gain(Far, busy), Gain(Nigh, busy), Web]",
    );
    assert_in_order(
        &run_source(&busy_crowd_source, ""),
        &["No goal can be reached"],
    );
    assert_in_order(
        &run_source(&busy_crowd_source, "Wait(5), Do(Tap(lamp))"),
        &["reached", "kept"],
    );
}

#[test]
fn save_round_trips_and_restores_after_edit() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..5 {
        assert_saves_round_trip(start_story(SOURCE), 700, |playthrough| {
            (rng.u8(..40) == 0).then(|| choose_random_input(playthrough.story(), &mut rng))
        });
    }
    let mut playthrough = start_story(SOURCE);
    run_ticks(&mut playthrough, 100);
    let edited_source = SOURCE.replace(
        "events: {",
        "events: { nap: (offer: Say(Ann, \"Nap?\"), steps: []),",
    );
    let lines = run_script(
        Playthrough::restore(
            Arc::new(load_story(&edited_source).unwrap()),
            &playthrough.to_save(),
        ),
        "",
    );
    let event_names = list_event_names(&lines.unwrap());
    assert!(
        event_names.ends_with("keep") && !event_names.contains("find"),
        "{event_names}"
    );

    let text = playthrough.to_save().to_ron();
    for (old_text, new_text) in [
        ("plan:[", "plan:[999,"),
        ("acts:[(", "acts:[(9"),
        ("tastes:[0,", "tastes:["),
    ] {
        assert!(text.contains(old_text), "{text}");
        let corrupted_save =
            Save::from_bytes("save.ron", text.replace(old_text, new_text).as_bytes()).unwrap();
        let lines = run_script(
            Playthrough::restore(playthrough.story().clone(), &corrupted_save),
            "",
        );
        assert_in_order(&lines.unwrap(), &["kept"]);
    }
}

#[test]
fn every_director_resumes_after_interruption() {
    const PLAY_SOURCE: &str = "
Dialogue: chat
Resume: Bob: So.
Ann: One
Ann: Two
Ann: Three

Scene: First
Plot: theme introduction
Theme: counting
Cast: Ann
Ann: One
Ann: Two

Scene: Second
Plot: post completion
Cast: Ann, Bob
Ann: Three
";
    for (director, extra_steps, expected) in [
        ("Dialogue(chat)", "", "One Two Oh So. Two Three"),
        (
            "Dominoes",
            ", Tiles",
            "One Two Oh Two Which tile comes next? Three",
        ),
        ("Intervals(count, [])", "", "One Two Oh Two Three"),
        ("Web", "", "One Two Oh Two Three"),
    ] {
        let source = format!(
            r#"(
            dominoes: (count: 1, marks: [here, there], wings: [there], arrivals: [Say(Bob, "Hi")], departures: [Say(Bob, "Bye")],
                plan: {{ a: [(part: ThemeIntroduction, to: b)], b: [(part: PostCompletion, to: c)], c: [] }}),
            networks: {{ count: (
                intervals: {{ last: Action(Say(Ann, "Three")), first: Action([Say(Ann, "One"), Say(Ann, "Two")]) }},
                constraints: [(first, Before, last)],
            ) }},
            attributes: [counted],
            events: {{ first: (effects: [Gain(Ann, counted)], steps: [Say(Ann, "One"), Say(Ann, "Two")]) }},
            goals: {{ last: (needs: [Has(Ann, counted)], steps: Say(Ann, "Three")) }},
            arcs: {{
                Alarm: (when: alarm, steps: [Say(Ann, "Oh"), Set(alarm, false)]),
                Main: (steps: [{director}, End(done)]),
            }})"#
        );
        let playthrough = Playthrough::new(Arc::new(load_play(&source, PLAY_SOURCE).unwrap()), 1);
        let script = format!("Speaks(Ann), Speaks(Ann), Wait(0.3), Do(Shake){extra_steps}");
        let lines = run_script(playthrough, &script).unwrap();
        let spoken_text = extract_spoken_text(&lines)
            .replace("Bye ", "")
            .replace("Hi ", "");
        assert_eq!(spoken_text, expected, "{director}");
        assert_in_order(&lines, &["Main is interrupted", "Main resumes", "done"]);
    }
}

#[test]
fn planner_errors_report_location_and_cause() {
    let excess_roles = "roles: { a: Has(hero), b: Has(hero), c: Has(hero) }, needs: [Not";
    for (old_text, new_text, expected_cause) in [
        (
            "needs: [Has(who, has_key),",
            "needs: [OnMat(who),",
            "a need must be `Has",
        ),
        (
            "effects: [Gain(chest, open)]",
            "effects: [Wait(1)]",
            "an effect must be `Gain",
        ),
        ("Not(Has(it, lit))", "Has(helper, lit)", "`needs` cannot refer to the `Extra`"),
        ("offer: Say(who, \"Unlock?\"),", "", "needs an `offer`"),
        ("foiled: Feel(who, sad)", "foiled: Wait(1)", "must be instantaneous"),
        ("who: [Dee]", "who: [Dee, lamp]", "all characters or all props"),
        ("who: [Dee]", "who: Has(lit)", "no character or prop matches"),
        (
            "roles: { who: Has(hero) }, needs: [Not",
            excess_roles,
            "each role requires a different",
        ),
        (
            "Use(who, chest, work)",
            "Use(who, ball, work)",
            "does not have the affordance",
        ),
        ("work: strike", "work: fidget", "needs two roles"),
        ("helper: Extra(folk),", "helper: Extra(folk), other: [Nigh],", "candidate for another role"),
        (
            "events: {",
            "events: { a: (roles: { it: Extra(folk) }, effects: [Gain(it, busy)], offer: Say(Ann, \"A?\"), steps: []),
                b: (roles: { it: Extra(folk) }, offer: Say(Ann, \"B?\"), steps: []),",
            "the crowd needs 3 members",
        ),
        ("pastimes: [fidget]", "pastimes: [strike]", "one role"),
        ("has: [hero]", "has: [her]", "did you mean `hero`?"),
        (
            "steps: Act(who, wave)),\n        unlock",
            "steps: Web),\n        unlock",
            "itself recursively",
        ),
    ] {
        assert!(SOURCE.contains(old_text), "{old_text}");
        let message = load_story(&SOURCE.replacen(old_text, new_text, 1)).unwrap_err().to_string();
        assert!(
            message.contains(expected_cause) && message.contains("plot.ron:"),
            "{message}"
        );
    }
    let message = load_story("(arcs: { A: (steps: Web) })")
        .unwrap_err()
        .to_string();
    assert!(message.contains("at least one goal"), "{message}");
}
