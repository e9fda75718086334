//! Printable PDFs: the mat at actual size, instructions for a parent, cards and paper tiles.
//!
//! [`render_story_pdfs`] prints a story and [`render_mat_pdf`] a single image. This crate does no
//! disk I/O and no 3D rendering: the caller supplies the portraits for the tiles.

mod bezier_path;
mod canvas;
mod cards;
mod compression;
mod deck;
mod document;
mod font;
mod illustrations;
mod instructions;
mod kit;
mod mat;
mod paper;
mod qr_code;
mod story;
#[cfg(test)]
mod tests;
mod tile;
mod typesetter;
mod url;

pub use paper::PaperSize;
pub use story::{list_tile_objects, render_mat_pdf, render_story_pdfs};
pub use url::MatUrl;
