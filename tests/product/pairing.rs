//! Tests of `picnic studio --pair` without a window. Every server listens on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use picnic_pairing::protocol::MAX_MESSAGE_BYTES;
use picnic_pairing::{PairingClient, PairingStatus, PairingUrl};
use serde_json::{Value, json};

use crate::support::{TestWorkspace, assert_in_order, get_project_path};

/// A generous timeout whose only purpose is to stop a failing test from hanging.
const TIMEOUT: Duration = Duration::from_secs(240);
const LAN_OPTION: &str = "--lan=127.0.0.1";

/// A child process with channels for its standard output and standard error lines.
struct ChildProcess {
    process: Child,
    stdout_lines: Receiver<String>,
    stderr_lines: Receiver<String>,
}

impl ChildProcess {
    fn spawn(command: &mut Command) -> Self {
        fn spawn_line_reader(pipe: impl Read + Send + 'static) -> Receiver<String> {
            let (sender, lines) = mpsc::channel();
            let mut line_reader = BufReader::new(pipe).lines().map_while(Result::ok);
            std::thread::spawn(move || line_reader.try_for_each(|line| sender.send(line)));
            lines
        }
        let piped_command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = piped_command.spawn().unwrap();
        Self {
            stdout_lines: spawn_line_reader(process.stdout.take().unwrap()),
            stderr_lines: spawn_line_reader(process.stderr.take().unwrap()),
            process,
        }
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Returns the text received from `lines` up to and including the line with `expected_text`.
fn wait_for_output(lines: &Receiver<String>, expected_text: &str) -> String {
    let (mut received_text, deadline) = (String::new(), Instant::now() + TIMEOUT);
    while !received_text.contains(expected_text) {
        let line = lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        received_text += &line.unwrap_or_else(|_| {
            panic!("timed out waiting for `{expected_text}` after:\n{received_text}")
        });
        received_text.push('\n');
    }
    received_text
}

fn wait_until<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    while Instant::now() < deadline {
        if let Some(value) = poll() {
            return value;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("timed out waiting until {description}");
}

struct StudioProcess {
    child: ChildProcess,
    url: String,
    pairing_url: PairingUrl,
    workspace: TestWorkspace,
}

impl StudioProcess {
    fn spawn(arguments: &[&str]) -> Self {
        Self::spawn_in(TestWorkspace::new(), arguments)
    }

    fn spawn_in(workspace: TestWorkspace, arguments: &[&str]) -> Self {
        workspace.copy_bears("story");
        let mut command = workspace.build_command(&["studio", "story", "--pair", "--port", "0"]);
        command.args(arguments).env("HOME", workspace.path(""));
        let child = ChildProcess::spawn(command.env_remove("XDG_DATA_HOME"));
        let url = wait_for_output(&child.stdout_lines, "#code=")
            .trim()
            .to_owned();
        Self {
            pairing_url: url.parse().unwrap(),
            child,
            url,
            workspace,
        }
    }

    /// Sends a raw HTTP request and returns the response's status and body.
    fn send_request(&self, request: &str, token: Option<&str>, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.pairing_url.address).unwrap();
        let bearer = token.map(|token| format!("Authorization: Bearer {token}\r\n"));
        let (bearer, length) = (bearer.unwrap_or_default(), body.len());
        let head = format!("Host: 127.0.0.1\r\nConnection: close\r\nContent-Length: {length}");
        let request = format!("{request} HTTP/1.1\r\n{head}\r\n{bearer}\r\n{body}");
        // The server may respond and close the connection before reading a rejected body.
        _ = stream.write_all(request.as_bytes());
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.to_owned())
    }

    fn post_report(&self, body: &str) -> (u16, String) {
        let token = self.pairing_url.token.to_string();
        self.send_request("POST /pairing/exchange", Some(&token), body)
    }
}

fn build_report(line: &str) -> Value {
    json!({ "version": 1, "number": 1, "lines": [line] })
}

#[test]
fn served_pack_omits_unused_files_and_metadata() {
    let workspace = TestWorkspace::new();
    workspace.write_file("story/diary.txt", "PRIVATE");
    workspace.write_file("story/mat.jpg", crate::pack_contents::build_private_jpeg(1));
    let studio = StudioProcess::spawn_in(workspace, &[]);
    (studio.workspace).replace_in_file("story/story.ron", "\"meadow\"", "\"mat.jpg\"");
    let token = studio.pairing_url.token.to_string();
    let assets = wait_until("the new mat is packed", || {
        let (_, reply) = studio.post_report(&build_report("First").to_string());
        let reply: Value = serde_json::from_str(&reply).unwrap();
        let request = format!("GET /pairing/packs/{}", reply["packs"][1].as_str()?);
        Some(studio.send_request(&request, Some(&token), "").1)
            .filter(|pack| pack.contains("mat.jpg"))
    });
    // A JPEG is stored uncompressed, so its text is visible in the pack.
    assert!(assets.contains("EXIF notice"));
    assert!(!assets.contains("PRIVATE") && !assets.contains("diary.txt"));
}

#[test]
fn rejects_requests_without_valid_token() {
    let (studio, other_studio) = (StudioProcess::spawn(&[]), StudioProcess::spawn(&[]));
    let [token, wrong_token] =
        [&studio, &other_studio].map(|studio| studio.pairing_url.token.to_string());
    assert!(studio.url.starts_with("http://127.0.0.1:") && token != wrong_token);
    let (_, reply) = studio.post_report(&build_report("First").to_string());
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let pack = format!("GET /pairing/packs/{}", reply["packs"][0].as_str().unwrap());
    let (status, story) = studio.send_request(&pack, Some(&token), "");
    assert!(status == 200 && story.contains("arcs/bees.ron"));

    let unauthorised_report = build_report("A stranger").to_string();
    for supplied_token in [None, Some(""), Some(&token[..30]), Some(&wrong_token)] {
        let query_request = format!("{pack}?code={token}");
        for request in ["GET /pairing/hello", &pack, &query_request] {
            let (status, body) = studio.send_request(request, supplied_token, "");
            assert!(status == 401 && body.starts_with("Refused"), "{request}");
        }
        assert_eq!(
            studio
                .send_request(
                    "POST /pairing/exchange",
                    supplied_token,
                    &unauthorised_report
                )
                .0,
            401
        );
    }
    for path in ["/story.ron", "/story/story.ron", "/../story/story.ron"] {
        assert_eq!(studio.send_request(&format!("GET {path}"), None, "").0, 404);
    }
    let next_report =
        json!({ "version": 1, "guest": reply["guest"], "number": 2, "lines": ["Last"] });
    assert_eq!(
        studio.post_report(&next_report.to_string()).0,
        200,
        "the client should still be paired"
    );
    assert_eq!(
        wait_for_output(&studio.child.stdout_lines, "Last"),
        "First\nLast\n"
    );
}

#[test]
fn rejects_invalid_reports_and_continues_serving() {
    let studio = StudioProcess::spawn(&[]);
    let mut corrupt_report = build_report("Damaged");
    corrupt_report["save"] = "(version: 1, tic".into();
    for (body, status, expected_text) in [
        ("Hello".to_owned(), 400, "not a valid report"),
        (
            json!({ "version": 2 }).to_string(),
            426,
            "the phone uses version 2",
        ),
        (corrupt_report.to_string(), 400, "the phone's save"),
        (" ".repeat(MAX_MESSAGE_BYTES + 1), 413, "limit"),
    ] {
        let response = studio.post_report(&body);
        assert!(
            response.0 == status && response.1.contains(expected_text),
            "{response:?}"
        );
    }
    studio.post_report(&build_report("Clear\u{1b}[2J").to_string());
    assert_eq!(
        wait_for_output(&studio.child.stdout_lines, "2J"),
        "Clear [2J\n"
    );
}

#[test]
fn serves_designer_site_or_build_instructions() {
    let workspace = TestWorkspace::new();
    workspace.write_file("web/designer/index.html", "home");
    workspace.write_file("web/designer/pairing/hello", "no studio");
    let studio = StudioProcess::spawn_in(workspace, &[]);
    assert_eq!(studio.send_request("GET /", None, ""), (200, "home".into()));
    assert_eq!(studio.send_request("GET /pairing/hello", None, "").0, 401);

    let workspace = TestWorkspace::new();
    workspace.write_file("childrens/index.html", "home");
    for studio in [
        StudioProcess::spawn(&[]),
        StudioProcess::spawn_in(workspace, &["--site", "childrens"]),
    ] {
        wait_for_output(&studio.child.stderr_lines, "scripts/build-web --designer");
        let (status, page) = studio.send_request("GET /", None, "");
        assert!(status == 404 && page.contains("scripts/build-web --designer"));
    }
}

#[test]
fn https_client_receives_edits_and_errors_until_replaced() {
    let workspace = TestWorkspace::new();
    let mat = std::fs::read(get_project_path("markers/orchard/orchard.png")).unwrap();
    workspace.write_file("story/spare.png", &mat);
    let card = r#"(cards: { football: (picture: "spare.png", width: 0.25) })"#;
    workspace.write_file("story/spare.ron", card);
    let studio = StudioProcess::spawn_in(workspace, &[LAN_OPTION]);
    assert!(studio.url.starts_with("https://"));
    assert!(wait_for_output(&studio.child.stderr_lines, "Scan this").contains('█'));
    let client = PairingClient::connect(studio.pairing_url.clone()).unwrap();
    let first_files = wait_until("the story is downloaded", || client.take_reloaded_story()).files;
    assert_eq!(*first_files["spare.png"], *mat);
    client.push_transcript_line("Pip: Hello from the phone");
    wait_for_output(&studio.child.stdout_lines, "Hello from the phone");

    let arc_path = "story/arcs/ask.ron";
    studio
        .workspace
        .replace_in_file(arc_path, "Face(Pip", "Face(Pop");
    let load_error = wait_until("the load error is reported", || client.load_error());
    assert_in_order(&load_error, &["story/arcs/ask.ron:8", "Face(Pop"]);
    wait_for_output(&studio.child.stderr_lines, "Face(Pop");
    assert!(!client.has_reloaded_story());

    studio
        .workspace
        .replace_in_file(arc_path, "Face(Pop", "Face(Bramble");
    let edited_files = wait_until("the edit is downloaded", || client.take_reloaded_story()).files;
    assert!(String::from_utf8_lossy(&edited_files["arcs/ask.ron"]).contains("Face(Bramble"));
    assert!(edited_files.keys().eq(first_files.keys()) && client.load_error().is_none());

    let second_client = PairingClient::connect(studio.pairing_url.clone()).unwrap();
    assert_eq!(
        wait_until("the second client pairs", || second_client
            .take_reloaded_story())
        .files,
        edited_files
    );
    let reason = wait_until("the first client is closed", || match client.status() {
        PairingStatus::Closed(reason) => Some(reason),
        _ => None,
    });
    assert!(reason.contains("Another phone"), "{reason}");
    second_client.close();
}

#[test]
fn requires_pair_flag_and_private_address() {
    let workspace = TestWorkspace::new();
    assert!(
        workspace
            .run_expecting_error(&["studio", "bears"])
            .contains("--pair")
    );
    let error_message =
        workspace.run_expecting_error(&["studio", "bears", "--pair", "--lan=203.0.113.5"]);
    assert!(
        error_message.contains("not a private address"),
        "{error_message}"
    );
}

#[test]
fn child_build_excludes_pairing_and_network_permission() {
    let list_dependencies = |features: &str| {
        let mut cargo_tree = Command::new(env!("CARGO"));
        cargo_tree
            .args("tree --offline --locked --package picnic-launcher --edges normal".split(' '));
        cargo_tree.args(["--format", "{p} {f}", "--features", features]);
        let output = cargo_tree
            .current_dir(get_project_path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        // Remove the checkout path, which could contain any of the names.
        let root = env!("CARGO_MANIFEST_DIR");
        String::from_utf8(output.stdout).unwrap().replace(root, "")
    };
    let (child_dependencies, designer_dependencies) = (
        list_dependencies("opencv"),
        list_dependencies("opencv,designer"),
    );
    for name in ["designer", "picnic-pairing", "ureq", "rustls", "quircs"] {
        assert!(!child_dependencies.contains(name), "{name}");
        assert!(designer_dependencies.contains(name), "{name}");
    }
    for (flavour, has_network) in [("main", false), ("designer", true)] {
        let manifest = get_project_path(&format!("android/app/src/{flavour}/AndroidManifest.xml"));
        let manifest = std::fs::read_to_string(manifest).unwrap();
        assert_eq!(manifest.contains("permission.INTERNET"), has_network);
    }
}

#[cfg(feature = "player")]
#[test]
fn play_reports_pairing_failure_cause() {
    let studio = StudioProcess::spawn(&[LAN_OPTION]);
    let corrupt_url_field = |field: &str| {
        let offset = studio.url.find(field).unwrap() + field.len();
        let digit = if studio.url[offset..].starts_with('0') {
            "1"
        } else {
            "0"
        };
        [&studio.url[..offset], digit, &studio.url[offset + 1..]].concat()
    };
    for (url, expected_text) in [
        (corrupt_url_field("code="), "The studio refused this phone"),
        (
            corrupt_url_field("key="),
            "does not match the fingerprint in the pairing code",
        ),
        (studio.pairing_url.root_url(), "no 32-digit `code`"),
        (studio.url.clone(), "there is no display"),
    ] {
        let message = studio
            .workspace
            .run_expecting_error(&["play", "--pair", &url]);
        assert!(message.contains(expected_text), "{message}");
    }
}

#[cfg(all(feature = "player", target_os = "linux"))]
#[test]
fn paired_window_hot_reloads_and_reports_transcript() {
    let studio = StudioProcess::spawn(&[LAN_OPTION]);
    let screen = "-displayfd 1 -nolisten tcp -noreset -screen 0 480x270x24".split(' ');
    let screen = ChildProcess::spawn(Command::new("Xvfb").args(screen));
    let display = format!(":{}", wait_for_output(&screen.stdout_lines, "\n").trim());
    let mut play_command = studio
        .workspace
        .build_command(&["play", "--pair", &studio.url]);
    play_command.args(["--camera", "simulated", "--size", "480x270"]);
    let phone = ChildProcess::spawn(play_command.env("DISPLAY", display));
    wait_for_output(&studio.child.stdout_lines, "Ask begins");
    wait_for_output(&studio.child.stdout_lines, "Can you help?");

    studio
        .workspace
        .replace_in_file("story/arcs/ask.ron", "Can you help?", "Lend a paw!");
    let output_after_edit = wait_for_output(&studio.child.stdout_lines, "Lend a paw!");
    assert!(
        !output_after_edit.contains("Opening begins"),
        "{output_after_edit}"
    );
    wait_for_output(&phone.stdout_lines, "Lend a paw!");
}
