//! Checks that the schemas write exactly the bytes that released versions wrote.

use std::path::Path;

use crate::{Log, Save};

fn read_fixture(relative_path: &str) -> String {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v1");
    std::fs::read_to_string(directory.join(relative_path)).unwrap()
}

#[test]
fn released_saves_round_trip_byte_for_byte() {
    let names = [
        "dialogue",
        "dominoes",
        "flashback",
        "intervals",
        "premiere",
        "tree",
        "web",
    ];
    for name in names {
        let expected = read_fixture(&format!("saves/{name}.save.ron"));
        let save = Save::from_bytes(name, expected.as_bytes()).unwrap();
        assert_eq!(save.to_ron(), expected.trim_end(), "fixture {name}");
    }
}

#[test]
fn released_log_round_trips_byte_for_byte() {
    let expected = read_fixture("store/log.ron");
    let log = Log::from_bytes("log.ron", expected.as_bytes()).unwrap();
    assert_eq!(log.to_ron(), expected.trim_end());
    assert_eq!(log.to_csv(), read_fixture("log.csv"));
}
