//! `picnic rate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use picnic_vision::MarkerRating;

use crate::{input, output};

const SUMMARY_BY_STARS: [&str; 5] = [
    "It will not work as a mat.",
    "A poor mat: the toys will often wobble or vanish.",
    "A fair mat, in good light and a steady hand.",
    "A good mat.",
    "An excellent mat.",
];

/// Rates how well an image will track as a mat, and marks its weak regions
#[derive(clap::Args)]
#[command(after_help = "Example: picnic rate my-picture.jpg")]
pub struct Args {
    /// A PNG, JPEG, WebP or HEIC.
    #[arg(value_name = "PICTURE")]
    image: PathBuf,
    /// The output image of weak regions [default: NAME-weak-places.png, in this directory]
    #[arg(long, short, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Print the rating as one line of JSON.
    #[arg(long)]
    json: bool,
}

pub fn run_command(args: Args) -> anyhow::Result<()> {
    let image = input::read_marker_image(&args.image)?;
    let output = args
        .output
        .unwrap_or_else(|| get_default_output_path(&args.image));
    ensure!(
        !output::is_same_file(&args.image, &output),
        "{} is the input image; choose another --output",
        output.display()
    );
    let rating = MarkerRating::evaluate(&image)?;
    output::write_image(&output, &rating.weak_area_overlay)?;

    let mut stdout = std::io::stdout().lock();
    if args.json {
        let trials = rating.trials.iter().map(|(condition, fraction)| {
            (
                condition.name().to_owned(),
                round_to_hundredths(*fraction).into(),
            )
        });
        let line = serde_json::json!({
            "stars": rating.stars,
            "score": round_to_hundredths(rating.score),
            "trials": trials.collect::<serde_json::Map<_, _>>(),
            "reasons": rating.reasons,
            "weak_places": output.to_string_lossy(),
        });
        return Ok(writeln!(stdout, "{line}")?);
    }
    let stars = usize::from(rating.stars);
    writeln!(
        stdout,
        "{}{}  {stars} of 5. {}",
        "★".repeat(stars),
        "☆".repeat(5 - stars),
        SUMMARY_BY_STARS[stars - 1]
    )?;
    for reason in &rating.reasons {
        writeln!(stdout, "- {reason}")?;
    }
    writeln!(
        stdout,
        "Any weak places are striped in {}",
        output.display()
    )?;
    Ok(())
}

fn get_default_output_path(image_path: &Path) -> PathBuf {
    let mut name = image_path.file_stem().unwrap_or_default().to_owned();
    name.push("-weak-places.png");
    name.into()
}

fn round_to_hundredths(fraction: f32) -> f64 {
    (f64::from(fraction) * 100.0).round() / 100.0
}
