//! Tests of the pairing client against canned responses. No connection is opened.

use std::time::Duration;

use picnic_pairing::protocol::{EXCHANGE_PATH, Reply, Report};
use picnic_pairing::{
    Fingerprint, PairingClient, PairingStatus, PairingToken, PairingUrl, QrScanner,
};

fn build_pack(path: &str, text: &str) -> Vec<u8> {
    picnic_assets::pack::write_pack(&[(path.to_owned(), text.as_bytes().into())].into()).unwrap()
}

fn read_next_report(client: &PairingClient) -> Report {
    let request = client.next_request().unwrap();
    assert_eq!(request.path, EXCHANGE_PATH);
    serde_json::from_str(&request.body.unwrap()).unwrap()
}

fn exchange_report(client: &PairingClient, packs: &[&str], commands: &[&str]) -> Report {
    let to_owned_strings = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    let reply = Reply {
        client_id: 7,
        packs: to_owned_strings(packs),
        commands: to_owned_strings(commands),
        ..Reply::default()
    };
    let report = read_next_report(client);
    client.handle_response(200, &serde_json::to_vec(&reply).unwrap());
    report
}

fn respond_to_pack_request(client: &PairingClient, name: &str, status: u16, body: &[u8]) {
    let path = client.next_request().unwrap().path;
    assert_eq!(path, format!("pairing/packs/{name}"));
    client.handle_response(status, body);
}

fn take_command_texts(client: &PairingClient) -> Vec<String> {
    let commands = client.take_commands();
    commands
        .iter()
        .map(|command| command.as_str().to_owned())
        .collect()
}

#[test]
fn edit_downloads_only_changed_pack_and_defers_commands() {
    let client = PairingClient::default();
    assert_eq!(
        exchange_report(&client, &["words", "media"], &[]).client_id,
        None
    );
    respond_to_pack_request(&client, "words", 200, &build_pack("story.ron", "old"));
    assert!(!client.has_reloaded_story());
    respond_to_pack_request(&client, "media", 200, &build_pack("a.ogg", "voice"));
    assert_eq!(client.take_reloaded_story().unwrap().files.len(), 2);
    assert_eq!(
        exchange_report(&client, &["words", "media"], &[]).client_id,
        Some(7)
    );
    assert!(!client.has_reloaded_story());

    exchange_report(&client, &["stale", "media"], &["Jump(One)"]);
    respond_to_pack_request(&client, "stale", 404, b"");
    exchange_report(&client, &["edited", "media"], &["Jump(Two)"]);
    assert!(take_command_texts(&client).is_empty());
    respond_to_pack_request(&client, "edited", 200, &build_pack("story.ron", "new"));
    assert_eq!(take_command_texts(&client), ["Jump(One)", "Jump(Two)"]);
    let files = client.take_reloaded_story().unwrap().files;
    assert_eq!(*files["story.ron"], *b"new");
    assert_eq!(*files["a.ogg"], *b"voice");
}

#[test]
fn resends_unacknowledged_report_before_newer_lines() {
    let client = PairingClient::default();
    client.push_transcript_line("first");
    let failed_report = read_next_report(&client);
    client.handle_failure("the Wi-Fi dropped".into());
    assert_eq!(
        client.status(),
        PairingStatus::Disconnected("the Wi-Fi dropped".into())
    );
    (0..1500).for_each(|line_index| client.push_transcript_line(&line_index.to_string()));
    let resent_report = exchange_report(&client, &[], &[]);
    assert_eq!(
        (resent_report.sequence_number, resent_report.lines),
        (failed_report.sequence_number, failed_report.lines)
    );
    assert_eq!(client.status(), PairingStatus::Paired);
    let next_report = read_next_report(&client);
    assert_eq!(
        next_report.sequence_number,
        failed_report.sequence_number + 1
    );
    assert_eq!(
        (next_report.lines.len(), &*next_report.lines[999]),
        (1000, "1499")
    );
}

