//! The designer overlay, unpaired and paired with a fake studio.

use std::net::{Ipv4Addr, SocketAddrV4, TcpListener};
use std::sync::Arc;

use bevy::prelude::*;
use picnic_compiler::compile_story;
use picnic_pairing::protocol::{PACKS_PATH, Reply, Report};
use picnic_pairing::{PairingClient, PairingToken, PairingUrl, ReloadedStory};
use picnic_story::{Playthrough, Save, Story};
use picnic_vision::{Frame, MarkerImage};

use super::planner_choices;
use super::test_app::TestApp;
use super::test_support::stories::{SCREEN_SIZE, load_bears, load_bundled_story};
use crate::DesignerConfig;
use crate::input::{ButtonId, DesignerButton, HitAreas};
use crate::session::pairing::{ActiveScanner, connect_to_studio};
use crate::session::{AppConfig, LoadedStory, StorySession};
use crate::tracking::TrackingState;
use crate::ui::theme::GOLD;

const OPEN_BUTTON: ButtonId = ButtonId::Designer(DesignerButton::Open);

fn create_loaded_story(story: Story) -> LoadedStory {
    let mat: &[u8] = match story.mat.as_str() {
        "orchard" => include_bytes!("../../../../../markers/orchard/orchard.png"),
        _ => include_bytes!("../../../../../markers/meadow/meadow.png"),
    };
    LoadedStory::new(
        Arc::new(story),
        MarkerImage::decode(mat).unwrap(),
        Vec::new(),
    )
}

fn load_draft(draft: ReloadedStory) -> anyhow::Result<LoadedStory> {
    let files = draft.files.iter().map(|(path, bytes)| (&**path, &**bytes));
    Ok(create_loaded_story(compile_story(&draft.name, files)?))
}

fn start_with_overlay(story: Story, designer: DesignerConfig, screen: Vec2) -> TestApp {
    let mut config = AppConfig::new(create_loaded_story(story));
    config.designer = Some(designer);
    let mut app = TestApp::from_config(config, 1, screen);
    app.run_for(1.0);
    app
}

fn start_bears() -> TestApp {
    start_with_overlay(
        load_bears(|_| true, &[]),
        DesignerConfig::default(),
        SCREEN_SIZE,
    )
}

/// Returns the screen position of the visible text equal to `text`.
fn find_text_position(app: &mut TestApp, text: &str) -> Option<Vec2> {
    let world = app.world_mut();
    let mut texts = world.query::<(&Text, &UiGlobalTransform, &InheritedVisibility)>();
    let matching_text = texts
        .iter(world)
        .find(|entry| entry.0.0 == text && entry.2.get());
    matching_text.map(|entry| entry.1.translation)
}

fn has_text_containing(app: &mut TestApp, text: &str) -> bool {
    app.list_texts()
        .iter()
        .any(|visible_text| visible_text.contains(text))
}

/// Taps `arc` in the list, on either page.
fn jump_to(app: &mut TestApp, arc: &str) {
    if find_text_position(app, arc).is_none() {
        app.press_button(match app.find_button(ButtonId::NextPage) {
            Some(_) => ButtonId::NextPage,
            None => ButtonId::PreviousPage,
        });
    }
    let position = find_text_position(app, arc).unwrap_or_else(|| panic!("{arc} is not listed"));
    app.tap_at(position);
    app.run_for(0.5);
}

fn is_playing(app: &TestApp, arc: &str) -> bool {
    let session = app.resource::<StorySession>();
    (session.state()).is_playing(session.story().arcs.find(arc).unwrap())
}

