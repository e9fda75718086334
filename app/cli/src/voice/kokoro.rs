//! The Kokoro synthesiser, in its own Python virtual environment. Its phonemiser, eSpeak NG, is
//! GPL-licensed, so it runs only as a subprocess and is never distributed.

use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use picnic_assets::voice_over::hash_bytes;
use serde_json::json;

use super::mastering::{SAMPLE_RATE, check_encoder, encode_opus, trim_silence};
use super::request::SynthesisRequest;
use super::synthesis::Synthesiser;

const PIP_REQUIREMENTS: &str = include_str!("engine/requirements.txt");
const DOWNLOAD_SCRIPT: &str = include_str!("engine/download.py");
/// The Python program, by file name.
const ENGINE_FILES: [(&str, &[u8]); 7] = [
    ("__main__.py", include_bytes!("engine/__main__.py")),
    ("convolution.py", include_bytes!("engine/convolution.py")),
    (
        "interjections.py",
        include_bytes!("engine/interjections.py"),
    ),
    ("model.py", include_bytes!("engine/model.py")),
    ("phonemes.py", include_bytes!("engine/phonemes.py")),
    ("styles.npz", include_bytes!("engine/styles.npz")),
    ("vocoder.py", include_bytes!("engine/vocoder.py")),
];
const MODEL_REPOSITORY: &str = "onnx-community/Kokoro-82M-v1.0-ONNX";
/// Paths in `MODEL_REPOSITORY` with their SHA-256, in the order of the program's arguments.
const MODEL_FILES: [(&str, &str); 2] = [
    (
        "onnx/model.onnx",
        "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
    ),
    (
        "tokenizer.json",
        "77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34",
    ),
];
/// Maximum line length, which exceeds any 60-second line.
const MAX_LINE_CHARS: usize = 1200;

pub struct Kokoro {
    cache_directory: PathBuf,
    process: Option<EngineProcess>,
}

impl Kokoro {
    pub fn new(cache_directory: PathBuf) -> Self {
        Self {
            cache_directory,
            process: None,
        }
    }

    fn get_venv_directory(&self) -> PathBuf {
        let hash = hash_bytes(PIP_REQUIREMENTS.as_bytes());
        self.cache_directory
            .join(format!("venv-{:08x}", hash as u32))
    }

    /// Returns a Python command in isolated mode, so that nothing is imported from the working
    /// directory.
    fn build_python_command(&self) -> Command {
        let program = if cfg!(windows) {
            "Scripts/python.exe"
        } else {
            "bin/python"
        };
        let mut command = Command::new(self.get_venv_directory().join(program));
        command.arg("-I");
        command
    }

    fn install_packages(&self) -> Result<()> {
        let (venv_directory, marker_path) = (
            self.get_venv_directory(),
            self.get_venv_directory().join("ready"),
        );
        // An upgrade of the system's Python breaks an environment.
        let can_import = || {
            (self
                .build_python_command()
                .args(["-c", "import onnxruntime"])
                .output())
            .is_ok_and(|output| output.status.success())
        };
        if marker_path.exists() && can_import() {
            return Ok(());
        }
        eprintln!(
            "Setting up the synthesiser in {}, once",
            venv_directory.display()
        );
        let python = if cfg!(windows) { "python" } else { "python3" };
        run_subprocess(
            Command::new(python)
                .args(["-I", "-m", "venv", "--clear"])
                .arg(&venv_directory),
        )
        .context(
            "recording needs Python 3 with venv (python3-venv on Debian); install it and try again",
        )?;
        run_subprocess(
            self.build_python_command()
                .args(["-m", "pip", "install", "--quiet", "--only-binary=:all:"])
                .args(PIP_REQUIREMENTS.lines()),
        )
        .context(
            "cannot install the synthesiser's packages; installation requires network access",
        )?;
        fs::write(&marker_path, "")
            .with_context(|| format!("cannot write {}", marker_path.display()))
    }

