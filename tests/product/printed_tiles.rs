//! End-to-end tests of paper tiles: printed to PDF, cropped, rendered on the mat and tracked.

use image::{RgbImage, imageops};
use picnic_vision::{
    CardPlacement, Frame, MarkerImage, SimulatedCamera, TileBorder, Tracker, TrackerOptions,
    Viewpoint,
};

use crate::support::{TestWorkspace, get_project_path, load_story};

/// Pages are rasterised at five pixels per millimetre.
const DOTS_PER_INCH: u32 = 127;
const TILE_SIZE: [u32; 2] = [500, 250];
const MARGIN: u32 = 12;
const TOWEL_POSITION: [f32; 2] = [-0.17, 0.235];
const VIEWPOINT: Viewpoint = Viewpoint {
    distance: 1.3,
    tilt: 0.7,
    orbit: 0.2,
    target: [0.0, 0.05, 0.0],
};

fn list_tile_names() -> Vec<String> {
    let story = load_story(&get_project_path("stories/dominoes"));
    let names = story.deck().iter().map(|&tile| story.format_tile(tile));
    names.collect()
}

fn load_mat() -> MarkerImage {
    MarkerImage::decode(
        &std::fs::read(get_project_path("markers/riverside/riverside.png")).unwrap(),
    )
    .unwrap()
}

/// Prints the dominoes story and returns its tile images in reading order.
fn print_tiles(workspace: &TestWorkspace) -> Vec<MarkerImage> {
    workspace.run_successfully(&["print", "dominoes", "--output", "kit.pdf"]);
    workspace.run_tool(&format!(
        "pdftoppm -png -f 3 -r {DOTS_PER_INCH} kit.pdf page"
    ));
    let pages =
        (3..).map_while(|page| image::open(workspace.path(&format!("page-{page}.png"))).ok());
    pages
        .flat_map(|page| extract_tiles(&page.into_rgb8()))
        .collect()
}

/// Crops the tiles from `page`. Only a tile's top edge is an unbroken line of the tile's width.
fn extract_tiles(page: &RgbImage) -> Vec<MarkerImage> {
    let mut corners: Vec<[u32; 2]> = Vec::new();
    for y in 0..page.height() {
        let mut run_length = 0;
        for x in 0..page.width() {
            let is_inked = page[(x, y)].0.iter().any(|&channel| channel < 245);
            run_length = if is_inked { run_length + 1 } else { 0 };
            let contains_pixel = |&[left, top]: &[u32; 2]| {
                (left..left + TILE_SIZE[0] + MARGIN).contains(&x) && y < top + TILE_SIZE[1] + MARGIN
            };
            if run_length == TILE_SIZE[0] - 2 && !corners.iter().any(contains_pixel) {
                corners.push([x + 1 - run_length, y]);
            }
        }
    }
    let [width, height] = TILE_SIZE.map(|side| side + 2 * MARGIN);
    let crop_tile =
        |[x, y]: [u32; 2]| imageops::crop_imm(page, x - MARGIN, y - MARGIN, width, height);
    let to_marker = |corner| MarkerImage::from_rgb(crop_tile(corner).to_image()).unwrap();
    corners.into_iter().map(to_marker).collect()
}

fn place_tile(tile: &MarkerImage, rotation: f32) -> CardPlacement<'_> {
    CardPlacement {
        marker: tile,
        centre: TOWEL_POSITION,
        width: TileBorder::TILE_WIDTH * tile.rgb().width() as f32 / TILE_SIZE[0] as f32,
        rotation,
    }
}

#[test]
fn each_printed_tile_is_uniquely_identified() {
    let (names, printed_tiles, mat) = (
        list_tile_names(),
        print_tiles(&TestWorkspace::new()),
        load_mat(),
    );
    assert_eq!(printed_tiles.len(), names.len());
    let borders = names.iter().map(|name| {
        TileBorder::from_name(name)
            .to_marker_image()
            .with_parent_mat(0)
    });
    let markers: Vec<_> = [mat.clone()].into_iter().chain(borders).collect();
    let mut tracker = Tracker::new(&markers, TrackerOptions::default()).unwrap();
    tracker.set_tile_tracking(true);
    let (mut camera, mut frame) = (SimulatedCamera::new(&mat, 960, 540), Frame::default());
    for (index, tile) in printed_tiles.iter().enumerate() {
        camera.render_frame(&VIEWPOINT, &[place_tile(tile, index as f32)], &mut frame);
        let poses = &tracker.track_still_image(&frame).poses[1..];
        let tracked_tiles = names.iter().zip(poses).filter(|entry| entry.1.is_some());
        assert_eq!(
            tracked_tiles.map(|entry| entry.0).collect::<Vec<_>>(),
            [&names[index]]
        );
    }
}

