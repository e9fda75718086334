//! Runs wasm-bindgen as a library, so that the workspace's `Cargo.lock` pins it to the version of
//! the `wasm-bindgen` crate. Installing `wasm-bindgen-cli` would depend on that tool's lock file.
//! It then reorders the module's functions, which shortens its download.

mod function_order;
mod reorder;

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input_path, output_directory, output_name] = &arguments[..] else {
        bail!("usage: picnic-bindgen INPUT.wasm OUTPUT_DIRECTORY OUTPUT_NAME");
    };
    Bindgen::new()
        .input_path(input_path)
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .out_name(output_name)
        .generate(output_directory)?;
    let module_path = Path::new(output_directory).join(format!("{output_name}_bg.wasm"));
    let module = reorder::reorder_functions(&fs::read(&module_path)?)?;
    Ok(fs::write(module_path, module)?)
}
