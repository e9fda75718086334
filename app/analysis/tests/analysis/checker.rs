//! Fault-injection tests of the checker. Each fault must be reported at its source line, with a
//! script that reproduces it.

use std::sync::Arc;

use picnic_analysis::check::{Finding, FindingKind, SearchBudget, check_story};
use picnic_compiler::compile_script;

use crate::fault_injection::{CheckedStory, load_released_story, read_released_files};
use crate::support::{load_built_in_story, load_story};

const BEES_PATH: &str = "arcs/bees.ron";
const HONEY_PATH: &str = "arcs/honey.ron";
const KITE_PATH: &str = "dialogues/kite.txt";

#[test]
fn bears_and_kite_are_exhausted_without_dead_ends() {
    for name in ["bears", "stuck-kite"] {
        let CheckedStory { story, report } = CheckedStory::new(load_built_in_story(name), 1.0);
        let problems: String = report.problems.iter().map(Finding::to_string).collect();
        assert_eq!((name, &*problems), (name, ""));
        assert!(
            report.is_exhaustive && report.coverage.history_count > 1,
            "{name}"
        );
        assert!(story.arcs.names().eq(&report.arcs_reached), "{name}");
        assert_eq!(
            report.hands.explored_castings.len(),
            story.library().bound_scenes.len()
        );
    }
}

#[test]
fn released_bears_pass_exhaustive_check() {
    let CheckedStory { story, report } = CheckedStory::from_bears(&[]);
    assert_eq!(
        report
            .problems
            .iter()
            .map(Finding::to_string)
            .collect::<String>(),
        ""
    );
    assert!(report.is_exhaustive && !report.has_seeds);
    assert!(story.arcs.names().eq(&report.arcs_reached));
}

#[test]
fn reports_unsatisfiable_wait_as_dead_end() {
    let checked_story = CheckedStory::from_bears(&[
        (BEES_PATH, "Feel(Pip, scared),", "Until(At(hive, Player)),"),
        (BEES_PATH, "If(Is(bees_are, out), Set(bees_are, fed)),", ""),
    ]);
    checked_story
        .replay_finding(FindingKind::DeadEnd, "Until(At(hive, Player))")
        .assert_input_count(1)
        .assert_transcript_contains("Bees begins")
        .assert_no_ending_reached();
    checked_story
        .replay_finding(FindingKind::EndlessWait, "Until(At(hive, Player))")
        .assert_transcript_contains("Bees begins");
}

#[test]
fn reports_arc_without_exit_as_loop() {
    let checked_story =
        CheckedStory::from_bears(&[(BEES_PATH, "If(Is(bees_are, out), Set(bees_are, fed)),", "")]);
    checked_story
        .replay_finding(FindingKind::Loop, "Forever([")
        .assert_input_count(1)
        .assert_transcript_contains("Bees! Run!")
        .assert_no_ending_reached();
    assert!(
        checked_story
            .find_finding(FindingKind::Loop, "Forever([")
            .to_string()
            .contains("once the player shakes the phone")
    );
}

#[test]
fn reports_lost_prop_at_causing_input() {
    let loss_steps = "If(All([saw_football, met_bees]), Put(honey, Away)), Set(bees_are, home),";
    let checked_story =
        CheckedStory::from_bears(&[(BEES_PATH, "Set(bees_are, home),", loss_steps)]);
    checked_story
        .replay_finding(FindingKind::Loop, "Forever([")
        .assert_input_count(2)
        .assert_transcript_contains("throws football")
        .assert_no_ending_reached()
        .assert_condition("At(honey, Away)");
}

#[test]
fn reports_dead_end_after_rare_random_outcome() {
    let dead_end_branch = "(1, [Put(honey, Away), Until(At(honey, Player))]), (2, [";
    let checked_story = CheckedStory::from_bears(&[
        ("scenes.ron", "(2, [", dead_end_branch),
        ("scenes.ron", "(3, Throw", "(9000, Throw"),
    ]);
    checked_story
        .replay_finding(FindingKind::DeadEnd, "Until(At(honey, Player))")
        .assert_input_count(1)
        .assert_no_ending_reached();
}

