use picnic_vision::{Frame, MarkerImage, SimulatedCamera, Viewpoint};

use crate::support::{TestWorkspace, assert_in_order, decode_qr_codes, get_project_path};

#[test]
fn greyscale_print_of_mat_and_card_is_trackable() {
    assert_tracked(&[]);
}

#[test]
fn print_with_qr_code_is_trackable() {
    assert_tracked(&["--url", "https://picnic.example/"]);
}

fn assert_tracked(options: &[&str]) {
    let workspace = TestWorkspace::new();
    workspace.run_successfully(&[&["print", "bears", "--output", "kit.pdf"], options].concat());
    workspace.run_tool("pdftoppm -gray -png -r 130 kit.pdf page");
    for (page, marker) in [("page-1.png", "meadow"), ("page-2.png", "honey")] {
        let sheet = MarkerImage::decode(&std::fs::read(workspace.path(page)).unwrap()).unwrap();
        let viewpoint = Viewpoint {
            distance: 1.3,
            tilt: 0.6,
            orbit: 0.4,
            target: [0.0; 3],
        };
        let mut frame = Frame::default();
        SimulatedCamera::new(&sheet, 1280, 720).render_frame(&viewpoint, &[], &mut frame);
        let photograph = image::RgbaImage::from_raw(1280, 720, frame.rgba).unwrap();
        photograph.save(workspace.path("photograph.png")).unwrap();
        let marker = get_project_path(&format!("markers/{marker}/{marker}.png"));
        let stdout =
            workspace.run_successfully(&["track", marker.to_str().unwrap(), "photograph.png"]);
        assert!(stdout.starts_with(r#"{"found":true"#), "{page}: {stdout}");
    }
}

#[test]
fn qr_code_decodes_for_each_paper_size_and_aspect_ratio() {
    let workspace = TestWorkspace::new();
    let meadow = image::open(get_project_path("markers/meadow/meadow.png")).unwrap();
    for (name, width, height) in [("wide", 400, 280), ("square", 300, 300), ("tall", 300, 400)] {
        let crop = meadow.crop_imm(0, 0, width, height);
        crop.save(workspace.path(&format!("{name}.png"))).unwrap();
    }
    let long_url = format!("https://picnic.example/é{}", "0123456789".repeat(20));
    let special_character_url = r"https://bären.example/Zoë's(100%25)\)Tj\ééééé?熊=1#ß";
    for (mat, paper, url) in [
        ("wide.png", "a4", special_character_url),
        ("wide.png", "letter", &long_url[..200]),
        ("square.png", "a4", &long_url[..200]),
        ("square.png", "letter", "https://a.test"),
        ("tall.png", "a4", "https://picnic.example/"),
        ("tall.png", "letter", special_character_url),
    ] {
        workspace.run_successfully(&[
            "print", mat, "-o", "kit.pdf", "--paper", paper, "--url", url,
        ]);
        workspace.run_tool("pdftoppm -gray -png -r 150 -singlefile kit.pdf page");
        let page = image::open(workspace.path("page.png"))
            .unwrap()
            .into_luma8();
        assert_eq!(decode_qr_codes(&page), [url], "{mat} on {paper}");
    }
    let pdf_text = workspace.run_tool("pdftotext kit.pdf -");
    assert_in_order(
        &pdf_text,
        &["Scan to play", special_character_url, "Scan the mat’s code"],
    );
}

#[test]
fn qr_code_names_the_story_if_it_fits() {
    let workspace = TestWorkspace::new();
    let long_url = format!("https://picnic.example/{}", "0".repeat(170));
    for (url, expected_url) in [
        ("https://a.test/?a=1", "https://a.test/?a=1&story=bears"),
        (&long_url[..], &long_url[..]),
    ] {
        workspace.run_successfully(&["print", "bears", "-o", "kit.pdf", "--url", url]);
        workspace.run_tool("pdftoppm -gray -png -r 150 -singlefile kit.pdf page");
        let page = image::open(workspace.path("page.png")).unwrap();
        assert_eq!(decode_qr_codes(&page.into_luma8()), [expected_url]);
    }
}

#[test]
fn rejects_invalid_url_with_cause() {
    let workspace = TestWorkspace::new();
    for (url, cause) in [
        ("", "must begin with https://"),
        ("picnic.example", "must begin with https://"),
        ("ftp://picnic.example", "must begin with https://"),
        ("https://", "no valid host"),
        ("https://:80/", "no valid host"),
        ("https://<picnic>/", "no valid host"),
        ("https://picnic.example:99999/", "port"),
        ("https://me:honey@picnic.example/", "password"),
        ("https://picnic.example/two bears", "%20"),
        ("https://picnic.example/\n", "control character"),
        (&format!("https://a.test/{}", "a".repeat(186)), "too long"),
    ] {
        let message = workspace.run_expecting_error(&["print", "-o", "kit.pdf", "--url", url]);
        assert_in_order(&message, &["--url", cause]);
    }
    assert!(!workspace.path("kit.pdf").exists());

    let card = get_project_path("markers/honey/honey.png");
    for (url, expects_warning) in [("http://picnic.example", true), ("http://localhost", false)] {
        let mut print_command = workspace.build_command(&["print", "-o", "kit.pdf", "--url", url]);
        let output = print_command.arg(&card).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{message}");
        assert_eq!(
            message.contains("cannot access the camera"),
            expects_warning,
            "{message}"
        );
    }
}

#[test]
fn invalid_marker_error_names_the_file() {
    let workspace = TestWorkspace::new();
    let meadow = std::fs::read(get_project_path("markers/meadow/meadow.png")).unwrap();
    workspace.write_file("cut short.png", &meadow[..meadow.len() / 2]);
    workspace.write_file("words.png", "not a picture");
    image::GrayImage::new(800, 600)
        .save(workspace.path("blank.png"))
        .unwrap();
    image::GrayImage::new(40_000, 200)
        .save(workspace.path("huge.png"))
        .unwrap();
    let tiny_image = image::load_from_memory(&meadow).unwrap().thumbnail(20, 20);
    tiny_image.save(workspace.path("tiny.png")).unwrap();
    for file in [
        "cut short.png",
        "words.png",
        "blank.png",
        "huge.png",
        "tiny.png",
    ] {
        for command in [
            &["print", file, "--output", "mat.pdf"][..],
            &["rate", file],
            &["track", file, file],
        ] {
            let message = workspace.run_expecting_error(command);
            assert!(message.contains(file), "{message}");
        }
    }
    assert!(!workspace.path("mat.pdf").exists());
}
