//! Tests of screenshots and recordings rendered without a display.

use std::collections::HashSet;

use image::{Rgb, RgbImage};
use picnic_vision::{CardPlacement, Frame, MarkerImage, SimulatedCamera, Viewpoint};

use crate::support::{TestWorkspace, get_project_path};

const FRAME_SIZE: [u32; 2] = [640, 360];

fn load_marker(path: &str) -> MarkerImage {
    MarkerImage::decode(&std::fs::read(get_project_path(path)).unwrap()).unwrap()
}

fn open_image(workspace: &TestWorkspace, name: &str) -> RgbImage {
    image::open(workspace.path(name)).unwrap().into_rgb8()
}

/// Writes a greyscale video of `mat` to `name`. The honey card is present during `card_frames`.
fn write_video(
    workspace: &TestWorkspace,
    name: &str,
    mat: &MarkerImage,
    viewpoint: &Viewpoint,
    frame_count: u32,
    card_frames: std::ops::Range<u32>,
) {
    let honey = load_marker("markers/honey/honey.png");
    let card = [CardPlacement {
        marker: &honey,
        centre: [0.25, 0.12],
        width: 0.25,
        rotation: 0.5,
    }];
    let mut camera = SimulatedCamera::new(mat, FRAME_SIZE[0], FRAME_SIZE[1]);
    let mut render_luma = |cards| {
        let mut frame = Frame::default();
        camera.render_frame(viewpoint, cards, &mut frame);
        frame.grey
    };
    let (empty_frame, card_frame) = (render_luma(&[]), render_luma(&card));
    let select_frame = |frame| {
        if card_frames.contains(&frame) {
            &card_frame[..]
        } else {
            &empty_frame[..]
        }
    };
    workspace.write_file(
        "frames.raw",
        (0..frame_count)
            .map(select_frame)
            .collect::<Vec<_>>()
            .concat(),
    );
    workspace.run_tool(&format!(
        "ffmpeg -v error -f rawvideo -pix_fmt gray -s 640x360 -r 30 -i frames.raw -preset ultrafast -crf 16 -pix_fmt yuv420p {name}"
    ));
}

/// Returns the pixels above the tray whose colour satisfies `predicate`. The video is greyscale, so
/// coloured pixels are rendered content.
fn find_pixels(image: &RgbImage, predicate: fn([i32; 3]) -> bool) -> Vec<[f32; 2]> {
    let stage_pixels = image.enumerate_pixels().filter(|(_, y, _)| *y < 285);
    let matching_pixels = stage_pixels.filter(|(.., Rgb(colour))| predicate(colour.map(i32::from)));
    matching_pixels
        .map(|(x, y, _)| [x as f32, y as f32])
        .collect()
}

fn is_fur([red, _, blue]: [i32; 3]) -> bool {
    red > blue + 30
}

fn is_blue([red, _, blue]: [i32; 3]) -> bool {
    blue > red + 80
}

/// Projects `point`, in mat coordinates, to screen pixels.
fn project_point(viewpoint: &Viewpoint, mat: &MarkerImage, point: [f32; 3]) -> [f32; 2] {
    let (rotation, translation) = viewpoint.compute_pose();
    let camera_coordinate =
        |row: usize| (0..3).map(|i| rotation[row][i] * point[i]).sum::<f32>() + translation[row];
    let focal_length = SimulatedCamera::new(mat, FRAME_SIZE[0], FRAME_SIZE[1]).focal_length();
    [0, 1].map(|axis| {
        FRAME_SIZE[axis] as f32 / 2.0
            + focal_length * camera_coordinate(axis) / camera_coordinate(2)
    })
}

fn count_near(pixels: &[[f32; 2]], [x, y]: [f32; 2], radius: f32) -> usize {
    pixels
        .iter()
        .filter(|pixel| (pixel[0] - x).hypot(pixel[1] - y) < radius)
        .count()
}

#[test]
fn headless_play_writes_one_screenshot_per_arc() {
    let workspace = TestWorkspace::new();
    let paths = workspace.run_successfully(&["play", "--size", "320x180"]);
    for arc in [
        "bees",
        "honey",
        "peekaboo",
        "play-ball",
        "sad-bear",
        "whisper",
        "wrong-ball",
    ] {
        assert!(
            paths.contains(&format!("picnic-pictures/{arc}.png\n")),
            "{paths}"
        );
    }
    let screenshots: HashSet<_> = paths
        .lines()
        .map(|path| open_image(&workspace, path).into_raw())
        .collect();
    assert_eq!(screenshots.len(), paths.lines().count());
}