#[test]
#[cfg(all(feature = "player", feature = "opencv"))]
fn video_of_mismatched_then_matching_tile_advances_story() {
    /// The script steps that start a paper-tile game with the boat theme.
    const CHOICES: &str =
        "Choose(cog), Choose(paper_tile), Choose(paper_tile), Choose(back_arrow), Choose(boat)";
    let workspace = TestWorkspace::new();
    let (names, printed_tiles) = (list_tile_names(), print_tiles(&workspace));
    let write_script = |final_steps: &str| {
        let steps = format!("(version: 1, steps: [{CHOICES}, {final_steps}])");
        workspace.write_file("script.ron", steps);
    };

    // The transcript gives the time of the first tile prompt and the cast at that time.
    write_script("Hand");
    let transcript =
        workspace.run_successfully(&["rehearse", "dominoes", "--script", "script.ron"]);
    let prompt = (transcript.lines()).find_map(|line| line.split_once("? What fits is ["));
    let (seconds, matching_name) = prompt.unwrap();
    let matching_name = matching_name.split(']').next().unwrap();
    let (current_cast, next_cast) = matching_name.split_once(" | ").unwrap();
    let matching_index = names.iter().position(|name| name == matching_name).unwrap();
    let is_mismatched = |name: &String| !name.starts_with(&format!("{current_cast} |"));
    let mismatched_index = names.iter().position(is_mismatched).unwrap();

    // The matching tile is placed upside down on top of the mismatched one.
    let tiles = [
        place_tile(&printed_tiles[mismatched_index], 0.1),
        place_tile(&printed_tiles[matching_index], 3.1),
    ];
    let mut camera = SimulatedCamera::new(&load_mat(), 640, 360);
    let mut concat_list = String::new();
    for (tile_count, seconds) in [seconds.trim(), "8", "30"].into_iter().enumerate() {
        let mut frame = Frame::default();
        camera.render_frame(&VIEWPOINT, &tiles[..tile_count], &mut frame);
        let still_image = image::GrayImage::from_raw(640, 360, frame.grey).unwrap();
        still_image
            .save(workspace.path(&format!("{tile_count}.png")))
            .unwrap();
        concat_list += &format!("file {tile_count}.png\nduration {seconds}\n");
    }
    workspace.write_file("shots.txt", concat_list + "file 2.png\n");
    workspace.run_tool(
        "ffmpeg -v error -f concat -i shots.txt -vf fps=15 -preset ultrafast -crf 20 -pix_fmt yuv420p take.mp4",
    );

    // A script fails when the story is idle. It therefore reaches the second tile only if the first
    // replayed the scene, and only the second tile can produce this cast.
    let is_in_cast = |cast: &str, character: &str| cast.split(", ").any(|name| name == character);
    let format_condition = |character| match is_in_cast(next_cast, character) {
        true => format!("OnMat({character})"),
        false => format!("Not(OnMat({character}))"),
    };
    let format_cast = |format_cast: &str| {
        let on_mat: Vec<_> = format_cast
            .split(", ")
            .map(|name| format!("OnMat({name})"))
            .collect();
        on_mat.join(", ")
    };
    let final_conditions: Vec<_> = current_cast
        .split(", ")
        .chain(next_cast.split(", "))
        .map(format_condition)
        .collect();
    write_script(&format!(
        "Until(Laying), Until(All([{}])), Until(All([{}]))",
        format_cast(current_cast),
        final_conditions.join(", ")
    ));
    let message =
        workspace.run_expecting_error(&["rehearse", "dominoes", "--script", "script.ron"]);
    assert!(message.contains("the story waits for a tile"), "{message}");
    let play_command =
        "play dominoes --camera take.mp4 --script script.ron --size 320x180 --screenshot shot.png";
    workspace.run_successfully(&play_command.split(' ').collect::<Vec<_>>());
}
