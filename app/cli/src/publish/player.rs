//! Finds and reads the web player: the part of a site that has no story, which
//! web/tools/assemble.ts writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use picnic_locale::fonts::EXTENDED_FONT;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::colour::Colour;
use super::output_directory::is_plain_relative_path;
use super::site_files::{SiteFiles, format_hash};
use crate::input;

/// `FORMAT` in web/tools/assemble.ts.
const FORMAT: u32 = 2;
const VERSION: &str = env!("CARGO_PKG_VERSION");
const DEFAULT_PATH: &str = "web/player";
const DESCRIPTION_PATH: &str = "player.json";
const STYLE_NAME: &str = "style.css";
const MAX_FILE_BYTES: usize = 64 << 20;

/// The fields that every format of the description has.
#[derive(Deserialize)]
struct Header {
    format: u32,
    version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    /// The files under `build/`, which refer to each other by relative paths.
    build_files: Vec<String>,
    /// The path of each compressed module, by its name among the page's scripts.
    modules: BTreeMap<String, String>,
    /// The path of each built-in marker, by the path under which the player reads it.
    markers: BTreeMap<String, String>,
}

pub struct Player {
    directory: PathBuf,
    description: Description,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Module {
    path: String,
    byte_count: usize,
}

/// `modules`, `markers` and `fontPath` of `BuildManifest` in web/src/manifest.d.ts.
pub struct PlayerPaths {
    pub modules: BTreeMap<String, Module>,
    pub markers: BTreeMap<String, String>,
    /// The extended font, which is downloaded only when a text needs it.
    pub font: String,
}

impl PlayerPaths {
    pub fn list_paths(&self) -> impl Iterator<Item = String> {
        let module_paths = self.modules.values().map(|module| &module.path);
        module_paths.chain(self.markers.values()).cloned()
    }
}

impl Player {
    /// Opens the player in `directory`, or else the first usable one of the default locations.
    pub fn open(directory: Option<&Path>) -> Result<Self> {
        let candidates = directory.map_or_else(list_default_directories, |path| vec![path.into()]);
        let mut failures = String::new();
        for candidate in candidates {
            match Self::open_directory(&candidate) {
                Ok(player) => return Ok(player),
                Err(error) => failures += &format!("\n    {}: {error:#}", candidate.display()),
            }
        }
        let destination = match get_user_directory() {
            Some(path) => format!(
                "Pass that directory as --player, or copy it to {}",
                path.display()
            ),
            None => "Pass that directory as --player.".to_owned(),
        };
        bail!(
            "a site needs the web player of Picnic {VERSION}, which was not found:{failures}\n\
            To get it, do one of these:\n    \
            extract picnic-player.zip, from the release of Picnic {VERSION};\n    \
            run `scripts/build-web --player-only` in a checkout of Picnic, which needs Node.js 26 and writes {DEFAULT_PATH}.\n\
            {destination}"
        )
    }

    fn open_directory(directory: &Path) -> Result<Self> {
        let path = directory.join(DESCRIPTION_PATH);
        ensure!(path.exists(), "no {DESCRIPTION_PATH}");
        let bytes = input::read_file(&path, MAX_FILE_BYTES)?;
        let Header { format, version } =
            serde_json::from_slice(&bytes).context(DESCRIPTION_PATH)?;
        // The player compiles each story again, so it must accept what this program accepts.
        ensure!(
            (format, version.as_str()) == (FORMAT, VERSION),
            "the player has version {version:?} and format {format}; expected {VERSION:?} and {FORMAT}"
        );
        Ok(Self {
            directory: directory.to_owned(),
            description: serde_json::from_slice(&bytes).context(DESCRIPTION_PATH)?,
        })
    }

