//! Tests of the pack format, with our own, third-party and malformed archives.

use std::io::{Cursor, Read, Write};

use picnic_assets::pack::{MAX_ENTRIES, MAX_FILE_BYTES, PackFiles, read_pack, write_pack};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fn build_files(texts: &[(&str, &str)]) -> PackFiles {
    let to_entry = |&(path, text): &(&str, &str)| (path.to_owned(), text.as_bytes().into());
    texts.iter().map(to_entry).collect()
}

fn build_story_files() -> PackFiles {
    build_files(&[
        ("story.ron", &"(version: 1)\n".repeat(20)),
        ("arcs/Zoë's.ron", "()"),
        ("voices/Pip/hello.ogg", "OggS"),
        ("empty.txt", ""),
    ])
}

/// Builds a zip as a streaming writer would, with data descriptors. A directory's path ends in `/`.
fn build_zip(texts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new_stream(Vec::new());
    zip.set_comment("zipped by hand").unwrap();
    for (path, text) in texts {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn get_read_error(pack: &[u8]) -> String {
    format!("{:#}", read_pack(pack).unwrap_err())
}

/// Overwrites the bytes at `offset` in every central directory header with `field`.
fn patch_central_headers(mut zip: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    for position in 0..zip.len() {
        if zip[position..].starts_with(b"PK\x01\x02") {
            zip[position + offset..][..field.len()].copy_from_slice(field);
        }
    }
    zip
}

fn patch_declared_size(size: usize, zip: Vec<u8>) -> Vec<u8> {
    patch_central_headers(zip, 24, &u32::try_from(size).unwrap().to_le_bytes())
}

#[test]
fn round_trips_as_standard_zip_without_timestamps() {
    let pack = write_pack(&build_story_files()).unwrap();
    assert_eq!(read_pack(&pack).unwrap(), build_story_files());
    let mut zip = ZipArchive::new(Cursor::new(pack)).unwrap();
    assert_eq!(zip.len(), build_story_files().len() + 1);
    for (path, expected) in build_story_files()
        .into_iter()
        .chain(build_files(&[("pack-version", "1\n")]))
    {
        let (mut to_entry, mut bytes) = (zip.by_name(&path).unwrap(), Vec::new());
        to_entry.read_to_end(&mut bytes).unwrap();
        assert_eq!(bytes, *expected, "{path}");
        assert_eq!(to_entry.last_modified().unwrap().year(), 1980);
    }
}

#[test]
fn preserves_common_directory_prefix() {
    let voices = build_files(&[("voices/a.ogg", "a"), ("voices/b.ogg", "b")]);
    assert_eq!(read_pack(&write_pack(&voices).unwrap()).unwrap(), voices);
    assert_eq!(
        read_pack(&write_pack(&build_files(&[])).unwrap()).unwrap(),
        build_files(&[])
    );
}

#[test]
fn excludes_hidden_files_and_nested_packs() {
    let mut files_with_extras = build_story_files();
    files_with_extras.extend(build_files(&[
        (".git/config", "private"),
        ("old.PICNIC", "PK"),
        ("pack-version", "7"),
    ]));
    assert_eq!(
        write_pack(&files_with_extras).unwrap(),
        write_pack(&build_story_files()).unwrap()
    );
}

#[test]
fn reads_user_zipped_directory() {
    let expected = build_files(&[("story.ron", "story"), ("arcs/a.ron", "arc")]);
    let macos_zip = build_zip(&[
        ("My story/", ""),
        ("My story/story.ron", "story"),
        ("My story/.DS_Store", "litter"),
        ("My story/arcs/", ""),
        ("My story/arcs/a.ron", "arc"),
        ("__MACOSX/My story/._story.ron", "litter"),
    ]);
    assert_eq!(read_pack(&macos_zip).unwrap(), expected);
    let flat_zip = build_zip(&[("arcs/a.ron", "arc"), ("story.ron", "story")]);
    assert_eq!(read_pack(&flat_zip).unwrap(), expected);
}

#[test]
fn windows_separators_and_system_files_are_accepted() {
    let expected = build_files(&[("story.ron", "story"), ("arcs/a.ron", "arc")]);
    for (prefix, separator) in [("s\\", "\\"), ("", "\\"), ("./", "/"), ("s/", "/")] {
        let paths = [
            "arcs|",
            "story.ron",
            "arcs|a.ron",
            "Icon\r",
            "arcs|Thumbs.db",
        ]
        .map(|path| format!("{prefix}{}", path.replace('|', separator)));
        let mut entries: Vec<_> = (paths.iter().map(String::as_str))
            .zip(["", "story", "arc", "", "cache"])
            .collect();
        entries.extend([
            ("__MACOSX/s/._Icon\r", "icon"),
            ("Desktop.ini", ""),
            ("./", ""),
        ]);
        assert_eq!(
            read_pack(&build_zip(&entries)).unwrap(),
            expected,
            "{prefix}"
        );
    }
    let message = get_read_error(&build_zip(&[("arcs/a.ron", ""), ("arcs\\a.ron", "")]));
    assert!(message.contains("paths must be unique"), "{message}");
}

#[test]
fn names_without_the_utf8_flag_are_decoded_as_utf8_or_cp437() {
    for (raw_name, expected) in [
        (&b"Caf\x82.ron"[..], "Café.ron"),
        ("Café.ron".as_bytes(), "Café.ron"),
        ("Cafe\u{301}.ron".as_bytes(), "Cafe\u{301}.ron"),
    ] {
        let placeholder = "x".repeat(raw_name.len());
        let zip = patch_central_headers(build_zip(&[(&placeholder, "text")]), 46, raw_name);
        assert_eq!(read_pack(&zip).unwrap(), build_files(&[(expected, "text")]));
    }
}

#[test]
fn zip64_is_read_within_the_same_limits() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().large_file(true);
    zip.start_file("story.ron", options).unwrap();
    zip.write_all(b"story").unwrap();
    let mut zip = zip.finish().unwrap().into_inner();
    assert_eq!(
        read_pack(&zip).unwrap(),
        build_files(&[("story.ron", "story")])
    );

    // The last Zip64 extra field is the central directory's, and begins with the size.
    let field_offset = zip
        .windows(4)
        .rposition(|bytes| bytes == [1, 0, 16, 0])
        .unwrap();
    zip[field_offset + 4..][..8].copy_from_slice(&(1u64 << 40).to_le_bytes());
    let expected = "story.ron has 1099511627776 bytes, over the limit of 64 MB for one file";
    assert_eq!(get_read_error(&zip), expected);
}

#[test]
fn reports_newer_version_before_other_errors() {
    for prefix in ["", "story/"] {
        let (version, invalid_path) = (format!("{prefix}pack-version"), format!("{prefix}a//b"));
        let version_error = get_read_error(&build_zip(&[(&invalid_path, ""), (&version, "2\n")]));
        assert!(
            version_error.contains("format version 2; expected at most 1"),
            "{version_error}"
        );
    }
    let parse_error = get_read_error(&build_zip(&[("pack-version", "soon")]));
    assert!(
        parse_error.contains("does not hold a version"),
        "{parse_error}"
    );
}

#[test]
fn rejects_path_traversal() {
    for path in [
        "../story.ron",
        "arcs/../../a.ron",
        "/etc/story.ron",
        "C:/story.ron",
        "arcs//a.ron",
        "a\u{1b}[2J.ron",
    ] {
        let message = get_read_error(&build_zip(&[("story.ron", ""), (path, "")]));
        assert!(message.contains(&format!("{path:?}")), "{message}");
    }
    for (path, expected) in [
        ("..\\a.ron", "../a.ron"),
        ("\\\\host\\a.ron", "//host/a.ron"),
        ("C:\\a.ron", "C:/a.ron"),
        ("./../Icon\r", "../Icon\r"),
    ] {
        let message = get_read_error(&build_zip(&[("story.ron", ""), (path, "")]));
        assert!(message.contains(&format!("{expected:?}")), "{message}");
    }
    assert!(write_pack(&build_files(&[("arcs\\a.ron", "")])).is_err());
}

#[test]
fn rejects_symlinks_encryption_and_duplicate_names() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    (zip.add_symlink("story.ron", "elsewhere", SimpleFileOptions::default())).unwrap();
    let symlink_error = get_read_error(zip.finish().unwrap().get_ref());
    assert!(
        symlink_error.contains("\"story.ron\" is a symbolic link"),
        "{symlink_error}"
    );

    let encryption_error = get_read_error(&patch_central_headers(build_zip(&[("a", "")]), 8, &[1]));
    assert!(
        encryption_error.contains("is encrypted"),
        "{encryption_error}"
    );

    let mixed_case_zip = build_zip(&[("a.ron", ""), ("A.ron", "")]);
    for duplicate_zip in [
        mixed_case_zip.clone(),
        patch_central_headers(mixed_case_zip, 46, b"a"),
    ] {
        assert!(get_read_error(&duplicate_zip).contains("paths must be unique"));
    }
}