#[test]
fn reports_dead_end_requiring_input_between_events() {
    // Only an interruption in the second half of the walk leaves Ann at `there`.
    let checked_story = CheckedStory::from_source(
        "(reactions: [(on: Tap(Bob), then: Set(weather, rain))], arcs: {
            Stop: (when: Is(weather, rain), steps: [Face(Ann, Bob), Until(At(Ann, here)), End(safe)]),
            Stroll: (steps: [Walk(Ann, there), Put(Ann, here), Wait(0.1)]),
        })",
    );
    assert!(checked_story.report.is_exhaustive);
    let replay = checked_story.replay_finding(FindingKind::DeadEnd, "Until(At(Ann, here))");
    replay.assert_condition("At(Ann, there)");
}

#[test]
fn reports_unreachable_ending() {
    let checked_story = CheckedStory::from_bears(&[(
        HONEY_PATH,
        "End(full_tummies),",
        "If(At(hive, Player), End(full_tummies)),",
    )]);
    checked_story.find_finding(FindingKind::UnreachedEnding, "End(full_tummies)");
    checked_story
        .replay_finding(FindingKind::Loop, "Forever([")
        .assert_input_count(0)
        .assert_no_ending_reached();
}

#[test]
fn reports_arc_with_unset_flag_as_unreached() {
    let checked_story = CheckedStory::from_bears(&[(
        "arcs/whisper.ron",
        "then: Set(whispering, true)",
        "then: Set(whispering, false)",
    )]);
    assert!(
        checked_story
            .find_finding(FindingKind::UnreachedArc, "Whisper: (")
            .to_string()
            .contains("the condition `whispering` is never true")
    );
    assert!(
        !checked_story
            .report
            .arcs_reached
            .contains(&"Whisper".into())
    );
    assert_eq!(
        checked_story
            .report
            .problems
            .iter()
            .filter(|finding| finding.kind == FindingKind::UnreachedLine)
            .count(),
        0
    );
}

#[test]
fn reports_arc_hidden_by_higher_priority_arc() {
    let checked_story = CheckedStory::from_bears(&[(
        "story.ron",
        "Whisper, Opening, Ask]",
        "Opening, Ask, Whisper]",
    )]);
    checked_story.find_finding(FindingKind::HiddenArc, "Ask: (");
    checked_story
        .replay_finding(FindingKind::HiddenArc, "Whisper: (")
        .assert_input_count(1)
        .assert_condition("whispering");
}

#[test]
fn reports_line_after_infallible_selector_branch() {
    let checked_story =
        CheckedStory::from_bears(&[("arcs/wrong-ball.ron", "[Check(played_before), Say", "[Say")]);
    checked_story
        .replay_finding(FindingKind::UnreachedLine, "That one has spots")
        .assert_input_count(1)
        .assert_transcript_contains("Who swapped");
    assert_eq!(checked_story.report.problems.len(), 1);
}

#[test]
fn reports_line_after_infinite_loop() {
    let checked_story = CheckedStory::from_bears(&[(
        "arcs/ask.ron",
        "                ]),\n            ],",
        "]), Say(Pip, \"Too late.\")],",
    )]);
    checked_story
        .replay_finding(FindingKind::UnreachedLine, "Too late.")
        .assert_transcript_contains("Pip needs a beach ball");
}

#[test]
fn reports_unreferenced_and_unreached_scenes() {
    let scene_source = "(scenes: { nap: (steps: Act(Pip, yawn)) })";
    let checked_story = CheckedStory::from_bears(&[
        ("nap.ron", "", scene_source),
        (
            HONEY_PATH,
            "While(Not(OnMat(honey)), Play(no_honey, [])),",
            "While(At(hive, Player), Play(no_honey, [])), Set(meal, unseen),",
        ),
    ]);
    checked_story.find_finding(FindingKind::UnreachedScene, "nap: (");
    checked_story
        .replay_finding(FindingKind::UnreachedScene, "Play(no_honey, [])")
        .assert_transcript_contains("Honey begins");
}