    /// Adds the modules and every built-in marker, since a pack that a parent imports may use any.
    pub fn add_assets(&self, files: &mut SiteFiles) -> Result<PlayerPaths> {
        let mut add_asset = |path: &str, extension| -> Result<Module> {
            let bytes = self.read_file(path)?;
            let name = Path::new(path)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            Ok(Module {
                byte_count: bytes.len(),
                path: files.add_asset(&name, "", extension, bytes),
            })
        };
        let modules = (self.description.modules.iter())
            .map(|(name, path)| Ok((name.clone(), add_asset(path, "bin")?)))
            .collect::<Result<_>>()?;
        let markers = (self.description.markers.iter())
            .map(|(key, path)| Ok((key.clone(), add_asset(path, "webp")?.path)))
            .collect::<Result<_>>()?;
        let font = files.add_asset("font", "", "ttf", EXTENDED_FONT.to_vec());
        Ok(PlayerPaths {
            modules,
            markers,
            font,
        })
    }

    /// Adds the scripts, styles and typeface. Returns their directory, and their paths.
    pub fn add_build_files(
        &self,
        files: &mut SiteFiles,
        colour: Colour,
    ) -> Result<(String, Vec<String>)> {
        let (mut entries, mut file_hashes) = (Vec::new(), String::new());
        for name in &self.description.build_files {
            let mut bytes = self.read_file(&format!("build/{name}"))?;
            // The page's content security policy forbids an inline style.
            if name == STYLE_NAME {
                bytes.extend(format!(":root{{--site-colour:{colour}}}\n").bytes());
            }
            file_hashes += &format!("{name} {}\n", format_hash(&bytes));
            entries.push((name, bytes));
        }
        let directory = format!("builds/{}", format_hash(file_hashes.as_bytes()));
        let paths = (entries.into_iter())
            .map(|(name, bytes)| files.add_file(&format!("{directory}/{name}"), bytes))
            .collect();
        Ok((directory, paths))
    }

    pub fn read_template(&self) -> Result<String> {
        Ok(String::from_utf8(self.read_file("template.html")?)?)
    }

    pub fn read_service_worker(&self, is_preview: bool) -> Result<Vec<u8>> {
        let worker = self.read_file("offline.js")?;
        Ok(match is_preview {
            true => [self.read_file("preview.js")?, worker].concat(),
            false => worker,
        })
    }

    fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        ensure!(
            is_plain_relative_path(path),
            "{} lists {path:?}; expected a path inside its directory",
            self.directory.join(DESCRIPTION_PATH).display()
        );
        input::read_file(&self.directory.join(path), MAX_FILE_BYTES)
            .context("the web player is incomplete")
    }
}

fn list_default_directories() -> Vec<PathBuf> {
    let checkout_directory = find_installed_checkout().map(|path| path.join(DEFAULT_PATH));
    [
        Some(input::find_site_directory(DEFAULT_PATH)),
        checkout_directory,
        get_user_directory(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn get_user_directory() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("picnic").join("player"))
}

/// Returns the local checkout from which `cargo install` built this program. It is read from Cargo's
/// record, so that no path of the building machine is compiled into a release.
fn find_installed_checkout() -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct InstallRecord {
        /// Each key is `NAME VERSION (KIND+URL)`.
        installs: BTreeMap<String, IgnoredAny>,
    }

    let executable = std::env::current_exe().ok()?.canonicalize().ok()?;
    let record_path = executable.parent()?.with_file_name(".crates2.json");
    let record: InstallRecord = serde_json::from_slice(&std::fs::read(record_path).ok()?).ok()?;
    let package_id = record
        .installs
        .into_keys()
        .find(|id| id.starts_with("picnic "))?;
    let url_prefix = if cfg!(windows) {
        "+file:///"
    } else {
        "+file://"
    };
    let (_, url_path) = package_id.strip_suffix(')')?.split_once(url_prefix)?;
    let path = percent_decode_str(url_path.split(['?', '#']).next()?).decode_utf8();
    Some(path.ok()?.as_ref().into())
}
