//! The inputs that come from real hands and objects, and the spots that are relative to a prop.

use std::sync::Arc;

use picnic_compiler::Command;
use picnic_compiler::source_format::format_input;
use picnic_story::model::StockLine;
use picnic_story::random_player::is_tap_input;
use picnic_story::{HintLevel, Input, Location, Playthrough, SpotRelation, Story};

use crate::support::{
    HintSession, assert_in_order, assert_saves_round_trip, choose_random_input, load_prose,
    load_story, run_prose, run_source, run_ticks,
};

const DECLARATIONS: &str = "    the block: away, size 0.1
    the jelly: bun, at the far left, tickled wobble
Spots:
    pond: (0.1, -0.1)
    perch: on top of the block at the pond
    hideout: behind the block at the pond
    puddle: (-0.3, 0.1)
    lookout: on the block in the puddle
";

const ALL_INPUTS: &str = "Ann: Hide me!
(Wait until Ann is covered.)
(Wait until Ann is uncovered.)
(Wait until Ann is stroked.)
(Wait until the block is set on the pond.)
(Ann climbs on the block.)
(Wait until the block is taken off the pond.)
The end: Done";

fn start_prose(declarations: &str, rows: &str) -> HintSession {
    let story = load_prose(&format!("{DECLARATIONS}{declarations}"), rows);
    let story = story.unwrap_or_else(|error| panic!("{error}"));
    let mut session = HintSession::new(Arc::new(story), 1);
    session.tick();
    session
}

/// Returns the input among those of `story` that is written as `text` in RON.
fn find_input(story: &Story, text: &str) -> Input {
    let mut inputs = story.iter_inputs();
    (inputs.find(|&input| format_input(story, input) == text)).unwrap()
}

#[test]
fn set_on_and_take_off_move_stand_in_between_tray_and_spot() {
    let script = "Cover Ann\nUncover Ann\nPet Ann\nSet the block down in the pond
        Lift the block off the pond";
    assert_in_order(
        &run_prose(DECLARATIONS, ALL_INPUTS, script),
        &[
            "The player covers Ann",
            "The player uncovers Ann",
            "The player strokes Ann",
            "block is now with the player",
            "The player sets block on pond",
            "block is now at pond",
            "Ann walks to perch",
            "The player takes block off pond",
            "block is now with the player",
            "The end: Done",
        ],
    );
}

#[test]
fn touches_and_cards_substitute_for_awaited_inputs() {
    for script in [
        "Tap Ann\nTap Ann\nTap Ann\nTap the block\nTap the block",
        "Press Ann\nPress Ann\nPress Ann\nTap the pond\nTap the block",
        "Tap Ann\nTap Ann\nTap Ann\nLay the block\nLift the block",
    ] {
        assert_in_order(
            &run_prose(DECLARATIONS, ALL_INPUTS, script),
            &[
                "covers Ann",
                "uncovers Ann",
                "strokes Ann",
                "sets block on pond",
                "takes block off pond",
                "The end: Done",
            ],
        );
    }
}

#[test]
fn touch_on_other_target_is_no_substitute() {
    let rows = "(Wait until Ann is covered or the block is set on the pond.)\nThe end";
    let session = start_prose("", rows);
    let (story, bob) = (&session.story, session.find_object("Bob"));
    let puddle = story.spots.find("puddle").unwrap();
    for input in [Input::Tap(bob), Input::Press(bob), Input::TapSpot(puddle)] {
        assert!(!session.playthrough.state().would_handle(story, input));
    }
}

#[test]
fn tap_gesture_outranks_hand_input_unless_awaited() {
    let reaction = "When the jelly is covered or the drum is covered: (Sound pop.)\n";
    for (rows, is_awaited) in [
        ("(Wait 100 seconds.)", false),
        ("(Wait until the jelly is covered.)", true),
    ] {
        let session = start_prose(reaction, rows);
        let (story, state) = (&session.story, session.playthrough.state());
        let [jelly, drum] = ["jelly", "drum"].map(|name| session.find_object(name));
        assert_eq!(state.would_handle(story, Input::Tap(jelly)), is_awaited);
        assert_eq!(is_tap_input(story, state, Input::Cover(jelly)), is_awaited);
        assert!(state.would_handle(story, Input::Press(jelly)));
        assert!(state.would_handle(story, Input::Tap(drum)));
        assert!(is_tap_input(story, state, Input::Cover(drum)));
    }
}