#[test]
fn reports_reaction_with_unsatisfiable_condition() {
    let reaction_source =
        "(reactions: [(on: Press(Pip), when: All([found, whispering]), then: Sound(pop))])";
    CheckedStory::from_bears(&[("never.ron", "", reaction_source)])
        .find_finding(FindingKind::UnreachedReaction, "Press(Pip)");
}

#[test]
fn reports_clash_between_scenes_sharing_character() {
    let parallel_steps = "Parallel([Play(chase, [left, right, middle]), Play(wait_for_the_ball, [])]), Play(chase, [front_left";
    let checked_story =
        CheckedStory::from_bears(&[(BEES_PATH, "Play(chase, [front_left", parallel_steps)]);
    assert_eq!(
        checked_story
            .find_finding(FindingKind::Conflict, "To me! To me!")
            .message,
        "two scenes use `Pip` at once"
    );
    checked_story
        .replay_finding(FindingKind::Conflict, "Run(Pip, second)")
        .assert_input_count(1)
        .assert_transcript_contains("To me! To me!")
        .assert_condition("Moving(Pip)");
}

#[test]
fn reports_clash_between_concurrent_moves() {
    let checked_story = CheckedStory::from_bears(&[(
        "arcs/opening.ron",
        "Walk(Pip, right),",
        "Walk(Pip, right), Run(Pip, left),",
    )]);
    checked_story
        .replay_finding(FindingKind::Conflict, "Run(Pip, left)")
        .assert_input_count(0)
        .assert_condition("Moving(Pip)");
}

#[test]
fn reports_violated_never_rule() {
    let rule = "(rules: { \"the bees and the honey are never out together\": Never(All([OnMat(Buzzers), OnMat(honey)])) })";
    let checked_story = CheckedStory::from_bears(&[("rules.ron", "", rule)]);
    (checked_story
        .replay_finding(FindingKind::BrokenRule, "never out together")
        .assert_input_count(2))
    .assert_transcript_contains(
        "!! This rule is broken: the bees and the honey are never out together",
    )
    .assert_condition("All([OnMat(Buzzers), OnMat(honey)])");
}

#[test]
fn reports_violated_mood_rule() {
    let checked_story = CheckedStory::from_bears(&[(
        "rules.ron",
        "",
        "(rules: { brave: Always(Not(Feels(Bramble, scared))) })",
    )]);
    checked_story
        .replay_finding(FindingKind::BrokenRule, "brave")
        .assert_input_count(1)
        .assert_condition("Feels(Bramble, scared)");
}

#[test]
fn reports_step_failing_after_interruption() {
    let (set_step, throw_step) = (
        "Set(gift, nobody),\n",
        "                Throw(catcher, beach_ball, Player),\n",
    );
    let checked_story = CheckedStory::from_bears(&[(
        HONEY_PATH,
        &format!("{set_step}{throw_step}"),
        &format!("{throw_step}{set_step}"),
    )]);
    checked_story
        .replay_finding(FindingKind::FailedStep, "Take(Bramble, beach_ball)")
        .assert_input_count(3)
        .assert_transcript_contains("PlayBall fails at");
}

#[test]
fn reports_ending_unreachable_by_taps() {
    let checked_story = CheckedStory::from_bears(&[(
        HONEY_PATH,
        "on: Lay(honey),",
        "on: Draw(flower), when: At(honey, Player),",
    )]);
    checked_story
        .replay_finding(FindingKind::NeedsMoreThanTaps, "End(full_tummies)")
        .assert_input_count(1)
        .assert_transcript_contains("draws flower")
        .assert_transcript_contains("The end");
}

#[test]
fn reports_missing_translation() {
    let po_text = String::from_utf8(
        read_released_files("bears")
            .into_iter()
            .find(|file| file.0.ends_with(".po"))
            .unwrap()
            .1,
    )
    .unwrap();
    let checked_story = CheckedStory::from_bears(&[
        ("languages/es.po", "", &po_text),
        (BEES_PATH, "Bees! Run!", "Bees! Hide!"),
    ]);
    assert_eq!(
        checked_story
            .find_finding(FindingKind::MissingTranslation, "Bees! Hide!")
            .message,
        "\"Bees! Hide!\" has no translation into `es`"
    );
    checked_story
        .replay_finding(FindingKind::MissingTranslation, "Bees! Hide!")
        .assert_input_count(1)
        .assert_transcript_contains("Pip: Bees! Hide!");
}

