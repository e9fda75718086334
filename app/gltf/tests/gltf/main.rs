//! Loads generated glTF files through the public API.

mod animation;
mod builder;
mod clip_names;
mod compatibility;
mod files;
mod invalid_files;
mod loading;
mod locomotion;
mod story_options;
mod support;
