//! Resolves a model's URIs to embedded data or to files in the story's directory.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::limits::MAX_BYTES;

pub enum Uri<'a> {
    /// The text after `data:`.
    Data(&'a str),
    /// A path relative to the story's directory, without `..`.
    File(String),
}

impl<'a> Uri<'a> {
    /// Parses `uri` relative to `model_path`.
    pub fn parse(model_path: &str, uri: &'a str) -> Result<Self> {
        if let Some(data) = uri.strip_prefix("data:") {
            return Ok(Self::Data(data));
        }
        let outside_error = || format!("URI {uri:.200} points outside the story's directory");
        // Percent-decodes first, so that an escaped dot or slash cannot bypass the checks.
        let path = (percent_decode_str(uri).decode_utf8_lossy()).replace('\\', "/");
        ensure!(
            !path.starts_with('/') && !path.contains(':'),
            outside_error()
        );
        let mut parts: Vec<_> = model_path.split('/').collect();
        parts.pop();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().with_context(outside_error)?,
                _ => parts.push(part),
            }
        }
        Ok(Self::File(parts.join("/")))
    }
}

pub struct ExternalFiles<'a> {
    model_path: &'a str,
    bytes_read: usize,
    read_file: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
}

impl<'a> ExternalFiles<'a> {
    pub fn new(
        model_path: &'a str,
        bytes_read: usize,
        read_file: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
    ) -> Self {
        Self {
            model_path,
            bytes_read,
            read_file,
        }
    }

    pub fn read_uri(&mut self, uri: &str) -> Result<Vec<u8>> {
        match Uri::parse(self.model_path, uri)? {
            Uri::Data(data) => (data.split_once(";base64,"))
                .and_then(|(_, text)| STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok())
                .context("data URI does not contain valid base64 after `;base64,`"),
            Uri::File(path) => {
                let bytes = (self.read_file)(&path)
                    .with_context(|| format!("cannot read external file {path:.200}"))?;
                self.bytes_read += bytes.len();
                let max_megabytes = MAX_BYTES >> 20;
                ensure!(
                    self.bytes_read <= MAX_BYTES,
                    "model and external files total {} bytes, which exceeds the limit of {max_megabytes} MB",
                    self.bytes_read
                );
                Ok(bytes)
            }
        }
    }
}