#[test]
fn arc_list_jumps_to_arc_and_highlights_active_arc() {
    let mut app = start_bears();
    app.wait_for_transcript("And I'm Pip");
    app.save_screenshot("overlay-shut");
    let arcs = app.resource::<StorySession>().story().arcs.names();
    for arc in arcs.map(str::to_owned).collect::<Vec<_>>() {
        app.press_button(OPEN_BUTTON);
        jump_to(&mut app, &arc);
        assert!(is_playing(&app, &arc), "{arc}:\n{}", app.get_transcript());
        assert!(
            app.find_button(OPEN_BUTTON).is_some(),
            "expected the arc list to close after a jump"
        );
    }
    app.press_button(OPEN_BUTTON);
    jump_to(&mut app, "Bees");
    app.run_for(1.5);
    app.press_button(OPEN_BUTTON);
    app.save_screenshot("overlay-open");
    let mut is_gold = |arc| {
        let position = find_text_position(&mut app, arc).unwrap();
        app.sample_mean_colour(position).z < f32::from(GOLD[2]) + 60.0
    };
    assert_eq!([is_gold("Bees"), is_gold("Honey")], [true, false]);
    app.tap_at(Vec2::new(100.0, 200.0));
    app.run_for(0.5);
    assert!(find_text_position(&mut app, "Honey").is_none());

    for (button, arc) in [(ButtonId::Close, "Bees"), (ButtonId::Restart, "Opening")] {
        app.press_button(OPEN_BUTTON);
        app.press_button(button);
        assert!(is_playing(&app, arc) && app.find_button(OPEN_BUTTON).is_some());
    }
}

#[test]
fn overlay_is_absent_by_default() {
    let mut app = TestApp::with_bears(1);
    app.run_for(1.0);
    assert!(app.find_button(ButtonId::Drawer).is_some() && app.find_button(OPEN_BUTTON).is_none());
}

/// Returns a story whose `arcs` wait for a flag, and whose `Talk` arc repeats `line`.
fn format_story(line: &str, mat: &str, arcs: &[String]) -> String {
    let steps = r#"(when: tapped, steps: [Say(Ada, "Oh!"), Wait(20), Set(tapped, false)]),"#;
    let arc_definitions: String = arcs
        .iter()
        .map(|name| format!("{name}: {steps}\n"))
        .collect();
    let names: String = arcs.iter().map(|name| format!("{name}, ")).collect();
    format!(
        r#"(version: 1, title: "A sketch", mat: "{mat}", priority: [{names}Talk],
        characters: {{ Ada: (toy: bear, size: 0.3, at: here) }}, spots: {{ here: (0.0, 0.1) }},
        variables: {{ tapped: Flag }},
        arcs: {{ {arc_definitions}
            Talk: (steps: [Forever([
                Say(Ada, "{line}"),
                Wait(1),
            ])]),
        }})"#
    )
}

fn parse_story(text: &str) -> Result<Story, picnic_story::Diagnostics> {
    compile_story("/home/a/long/way/sketch", [("story.ron", text.as_bytes())])
}

#[test]
fn arc_list_paginates_in_portrait() {
    let mut arcs: Vec<_> = (1..=21).map(|number| format!("Part{number}")).collect();
    arcs[1] = "TheLongWayRoundTheMulberryBush".into();
    arcs[2] = "MidnightFeast".into();
    let story = parse_story(&format_story("Hello.", "meadow", &arcs)).unwrap();
    let mut app = start_with_overlay(story, DesignerConfig::default(), SCREEN_SIZE.yx());
    app.press_button(OPEN_BUTTON);
    app.save_screenshot("overlay-upright");
    assert!(has_text_containing(&mut app, "Bush") && !has_text_containing(&mut app, "Part11"));
    for button in [ButtonId::NextPage, ButtonId::NextPage] {
        app.press_button(button);
    }
    assert!(has_text_containing(&mut app, "Talk") && !has_text_containing(&mut app, "Part11"));
    app.press_button(ButtonId::PreviousPage);
    app.press_button(ButtonId::NextPage);
    assert!(has_text_containing(&mut app, "Part11") && !has_text_containing(&mut app, "Talk"));
}

