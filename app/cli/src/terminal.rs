//! Renders a QR code for a terminal.

use anyhow::{Error, Result};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

/// Uses 256-colour indices that terminal themes do not remap, so the code scans on any theme.
const BLACK_ON_WHITE: &str = "\x1b[38;5;16;48;5;231m";
const RESET_COLOURS: &str = "\x1b[0m";

/// Returns `url` as newline-terminated rows of block characters, including the quiet zone.
pub fn render_qr_code(url: &str) -> Result<String> {
    let code = QrCode::new(url).map_err(Error::msg)?;
    let blocks = code.render::<Dense1x2>().build();
    let colour_line = |line| format!("{BLACK_ON_WHITE}{line}{RESET_COLOURS}\n");
    Ok(blocks.lines().map(colour_line).collect())
}
