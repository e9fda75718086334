//! End-to-end tests that run the `picnic` binary.

#[cfg(feature = "player")]
mod cast;
mod charsets;
mod check_command;
mod diagnostics;
mod dialogue_commands;
mod docs;
#[cfg(feature = "player")]
mod episodes;
#[cfg(feature = "player")]
mod headless_rendering;
mod help;
mod imports;
mod languages;
mod media_files;
mod models;
mod outputs;
mod pack_command;
mod pack_contents;
mod pairing;
mod print_command;
mod printed_tiles;
mod publish_command;
mod published_site;
mod rehearse_command;
mod serve_command;
#[cfg(all(feature = "player", target_os = "linux"))]
mod studio;
mod support;
mod tiles;
mod track_command;
#[cfg(unix)]
mod tutorial;
#[cfg(unix)]
mod untrusted_stories;
mod v1_compatibility;
mod voice_command;
#[cfg(all(feature = "player", target_os = "linux"))]
mod window;
#[cfg(all(feature = "player", target_os = "linux"))]
mod window_driver;