#[test]
fn inputs_are_possible_only_where_their_subject_is() {
    let mut session = start_prose(
        "",
        "(Wait until the block is set on the pond.)\n(Wait 9 seconds.)",
    );
    let [block, cake] = ["block", "cake"].map(|name| session.find_object(name));
    let [pond, puddle] = ["pond", "puddle"].map(|name| session.story.spots.find(name).unwrap());
    let inputs = [
        Input::SetOn(block, pond),
        Input::TakeOff(block, pond),
        Input::TakeOff(block, puddle),
        Input::Cover(block),
        Input::Stroke(block),
        Input::SetOn(cake, pond),
    ];
    for expected in [
        [true, false, false, false, false, false],
        [false, true, false, true, true, false],
    ] {
        let state = session.playthrough.state();
        assert_eq!(inputs.map(|input| state.is_input_possible(input)), expected);
        session.send_input(inputs[0]);
    }
}

#[test]
fn attached_spots_derive_from_prop_size() {
    let story = load_prose(DECLARATIONS, "The end").unwrap();
    for (name, relation, expected) in [
        ("perch", SpotRelation::OnTop, [0.1, -0.1, 0.06]),
        ("hideout", SpotRelation::Behind, [0.1, -0.2, 0.0]),
    ] {
        let id = story.spots.find(name).unwrap();
        let (spot, attachment) = (&story.spots[id], story.spots[id].attachment.unwrap());
        assert_eq!(story.objects.name(attachment.prop), "block");
        assert_eq!(story.spots.name(attachment.base), "pond");
        assert_eq!(attachment.relation, relation);
        let actual = [spot.position[0], spot.position[1], spot.height];
        assert!(
            (0..3).all(|axis| (actual[axis] - expected[axis]).abs() < 0.003),
            "{name}: {actual:?}"
        );
        assert!(!story.standing_spots.contains(&id));
    }
}

#[test]
fn directions_use_attached_spot_where_prop_stands() {
    for (base, direction, expected_stops) in [
        ("pond", "Ann hides behind the block", &["hideout"][..]),
        ("pond", "Ann climbs on the block", &["perch"]),
        ("puddle", "Ann climbs onto the block", &["lookout"]),
        ("front", "Ann climbs on top of the block", &["front"]),
        ("pond", "Ann climbs on the perch", &["perch"]),
        ("pond", "Ann walks to the block", &["pond"]),
        ("pond", "Ann climbs onto the drum", &["back"]),
        (
            "pond",
            "Ann crosses the block to the right",
            &["perch", "right"],
        ),
    ] {
        let rows = format!("(The block appears at the {base}. {direction}.)\nThe end");
        let transcript = run_prose(DECLARATIONS, &rows, "The end");
        let stops = transcript
            .iter()
            .filter_map(|line| line.split_once(" walks to "));
        let stops: Vec<_> = stops.map(|parts| parts.1).collect();
        assert_eq!(stops, expected_stops, "{direction}");
    }
}

#[test]
fn ron_declares_inputs_sensors_and_attached_spots() {
    let source = "(
        spots: { top: OnTop(cake, there), rear: Behind(cake, there) },
        variables: { bridged: Flag },
        reactions: [
            (on: SetOn(cake, there), then: Set(bridged, true)),
            (on: [TakeOff(cake, there), Cover(Ann), Uncover(Ann), Stroke(ball)], then: Add(count, 1)),
        ],
        arcs: { Cross: (when: bridged, steps: [Walk(Ann, top), Walk(Ann, rear), Until(Is(count, 3)), End(done)]) },
    )";
    let steps = "Do(SetOn(cake, there)), Until(At(Ann, rear)), Do(Cover(Ann)), Do(Stroke(ball)),
        Do(TakeOff(cake, there)), Ends";
    assert_in_order(
        &run_source(source, steps),
        &[
            "cake is now at there",
            "Ann walks to top",
            "Ann walks to rear",
            "The end: done",
        ],
    );
    let story = Arc::new(load_story(source).unwrap());
    for input in story.iter_inputs() {
        let mut events = Vec::new();
        Command::from_input(&story, input)
            .execute(&mut Playthrough::new(story.clone(), 1), &mut events)
            .unwrap();
        let description = events[0].format_description(&story).unwrap();
        assert!(
            description.contains(&input.format_description(&story)),
            "{description}"
        );
    }
}

