//! A stand-in for the web player, and the contents of a site that is published with it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{TestWorkspace, get_project_path};

pub const MARKER_NAMES: [&str; 5] = ["hilltop", "honey", "meadow", "orchard", "riverside"];

pub type Files = BTreeMap<String, Vec<u8>>;

/// Writes a player with the real page template to `directory`.
pub fn write_player(workspace: &TestWorkspace, directory: &str) {
    let write_file =
        |path: &str, bytes: &[u8]| workspace.write_file(&format!("{directory}/{path}"), bytes);
    let read_project_file = |path: &str| std::fs::read(get_project_path(path)).unwrap();
    write_file("template.html", &read_project_file("web/static/index.html"));
    for path in [
        "offline.js",
        "preview.js",
        "build/main.js",
        "build/style.css",
        "modules/player.xz",
    ] {
        write_file(path, path.as_bytes());
    }
    let mut markers = BTreeMap::new();
    for name in MARKER_NAMES {
        let key = format!("markers/{name}/{name}.webp");
        write_file(&key, &read_project_file(&key.replace("webp", "png")));
        markers.insert(key.clone(), key);
    }
    let description = json!({
        "format": 2,
        "version": env!("CARGO_PKG_VERSION"),
        "buildFiles": ["main.js", "style.css"],
        "modules": { "player_bg.wasm": "modules/player.xz" },
        "markers": markers,
    });
    write_file("player.json", description.to_string().as_bytes());
}

/// Returns a workspace with a player, and the story `tale` from `picnic new`.
pub fn create_workspace() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    write_player(&workspace, "web/player");
    workspace.create_ron_story("tale");
    workspace
}

pub fn read_tree(directory: &Path) -> Files {
    let mut files = Files::new();
    for entry in directory.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let children = read_tree(&entry.path()).into_iter();
            files.extend(children.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

pub struct Site {
    pub files: Files,
    pub page: String,
    pub manifest: Value,
}

impl Site {
    pub fn publish(workspace: &TestWorkspace, arguments: &[&str]) -> Self {
        let stdout =
            workspace.run_successfully(&[&["publish", "--output", "site"], arguments].concat());
        assert_eq!(stdout, "site\n");
        let files = read_tree(&workspace.path("site"));
        let page = String::from_utf8(files["index.html"].clone()).unwrap();
        let (_, script) = page.split_once(r#"type="application/json">"#).unwrap();
        let manifest = serde_json::from_str(script.split_once("</script>").unwrap().0).unwrap();
        Self {
            files,
            page,
            manifest,
        }
    }

    pub fn get_file(&self, path: &Value) -> &[u8] {
        &self.files[path.as_str().unwrap()]
    }

    /// Returns the entries of the story's compressed archive.
    pub fn read_story_archive(&self, story: &Value) -> Files {
        let mut archive = Vec::new();
        let mut reader = lzma_rust2::XzReader::new(self.get_file(&story["archivePath"]), false);
        reader.read_to_end(&mut archive).unwrap();
        decode_archive(&archive).into_iter().collect()
    }
}

pub fn decode_archive(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let (header, mut contents) =
        archive.split_at(archive.iter().position(|&b| b == b'\n').unwrap() + 1);
    let entries = serde_json::from_slice::<Vec<(String, usize)>>(header)
        .unwrap()
        .into_iter();
    let entries = entries.map(|(name, size)| (name, contents.split_off(..size).unwrap().to_vec()));
    let entries = entries.collect();
    assert!(contents.is_empty());
    entries
}