#[test]
fn reports_beat_cycle_without_exit_as_loop() {
    let cycle_text = "Beat: Round\nJuno: Round we go.\nGo to: About\n\nBeat: About\nMoss: And about.\nGo to: Round\n\nBeat: A sneeze";
    let checked_story = CheckedStory::from_kite(&[
        (KITE_PATH, "Beat: A sneeze", cycle_text),
        (KITE_PATH, "\n* (", "\n* (cloud) Spin? -> Round\n* ("),
    ]);
    let message = &checked_story.report.problems[0].message;
    assert_eq!(
        message,
        "the story loops here, and no ending can be reached, whatever the player does"
    );
    checked_story
        .replay_finding(FindingKind::Loop, "Beat: ")
        .assert_input_count(1)
        .assert_transcript_contains("And about.")
        .assert_no_ending_reached();
}

#[test]
fn reports_beat_after_unavailable_choice() {
    let unreachable_beat =
        "Beat: Secret\nJuno: Nobody hears this.\nGo to: A sneeze\n\nBeat: A sneeze";
    let checked_story = CheckedStory::from_kite(&[
        (KITE_PATH, "Beat: A sneeze", unreachable_beat),
        (
            KITE_PATH,
            "\n* (",
            "\n* (cloud, if after A sneeze) Hush? -> Secret\n* (",
        ),
    ]);
    checked_story
        .replay_finding(FindingKind::UnreachedLine, "Hush?")
        .assert_input_count(0);
    checked_story.find_finding(FindingKind::UnreachedScene, "Beat: Secret");
}

#[test]
fn reports_failing_stage_direction() {
    let checked_story = CheckedStory::from_kite(&[(
        KITE_PATH,
        "Beat: A sneeze\n",
        "Beat: A sneeze\n(Moss gives the cloud to Juno.)\n",
    )]);
    checked_story
        .replay_finding(FindingKind::FailedStep, "Moss gives the cloud")
        .assert_transcript_contains("This cannot be done");
}

#[test]
fn reports_network_blocked_by_untriggered_sensor() {
    let sensor = "intervals: { never: While(At(Queen, Away)),";
    let checked_story = CheckedStory::new(
        load_released_story("honey-heist", &[("opening.ron", "intervals: {", sensor)]),
        0.05,
    );
    checked_story
        .replay_finding(FindingKind::DeadEnd, "While(At(Queen, Away))")
        .assert_input_count(0)
        .assert_no_ending_reached();
    checked_story
        .replay_finding(FindingKind::EndlessWait, "While(At(Queen, Away))")
        .assert_transcript_contains("Nobody gets past me!");
    checked_story.find_finding(FindingKind::UnreachedEnding, "End(party)");
}

#[test]
fn sampling_finds_and_minimizes_dead_end() {
    let trap_source = "(variables: { jammed: Flag }, reactions: [(on: Tap(Queen), when: Has(honey, fetched), then: Set(jammed, true))])";
    let arc = "Jam: (when: jammed, steps: [Act(Mabel, sigh), Until(Not(jammed))]), Heist: (";
    let edits = [
        ("trap.ron", "", trap_source),
        ("arcs/heist.ron", "Heist: (", arc),
        ("story.ron", "priority: [", "priority: [Jam, "),
    ];
    let checked_story = CheckedStory::new(load_released_story("honey-heist", &edits), 0.1);
    assert!(!checked_story.report.is_exhaustive);
    let replay = checked_story
        .replay_finding(FindingKind::DeadEnd, "Until(Not(jammed))")
        .assert_transcript_contains("taps Queen")
        .assert_no_ending_reached();
    replay.assert_input_count(1);
}

#[test]
fn reports_undealable_hand() {
    let files = read_released_files("dominoes");
    let wind_text = str::from_utf8(
        &files
            .iter()
            .find(|file| file.0 == "dialogues/wind.txt")
            .unwrap()
            .1,
    )
    .unwrap();
    let edited_text = wind_text.replace("Plot: theme introduction", "Plot: comedy");
    let checked_story = CheckedStory::new(
        load_released_story(
            "dominoes",
            &[("dialogues/wind.txt", wind_text, &edited_text)],
        ),
        0.1,
    );
    checked_story
        .replay_finding(FindingKind::DealFailed, "Dominoes")
        .assert_transcript_contains("The dealer says");
}

