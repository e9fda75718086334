//! Helpers for the benchmarks.

#[expect(dead_code, reason = "each benchmark uses a part of the fixtures")]
#[path = "../../test_support/mod.rs"]
pub mod test_support;

/// Returns the story named on the command line, or `bears`. Cargo adds flags of its own.
pub fn parse_story_name() -> String {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.find(|argument| !argument.starts_with('-'));
    name.unwrap_or_else(|| "bears".to_owned())
}

/// Returns the memory figure `field` of `/proc/self/status` in megabytes, or 0 if not on Linux.
pub fn read_memory_megabytes(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kilobytes = line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok());
    kilobytes.unwrap_or(0_usize) >> 10
}