#[test]
fn checks_limits_before_extraction() {
    // The declared sizes are false, so extracting an entry would give a different error.
    let oversized_zip = patch_declared_size(MAX_FILE_BYTES + 1, build_zip(&[("a", "")]));
    assert_eq!(
        get_read_error(&oversized_zip),
        "a has 67108865 bytes, over the limit of 64 MB for one file"
    );
    let five_file_zip = build_zip(&["a", "b", "c", "d", "e"].map(|path| (path, "")));
    assert_eq!(
        get_read_error(&patch_declared_size(MAX_FILE_BYTES, five_file_zip)),
        "the pack's uncompressed size is at least 335544320 bytes, over the limit of 256 MB"
    );
    let names: Vec<_> = (0..=MAX_ENTRIES)
        .map(|index| format!("{index}.png"))
        .collect();
    let entries: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
    let mut zip = ZipWriter::new_stream(Vec::new());
    let stored_options =
        SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (names.iter()).for_each(|name| zip.start_file(name, stored_options).unwrap());
    let count_error = get_read_error(&zip.finish().unwrap().into_inner());
    // `write_pack` adds the version file, so both archives have the same entry count.
    assert_eq!(
        count_error,
        "the pack has 20001 entries, over the limit of 20000"
    );
    assert_eq!(
        write_pack(&build_files(&entries[1..]))
            .unwrap_err()
            .to_string(),
        count_error
    );
}