#[test]
fn reports_failing_script_and_counts_script_coverage() {
    let story = Arc::new(
        load_story(
            "(variables: { taps: Count(0, 9000) }, reactions: [(on: Tap(Ann), then: Add(taps, 1)), (on: Tap(Bob), then: Set(weather, rain))],
              arcs: { Rare: (when: Is(taps, 9000), steps: Set(taps, 0)), Home: (when: Is(weather, rain), steps: End(home)) })",
        )
        .unwrap(),
    );
    let list_finding_kinds = |steps: &str| {
        let script = compile_script(
            &story,
            "s.ron",
            format!("(version: 1, steps: [{steps}])").as_bytes(),
        );
        let report = check_story(
            &story,
            vec![script.unwrap()],
            SearchBudget::from_effort(0.001),
            &mut |_| {},
        );
        assert!(!report.is_exhaustive);
        Vec::from_iter(report.problems.iter().map(|finding| finding.kind))
    };
    assert_eq!(
        list_finding_kinds("Ends"),
        [FindingKind::UnreachedArc, FindingKind::FailingScript]
    );
    assert_eq!(
        list_finding_kinds("Change(Set(taps, 9000))"),
        [FindingKind::UnreachedArc]
    );
    assert_eq!(list_finding_kinds(&"Do(Tap(Ann)),".repeat(9000)), []);
}

#[test]
fn dead_ends_match_reference_search() {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut dead_end_count = 0;
    for _ in 0..150 {
        let mut choose_step = || {
            let steps = [
                "Set(alarm, false)",
                "Add(count, 1)",
                "Add(count, -1)",
                "Set(weather, rain)",
                "Wait(0.2)",
                "Act(Bob, wave)",
                "Feel(Bob, sad)",
                "Until(alarm)",
                "Until(Is(count, 2))",
                "Until(Feels(Bob, sad))",
                "If(Is(count, 3), End(done))",
                "If(alarm, End(done))",
                "Chance([(1, Set(count, 0)), (1, Wait(0.1))])",
            ];
            *rng.choice(&steps).unwrap()
        };
        let steps = [(); 3].map(|()| [choose_step(), choose_step(), choose_step()].join(", "));
        let [high_steps, middle_steps, low_steps] = steps;
        let checked_story = CheckedStory::from_source(&format!(
            "(arcs: {{ High: (when: Is(weather, rain), steps: [Face(Bob, Ann), {high_steps}]), Middle: (when: alarm, steps: [{middle_steps}]), Low: (steps: [Face(Bob, Ann), {low_steps}]) }})"
        ));
        assert!(checked_story.report.is_exhaustive);
        let has_dead_end = checked_story
            .report
            .problems
            .iter()
            .any(|finding| matches!(finding.kind, FindingKind::DeadEnd | FindingKind::Loop));
        let is_every_tick = checked_story.report.is_on_every_tick;
        assert_eq!(
            has_dead_end,
            crate::support::has_dead_end(&checked_story.story, is_every_tick),
            "{high_steps} / {middle_steps} / {low_steps}"
        );
        dead_end_count += usize::from(has_dead_end);
    }
    assert!((20..130).contains(&dead_end_count), "{dead_end_count}");
}

#[test]
fn reports_loop_without_tap_exit() {
    let checked_story =
        CheckedStory::from_bears(&[(BEES_PATH, "[Draw(flower), Tap(sprout)]", "Draw(flower)")]);
    checked_story
        .replay_finding(FindingKind::NeedsMoreThanTaps, "Forever([")
        .assert_input_count(1)
        .assert_transcript_contains("taps hive");
    assert_eq!(checked_story.report.problems.len(), 1);
}