#[test]
fn overlay_button_does_not_overlap_story_buttons() {
    for (story, screen) in [
        (load_bundled_story("dominoes", |_| true, &[]), SCREEN_SIZE),
        (parse_story(planner_choices::STORY).unwrap(), SCREEN_SIZE),
        (
            parse_story(planner_choices::STORY).unwrap(),
            SCREEN_SIZE.yx(),
        ),
    ] {
        let mut app = start_with_overlay(story, DesignerConfig::default(), screen);
        app.run_for(15.0);
        let buttons: Vec<_> = app.resource::<HitAreas>().iter_buttons().collect();
        assert!(
            buttons
                .iter()
                .any(|entry| matches!(entry.0, ButtonId::StoryInput(_)))
        );
        let (_, (open_centre, open_radius)) =
            *buttons.iter().find(|entry| entry.0 == OPEN_BUTTON).unwrap();
        for (button, (centre, radius)) in buttons.into_iter().filter(|entry| entry.0 != OPEN_BUTTON)
        {
            assert!(
                centre.distance(open_centre) > radius + open_radius,
                "{button:?}"
            );
        }
    }
}

#[derive(Default)]
struct FakeStudio {
    link: PairingClient,
    story: String,
    diagnostic: Option<String>,
    commands: Vec<String>,
    lines: Vec<String>,
    save: Option<String>,
}

impl FakeStudio {
    /// Replies to the device's next report, and sends the story if it is requested.
    fn reply_to_report(&mut self, app: &mut TestApp) {
        let name = picnic_assets::voice_over::hash_bytes(self.story.as_bytes()).to_string();
        let report = self.link.next_request().unwrap().body.unwrap();
        let report: Report = serde_json::from_str(&report).unwrap();
        self.lines.extend(report.lines);
        self.save = report.save;
        let reply = Reply {
            client_id: 1,
            story: "sketch".into(),
            packs: vec![name.clone()],
            load_error: self.diagnostic.clone(),
            commands: std::mem::take(&mut self.commands),
        };
        if (self
            .link
            .handle_response(200, &serde_json::to_vec(&reply).unwrap()))
        .is_zero()
        {
            assert_eq!(
                self.link.next_request().unwrap().path,
                PACKS_PATH.to_owned() + &name
            );
            let files = [("story.ron".to_owned(), self.story.as_bytes().into())];
            self.link.handle_response(
                200,
                &picnic_assets::pack::write_pack(&files.into()).unwrap(),
            );
        }
        app.run_for(0.5);
    }
}

fn start_paired() -> (TestApp, FakeStudio) {
    let mut app = start_bears();
    let mut studio = FakeStudio {
        story: format_story("Hello.", "meadow", &["Aside".into()]),
        ..FakeStudio::default()
    };
    connect_to_studio(app.world_mut(), studio.link.clone(), Arc::new(load_draft));
    studio.reply_to_report(&mut app);
    app.wait_for_transcript("Ada: Hello.");
    (app, studio)
}

#[test]
fn paired_device_executes_commands_reports_state_and_survives_reload() {
    let (mut app, mut studio) = start_paired();
    assert!(has_text_containing(&mut app, "Paired with the studio"));
    studio.commands = vec!["Jump(Nowhere)".into(), "Jump(Aside)".into()];
    studio.reply_to_report(&mut app);
    assert!(is_playing(&app, "Aside") && has_text_containing(&mut app, "Nowhere"));
    studio.reply_to_report(&mut app);
    let lines = studio.lines.join("\n");
    assert!(lines.contains("Ada: Hello.") && lines.contains("Nowhere"));
    let save = Save::from_bytes("report", studio.save.as_ref().unwrap().as_bytes()).unwrap();
    let story = Arc::new(parse_story(&studio.story).unwrap());
    let aside = story.arcs.find("Aside").unwrap();
    assert!(Playthrough::restore(story, &save).state().is_playing(aside));

    studio.story = format_story("Good morning.", "orchard", &["Aside".into()]);
    studio.reply_to_report(&mut app);
    assert!(
        is_playing(&app, "Aside"),
        "expected arc Aside to continue after the reload"
    );
    app.wait_for_transcript("Ada: Good morning.");
    assert!(
        app.resource::<TrackingState>().has_pose(),
        "expected a pose for the new mat"
    );
    assert_eq!(app.get_transcript().matches("Aside begins").count(), 1);
}

