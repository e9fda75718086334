//! End-to-end tests of the headless app, with real touch recognition, tracking and audio mixing.

mod camera_director;
#[cfg(feature = "designer")]
mod designer_overlay;
mod device_errors;
mod diagnostics;
mod dialogue;
mod domino_helpers;
mod dominoes;
mod draw_calls;
mod flashbacks;
mod gltf_models;
mod hit_areas;
mod host;
mod input_feedback;
mod languages;
mod multi_stroke;
mod notes;
mod occlusion;
mod parent_menus;
mod parent_screens;
mod planner_choices;
mod play_log;
mod play_time_limit;
mod premieres;
mod random_input;
mod recent_use;
mod rendering_quality;
mod room;
mod scenery;
mod scripted_phone;
mod shared_store;
mod simulated_players;
mod small_stories;
mod speech_sync;
mod staging;
mod stored_fixtures;
mod story_picker;
mod story_sounds;
mod test_app;
#[path = "../../../test_support/mod.rs"]
mod test_support;
mod tray_toggles;
mod ui_camera;
mod virtual_table;
mod without_mat;
mod world_anchor;
