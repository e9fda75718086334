//! Triggers a rebuild when an embedded file is added or removed, which `include_dir!` does not
//! detect.

fn main() {
    println!("cargo::rerun-if-changed=stories");
    println!("cargo::rerun-if-changed=markers");
    println!("cargo::rerun-if-changed=app/cli/template");
}
