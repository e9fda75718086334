//! Tests that a pack contains only the files that its story uses, without personal metadata.

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use img_parts::png::{Png, PngChunk};
use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::WebP;
use picnic_assets::pack::PackFiles;
use picnic_assets::voice_over::RecordingIndex;
use picnic_vision::MarkerImage;

use crate::support::{TestWorkspace, get_project_path};

const STORY: &str = r#"(version: 1, title: "T", mat: "mat.png", spots: {a: (0, 0)},
    characters: {Ann: (toy: fox, at: a)},
    arcs: {A: (steps: [Say(Ann, "foobar"), Say(Ann, "Bye"), End(done)])})"#;
const XMP: &str = r#"<x xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:creator>PRIVATE</dc:creator><dc:rights><li>XMP notice</li></dc:rights></x>"#;

fn contains_text(bytes: &[u8], text: &str) -> bool {
    (bytes.windows(text.len())).any(|window| window == text.as_bytes())
}

/// Returns the files of the pack of `story`, and the standard error of packing it.
fn pack_story(workspace: &TestWorkspace, story: &str) -> (PackFiles, String) {
    let output = (workspace
        .build_command(&["pack", story, "-o", "out.picnic"])
        .output())
    .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    let files =
        picnic_assets::pack::read_pack(&fs::read(workspace.path("out.picnic")).unwrap()).unwrap();
    (files, stderr)
}

fn encode_noise(format: ImageFormat, seed: u8) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let image = RgbImage::from_fn(96, 64, |_, _| [0; 3].map(|_| rng.u8(..)).into());
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn build_exif(orientation: u8) -> Vec<u8> {
    use exif::{Field, In, Tag, Value};
    let text = |text: &str| Value::Ascii(vec![text.into()]);
    let fields = [
        (Tag::Orientation, Value::Short(vec![orientation.into()])),
        (Tag::Copyright, text("EXIF notice")),
        (Tag::Artist, text("PRIVATE")),
        (Tag::BodySerialNumber, text("PRIVATE")),
        (Tag::GPSMapDatum, text("PRIVATE")),
    ]
    .map(|(tag, value)| Field {
        tag,
        ifd_num: In::PRIMARY,
        value,
    });
    let (mut writer, mut tiff) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer
        .write(&mut tiff, orientation.is_multiple_of(2))
        .unwrap();
    tiff.into_inner()
}

/// Returns a JPEG with `PRIVATE` in each metadata segment that a camera or an editor writes.
pub fn build_private_jpeg(orientation: u8) -> Vec<u8> {
    let segment = |marker: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        [
            &[0xff, marker],
            &(body.len() as u16 + 2).to_be_bytes(),
            &body[..],
        ]
        .concat()
    };
    let plain_jpeg = encode_noise(ImageFormat::Jpeg, orientation);
    let iptc = b"8BIM\x04\x04\0\0\0\0\0\x1c\x1c\x02\x5a\0\x07PRIVATE\x1c\x02\x74\0\x0bIPTC notice";
    [
        &plain_jpeg[..2],
        &segment(0xe0, &[b"JFXX\0PRIVATE"]),
        &segment(0xe1, &[b"Exif\0\0", &build_exif(orientation)]),
        &segment(0xe1, &[b"http://ns.adobe.com/xap/1.0/\0", XMP.as_bytes()]),
        &segment(0xe2, &[b"ICC_PROFILE\0\x01\x01Colour profile"]),
        &segment(0xe2, &[b"MPF\0PRIVATE\xff\xd9"]),
        &segment(0xed, &[b"Photoshop 3.0\0", iptc]),
        &plain_jpeg[2..plain_jpeg.len() - 2],
        &segment(0xfe, &[b"PRIVATE"]),
        b"\xff\xd9PRIVATE motion photo\xff\xd9",
    ]
    .concat()
}

