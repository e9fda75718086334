//! `picnic track`.

mod inputs;
mod masks;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use picnic_vision::{DetectorKind, Frame, ImuSample, Tracker, TrackerOptions, TrackingResult};
use serde::Serialize;

use crate::input;
use masks::MaskDirectory;

/// Tracks a marker image through a video or a photograph, and prints one line of JSON per frame
#[derive(clap::Args)]
#[command(after_help = "Example: picnic track mat.png film.mp4 --focal 1000")]
pub struct Args {
    /// The marker image: a PNG, JPEG, WebP or HEIC
    marker: PathBuf,
    /// A video, or a single photograph.
    video: PathBuf,
    /// The camera's focal length [default: estimated]
    #[arg(long, value_name = "PIXELS")]
    focal: Option<f32>,
    /// The feature detector [default: opencv, if it is built in]
    #[arg(long)]
    finder: Option<Finder>,
    /// The IMU's samples in the camera's axes, one a line: {"t": SECONDS, "gyro": [x, y, z], "accel": [x, y, z]}
    #[arg(long, value_name = "FILE")]
    motion: Option<PathBuf>,
    /// A JSON list of [x, y, z] in mat widths, to be located in each frame
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Write N.png here for frame N, from 0: white where a hand or an object is in front of the mat or the table
    #[arg(long, value_name = "DIRECTORY")]
    masks: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Finder {
    Opencv,
    Portable,
}

#[derive(Serialize)]
struct FrameRecord {
    found: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    corners: Option<[[f32; 2]; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    projection: Option<[[f32; 4]; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<Option<[f32; 2]>>>,
    objects: Vec<ObjectRecord>,
    ms: f32,
}

#[derive(Serialize)]
struct ObjectRecord {
    centre: [f32; 2],
    size: [f32; 2],
    yaw: f32,
    height: f32,
}

/// What is reported for each frame, besides its pose.
struct Reporter {
    points: Option<Vec<[f32; 3]>>,
    mask_directory: Option<MaskDirectory>,
}

pub fn run_command(args: Args) -> anyhow::Result<()> {
    let detector = match args.finder {
        Some(Finder::Opencv) => DetectorKind::OpenCv,
        Some(Finder::Portable) => DetectorKind::Portable,
        None => DetectorKind::default(),
    };
    let options = TrackerOptions {
        focal_length: args.focal,
        detector,
    };
    let samples = args
        .motion
        .as_deref()
        .map(inputs::read_imu_samples)
        .transpose()?;
    let points = args
        .points
        .as_deref()
        .map(inputs::read_points)
        .transpose()?;
    let mut tracker = Tracker::new(&[input::read_marker_image(&args.marker)?], options)?;
    let format_video_path = || args.video.display().to_string();
    let is_image = is_image_file(&args.video).with_context(format_video_path)?;
    let reporter = Reporter {
        points,
        mask_directory: args
            .masks
            .as_deref()
            .map(MaskDirectory::create)
            .transpose()?,
    };
    if !is_image {
        return track_video(
            &mut tracker,
            &args.video,
            &samples.unwrap_or_default(),
            &reporter,
        );
    }
    let frame = Frame::decode(&input::read_file(
        &args.video,
        picnic_assets::MAX_IMAGE_BYTES,
    )?)
    .with_context(format_video_path)?;
    let start_time = Instant::now();
    report_result(
        tracker.track_still_image(&frame),
        &frame,
        &reporter,
        start_time,
    )
}

fn is_image_file(path: &Path) -> std::io::Result<bool> {
    use image::ImageFormat::{Jpeg, Png, WebP};
    let mut header = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut header)?;
    Ok(picnic_vision::is_heic(&header)
        || matches!(image::guess_format(&header), Ok(Png | Jpeg | WebP)))
}

#[cfg(feature = "opencv")]
fn track_video(
    tracker: &mut Tracker,
    path: &Path,
    samples: &[ImuSample],
    reporter: &Reporter,
) -> anyhow::Result<()> {
    /// The samples up to a frame's end can be stamped this many seconds after it, as the clocks differ.
    const MAX_SAMPLE_LEAD: f64 = 0.25;

    let mut samples = samples.iter().peekable();
    let mut capture = picnic_vision::VideoSource::open_file(path)?;
    let mut frame = Frame::default();
    while capture
        .read_frame(&mut frame)
        .with_context(|| format!("{}, frame {}", path.display(), frame.number))?
    {
        let start_time = Instant::now();
        while let Some(&sample) = samples
            .next_if(|sample| sample.timestamp_seconds < frame.timestamp_seconds + MAX_SAMPLE_LEAD)
        {
            tracker.add_imu_sample(sample);
        }
        report_result(tracker.track(&frame), &frame, reporter, start_time)?;
        frame.number += 1;
    }
    Ok(())
}

#[cfg(not(feature = "opencv"))]
fn track_video(_: &mut Tracker, path: &Path, _: &[ImuSample], _: &Reporter) -> anyhow::Result<()> {
    anyhow::bail!(
        "{}: the file is not an image, and decoding video requires a build with OpenCV",
        path.display()
    )
}

fn report_result(
    result: &TrackingResult,
    frame: &Frame,
    reporter: &Reporter,
    start_time: Instant,
) -> anyhow::Result<()> {
    let elapsed_ms = start_time.elapsed().as_secs_f32() * 1000.0;
    let (pose, focal_length) = (result.poses[0], result.focal_length);
    let record = FrameRecord {
        found: pose.is_some(),
        corners: pose.map(|pose| pose.corners),
        projection: (result.anchor).map(|anchor| {
            anchor
                .pose
                .projection_matrix(focal_length, frame.width, frame.height)
        }),
        points: result
            .anchor
            .zip(reporter.points.as_deref())
            .map(|(anchor, points)| {
                let project_point =
                    |&point| anchor.project_point(point, focal_length, frame.width, frame.height);
                points.iter().map(project_point).collect()
            }),
        objects: (result.foreground.objects.iter())
            .map(|object| ObjectRecord {
                centre: object.centre,
                size: object.half_size.map(|half| 2.0 * half),
                yaw: object.yaw,
                height: object.height,
            })
            .collect(),
        ms: elapsed_ms,
    };
    if let Some(directory) = &reporter.mask_directory {
        directory.write_mask(frame, &result.foreground.mask)?;
    }
    writeln!(std::io::stdout(), "{}", serde_json::to_string(&record)?)?;
    Ok(())
}
