use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use picnic_compiler::compile_story;
use picnic_story::Story;
use tempfile::TempDir;

pub fn get_project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Loads the story in `root`, without its recordings.
pub fn load_story(root: &Path) -> Story {
    let mut files = Vec::new();
    for directory in ["", "arcs/", "dialogues/"] {
        for entry in root
            .join(directory)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = format!("{directory}{}", entry.file_name().display());
            files.extend(std::fs::read(entry.path()).map(|bytes| (path, bytes)));
        }
    }
    compile_story(
        "story",
        files.iter().map(|(path, bytes)| (&**path, &**bytes)),
    )
    .unwrap()
}

/// A temporary working directory whose name contains spaces, punctuation and non-ASCII characters.
pub struct TestWorkspace(TempDir);

impl TestWorkspace {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("Zoë's 100% desk ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Returns a `picnic` command with `arguments` that runs in the workspace with no display.
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_picnic"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env_remove("DISPLAY");
        command
    }

    pub fn run_successfully(&self, arguments: &[&str]) -> String {
        expect_success(self.build_command(arguments).output().unwrap())
    }

    pub fn run_expecting_error(&self, arguments: &[&str]) -> String {
        let output = self.build_command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{stderr}");
        assert!(!stderr.contains("panicked"), "{stderr}");
        stderr
    }

    /// Runs `command_line`, split at spaces, in the workspace and returns its standard output.
    pub fn run_tool(&self, command_line: &str) -> String {
        let mut arguments = command_line.split(' ');
        let mut command = Command::new(arguments.next().unwrap());
        expect_success(
            command
                .args(arguments)
                .current_dir(&self.0)
                .output()
                .unwrap(),
        )
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Creates a copy of `tests/stories/ron` at `name`, with a title that is derived from `name`.
    pub fn create_ron_story(&self, name: &str) {
        let source = get_project_path("tests/stories/ron");
        self.run_successfully(&["new", name, "--from", source.to_str().unwrap()]);
        let (first_letter, rest) = name.rsplit('/').next().unwrap().split_at(1);
        let title = format!("\"{}{rest}\"", first_letter.to_uppercase());
        self.replace_in_file(&format!("{name}/story.ron"), "\"TITLE\"", &title);
    }

    /// Copies the source files of the bears story to the directory `name`.
    pub fn copy_bears(&self, name: &str) {
        self.copy_story("bears", &["", "arcs", "dialogues", "scripts"], name);
    }

    /// Copies `directories` of the built-in `story` to the directory `name`.
    pub fn copy_story(&self, story: &str, directories: &[&str], name: &str) {
        let story = get_project_path("stories").join(story);
        for directory in directories {
            for entry in story.join(directory).read_dir().unwrap() {
                let entry = entry.unwrap();
                if let Ok(content) = std::fs::read(entry.path()) {
                    self.write_file(
                        &format!("{name}/{directory}/{}", entry.file_name().display()),
                        content,
                    );
                }
            }
        }
    }

    pub fn replace_in_file(&self, name: &str, old_text: &str, new_text: &str) {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        assert!(
            text.contains(old_text),
            "{name} does not contain `{old_text}`"
        );
        self.write_file(name, text.replacen(old_text, new_text, 1));
    }
}

fn expect_success(output: Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that `text` contains each of `parts`, in order.
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut remaining_text = text;
    for part in parts {
        let split_result = remaining_text.split_once(part);
        remaining_text = split_result
            .unwrap_or_else(|| panic!("`{part}` is missing or out of order in:\n{text}"))
            .1;
    }
}

/// Returns the payloads of the QR codes in `image`, using a decoder that is independent of the
/// encoder.
pub fn decode_qr_codes(image: &image::GrayImage) -> Vec<String> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut scanner = quircs::Quirc::default();
    (scanner.identify(width, height, image))
        .filter_map(|code| code.ok()?.decode().ok())
        .map(|decoded_code| String::from_utf8(decoded_code.payload).unwrap())
        .collect()
}