fn build_private_png(orientation: u8) -> Vec<u8> {
    let mut png = Png::from_bytes(encode_noise(ImageFormat::Png, orientation).into()).unwrap();
    let chunks = png.chunks_mut();
    let build_chunk = |id: &[u8; 4], data: &[u8]| PngChunk::new(*id, data.to_vec().into());
    chunks.insert(1, build_chunk(b"eXIf", &build_exif(orientation)));
    chunks.insert(1, build_chunk(b"tEXt", b"Author\0PRIVATE"));
    let xmp = format!("XML:com.adobe.xmp\0\0\0\0\0{XMP}");
    for (id, data) in [
        (b"iTXt", xmp.as_bytes()),
        (b"tEXt", b"Copyright\0PNG notice"),
        (b"tIME", b"PRIVATE"),
        (b"prVt", b"PRIVATE"),
    ] {
        chunks.insert(chunks.len() - 1, build_chunk(id, data));
    }
    [&png.encoder().bytes()[..], b"PRIVATE"].concat()
}

fn build_private_webp(workspace: &TestWorkspace, orientation: u8) -> Vec<u8> {
    workspace.write_file("plain.png", encode_noise(ImageFormat::Png, orientation));
    workspace.run_tool("ffmpeg -v error -y -i plain.png plain.webp");
    let mut webp =
        WebP::from_bytes(fs::read(workspace.path("plain.webp")).unwrap().into()).unwrap();
    let build_chunk =
        |id: &[u8; 4], data: &[u8]| RiffChunk::new(*id, RiffContent::Data(data.to_vec().into()));
    let chunks = webp.chunks_mut();
    chunks.insert(
        0,
        build_chunk(b"VP8X", &[0x0c, 0, 0, 0, 95, 0, 0, 63, 0, 0]),
    );
    chunks.push(build_chunk(b"EXIF", &build_exif(orientation)));
    chunks.push(build_chunk(b"XMP ", XMP.as_bytes()));
    chunks.push(build_chunk(b"PSAI", b"PRIVATE"));
    [&webp.encoder().bytes()[..], b"PRIVATE"].concat()
}

#[test]
fn packed_image_retains_only_pixels_orientation_and_copyright() {
    let workspace = TestWorkspace::new();
    workspace.write_file("story/story.ron", STORY);
    for orientation in 1..=8 {
        for (original_bytes, preserved_texts) in [
            (
                build_private_jpeg(orientation),
                &["IPTC notice", "Colour profile"][..],
            ),
            (build_private_png(orientation), &["PNG notice"]),
            (build_private_webp(&workspace, orientation), &[]),
        ] {
            workspace.write_file("story/mat.png", &original_bytes);
            let packed_bytes = pack_story(&workspace, "story").0["mat.png"].clone();
            assert!(
                !contains_text(&packed_bytes, "PRIVATE"),
                "{preserved_texts:?}"
            );
            for text in preserved_texts.iter().chain(&["EXIF notice", "XMP notice"]) {
                assert!(
                    contains_text(&packed_bytes, text),
                    "{text} in {preserved_texts:?}"
                );
            }
            let [original_image, packed_image] = [&original_bytes[..], &packed_bytes]
                .map(|bytes| MarkerImage::decode(bytes).unwrap());
            assert_eq!(
                packed_image.rgb().width(),
                if orientation < 5 { 96 } else { 64 }
            );
            assert!(
                original_image.rgb() == packed_image.rgb(),
                "{preserved_texts:?}"
            );
            assert!(fs::read(workspace.path("story/mat.png")).unwrap() == original_bytes);

            workspace.write_file("story/mat.png", &packed_bytes);
            assert!(
                pack_story(&workspace, "story").0["mat.png"] == packed_bytes,
                "{preserved_texts:?}"
            );
        }
    }
}

#[test]
fn printed_pdf_omits_image_metadata() {
    let workspace = TestWorkspace::new();
    workspace.write_file("photo.jpg", build_private_jpeg(1));
    workspace.run_successfully(&["print", "photo.jpg", "-o", "mat.pdf"]);
    assert!(!contains_text(
        &fs::read(workspace.path("mat.pdf")).unwrap(),
        "PRIVATE"
    ));
}

fn record_tone(workspace: &TestWorkspace, path: &str, seconds: u32) {
    workspace.write_file(path, "");
    let source = format!("-f lavfi -i sine=d={seconds}");
    workspace.run_tool(&format!(
        "ffmpeg -v error -y {source} -metadata artist=PRIVATE {path}"
    ));
}

