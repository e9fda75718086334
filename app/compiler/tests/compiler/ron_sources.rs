use picnic_compiler::{MAX_FILE_BYTES, compile_story};

use crate::support::{BASE_SOURCE, load_story, run_source};

fn get_load_error(source: &str) -> String {
    load_story(source).expect_err(source).to_string()
}

fn format_arc(steps: &str) -> String {
    format!("(\n  arcs: {{ Main: (steps: [\n    {steps},\n  ]) }},\n)")
}

#[test]
fn unknown_name_error_suggests_nearest_match() {
    let expected = "\
error: there is no spot called `theer`
 --> tale/plot.ron:3:15
  |
3 |     Walk(Ann, theer),
  |               ^^^^^
  |
  = help: did you mean `there`?";
    assert_eq!(get_load_error(&format_arc("Walk(Ann, theer)")), expected);
}

#[test]
fn step_errors_report_location_and_cause() {
    for (steps, column, expected_cause) in [
        ("Wlak(Ann, there)", 5, "did you mean `Walk`?"),
        (
            "Walk(ball, there)",
            10,
            "`ball` is a prop; expected a character",
        ),
        ("Walk(ann, there)", 10, "did you mean `Ann`?"),
        ("Walk(Ann)", 13, "expected 2 values, found 1"),
        (
            "Walk(Ann there)",
            14,
            "a comma or a closing bracket is missing",
        ),
        (r#"Say(Ann, "(sad, waev) Hé")"#, 21, "did you mean `wave`?"),
        (r#"Say(Ann, "(sad Hi")"#, 14, "have no closing `)`"),
        (r#"Say(Ann, "")"#, 14, "from 1 to 300 characters"),
        ("Say(Ann, “Hi”)", 14, "straight quotes"),
        ("Set(weather, snow)", 18, "expected one of `sun`, `rain`"),
        ("Set(count, 4)", 16, "must be from 0 to 3"),
        ("Until(count)", 11, "is not a flag"),
        ("Until(Nto(alarm))", 11, "did you mean `Not`?"),
        ("Wait(-1)", 10, "must be from 0 to 3600"),
        ("Wait(NaN)", 10, "must be from 0 to 3600"),
        ("Put(Ann, Player)", 14, "expected a spot or `Away`"),
        ("Chance([])", 5, "at least one choice"),
        ("Chance([(0, [])])", 14, "must be from 1"),
        ("Play(Main, [Ann])", 10, "but 1 are cast"),
        ("Play(Main, [])", 5, "plays itself recursively"),
    ] {
        let message = get_load_error(&format_arc(steps));
        let location = format!("tale/plot.ron:3:{column}\n");
        assert!(
            message.contains(&location) && message.contains(expected_cause),
            "{message}"
        );
        assert!(message.contains(steps), "{message}");
    }
}

#[test]
fn section_errors_report_cause() {
    for (source, expected_cause) in [
        ("(arks: {})", "did you mean `arcs`?"),
        ("()", "needs from 1 to 1000 arcs"),
        ("(arcs: { A: () })", "`steps` is missing"),
        (
            "(arcs: { A: (steps: []), A: (steps: []) })",
            "`A` is defined twice",
        ),
        ("(spots: { Ann: (0, 0) })", "already names"),
        (
            "(version: 2, holograms: [])",
            "format version 2; expected at most 1",
        ),
        (
            "(props: { pie: (toy: blob, at: Ann) }, arcs: { A: (steps: []) })",
            "one prop at a time",
        ),
        (
            "(moods: { glad: (pose: (smiel: 1)) })",
            "did you mean `smile`?",
        ),
        (
            "(reactions: [(on: Shake, then: Wait(1))], arcs: { A: (steps: []) })",
            "must be instantaneous",
        ),
        ("(arcs: { A: (steps: [", "tale/plot.ron:"),
        (
            "(version: 1, steps: [])",
            "belongs in the story's `scripts` directory",
        ),
        (
            "(arcs: { A: (when: Shake, steps: []) })",
            "an input is not a condition",
        ),
        ("(arcs: { A: (when: count > 2, steps: []) })", "`AtLeast`"),
        ("(arcs: { A: (when: !alarm, steps: []) })", "`Not`"),
        (
            "(arcs: { A: (steps: [], B: (steps: []) })",
            "is a `)` missing",
        ),
        ("(arcs: { A: (steps: Wait(\"5\")) })", "without quotes"),
        ("(arcs: { A: (steps: Say(Ann, 'Hello')) })", "double quotes"),
        (
            "(arcs: { A: (steps: [\nSay(Ann, \"Hi),\nSay(Ann, \"Ho\")]) })",
            "missing in `Say(Ann, \"Hi),`",
        ),
        ("(\n# spots\n)", "a comment starts with `//`"),
        ("(spots: { lily-pad: (0, 0) })", "write a name with `_`"),
        (" \n", "tale/plot.ron: the file is empty"),
    ] {
        assert!(
            get_load_error(source).contains(expected_cause),
            "{}",
            get_load_error(source)
        );
    }
}

#[test]
fn reports_multiple_errors() {
    let message = get_load_error(&format_arc("Walk(Anne, here), Act(Bob, wav), Wait(x)"));
    assert_eq!(message.matches("error:").count(), 3, "{message}");
}

#[test]
fn loading_ignores_encoding_and_line_endings() {
    let source = "(\n  characters: { Zoé: (toy: blob, at: here) },\n  arcs: { Main: (steps: [Say(Zoé, \"Café\"), End(done)]) },\n)";
    let expected = run_source(source, "");
    assert_eq!(expected[1], "1 Zoé: Café");
    for variant in [
        format!("\u{feff}{source}"),
        source.replace('\n', "\r\n"),
        source.replace('\n', " // note\r"),
        source.replace("  ", "\u{a0}\t"),
        source.replacen('é', "e\u{301}", 1),
        format!("{source} // no line end"),
    ] {
        assert_eq!(run_source(&variant, ""), expected, "{variant:?}");
    }
    let utf16 = format!("\u{feff}{source}");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("Story.RON", BASE_SOURCE.as_bytes()),
        ("My Arcs/PLOT.Ron", &utf16),
        ("._story.ron", b"\0\x05"),
        ("Scripts/x.ron", b"not a story"),
    ];
    assert!(
        compile_story("tale", files)
            .unwrap()
            .objects
            .find("Zoé")
            .is_some()
    );
}

#[test]
fn rejects_files_over_size_and_depth_limits() {
    assert!(get_load_error(&" ".repeat(MAX_FILE_BYTES + 1)).contains("over the limit of 2 MB"));
    assert!(get_load_error(&format_arc(&"[".repeat(100_000))).contains("nested more than 40 deep"));
    let nested_source = format!("{}{}", "[".repeat(35), "]".repeat(35));
    assert!(get_load_error(&format_arc(&nested_source)).contains("nested more than 32 deep"));
    let scenes: String = (0..8)
        .map(|index| {
            format!(
                "s{index}: (steps: [{}]),",
                format!("Play(s{}, []),", index + 1).repeat(9)
            )
        })
        .collect();
    let exponential_source =
        format!("(scenes: {{ {scenes} s8: (steps: []) }}, arcs: {{ A: (steps: []) }})");
    assert!(get_load_error(&exponential_source).contains("steps; expected at most 200000"));
}

#[test]
fn corrupted_file_never_panics() {
    let source =
        format_arc(r#"Chance([(1, Say(Ann, "(sad, to Bob) Hé!"))]), While(Not(alarm), Wait(1))"#);
    let mut rng = fastrand::Rng::with_seed(3);
    let mut rejected_count = 0;
    for _ in 0..1500 {
        let mut texts = [BASE_SOURCE, &source].map(|text| text.chars().collect::<Vec<_>>());
        let text = &mut texts[rng.usize(..2)];
        let offset = rng.usize(..text.len());
        match rng.u8(..8) {
            0 => text.truncate(offset),
            1..=3 => drop(text.remove(offset)),
            _ => text.insert(
                offset,
                rng.choice("()[]{},:\"'\\/*#-.9é😀\n".chars().collect::<Vec<_>>())
                    .unwrap(),
            ),
        }
        let [base_source, source] = texts.map(String::from_iter);
        let files = [
            ("story.ron", base_source.as_bytes()),
            ("plot.ron", source.as_bytes()),
        ];
        if let Err(diagnostics) = compile_story("tale", files) {
            assert!(diagnostics.to_string().contains("tale/"), "{diagnostics}");
            rejected_count += 1;
        }
    }
    assert!(rejected_count > 1000, "{rejected_count}");
}

#[test]
fn rejects_collections_over_count_limits() {
    let repeat_entries = |count: usize, format_entry: &dyn Fn(usize) -> String| {
        (0..count).map(format_entry).collect::<String>()
    };
    let part = r##"(at: (0, 0, 0), size: 1, colour: "#808080"),"##;
    let props = repeat_entries(17, &|index| format!("p{index}: (toy: blob, at: Away),"));
    let cards = repeat_entries(17, &|index| {
        format!(r#"p{index}: (picture: "honey", width: 0.2),"#)
    });
    let swarms = repeat_entries(6, &|index| {
        format!("s{index}: (toy: heap, swarm: 24, at: here),")
    });
    for (sections, expected_cause) in [
        (
            format!("props: {{ {props} }}, cards: {{ {cards} }}"),
            "at most 16 cards",
        ),
        (
            format!(
                "toys: {{ {} }}",
                repeat_entries(500, &|index| format!("t{index}: (parts: [{part}]),"))
            ),
            "at most 500 custom toys",
        ),
        (
            format!(
                "toys: {{ heap: (parts: [{}]) }}, characters: {{ {swarms} }}",
                part.repeat(400)
            ),
            "at most 50000 parts",
        ),
        (
            format!("shapes: {{ dash: [{}] }}", "[(0, 0), (1, 1)],".repeat(501)),
            "at most 500 examples",
        ),
        (
            format!("shapes: {{ dash: [[{}]] }}", "(0, 0), (1, 1),".repeat(1001)),
            "at most 2000 points",
        ),
    ] {
        let message = get_load_error(&format!("({sections}, arcs: {{ A: (steps: []) }})"));
        assert!(
            message.contains(expected_cause),
            "{expected_cause}: {message:.300}"
        );
    }
    let (spaces, names) = (
        vec![b' '; MAX_FILE_BYTES],
        (0..8)
            .map(|index| format!("{index}.ron"))
            .collect::<Vec<_>>(),
    );
    let files = (names.iter().map(|name| (name.as_str(), &spaces[..])))
        .chain([("story.ron", BASE_SOURCE.as_bytes())]);
    let message = compile_story("tale", files).unwrap_err().to_string();
    assert!(
        message.contains("bytes; expected at most 16 MB"),
        "{message}"
    );
}

#[test]
fn rejects_control_characters() {
    assert!(get_load_error(&format_arc(r#"Say(Ann, "\u{1b}[2J")"#)).contains("control character"));
    let base_source = BASE_SOURCE.replace("\"Test\"", r#""\u{1b}[2J""#);
    let message = compile_story("tale", [("story.ron", base_source.as_bytes())]).unwrap_err();
    assert!(message.to_string().contains("a title must be one line"));
}

#[test]
fn depth_check_ignores_block_comments() {
    let comment = format!("/* /* \" */ {} */", "(".repeat(50));
    assert!(load_story(&format_arc(&format!("{comment} Wait(1)"))).is_ok());
    let nested_source = format!("/* \" */ {}", "[".repeat(60));
    assert!(get_load_error(&format_arc(&nested_source)).contains("nested more than 40 deep"));
}

#[test]
fn exact_file_name_precedes_case_insensitive_match() {
    let story = load_story(&format_arc("Wait(1)")).unwrap();
    assert_eq!(
        story
            .find_picture(&story.mat, &["Meadow", "meadow"])
            .unwrap(),
        "meadow"
    );
}

#[test]
fn rejects_instantaneous_loop_including_through_scene() {
    assert!(
        get_load_error(&format_arc("Forever(Add(count, 1))")).contains("this loop never waits")
    );
    let format_source = |step| {
        format!("(scenes: {{ s: (steps: {step}) }}, arcs: {{ A: (steps: Forever(Play(s, []))) }})")
    };
    assert!(get_load_error(&format_source("Set(alarm, true)")).contains("this loop never waits"));
    assert!(load_story(&format_source("Wait(1)")).is_ok());
}

#[test]
fn cover_accepts_at_most_three_objects() {
    let load_with_cover = |cover: &str| {
        let text = BASE_SOURCE.replace(
            "mat:",
            &format!("cover: [{cover}], arcs: {{ A: (steps: Wait(1)) }}, mat:"),
        );
        compile_story("tale", [("story.ron", text.as_bytes())]).map_err(|error| error.to_string())
    };
    let story = load_with_cover("cake, Bob").unwrap();
    assert_eq!(
        Vec::from_iter(story.cover.iter().map(|&object| story.objects.name(object))),
        ["cake", "Bob"]
    );
    assert!(
        load_with_cover("Bob, caek")
            .unwrap_err()
            .contains("did you mean `cake`?")
    );
    assert!(
        load_with_cover("Ann, Bob, ball, cake")
            .unwrap_err()
            .contains("at most 3 characters and props; found 4")
    );
}