#[test]
fn diagnostics_and_connection_errors_show_over_last_valid_story() {
    let (mut app, mut studio) = start_paired();
    let invalid_story = studio
        .story
        .replace("Say(Ada, \"Hello", "Say(Adda, \"Hello");
    studio.diagnostic = Some(parse_story(&invalid_story).unwrap_err().to_string());
    studio.reply_to_report(&mut app);
    app.run_for(4.0);
    app.wait_for_transcript("Ada: Hello.");
    app.save_screenshot("overlay-mistake");
    assert!(find_text_position(&mut app, "Say(Adda, \"Hello.\"),").is_some());
    assert!(
        has_text_containing(&mut app, "sketch/story.ron:7:21")
            && !has_text_containing(&mut app, "/long/way")
    );
    assert!(has_text_containing(&mut app, "did you mean \"Ada\"?"));
    let bubble = app
        .list_text_spans()
        .into_iter()
        .find(|spans| spans.concat() == "Hello.");
    let bubble = find_text_position(&mut app, &bubble.unwrap()[0]).unwrap();
    let source_line = find_text_position(&mut app, "Say(Adda, \"Hello.\"),").unwrap();
    assert!(
        bubble.y > source_line.y + 50.0,
        "expected the bubble below the notice"
    );
    app.press_button(OPEN_BUTTON);
    app.save_screenshot("overlay-mistake-open");
    assert!(has_text_containing(&mut app, "The last good draft"));

    // A diagnostic found only on the device is also shown.
    let valid_story = std::mem::replace(&mut studio.story, invalid_story);
    studio.diagnostic = None;
    studio.reply_to_report(&mut app);
    assert!(has_text_containing(&mut app, "Adda"));
    studio.story = valid_story;
    studio.reply_to_report(&mut app);
    assert!(
        !has_text_containing(&mut app, "Adda")
            && has_text_containing(&mut app, "Paired with the studio")
    );

    studio.link.handle_failure("no route".into());
    app.wait_for_transcript("Ada: Hello.");
    assert!(has_text_containing(&mut app, "The studio does not answer"));
    studio.link.handle_response(409, b"");
    app.run_for(0.5);
    app.save_screenshot("overlay-ended");
    assert!(
        has_text_containing(&mut app, "Another phone")
            && has_text_containing(&mut app, "No longer paired")
    );
}

#[test]
fn scanned_qr_code_connects_to_studio() {
    let studio = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let pairing_url = PairingUrl {
        address: SocketAddrV4::new(Ipv4Addr::LOCALHOST, studio.local_addr().unwrap().port()),
        token: PairingToken::generate().unwrap(),
        fingerprint: None,
    };
    let code = qrcode::QrCode::new(pairing_url.to_string()).unwrap();
    let mut renderer = code.render::<char>();
    let rows = renderer.module_dimensions(4, 4).light_color(' ').build();
    let to_grey = |module| if module == ' ' { 220 } else { 30 };
    let side_length = rows.lines().count() as u32;
    let frame = Frame {
        width: side_length,
        height: side_length,
        grey: rows.lines().flat_map(str::chars).map(to_grey).collect(),
        ..default()
    };

    let mut app = start_with_overlay(
        load_bears(|_| true, &[]),
        DesignerConfig::with_scanner(load_draft),
        SCREEN_SIZE,
    );
    assert!(!app.world_mut().contains_resource::<ActiveScanner>());
    app.press_button(OPEN_BUTTON);
    app.save_screenshot("overlay-can-scan");
    app.press_button(ButtonId::Designer(DesignerButton::Scan));
    assert!(has_text_containing(&mut app, "Point the camera"));
    for _ in 0..3000 {
        let Some(scanner) = app.world_mut().get_resource::<ActiveScanner>() else {
            break;
        };
        scanner.scan_frame(&frame);
        std::thread::sleep(std::time::Duration::from_millis(5));
        app.step_frame();
    }
    assert!(has_text_containing(&mut app, "Calling the studio"));
    let mut request_lines =
        std::io::BufRead::lines(std::io::BufReader::new(studio.accept().unwrap().0));
    assert!(request_lines.any(|line| line.unwrap().ends_with(&pairing_url.token.to_string())));
}
