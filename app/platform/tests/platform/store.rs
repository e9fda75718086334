use picnic_platform::{DirectoryStore, Store};

#[test]
fn saves_loads_and_removes_files_in_new_directory() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("Zoë's files/saves");
    let mut store = DirectoryStore::new(&path);
    assert_eq!(store.load("bears").unwrap(), None);
    store.save("bears", b"the long first text").unwrap();
    store.save("bears", b"second").unwrap();
    assert_eq!(store.load("bears").unwrap().unwrap(), b"second");
    let entries = path.read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".write.lock", "bears"]);
    for _ in 0..2 {
        store.remove("bears").unwrap();
        assert_eq!(store.load("bears").unwrap(), None);
    }
}

#[test]
fn failed_write_names_file_and_preserves_contents() {
    let root = tempfile::tempdir().unwrap();
    let mut store = DirectoryStore::new(root.path());
    store.save("bears", b"old").unwrap();
    std::fs::create_dir(root.path().join(".bears.draft")).unwrap();
    assert!(
        store
            .save("bears", b"new")
            .unwrap_err()
            .to_string()
            .ends_with("bears")
    );
    assert_eq!(store.load("bears").unwrap().unwrap(), b"old");
}

/// The test runs its own executable as the writer process.
#[test]
fn killed_writer_leaves_complete_file() {
    use std::process::{Command, Stdio};
    const FILE_SIZE: usize = 300_000;
    if let Some(directory) = std::env::var_os("PICNIC_SAVER") {
        let mut store = DirectoryStore::new(directory);
        for letter in (b'a'..=b'z').cycle() {
            store
                .save_in_background("save", &vec![letter; FILE_SIZE])
                .unwrap();
        }
    }
    let directory = tempfile::tempdir().unwrap();
    let mut store = DirectoryStore::new(directory.path());
    for iteration in 0..25 {
        store.save("save", b"0").unwrap();
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer
            .arg("killed_writer_leaves_complete_file")
            .env("PICNIC_SAVER", directory.path());
        let mut writer = writer.stdout(Stdio::null()).spawn().unwrap();
        while store.load("save").unwrap().unwrap() == b"0" {
            assert!(writer.try_wait().unwrap().is_none());
        }
        std::thread::sleep(std::time::Duration::from_micros(137 * iteration));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let contents = store.load("save").unwrap().unwrap();
        assert!(contents.len() == FILE_SIZE && contents.iter().all(|byte| *byte == contents[0]));
    }
    store.save("save", b"0").unwrap();
    let file_count = directory.path().read_dir().unwrap().count();
    assert_eq!(file_count, 2, "expected only the file and its lock");
}

#[test]
fn background_write_reports_error_and_completes_on_drop() {
    let root = tempfile::tempdir().unwrap();
    let mut store = DirectoryStore::new(root.path());
    let blocking_directory = root.path().join(".save.draft");
    std::fs::create_dir(&blocking_directory).unwrap();
    store.save_in_background("save", b"refused").unwrap();
    assert!(
        store
            .flush("save")
            .unwrap_err()
            .to_string()
            .ends_with("save")
    );

    std::fs::remove_dir(blocking_directory).unwrap();
    store.save_in_background("save", b"first").unwrap();
    store.save_in_background("save", b"last").unwrap();
    drop(store);
    assert_eq!(std::fs::read(root.path().join("save")).unwrap(), b"last");
}

#[test]
fn locked_concurrent_updates_all_persist() {
    let root = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for letter in *b"abc" {
            let mut store = DirectoryStore::new(root.path());
            scope.spawn(move || {
                for _ in 0..10 {
                    let _lock = store.lock().unwrap();
                    let mut contents = store.load("log").unwrap().unwrap_or_default();
                    contents.push(letter);
                    store.save("log", &contents).unwrap();
                }
            });
        }
    });
    let mut contents = std::fs::read(root.path().join("log")).unwrap();
    contents.sort_unstable();
    assert_eq!(contents, [[b'a'; 10], [b'b'; 10], [b'c'; 10]].concat());
}