#[test]
fn retries_invalid_responses_and_closes_on_rejection() {
    let client = PairingClient::default();
    for (status, body) in [(200, "<html>"), (500, "")] {
        read_next_report(&client);
        client.handle_response(status, body.as_bytes());
        assert!(matches!(client.status(), PairingStatus::Disconnected(_)));
    }
    exchange_report(&client, &["words"], &[]);
    respond_to_pack_request(&client, "words", 200, b"PK");
    assert!(
        matches!(client.status(), PairingStatus::Disconnected(_)) && !client.has_reloaded_story()
    );

    for (status, expected_text) in [(401, "refused"), (409, "Another phone"), (426, "versions")] {
        let client = PairingClient::default();
        read_next_report(&client);
        client.handle_response(status, b"");
        client.handle_failure("a late failure".into());
        assert!(
            matches!(client.status(), PairingStatus::Closed(reason) if reason.contains(expected_text))
        );
        assert!(client.next_request().is_none());
    }
}

fn create_pairing_url() -> PairingUrl {
    PairingUrl {
        address: "192.168.100.200:8643".parse().unwrap(),
        token: PairingToken::generate().unwrap(),
        fingerprint: Some(Fingerprint::from_certificate(b"abc")),
    }
}

#[test]
fn token_matches_only_its_own_hex_text() {
    let (token, other_token) = (
        PairingToken::generate().unwrap(),
        PairingToken::generate().unwrap(),
    );
    let text = token.to_string();
    assert!(text.len() == 32 && token.matches(&text));
    let last_digit = if text.ends_with('0') { "1" } else { "0" };
    let (altered_token, overlong_token) = (text[..31].to_owned() + last_digit, text.clone() + "00");
    for invalid_token in [
        "",
        &text[..30],
        &altered_token,
        &overlong_token,
        &other_token.to_string(),
        "é",
    ] {
        assert!(!token.matches(invalid_token), "{invalid_token}");
    }
}

#[test]
fn pairing_url_requires_private_address_token_and_fingerprint() {
    let url = create_pairing_url().to_string();
    assert_eq!(url.parse::<PairingUrl>().unwrap().to_string(), url);
    assert!(url.contains("&key=ba7816bf8f01cfea"), "SHA-256: {url}");
    for (invalid_url, expected_text) in [
        (url.replace("192.168.100", "203.0.113"), "public address"),
        (
            url.replace("192.168.100.200", "example.org"),
            "invalid pairing URL",
        ),
        (url.replace("https", "http"), "invalid pairing URL"),
        (url.replace("#code=", "#code=0"), "no 32-digit `code`"),
        (url.split('#').next().unwrap().into(), "no 32-digit `code`"),
        (url.split('&').next().unwrap().into(), "no 64-digit `key`"),
    ] {
        let message = invalid_url.parse::<PairingUrl>().err().unwrap().to_string();
        assert!(message.contains(expected_text), "{invalid_url}: {message}");
    }
}

/// Renders `text` as a low-contrast, tilted QR code in a 640x480 frame and returns the scanner's
/// result.
fn scan_qr_code(text: &str) -> anyhow::Result<PairingUrl> {
    let code = qrcode::QrCode::new(text).unwrap();
    let (side, modules) = (code.width() as f32, code.to_colors());
    let render_pixel = |index: usize| {
        let (x, y) = ((index % 640) as f32 - 320.0, (index / 640) as f32 - 240.0);
        let scale = 6.0 * (1.0 + x / 4000.0);
        let [column, row] =
            [y + 0.2 * x, 0.2 * y - x].map(|coordinate| coordinate / scale + side / 2.0);
        let is_inside = [column, row]
            .iter()
            .all(|coordinate| (0.0..side).contains(coordinate));
        let get_module = || modules[row as usize * code.width() + column as usize];
        if is_inside {
            get_module().select(60, 170)
        } else {
            170
        }
    };
    let frame: Vec<u8> = (0..640 * 480).map(render_pixel).collect();
    let scanner = QrScanner::spawn().unwrap();
    scanner.submit_frame([640, 481], &frame);
    for _ in 0..3000 {
        scanner.submit_frame([640, 480], &frame);
        std::thread::sleep(Duration::from_millis(10));
        if let Some(result) = scanner.poll_result() {
            return result;
        }
    }
    panic!("the scanner decoded no QR code in 3000 frames");
}

#[test]
fn scanner_decodes_pairing_url_and_rejects_other_urls() {
    let url = create_pairing_url().to_string();
    assert_eq!(scan_qr_code(&url).unwrap().to_string(), url);
    assert!(scan_qr_code("https://example.org/picnic/").is_err());
}