#[test]
fn counts_only_look_into_room_as_tap() {
    let check_with_spot = |position: &str| {
        let edits = [
            (
                HONEY_PATH,
                "on: Lay(honey),",
                "on: Look(sky), when: At(honey, Player),",
            ),
            (
                "story.ron",
                "spots: {",
                &format!("spots: {{ sky: {position},"),
            ),
        ];
        let problems = CheckedStory::from_bears(&edits).report.problems;
        problems
            .iter()
            .any(|finding| finding.kind == FindingKind::NeedsMoreThanTaps)
    };
    assert!(!check_with_spot("(0, 0, 1)") && check_with_spot("(0.3, 0)"));
}

#[test]
fn reports_dialogue_without_ending_at_last_beat() {
    let checked_story = CheckedStory::from_kite(&[(KITE_PATH, "The end: The best present", "")]);
    checked_story
        .replay_finding(FindingKind::Loop, "Beat: A surprise")
        .assert_transcript_contains("The stuck kite is over");
}

#[test]
fn reports_planner_without_reachable_goal() {
    let edits = [(
        "events/gate.ron",
        "Gain(Queen, hushed)",
        "Gain(Pip, hushed)",
    )];
    let checked_story = CheckedStory::new(load_released_story("honey-heist", &edits), 0.05);
    assert!(
        checked_story.report.problems[0]
            .message
            .starts_with("the web can reach none of its goals"),
        "{}",
        checked_story.report.problems[0]
    );
}

#[test]
fn reports_endless_wait_despite_alternative_input() {
    let edits = [(
        "events/gate.ron",
        "Act(who, scratch_head)",
        "Until(Holds(Mabel, honey))",
    )];
    let checked_story = CheckedStory::new(load_released_story("honey-heist", &edits), 0.5);
    checked_story
        .replay_finding(FindingKind::EndlessWait, "Until(Holds(Mabel, honey))")
        .assert_transcript_contains("Open, sausages!");
}

#[test]
fn failed_step_reports_unmet_precondition() {
    let checked_story = CheckedStory::from_source(
        "(arcs: { Day: (steps: [Selector([Take(Ann, ball), End(no)]), Give(Bob, ball, Ann), End(yes)]) })",
    );
    assert_eq!(
        checked_story
            .find_finding(FindingKind::FailedStep, "Give(Bob")
            .message,
        "this step fails, because Ann holds ball"
    );
}

#[test]
fn explores_small_story_on_every_tick() {
    let tap_reactions = "reactions: [(on: Tap(Bob), then: Set(weather, rain))]";
    // A tap causes a dead end only during a one-second window that contains no event boundary.
    let source = format!(
        "({tap_reactions}, arcs: {{ Clock: (steps: [Wait(100), Set(count, 1), Wait(1), Set(count, 2), Hold]),
            Main: (steps: [Until(Is(weather, rain)), Wait(1.5), If(Is(count, 1), Hold), End(home)]) }})"
    );
    let losing_case = CheckedStory::new(Arc::new(load_story(&source).unwrap()), 1.0);
    losing_case
        .replay_finding(FindingKind::DeadEnd, "Hold")
        .assert_input_count(1)
        .assert_no_ending_reached();
    // Here a tap reaches the ending only during the second half of a walk.
    let winning_case = CheckedStory::from_source(&format!(
        "({tap_reactions}, arcs: {{ Stop: (when: Is(weather, rain), steps: [Face(Ann, Bob), If(At(Ann, there), End(home)), Set(weather, sun)]),
            Stroll: (steps: [Walk(Ann, there), Put(Ann, here), Wait(0.1)]) }})"
    ));
    assert!(
        winning_case.report.is_on_every_tick && winning_case.report.problems.is_empty(),
        "{:?}",
        winning_case.report.problems
    );
}

#[test]
fn accepts_wait_halted_by_own_arc_condition() {
    let checked_story = CheckedStory::from_source(
        "(reactions: [(on: Tap(Bob), then: Set(weather, rain))], arcs: {
            Ask: (when: Is(weather, sun), steps: [Say(Ann, \"Tap Bob.\"), Until(Is(weather, rain))]),
            Home: (when: Is(weather, rain), steps: End(home)) })",
    );
    assert!(
        checked_story.report.problems.is_empty(),
        "{:?}",
        checked_story.report.problems
    );
}
