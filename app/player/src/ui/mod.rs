//! The user interface: screens, menus and overlays.
//!
//! The parents' screens are descriptions (`parents`), shown as `bevy_ui` nodes (`widgets`) or by a web
//! page (`host`). Screens that show toys are meshes in front of the UI camera, which they queue in
//! every frame (`drawing`).

mod album;
mod bedtime;
#[cfg(feature = "designer")]
pub(crate) mod designer;
pub(crate) mod domino_hand;
mod drawer;
mod drawing;
mod episodes;
mod error_toast;
mod hints;
mod host;
mod hud;
#[cfg(not(target_arch = "wasm32"))]
mod localized_text;
mod mat_search;
mod menu;
mod notes;
mod opening;
mod parents;
mod ratings;
mod requests;
mod speech_bubble;
pub(crate) mod theme;
mod typeface;
mod widgets;

pub(crate) use bedtime::BedtimeTimer;
use bevy::prelude::*;
#[cfg(test)]
pub(crate) use drawing::stickers::StickerRoot;
#[cfg(test)]
pub(crate) use hints::{Demonstration, HandMotion, HintDisplay};
#[cfg(test)]
pub(crate) use hud::offscreen_arrow::{Arrow, ArrowTarget, OffscreenArrow};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use localized_text::LocalizedText;
pub(crate) use menu::{Menu, MenuSystems};
pub(crate) use opening::{StartInput, StartTouch};

pub(crate) fn plugin(app: &mut App) {
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(localized_text::plugin);
    app.add_plugins((
        typeface::plugin,
        drawing::plugin,
        widgets::plugin,
        menu::plugin,
        requests::plugin,
        notes::plugin,
        host::plugin,
    ))
    .add_plugins((
        error_toast::plugin,
        opening::plugin,
        speech_bubble::plugin,
        mat_search::plugin,
        hud::plugin,
        hints::plugin,
        drawer::plugin,
        parents::plugin,
        bedtime::plugin,
        domino_hand::plugin,
        episodes::plugin,
        ratings::plugin,
        album::plugin,
    ));
}