#[test]
fn near_misses_are_reported_with_their_cause() {
    for (declaration, direction, expected) in [
        ("", "Wait until the block is taken off", "name the spot"),
        ("", "Wait until the block is set on Ann", "expected a spot"),
        ("", "Wait until Ann is set on the pond", "expected a prop"),
        (
            "",
            "Wait until the block is set on the sky",
            "is above the mat",
        ),
        (
            "",
            "Wait until the block is set on the perch",
            "is relative to a prop",
        ),
        (
            "    shelf: (2, 0)",
            "Wait until the block is set on the shelf",
            "is beyond the mat",
        ),
        (
            "",
            "Wait until the pond is covered",
            "expected a character or prop",
        ),
        ("", "Wait until Ann is stroked gently", "`is stroked`"),
        (
            "",
            "Ann hides behind the drum",
            "no spot is behind `the drum`",
        ),
        (
            "",
            "Ann climbs on the drum",
            "on top of the drum at the pond",
        ),
        (
            "    ledge: on top of the block",
            "Pause",
            "must name a prop and the spot",
        ),
        (
            "    ledge: behind Ann at the pond",
            "Pause",
            "expected a prop",
        ),
        (
            "    ledge: on the drum at the perch",
            "Pause",
            "is itself relative to a prop",
        ),
        (
            "    ledge: on the drum at the ledge",
            "Pause",
            "is itself relative to a prop",
        ),
    ] {
        let declarations = format!("{DECLARATIONS}{declaration}\n");
        let error = load_prose(&declarations, &format!("({direction}.)\nThe end")).unwrap_err();
        assert!(error.to_string().contains(expected), "{direction}: {error}");
    }
    let error = load_story("(spots: { top: OnTopp(cake, there) })").unwrap_err();
    assert!(error.to_string().contains("`OnTop`"), "{error}");
}

#[test]
fn declared_attribute_named_covered_remains_condition() {
    let rows = "(The drum becomes covered.)\n(Wait until the drum is covered.)\nThe end: Done";
    assert_in_order(&run_prose("", rows, "The end"), &["The end: Done"]);
}

#[test]
fn hints_demonstrate_each_input_and_offer_tap_on_subject() {
    let mut session = start_prose("", ALL_INPUTS);
    for (text, stock_line) in [
        ("Cover(Ann)", StockLine::Cover),
        ("Uncover(Ann)", StockLine::Uncover),
        ("Stroke(Ann)", StockLine::Stroke),
        ("SetOn(block, pond)", StockLine::SetOn),
        ("TakeOff(block, pond)", StockLine::TakeOff),
    ] {
        let input = find_input(&session.story, text);
        session.events.clear();
        while (session.hint_engine.hint()).is_none_or(|hint| hint.level != HintLevel::OfferTap) {
            session.tick();
            assert!(session.elapsed_seconds() < 200.0, "{text}");
        }
        let line = session
            .story
            .line_text(stock_line.find_line(&session.story).unwrap());
        assert!(session.format_transcript().contains(line), "{text}");
        let action = session.hint_engine.hint().unwrap().action;
        assert_eq!((action.input, action.tap_target), (input, input.subject()));
        session.send_tap(Input::Tap(
            input.subject().and_then(Location::object).unwrap(),
        ));
    }
    session.tick();
    assert!(session.has_ended());
}

#[test]
fn hints_without_camera_skip_demonstration() {
    for input in ["Ann is covered", "the block is set on the pond"] {
        let mut session = start_prose("", &format!("(Wait until {input}.)\nThe end"));
        session.hint_engine.is_seated = true;
        let mut levels = Vec::new();
        while session.elapsed_seconds() < 16.0 {
            session.tick();
            levels.extend(session.hint_engine.hint().map(|hint| hint.level));
        }
        levels.dedup();
        assert_eq!(levels, [HintLevel::Mention, HintLevel::OfferTap], "{input}");
    }
}

#[test]
fn stock_lines_exist_only_for_inputs_in_use() {
    let story = load_prose("", "(Wait until Ann is covered.)\nThe end").unwrap();
    assert!(StockLine::Cover.find_line(&story).is_some());
    for line in [
        StockLine::Uncover,
        StockLine::Stroke,
        StockLine::SetOn,
        StockLine::TakeOff,
    ] {
        assert_eq!(line.find_line(&story), None);
    }
}

/// The player watches the camera, and allots tray slots, only for the inputs in this list.
#[test]
fn story_lists_inputs_of_waits_and_choices() {
    let rows =
        "Ann: Hello!\n(Wait until the phone is near.)\n(Wait until the block is set on the pond.)
* (kite, when Bob is stroked) This? -> Main\n* (star) That? -> Main";
    let story = load_prose(DECLARATIONS, rows).unwrap();
    let inputs = story.iter_inputs().map(|input| format_input(&story, input));
    let inputs: Vec<_> = inputs.filter(|text| !text.starts_with("Choose")).collect();
    assert_eq!(inputs, ["Phone(Near)", "SetOn(block, pond)", "Stroke(Bob)"]);
}

#[test]
fn saves_round_trip_under_random_inputs() {
    for seed in 0..3 {
        let (mut playthrough, mut rng) = (
            start_prose("", ALL_INPUTS).playthrough,
            fastrand::Rng::with_seed(seed),
        );
        run_ticks(&mut playthrough, 1);
        assert_saves_round_trip(playthrough, 250, |playthrough| {
            let input = choose_random_input(playthrough.story(), &mut rng);
            rng.bool().then_some(input)
        });
    }
}
