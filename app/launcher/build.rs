//! Triggers a rebuild when a story or marker file is added or removed, which `include_dir!` does
//! not detect.

fn main() {
    println!("cargo::rerun-if-changed=../../stories");
    println!("cargo::rerun-if-changed=../../markers");
}
