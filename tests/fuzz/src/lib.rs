//! Fuzz targets for Picnic's own parsers. Each target also exercises the value that it parses.

mod binary;
mod stories;
mod text_mutator;

pub use text_mutator::mutate_text;

/// The fuzz target for one file format.
pub struct FuzzTarget {
    /// The argument to `scripts/fuzz`, and the name of the target's findings directory.
    pub name: &'static str,
    /// Returns true if the input is accepted. Must never panic.
    pub run: fn(&[u8]) -> bool,
    /// Returns valid inputs for the initial corpus.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All fuzz targets.
pub const TARGETS: [FuzzTarget; 6] = [
    FuzzTarget {
        name: "story",
        run: stories::fuzz_story,
        seeds: stories::build_story_seeds,
    },
    FuzzTarget {
        name: "play",
        run: stories::fuzz_story,
        seeds: stories::build_play_seeds,
    },
    FuzzTarget {
        name: "stored",
        run: stories::fuzz_stored_formats,
        seeds: stories::build_stored_seeds,
    },
    FuzzTarget {
        name: "pack",
        run: binary::fuzz_pack,
        seeds: binary::build_pack_seeds,
    },
    FuzzTarget {
        name: "model",
        run: binary::fuzz_model,
        seeds: binary::build_model_seeds,
    },
    FuzzTarget {
        name: "sound",
        run: binary::fuzz_audio,
        seeds: binary::build_audio_seeds,
    },
];

/// Returns the files under `directory`, which is relative to the repository root, keyed by relative
/// path.
fn read_project_files(directory: &str) -> picnic_assets::pack::PackFiles {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(directory);
    let (mut files, mut pending_paths) =
        (picnic_assets::pack::PackFiles::new(), vec![root.clone()]);
    while let Some(path) = pending_paths.pop() {
        match (std::fs::read(&path), path.strip_prefix(&root)) {
            (Ok(bytes), Ok(relative_path)) => {
                _ = files.insert(
                    relative_path.to_string_lossy().replace('\\', "/"),
                    bytes.into(),
                )
            }
            _ => pending_paths.extend(
                path.read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path()),
            ),
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_all_seeds_and_survives_past_findings() {
        for FuzzTarget { name, run, seeds } in TARGETS {
            for (index, seed) in seeds().iter().enumerate() {
                assert!(run(seed), "seed {index} of {name} was rejected");
            }
            assert!(!run(b"\x00 no such file"), "{name}");
            for finding in read_project_files(&format!("tests/fuzz/findings/{name}")).values() {
                run(finding);
            }
        }
    }
}