#[test]
fn rejects_entry_larger_than_declared() {
    let bomb = build_zip(&[("bomb", &"0".repeat(1 << 20))]);
    assert_eq!(
        get_read_error(&patch_declared_size(10, bomb)),
        "bomb is corrupt: its data does not match its declared size or checksum"
    );
}

#[test]
fn detects_truncation_and_corruption_at_every_offset() {
    let (pack, story) = (
        write_pack(&build_story_files()).unwrap(),
        build_story_files(),
    );
    for offset in 0..pack.len() {
        // The last two bytes are the length of a comment.
        assert!(
            offset + 2 >= pack.len() || read_pack(&pack[..offset]).is_err(),
            "{offset}"
        );
        for mask in [1, 0x80, 0xff] {
            let mut corrupted_pack = pack.clone();
            corrupted_pack[offset] ^= mask;
            for (path, bytes) in read_pack(&corrupted_pack).unwrap_or_default() {
                assert!(
                    story.get(&path).is_none_or(|expected| *expected == bytes),
                    "{offset}"
                );
            }
        }
    }
    assert!(get_read_error(b"(version: 1)").contains("not a story pack"));
    assert!(get_read_error(&pack[..100]).contains("corrupt or incomplete"));
}

#[test]
fn pack_of_release_0_1_0_keeps_a_voice_memo_only_where_it_can_be_decoded() {
    let paths = ["story.ron", "voices/Ann/hello-ee7d065e.m4a"];
    let files = paths.map(|path| (path.to_owned(), b"unread"[..].into()));
    let files = read_pack(&write_pack(&files.into()).unwrap()).unwrap();
    assert_eq!(
        files.contains_key(paths[1]),
        picnic_audio::AudioFormat::M4a.is_decodable()
    );
}
