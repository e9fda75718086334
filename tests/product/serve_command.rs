//! Tests of `picnic serve`. Each server listens on loopback and stores its certificate in its own
//! workspace.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::published_site::write_player;
use crate::support::{TestWorkspace, assert_in_order, decode_qr_codes};

const LAN_OPTION: &str = "--lan=127.0.0.1";

fn create_workspace_with_site() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    workspace.write_file("web/site/index.html", "home");
    workspace
}

fn get_certificate_path(workspace: &TestWorkspace) -> PathBuf {
    workspace.path(if cfg!(target_os = "macos") {
        "Library/Application Support/picnic/serve.pem"
    } else {
        ".local/share/picnic/serve.pem"
    })
}

struct Server {
    process: Child,
    url: String,
    port: u16,
    stderr_text: String,
}

impl Server {
    fn spawn(workspace: &TestWorkspace, arguments: &[&str]) -> Self {
        let process = (workspace
            .build_command(&["serve", "--port", "0"])
            .args(arguments))
        .env("HOME", workspace.path(""))
        .env("TMPDIR", workspace.path(""))
        .env_remove("XDG_DATA_HOME")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
        let mut server = Self {
            process: process.unwrap(),
            url: String::new(),
            port: 0,
            stderr_text: String::new(),
        };
        let mut stderr_reader = BufReader::new(server.process.stderr.take().unwrap());
        while !server.stderr_text.contains("Ctrl-C") {
            let length = stderr_reader.read_line(&mut server.stderr_text).unwrap();
            assert!(
                length > 0,
                "the server exited during startup: {}",
                server.stderr_text
            );
        }
        let stdout_reader = BufReader::new(server.process.stdout.take().unwrap());
        server.url = stdout_reader.lines().next().unwrap().unwrap();
        let (_, port) = server.url.split_once("://127.0.0.1:").unwrap();
        server.port = port.strip_suffix('/').unwrap().parse().unwrap();
        server
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    fn send_request(&self, request: &str, headers: &str) -> Response {
        send_raw_request(self.connect(), request, headers)
    }

    fn get(&self, path: &str) -> Response {
        self.send_request(&format!("GET {path}"), "Accept-Encoding: br, gzip\r\n")
    }

    /// GETs `/` over TLS, trusting only the certificate in `pem`.
    fn get_over_tls(&self, pem: &[u8]) -> Response {
        let mut root_store = RootCertStore::empty();
        (root_store.add(CertificateDer::from_pem_slice(pem).unwrap())).unwrap();
        #[expect(deprecated, reason = "the same provider as the server")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let client_config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(root_store)
            .with_no_client_auth();
        let tls = ClientConnection::new(client_config.into(), Ipv4Addr::LOCALHOST.into()).unwrap();
        send_raw_request(StreamOwned::new(tls, self.connect()), "GET /", "")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Response {
    fn header(&self, name: &str) -> Option<&str> {
        (self.head.lines()).find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// Writes the request directly to `stream`, because an HTTP client library would normalise the
/// path.
fn send_raw_request(mut stream: impl Read + Write, request: &str, headers: &str) -> Response {
    let request =
        format!("{request} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n{headers}\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    Response {
        status: head[9..12].parse().unwrap(),
        head: head.into(),
        body: body.into(),
    }
}

#[test]
fn serves_content_types_and_revalidates_cache() {
    let workspace = create_workspace_with_site();
    let server = Server::spawn(&workspace, &[]);
    assert!(server.url.starts_with("http://"));
    assert_eq!(server.get("/?story=bears").body, "home");
    for (name, path, content_type) in [
        ("index.html", "/", "text/html"),
        ("a.wasm", "/a.wasm", "application/wasm"),
        ("a.js", "/a.js", "text/javascript"),
        (
            "a.webmanifest",
            "/a.webmanifest",
            "application/manifest+json",
        ),
        ("Zoë's/100%.png", "/Zo%C3%AB's/100%25.png", "image/png"),
    ] {
        workspace.write_file(&format!("web/site/{name}"), name);
        let response = server.get(path);
        assert_eq!((response.status, response.body.as_str()), (200, name));
        assert_eq!(response.header("content-type"), Some(content_type));
        assert_eq!(response.header("cache-control"), Some("no-cache"));
    }
    let etag = server.get("/").header("etag").unwrap().to_owned();
    let send_conditional_request =
        || server.send_request("GET /", &format!("If-None-Match: {etag}\r\n"));
    assert_eq!(send_conditional_request().status, 304);
    workspace.write_file("web/site/index.html", "rebuilt");
    assert_eq!(send_conditional_request().body, "rebuilt");
}

#[test]
fn serves_smallest_accepted_precompressed_variant() {
    let workspace = create_workspace_with_site();
    workspace.write_file("web/site/app.wasm", "plain");
    workspace.write_file("web/site/app.wasm.br", "br");
    workspace.write_file("web/site/app.wasm.gz", "gzip");
    let server = Server::spawn(&workspace, &[]);
    for (accept_encoding, encoding) in [
        ("gzip, deflate, br, zstd", Some("br")),
        ("gzip, deflate", Some("gzip")),
        ("br;q=0, gzip", Some("gzip")),
        ("identity", None),
        ("", None),
    ] {
        let response = server.send_request(
            "GET /app.wasm",
            &format!("Accept-Encoding: {accept_encoding}\r\n"),
        );
        assert_eq!(response.body, encoding.unwrap_or("plain"));
        assert_eq!(response.header("content-encoding"), encoding);
        assert_eq!(response.header("content-type"), Some("application/wasm"));
        assert_eq!(response.header("vary"), Some("accept-encoding"));
    }
}

#[test]
fn rejects_write_methods_and_directory_listing() {
    let workspace = create_workspace_with_site();
    workspace.write_file("web/site/stories/bears.ron", "bears");
    let server = Server::spawn(&workspace, &[]);
    let head = server.send_request("HEAD /", "");
    assert_eq!((head.status, head.body.as_str()), (200, ""));
    assert_eq!(head.header("content-length"), Some("4"));
    for method in ["POST", "PUT", "DELETE", "OPTIONS"] {
        assert_eq!(
            server
                .send_request(&format!("{method} /index.html"), "")
                .status,
            405
        );
    }
    let directory_response = server.get("/stories/");
    assert_eq!(
        (directory_response.status, directory_response.body.as_str()),
        (404, "")
    );
    for path in ["/stories", "//stories", "///stories"] {
        assert_eq!(server.get(path).header("location"), Some("/stories/"));
    }
}

#[test]
fn rejects_path_traversal_and_dot_files() {
    let workspace = create_workspace_with_site();
    for name in ["secret", "site-old/secret", "site/.env", "site/.git/config"] {
        workspace.write_file(&format!("web/{name}"), "secret");
    }
    workspace.write_file("web/site/stories/bears.ron", "bears");
    let server = Server::spawn(&workspace, &[]);
    let absolute_path = workspace.path("web/secret").display().to_string();
    let absolute_path: String = absolute_path
        .bytes()
        .map(|byte| format!("%{byte:02x}"))
        .collect();
    for path in [
        "/../secret",
        "/../site-old/secret",
        "/stories/../../secret",
        "/%2e%2e/secret",
        "/.%2E%2fsecret",
        "/%252e%252e/secret",
        "/..%5csecret",
        "/%c0%ae%c0%ae/secret",
        "/index.html%00",
        "/.env",
        "/%2eenv",
        "/.git",
        "/.git/config",
        &format!("/{absolute_path}"),
        &format!("/{}", "long".repeat(2000)),
    ] {
        for method in ["GET", "HEAD"] {
            let response = server.send_request(&format!("{method} {path}"), "");
            assert_eq!(
                (response.status, response.body.as_str()),
                (404, ""),
                "{path}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn follows_symlinks_only_within_site() {
    let workspace = create_workspace_with_site();
    for name in ["secret", "site-old/index.html", "site/.env"] {
        workspace.write_file(&format!("web/{name}"), "secret");
    }
    workspace.write_file("web/site/page/app.js", "app");
    for (link, target) in [
        (".linked site", "site"),
        ("site/inside", "index.html"),
        ("site/.hidden", "index.html"),
        ("site/file", "../secret"),
        ("site/folder", "../site-old"),
        ("site/env", ".env"),
        ("site/loop", "loop"),
        ("site/page/index.html", "../../secret"),
        ("site/page/app.js.br", "../../secret"),
        ("site/page/app.js.gz", "../../secret"),
    ] {
        std::os::unix::fs::symlink(target, workspace.path(&format!("web/{link}"))).unwrap();
    }
    workspace.run_tool("mkfifo web/site/pipe");
    let server = Server::spawn(&workspace, &["web/.linked site"]);
    assert_eq!(server.get("/inside").body, "home");
    assert_eq!(server.get("/page/app.js").body, "app");
    for path in
        "/.hidden /file /folder /folder/ /folder/index.html /env /loop /page/ /pipe".split(' ')
    {
        for method in ["GET", "HEAD"] {
            let response = server.send_request(&format!("{method} {path}"), "");
            assert_eq!(response.status, 404, "{path}");
        }
    }
}

#[cfg(unix)]
#[test]
fn previews_a_story_and_deletes_the_preview_on_interrupt() {
    let workspace = create_workspace_with_site();
    write_player(&workspace, "web/player");
    workspace.run_successfully(&["new", "lost-sock"]);
    let mut server = Server::spawn(&workspace, &["lost-sock"]);
    assert!(server.get("/").body.contains("<title>Lost Sock</title>"));
    assert_eq!(server.get("/offline.js").body, "preview.jsoffline.js");

    let list_previews = || workspace.run_tool("find . -name *-a4.pdf");
    workspace.run_tool(&format!(
        "pdftoppm -r 150 -singlefile -png {} mat",
        list_previews().trim()
    ));
    let mat = image::open(workspace.path("mat.png")).unwrap().into_luma8();
    assert_eq!(
        decode_qr_codes(&mat),
        [format!("{}?story=lost-sock", server.url)]
    );
    workspace.write_file("interrupt.sh", format!("kill -INT {}", server.process.id()));
    workspace.run_tool("sh interrupt.sh");
    assert_eq!(server.process.wait().unwrap().code(), Some(130));
    assert_eq!(list_previews(), "");

    let message = workspace.run_expecting_error(&["serve", "web/site", "--title", "Socks"]);
    assert_in_order(&message, &["web/site", "already published"]);
}

#[test]
fn reports_missing_site_and_port_in_use() {
    let workspace = TestWorkspace::new();
    workspace.write_file("notes/list.txt", "honey");
    for site in ["web/site", "notes", "notes/list.txt"] {
        let message = workspace.run_expecting_error(&["serve", site, "--port", "0"]);
        assert_in_order(&message, &[site, "no index.html", "scripts/build-web"]);
    }
    workspace.write_file("web/site/index.html", "home");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let message = workspace.run_expecting_error(&["serve", "--port", &port]);
    assert_in_order(&message, &[&port, "in use", "--port 0"]);
}

#[test]
fn terminal_qr_code_decodes_on_light_and_dark_themes() {
    let workspace = create_workspace_with_site();
    let server = Server::spawn(&workspace, &[LAN_OPTION]);
    assert!(server.url.starts_with("https://"));
    assert_in_order(&server.stderr_text, &["warns once", "install", "offline"]);
    let lines: Vec<Vec<char>> = (server.stderr_text.lines())
        .filter_map(|line| line.strip_prefix("\x1b[38;5;16;48;5;231m"))
        .map(|line| line.strip_suffix("\x1b[0m").unwrap().chars().collect())
        .collect();
    for background in [0, 255] {
        // Each character cell is 4x8 pixels, and the terminal background surrounds the code.
        let screen = image::GrayImage::from_fn(300, 300, |x, y| {
            let line = lines.get((y as usize / 8).wrapping_sub(2));
            let character = line.and_then(|line| line.get((x as usize / 4).wrapping_sub(2)));
            let dark_glyphs = ['█', if y % 8 < 4 { '▀' } else { '▄' }];
            image::Luma([character.map_or(background, |character| {
                255 * u8::from(!dark_glyphs.contains(character))
            })])
        });
        assert_eq!(decode_qr_codes(&screen), [server.url.as_str()]);
    }
}

#[cfg(unix)]
#[test]
fn certificate_is_reused_unless_exposed_or_corrupt() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = create_workspace_with_site();
    let file = get_certificate_path(&workspace);
    let serve_and_read_pem = || {
        let server = Server::spawn(&workspace, &[LAN_OPTION]);
        let pem = std::fs::read(&file).unwrap();
        assert_eq!(server.get_over_tls(&pem).body, "home");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        pem
    };
    let first_pem = serve_and_read_pem();
    assert_eq!(serve_and_read_pem(), first_pem);

    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o644)).unwrap();
    assert_ne!(
        serve_and_read_pem(),
        first_pem,
        "a key that others could read is replaced"
    );
    for corrupt_pem in [
        &first_pem[..first_pem.len() - 99],
        &first_pem[99..],
        b"",
        b"\xff\0",
    ] {
        std::fs::write(&file, corrupt_pem).unwrap();
        assert_ne!(serve_and_read_pem(), first_pem);
    }
}
