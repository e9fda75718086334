//! Tests of `picnic publish`, with a stand-in for the web player. web/tests/publish.test.js plays a
//! published site in a browser.

use std::collections::BTreeMap;

use anyhow::Context;
use picnic_assets::{AssetSource, StoryAssets};
use serde_json::{Value, json};

use crate::published_site::{
    Files, MARKER_NAMES, Site, create_workspace, decode_archive, read_tree, write_player,
};
use crate::support::{TestWorkspace, assert_in_order, decode_qr_codes, get_project_path};

/// A story as a browser has it before any recording has arrived: `None` is a file that is only listed.
struct DownloadedStory {
    files: BTreeMap<String, Option<Vec<u8>>>,
    markers: Files,
}

impl AssetSource for DownloadedStory {
    fn name(&self) -> &str {
        "download"
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    fn read(&self, path: &str, _: usize) -> anyhow::Result<Vec<u8>> {
        (self.files[path].clone()).with_context(|| format!("{path} has not been downloaded"))
    }

    fn list_built_in_images(&self) -> impl Iterator<Item = &str> {
        MARKER_NAMES.into_iter()
    }

    fn read_built_in_image(&self, name: &str) -> anyhow::Result<Vec<u8>> {
        Ok(self.markers[&format!("markers/{name}/{name}.webp")].clone())
    }
}

#[test]
fn each_story_opens_with_only_its_first_downloads() {
    let site = Site::publish(&create_workspace(), &["dominoes", "bears"]);
    assert_eq!(site.manifest["title"], "The Domino Show & The Two Bears");
    let stories = site.manifest["stories"].as_array().unwrap();
    let expectations = [
        ("dominoes", "welcome-to-the-domino", false, true, vec![]),
        ("bears", "hello-im-bramble", true, false, vec!["es"]),
    ];
    assert_eq!(stories.len(), expectations.len());
    for (story, (name, first_recording, has_cards, has_tiles, languages)) in
        stories.iter().zip(expectations)
    {
        assert_eq!(
            (&story["hasCards"], &story["hasTiles"]),
            (&json!(has_cards), &json!(has_tiles))
        );
        let mut required_files = site.read_story_archive(story);
        let recording_lists: Vec<Vec<String>> =
            serde_json::from_slice(&required_files.remove("recordings.json").unwrap()).unwrap();
        assert!(recording_lists[0][0].contains(first_recording));
        assert!(!required_files.keys().any(|path| path.ends_with(".ogg")));
        let list_paths = |paths: &serde_json::Value| paths.as_array().unwrap().clone();
        let own_paths = list_paths(&story["recordingPaths"]);
        let translated_paths = (languages.iter())
            .flat_map(|code| list_paths(&story["translatedRecordingPaths"][code]));
        let archive_paths = Vec::from_iter(own_paths.iter().cloned().chain(translated_paths));
        for (index, names) in recording_lists.iter().enumerate() {
            let is_translated = index >= own_paths.len();
            assert!(
                names
                    .iter()
                    .all(|name| name.contains("/made/es/") == is_translated)
            );
        }
        let archived_names: Vec<Vec<_>> = (archive_paths.iter())
            .map(|path| {
                decode_archive(site.get_file(path))
                    .into_iter()
                    .map(|entry| entry.0)
                    .collect()
            })
            .collect();
        assert_eq!(archived_names, recording_lists);

        let prefix = format!("stories/{name}/");
        let listed_files = recording_lists
            .concat()
            .into_iter()
            .map(|path| (path, None));
        let marker_keys = story["markerKeys"]
            .as_array()
            .unwrap()
            .iter()
            .map(|key| key.as_str().unwrap());
        let assets = StoryAssets::open(DownloadedStory {
            files: (required_files
                .into_iter()
                .map(|(path, bytes)| (path, Some(bytes))))
            .chain(listed_files)
            .map(|(path, bytes)| (path.strip_prefix(&prefix).unwrap().to_owned(), bytes))
            .collect(),
            markers: marker_keys
                .map(|key| {
                    (
                        key.to_owned(),
                        site.get_file(&site.manifest["markers"][key]).to_vec(),
                    )
                })
                .collect(),
        })
        .unwrap();
        assets.load_mat_image().unwrap();
        assets.load_card_images().unwrap();
        assert_eq!(story["title"], assets.story.title);
        assert_eq!(assets.story.languages().collect::<Vec<_>>(), languages);
        assert_eq!(
            assets.recordings.paths().count(),
            recording_lists.concat().len()
        );
    }
    for path in site.manifest["offlinePaths"].as_array().unwrap() {
        assert!(!site.get_file(path).starts_with(b"%PDF"), "{path}");
    }
}

#[test]
fn each_mat_has_the_code_of_its_own_story() {
    let workspace = create_workspace();
    workspace.run_successfully(&["pack", "tale", "--output", "_Zoë & me #1.picnic"]);
    let scan_mat = |site: &Site, story_index: usize, paper: &str| {
        let path = site.manifest["stories"][story_index]["printPaths"][paper]
            .as_str()
            .unwrap();
        assert!(
            path.bytes()
                .all(|b| b.is_ascii_alphanumeric() || b"/-.".contains(&b)),
            "{path}"
        );
        workspace.run_tool(&format!(
            "pdftoppm -r 300 -singlefile -gray -png site/{path} mat"
        ));
        decode_qr_codes(&image::open(workspace.path("mat.png")).unwrap().into_luma8())
    };
    let arguments = [
        "tale",
        "_Zoë & me #1.picnic",
        "--url",
        "https://picnic.example/shelf",
    ];
    let site = Site::publish(&workspace, &arguments);
    assert_eq!(site.manifest["stories"][1]["name"], "_Zoë & me #1");
    assert_eq!(
        scan_mat(&site, 0, "a4"),
        ["https://picnic.example/shelf/?story=tale"]
    );
    assert_eq!(
        scan_mat(&site, 1, "letter"),
        ["https://picnic.example/shelf/?story=_Zo%C3%AB%20%26%20me%20%231"]
    );
    let letter_path = site.manifest["stories"][0]["printPaths"]["letter"]
        .as_str()
        .unwrap();
    assert!(
        workspace
            .run_tool(&format!("pdfinfo site/{letter_path}"))
            .contains("(letter)")
    );
    assert!(scan_mat(&Site::publish(&workspace, &["tale"]), 0, "a4").is_empty());
}

#[test]
fn title_stays_text_and_options_override_the_look() {
    const TITLE: &str = r#"</script><b>"BUILD" & {{colour}} "CONTENTS""#;
    let workspace = create_workspace();
    workspace.replace_in_file("tale/story.ron", "\"Tale\"", &format!("{TITLE:?}"));
    let site = Site::publish(&workspace, &["tale"]);
    assert_eq!(site.manifest["title"], TITLE);
    assert_eq!(site.manifest["inheritsSaves"], false);
    let escaped_title =
        "&lt;/script&gt;&lt;b&gt;&quot;BUILD&quot; &amp; {{colour}} &quot;CONTENTS&quot;";
    assert_in_order(
        &site.page,
        &[
            r#"<html lang="en">"#,
            &format!("<title>{escaped_title}</title>"),
        ],
    );
    assert!(!site.page.contains("<b>"));

    let icon = image::RgbImage::from_fn(300, 100, |x, _| image::Rgb([255 * u8::from(x >= 150); 3]));
    icon.save(workspace.path("icon.png")).unwrap();
    let arguments = "tale --title Cuentos --colour FFEEDD --language pt_BR --icon icon.png";
    let site = Site::publish(&workspace, &arguments.split(' ').collect::<Vec<_>>());
    assert_in_order(
        &site.page,
        &[r#"lang="pt-BR""#, "<title>Cuentos<", "#ffeedd"],
    );
    let app: Value = serde_json::from_slice(&site.files["manifest.webmanifest"]).unwrap();
    assert_eq!([&app["name"], &app["theme_color"]], ["Cuentos", "#ffeedd"]);
    let icon = image::load_from_memory(site.get_file(&app["icons"][1]["src"]))
        .unwrap()
        .into_luma8();
    assert_eq!(
        (icon.dimensions(), icon[(9, 9)].0, icon[(500, 9)].0),
        ((512, 512), [0], [255])
    );
    let (_, style) = site
        .files
        .iter()
        .find(|(path, _)| path.ends_with("style.css"))
        .unwrap();
    assert!(String::from_utf8_lossy(style).contains("--site-colour:#ffeedd"));
}

#[test]
fn unused_files_and_image_metadata_are_not_published() {
    const SECRET: &[u8] = b"12 Acacia Avenue";
    let workspace = create_workspace();
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let mat = image::open(get_project_path("markers/hilltop/hilltop.png")).unwrap();
    mat.into_rgb8()
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)
        .unwrap();
    let (start, rest) = jpeg.get_ref().split_at(2);
    let comment_header = [0xff, 0xfe, 0, SECRET.len() as u8 + 2];
    workspace.write_file(
        "tale/mat.jpg",
        [start, &comment_header, SECRET, rest].concat(),
    );
    workspace.write_file("tale/notes.md", SECRET);
    workspace.write_file("tale/driving-licence.txt", SECRET);
    workspace.replace_in_file("tale/story.ron", "mat: \"meadow\"", "mat: \"mat.jpg\"");

    let site = Site::publish(&workspace, &["tale"]);
    let story = &site.manifest["stories"][0];
    let entries = site.read_story_archive(story);
    let expected_names = [
        "recordings.json",
        "dialogues/snack.txt",
        "mat.jpg",
        "story.ron",
    ];
    let names: Vec<_> = entries
        .keys()
        .map(|name| name.trim_start_matches("stories/tale/"))
        .collect();
    assert_eq!(names, expected_names);
    for (path, bytes) in entries.iter().chain(&site.files) {
        assert!(
            !bytes.windows(SECRET.len()).any(|window| window == SECRET),
            "{path}"
        );
    }
    assert_eq!(story["markerKeys"], json!([]));
    assert_eq!(
        image::load_from_memory(site.get_file(&story["matPath"]))
            .unwrap()
            .width(),
        1600
    );
}

#[test]
fn pdf_paths_outlive_their_contents_and_site_inside_story_is_ignored() {
    let workspace = create_workspace();
    let first_site = Site::publish(&workspace, &["tale"]);
    workspace.run_successfully(&["publish", "tale", "--output", "tale/site"]);
    workspace.write_file("tale/site/CREDITS.txt", "");
    let second_site = Site::publish(&workspace, &["tale", "--url", "https://picnic.example/"]);
    let [first, second] = [&first_site, &second_site].map(|site| &site.manifest["stories"][0]);
    assert_eq!(first["archivePath"], second["archivePath"]);
    assert_eq!(first["printPaths"], second["printPaths"]);
    let path = &first["printPaths"]["a4"];
    assert_ne!(first_site.get_file(path), second_site.get_file(path));
}

#[test]
fn publishing_again_replaces_only_its_own_files() {
    let workspace = create_workspace();
    let foreign_paths = [
        ".git/HEAD",
        "CNAME",
        "README.md",
        "assets/poster.pdf",
        "about.html",
    ];
    let (first_paths, later_paths) = foreign_paths.split_at(3);
    first_paths
        .iter()
        .for_each(|path| workspace.write_file(&format!("site/{path}"), path));
    Site::publish(&workspace, &["tale", "stuck-kite", "--colour", "#ffffff"]);
    later_paths
        .iter()
        .for_each(|path| workspace.write_file(&format!("site/{path}"), path));

    workspace.replace_in_file("tale/dialogues/snack.txt", "Crunch, crunch", "Munch");
    let mut updated_files = Site::publish(&workspace, &["tale"]).files;
    assert_eq!(workspace.path("site/builds").read_dir().unwrap().count(), 1);
    for path in foreign_paths {
        assert_eq!(updated_files.remove(path).unwrap(), path.as_bytes());
    }
    std::fs::remove_dir_all(workspace.path("site")).unwrap();
    let fresh_files = Site::publish(&workspace, &["tale"]).files;
    assert!(updated_files == fresh_files, "{:?}", updated_files.keys());
}

#[test]
fn failure_leaves_the_directory_unchanged() {
    let workspace = create_workspace();
    let site = Site::publish(&workspace, &["tale"]);
    workspace.create_ron_story("other/tale");
    workspace.create_ron_story("broken");
    workspace.replace_in_file("broken/story.ron", "toy: owl", "toy: owll");
    workspace.create_ron_story("blank");
    workspace.replace_in_file("blank/story.ron", "mat: \"meadow\"", "mat: \"mat.png\"");
    workspace.write_file("blank/mat.png", "not a picture");
    for (arguments, expected_parts) in [
        ("tale broken", &["owll", "broken/story.ron"][..]),
        ("stuck-kite blank", &["blank/mat.png"]),
        ("tale other/tale", &["tale and other/tale", "rename"]),
        ("tale --url picnic.example", &["--url", "https://"]),
        (
            "tale --url https://picnic.example/?story=a",
            &["names a story"],
        ),
        (
            "tale --icon tale/story.ron",
            &["--icon tale/story.ron", "PNG"],
        ),
        (&["tale"; 25].join(" "), &["25 stories", "24"]),
    ] {
        let command = format!("publish --output site {arguments}");
        let message = workspace.run_expecting_error(&command.split(' ').collect::<Vec<_>>());
        assert_in_order(&message, expected_parts);
        assert!(
            read_tree(&workspace.path("site")) == site.files,
            "{arguments}"
        );
    }
}

#[test]
fn refuses_to_change_files_that_it_did_not_write() {
    let workspace = create_workspace();
    let assert_refused = |output: &str, expected_parts: &[&str]| {
        let files = read_tree(&workspace.path(""));
        let message = workspace.run_expecting_error(&["publish", "tale", "--output", output]);
        assert_in_order(&message, expected_parts);
        assert!(read_tree(&workspace.path("")) == files, "{message}");
    };
    workspace.write_file("blog/index.html", "my blog");
    assert_refused("blog", &["blog", "index.html", "new or empty directory"]);
    assert_refused("tale", &["tale", "new or empty directory"]);
    assert_refused("tale/story.ron", &["tale/story.ron", "directory"]);
    for (paths, expected_part) in [
        (json!([]), "index.html was not written by"),
        (
            json!(["index.html", "../tale/story.ron"]),
            "outside the site",
        ),
    ] {
        let record = json!({ "version": 1, "paths": paths });
        workspace.write_file("blog/picnic-files.json", record.to_string());
        assert_refused("blog", &[expected_part]);
    }
    #[cfg(unix)]
    {
        let record = json!({ "version": 1, "paths": ["index.html", "link/story.ron"] });
        workspace.write_file("blog/picnic-files.json", record.to_string());
        std::os::unix::fs::symlink("../tale", workspace.path("blog/link")).unwrap();
        assert_refused("blog", &["link is a symbolic link"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn installed_program_finds_a_player_or_says_how_to_get_one() {
    let workspace = TestWorkspace::new();
    workspace.create_ron_story("tale");
    std::fs::create_dir_all(workspace.path("cargo/bin")).unwrap();
    // A child process copies it, because a file that this process has open for writing cannot run.
    let copy_status = std::process::Command::new("cp")
        .args([
            env!("CARGO_BIN_EXE_picnic").as_ref(),
            workspace.path("cargo/bin").as_path(),
        ])
        .status();
    assert!(copy_status.unwrap().success());
    let publish_tale = || {
        let output = std::process::Command::new(workspace.path("cargo/bin/picnic"))
            .args(["publish", "tale", "--output", "site"])
            .current_dir(workspace.path(""))
            .env("XDG_DATA_HOME", workspace.path("data"))
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let (is_success, message) = publish_tale();
    assert!(!is_success && !workspace.path("site").exists());
    assert_in_order(
        &message,
        &[
            "picnic-player.zip",
            "build-web --player-only",
            "--player",
            "data/picnic/player",
        ],
    );

    let checkout = workspace.path("checkout").display().to_string();
    let checkout_url = checkout.replace('%', "%25").replace(' ', "%20");
    let package_id = format!("picnic 0.1.0 (git+file://{checkout_url}#0123abc)");
    workspace.write_file(
        "cargo/.crates2.json",
        json!({ "installs": { package_id: {} } }).to_string(),
    );
    for directory in [
        "cargo/bin/web/player",
        "checkout/web/player",
        "data/picnic/player",
    ] {
        write_player(&workspace, directory);
        let (is_success, message) = publish_tale();
        assert!(is_success, "{message}");
        workspace.replace_in_file(
            &format!("{directory}/player.json"),
            "\"format\":2",
            "\"format\":3",
        );
        assert_in_order(&publish_tale().1, &[directory, "format 3; expected"]);
    }
}
