//! The libFuzzer entry point. `scripts/fuzz` builds it and selects the target with `PICNIC_TARGET`.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use picnic_fuzz::{FuzzTarget, TARGETS};

static TARGET: LazyLock<&FuzzTarget> = LazyLock::new(|| {
    let name = std::env::var("PICNIC_TARGET").unwrap_or_default();
    (TARGETS.iter().find(|target| target.name == name))
        .expect("PICNIC_TARGET should be the name of a fuzz target")
});

/// Writes the seeds to the working directory, which libFuzzer then reads as its corpus.
fn write_seed_corpus() {
    for (index, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(format!("seed-{index}"), seed)
            .expect("the corpus directory should be writable");
    }
}

fuzz_target!(init: write_seed_corpus(), |bytes: &[u8]| {
    (TARGET.run)(bytes);
});

fuzz_mutator!(
    |bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
        let mut rng = fastrand::Rng::with_seed(seed.into());
        let text = str::from_utf8(&bytes[..size])
            .ok()
            .filter(|_| rng.u8(..4) > 0);
        match text.map(|text| picnic_fuzz::mutate_text(text, &mut rng)) {
            Some(text) if text.len() <= max_size.min(bytes.len()) => {
                bytes[..text.len()].copy_from_slice(text.as_bytes());
                text.len()
            }
            _ => fuzzer_mutate(bytes, size, max_size),
        }
    }
);