#[test]
fn characters_render_only_on_tracked_marker() {
    let workspace = TestWorkspace::new();
    let mirrored_image =
        image::imageops::flip_horizontal(load_marker("markers/meadow/meadow.png").rgb());
    mirrored_image.save(workspace.path("mine.png")).unwrap();
    let mat = MarkerImage::from_rgb(mirrored_image).unwrap();
    let viewpoint = Viewpoint {
        distance: 1.7,
        tilt: 0.8,
        orbit: 0.7,
        target: [0.42, -0.3, 0.0],
    };
    write_video(&workspace, "take.mp4", &mat, &viewpoint, 20, 0..0);
    let play_arguments = [
        "play",
        "bears",
        "--camera",
        "take.mp4",
        "--size",
        "640x360",
        "--screenshot",
        "shot.png",
    ];
    workspace.run_successfully(&[&play_arguments[..], &["--marker", "mine.png"]].concat());
    let fur_pixels = find_pixels(&open_image(&workspace, "shot.png"), is_fur);
    let body_positions = [[-0.12, 0.06, -0.1], [0.15, 0.06, -0.1]]
        .map(|point| project_point(&viewpoint, &mat, point));
    let [bramble_pixel_count, pip_pixel_count] =
        body_positions.map(|body_position| count_near(&fur_pixels, body_position, 20.0));
    assert!(
        bramble_pixel_count > 400 && pip_pixel_count > 400,
        "{bramble_pixel_count} {pip_pixel_count}"
    );
    let is_near_bear = |pixel: &&[f32; 2]| count_near(&body_positions, **pixel, 80.0) > 0;
    assert!(fur_pixels.iter().filter(is_near_bear).count() > fur_pixels.len() * 8 / 10);

    // The story's default mat is not in the video, so no character is rendered.
    workspace.run_successfully(&play_arguments);
    let fur_pixels = find_pixels(&open_image(&workspace, "shot.png"), is_fur);
    assert_eq!(count_near(&fur_pixels, body_positions[0], 20.0), 0);
}

#[test]
fn card_in_video_places_and_removes_prop() {
    let workspace = TestWorkspace::new();
    let mat = load_marker("markers/meadow/meadow.png");
    let viewpoint = Viewpoint {
        distance: 1.15,
        tilt: 0.6,
        orbit: 0.0,
        target: [0.1, 0.05, 0.0],
    };
    write_video(&workspace, "take.mp4", &mat, &viewpoint, 260, 30..160);
    let count_pot_pixels = |steps: &str| {
        workspace.write_file("script.ron", format!("(version: 1, steps: [{steps}])"));
        let play_arguments =
            "play --camera take.mp4 --script script.ron --size 640x360 --screenshot shot.png";
        workspace.run_successfully(&play_arguments.split(' ').collect::<Vec<_>>());
        let pot_position = project_point(&viewpoint, &mat, [0.25, 0.12, -0.05]);
        count_near(
            &find_pixels(&open_image(&workspace, "shot.png"), is_blue),
            pot_position,
            30.0,
        )
    };
    // These scripts give no input, so each passes only if the tracked card triggers the awaited
    // state.
    assert!(count_pot_pixels("Playing(Honey)") > 300);
    assert!(count_pot_pixels("Playing(Honey), Until(lost_honey), Playing(Ask), Picture") < 30);
}

#[test]
fn recording_has_video_and_audio_and_is_deterministic() {
    let workspace = TestWorkspace::new();
    let record_video = |name| {
        workspace.run_successfully(&[
            "play",
            "--size",
            "320x180",
            "--record",
            "film.mp4",
            "--screenshot",
            name,
        ])
    };
    record_video("one.png");
    let streams = workspace
        .run_tool("ffprobe -v error -show_entries stream=codec_type,duration -of csv=p=0 film.mp4");
    assert!(
        streams.contains("video,6.0") && streams.contains("audio,6.0"),
        "{streams}"
    );
    workspace.run_tool("ffmpeg -v error -i film.mp4 -f s8 sound.raw");
    let samples = std::fs::read(workspace.path("sound.raw")).unwrap();
    assert!(
        samples
            .iter()
            .filter(|sample| sample.cast_signed().unsigned_abs() > 8)
            .count()
            > samples.len() / 20
    );
    record_video("two.png");
    assert!(open_image(&workspace, "one.png") == open_image(&workspace, "two.png"));
}

#[test]
fn invalid_camera_or_output_error_names_the_path() {
    let workspace = TestWorkspace::new();
    workspace.write_file("notes.mp4", "not a video");
    for (option, value) in [
        ("--camera", "notes.mp4"),
        ("--camera", "lost.mp4"),
        ("--marker", "notes.mp4"),
        ("--record", "nowhere/film.mp4"),
    ] {
        let message = workspace.run_expecting_error(&[
            "play",
            "--size",
            "320x180",
            "--screenshot",
            "shot.png",
            option,
            value,
        ]);
        assert!(message.contains(value), "{message}");
    }
    workspace.run_expecting_error(&["play", "--camera", "notes.mp4", "--record", "notes.mp4"]);
    assert_eq!(
        std::fs::read(workspace.path("notes.mp4")).unwrap(),
        b"not a video"
    );
}