    /// Downloads one of `MODEL_FILES` unless it is cached, and returns its path.
    fn download_model_file(&self, (repository_path, checksum): (&str, &str)) -> Result<PathBuf> {
        let endpoint =
            std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let endpoint = endpoint.trim_end_matches('/');
        let url = format!("{endpoint}/{MODEL_REPOSITORY}/resolve/main/{repository_path}");
        let file_name = format!("{}-{}", &checksum[..8], repository_path.replace('/', "-"));
        let path = self.cache_directory.join(file_name);
        run_subprocess(
            self.build_python_command()
                .args(["-c", DOWNLOAD_SCRIPT, &url, checksum])
                .arg(&path),
        )
        .context("cannot download the speech model; the first download requires network access")?;
        Ok(path)
    }

    /// Writes `ENGINE_FILES`, and returns their directory.
    fn write_engine(&self) -> io::Result<PathBuf> {
        let directory = self.cache_directory.join("engine");
        fs::create_dir_all(&directory)?;
        for (name, bytes) in ENGINE_FILES {
            fs::write(directory.join(name), bytes)?;
        }
        Ok(directory)
    }
}

impl Synthesiser for Kokoro {
    fn start_engine(&mut self) -> Result<()> {
        check_encoder()?;
        self.install_packages()?;
        let mut command = self.build_python_command();
        let engine_directory = (self.write_engine())
            .with_context(|| format!("cannot write in {}", self.cache_directory.display()))?;
        command.arg(engine_directory);
        for file in MODEL_FILES {
            command.arg(self.download_model_file(file)?);
        }
        self.process = Some(EngineProcess::spawn(command).context("cannot start the synthesiser")?);
        Ok(())
    }

    fn synthesise_line(&mut self, request: &SynthesisRequest) -> Result<Vec<u8>> {
        let sentences = request.sentences.iter();
        let char_count: usize = sentences
            .map(|sentence| sentence.text.chars().count())
            .sum();
        ensure!(
            char_count <= MAX_LINE_CHARS,
            "the line has {char_count} characters, over the limit of {MAX_LINE_CHARS}; split it"
        );
        let process = (self.process.as_mut()).context("the synthesiser is not running")?;
        let (model_speed, tempo) = request.split_speed();
        let (mut samples, mut pause_seconds) = (Vec::new(), 0.0);
        for sentence in &request.sentences {
            let sentence_samples = process
                .request_samples(&json!({
                    "text": sentence.text,
                    "voices": request.voices,
                    "dialect": request.dialect,
                    "speed": model_speed,
                }))
                .context("the synthesiser failed")?;
            samples.resize(samples.len() + (pause_seconds * SAMPLE_RATE) as usize, 0.0);
            samples.extend(trim_silence(&sentence_samples));
            pause_seconds = sentence.pause_seconds / model_speed;
        }
        encode_opus(&samples, request.pitch_shift, tempo)
    }
}

/// Runs `command` with its output on standard error. Fails on a non-zero exit status.
fn run_subprocess(command: &mut Command) -> Result<()> {
    let status = command.stdin(Stdio::null()).stdout(io::stderr()).status()?;
    ensure!(status.success(), "the Python subprocess failed ({status})");
    Ok(())
}

/// A running `engine/__main__.py` subprocess.
struct EngineProcess {
    child: Child,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
}

impl EngineProcess {
    fn spawn(mut python: Command) -> Result<Self> {
        let mut child = python
            // Otherwise glibc maps and unmaps memory for each of the vocoder's arrays.
            .env("MALLOC_MMAP_THRESHOLD_", "33000000")
            .env("MALLOC_TRIM_THRESHOLD_", "1000000000")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (stdin, stdout) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("the Python process has no stdin or stdout pipe")?;
        Ok(Self {
            child,
            stdin,
            stdout: BufReader::new(stdout),
        })
    }

    fn request_samples(&mut self, request: &serde_json::Value) -> Result<Vec<f32>> {
        // Not an `io::Error`, because `main` treats `BrokenPipe` as a closed stdout and exits with
        // success.
        ensure!(
            writeln!(self.stdin, "{request}").is_ok(),
            "cannot write a request to the Python process's stdin"
        );
        let sample_count = u32::from_le_bytes(self.read_word()?);
        let samples = (0..sample_count).map(|_| self.read_word().map(f32::from_le_bytes));
        samples.collect()
    }

    fn read_word(&mut self) -> Result<[u8; 4]> {
        let mut word = [0; 4];
        ensure!(
            self.stdout.read_exact(&mut word).is_ok(),
            "the Python process closed its stdout before the end of the response"
        );
        Ok(word)
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
