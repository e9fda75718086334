//! cpal requests AAudio's low-latency mode only with its `realtime` feature.

use std::process::Command;

fn has_realtime_feature(target: &str) -> bool {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--locked", "--package", "picnic-platform"])
        .args(["--target", target, "--invert", "cpal", "--depth", "0"])
        .args(["--format", "{f}"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).contains("realtime")
}

#[test]
fn only_android_enables_realtime_audio() {
    assert!(has_realtime_feature("aarch64-linux-android"));
    assert!(!has_realtime_feature("x86_64-unknown-linux-gnu"));
}
