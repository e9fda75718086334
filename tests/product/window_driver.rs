//! Runs the app's window on an Xvfb display and sends it mouse and keyboard input.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::support::TestWorkspace;

/// A generous timeout whose only purpose is to stop a failing test from hanging.
pub const TIMEOUT: Duration = Duration::from_secs(240);

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct WindowDriver {
    pub transcript: Receiver<String>,
    pub received_lines: Vec<String>,
    display: String,
    _processes: (KillOnDrop, KillOnDrop),
    pub workspace: TestWorkspace,
}

impl WindowDriver {
    /// Launches `picnic play` with `arguments` in a 640x360 window.
    pub fn launch_player(workspace: TestWorkspace, arguments: &str) -> Self {
        Self::launch_app(
            workspace,
            &format!("play --size 640x360 --seed 1 {arguments}"),
            "640x360",
        )
    }

    pub fn launch_app(workspace: TestWorkspace, arguments: &str, screen_size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(
            format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {screen_size}x24").split(' '),
        );
        let mut server = KillOnDrop(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let mut display_number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap())
            .read_line(&mut display_number)
            .unwrap();
        let display = format!(":{}", display_number.trim());

        let mut app = workspace.build_command(&[]);
        app.args(arguments.split(' '));
        app.env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let mut app = KillOnDrop(app.stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(app.0.stdout.take().unwrap()).lines();
        let (sender, transcript) = mpsc::channel();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            transcript,
            received_lines: Vec::new(),
            display,
            _processes: (app, server),
            workspace,
        }
    }

    pub fn focus(&self) {
        self.run_xdotool("search --sync --onlyvisible --name Picnic windowmove 0 0 windowfocus");
    }

    pub fn wait_for_line(&mut self, text: &str) {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let remaining_time = deadline.saturating_duration_since(Instant::now());
            let line = self.transcript.recv_timeout(remaining_time);
            let line = line.unwrap_or_else(|_| {
                panic!(
                    "timed out waiting for `{text}` after:\n{}",
                    self.received_lines.join("\n")
                )
            });
            let is_match = line.contains(text);
            self.received_lines.push(line);
            if is_match {
                return;
            }
        }
    }

    /// Calls `action` with the attempt number until a transcript line contains one of `texts`, and
    /// returns that text. Retrying is needed because the app does not signal when it accepts input.
    pub fn retry_until_line<'a>(
        &mut self,
        texts: &[&'a str],
        action: impl Fn(&Self, usize),
    ) -> &'a str {
        let deadline = Instant::now() + TIMEOUT;
        for attempt in (0..).take_while(|_| Instant::now() < deadline) {
            action(self, attempt);
            while let Ok(line) = self.transcript.recv_timeout(Duration::from_millis(400)) {
                let matched_text = texts.iter().find(|&text| line.contains(text));
                self.received_lines.push(line);
                if let Some(text) = matched_text {
                    return text;
                }
            }
        }
        panic!(
            "timed out waiting for any of {texts:?} after:\n{}",
            self.received_lines.join("\n")
        );
    }

    pub fn run_xdotool(&self, commands: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool
            .args(commands.split_whitespace())
            .env("DISPLAY", &self.display);
        assert!(xdotool.status().unwrap().success());
    }

    pub fn drag_along_path(&self, path: &[[i32; 2]]) {
        let moves: Vec<_> = path
            .iter()
            .map(|[x, y]| format!("mousemove {x} {y}"))
            .collect();
        self.run_xdotool(&format!(
            "{} mousedown 1 {} mouseup 1",
            moves[0],
            moves[1..].join(" ")
        ));
    }

    pub fn drag(&self, start: [i32; 2], end: [i32; 2]) {
        let interpolate = |step_index| {
            [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * step_index / 8)
        };
        self.drag_along_path(&(0..=8).map(interpolate).collect::<Vec<_>>());
    }
}