#[test]
fn pack_omits_and_reports_unused_files_but_includes_licences() {
    let workspace = TestWorkspace::new();
    let additions = r#"music: "tune.ogg", toys: {toy: (model: "toy.gltf")}, spots:"#;
    workspace.write_file("story/story.ron", STORY.replace("spots:", additions));
    workspace.write_file("story/mat.png", build_private_png(1));
    let model = fs::read_to_string(get_project_path("tests/fuzz/toy.gltf")).unwrap();
    workspace.write_file(
        "story/toy.gltf",
        model.replacen('{', r#"{"extras": "PRIVATE","#, 1),
    );
    workspace.write_file("story/scripts/wait.ron", "(version: 1, steps: [])");
    let recordings = ["tune.ogg", "voices/Ann/foobar-72ad2699.wav"];
    let licences = [
        "CREDITS.md",
        "LICENSE",
        "models/Knight_License.txt",
        "licenses/mit.txt",
    ];
    let unused_paths = [
        "README.md",
        "driving licence.pdf",
        "holiday.jpg",
        "private-notes.docx",
        "voices/Ann/outtake-00000000.wav",
        "voices/made/Ann/foobar-72ad2699.ogg",
    ];
    for path in recordings {
        record_tone(&workspace, &format!("story/{path}"), 2);
    }
    for path in licences {
        workspace.write_file(&format!("story/{path}"), "CC0");
    }
    for path in unused_paths {
        workspace.write_file(&format!("story/{path}"), "PRIVATE");
    }
    let index = "picnic voices, version 1\nAnn/PRIVATE-00000000\t1000\t1\t2\n";
    workspace.write_file(&format!("story/{}", RecordingIndex::PATH), index);

    let (files, stderr) = pack_story(&workspace, "story");
    let other_paths = [
        "story.ron",
        "mat.png",
        "toy.gltf",
        "scripts/wait.ron",
        RecordingIndex::PATH,
    ];
    let mut expected_paths = [&recordings[..], &licences, &other_paths].concat();
    expected_paths.sort_unstable();
    assert_eq!(Vec::from_iter(files.keys()), expected_paths);
    for (path, bytes) in &files {
        assert!(!contains_text(bytes, "PRIVATE"), "{path}");
    }
    let reported_paths = stderr.lines().map(|line| line.split_once(": ").unwrap().1);
    assert_eq!(Vec::from_iter(reported_paths), unused_paths);
    let rehearse_story = |story| workspace.run_successfully(&["rehearse", story]);
    assert_eq!(rehearse_story("out.picnic"), rehearse_story("story"));
}

#[test]
fn packed_built_in_stories_produce_identical_output() {
    let workspace = TestWorkspace::new();
    for story in ["bears", "dominoes", "honey-heist", "stuck-kite"] {
        let (files, stderr) = pack_story(&workspace, story);
        assert_eq!(stderr, "", "{story}");
        let script = files
            .keys()
            .find(|path| path.starts_with("scripts/"))
            .unwrap();
        for arguments in [&["rehearse", "--script", script][..], &["voice", "--list"]] {
            let run_on_story = |story| workspace.run_successfully(&[arguments, &[story]].concat());
            assert!(
                run_on_story("out.picnic") == run_on_story(story),
                "{story} {arguments:?}"
            );
        }
    }
}

#[test]
fn overwritten_generated_recording_uses_actual_duration() {
    let workspace = TestWorkspace::new();
    workspace.write_file("story/story.ron", STORY.replace("mat.png", "meadow"));
    record_tone(&workspace, "story/voices/Ann/foobar-72ad2699.ogg", 5);
    let expected = workspace.run_successfully(&["rehearse", "story"]);
    assert!(expected.contains("5.4  Ann: Bye"), "{expected}");

    let index = "picnic voices, version 1\nAnn/foobar-72ad2699\t1000\t1\t2\n";
    workspace.write_file(&format!("story/{}", RecordingIndex::PATH), index);
    fs::rename(
        workspace.path("story/voices/Ann"),
        workspace.path("story/voices/made/Ann"),
    )
    .unwrap();
    assert_eq!(workspace.run_successfully(&["rehearse", "story"]), expected);
    pack_story(&workspace, "story");
    assert_eq!(
        workspace.run_successfully(&["rehearse", "out.picnic"]),
        expected
    );
}
