//! Marker star ratings and their reasons.

use image::{Rgb, RgbImage};
use picnic_vision::{MarkerImage, MarkerRating};

use crate::fixture::{MEADOW, load_marker};

fn rate_generated_marker(generate_pixel: impl Fn(u32, u32) -> Rgb<u8>) -> MarkerRating {
    MarkerRating::evaluate(
        &MarkerImage::from_rgb(RgbImage::from_fn(800, 560, generate_pixel)).unwrap(),
    )
    .unwrap()
}

fn has_reason(rating: &MarkerRating, text: &str) -> bool {
    rating.reasons.iter().any(|reason| reason.contains(text))
}

#[test]
fn built_in_mats_rate_five_stars() {
    for mat in ["meadow", "hilltop", "riverside", "orchard"] {
        let rating = MarkerRating::evaluate(&load_marker(mat)).unwrap();
        assert_eq!(rating.stars, 5, "{:?}", rating.trials);
        assert_eq!(rating.reasons.len(), 1, "{:?}", rating.reasons);
    }
}

#[test]
fn textureless_region_lowers_rating_and_is_reported() {
    let rating = rate_generated_marker(|x, y| {
        if x > 480 && y > 250 {
            MEADOW.rgb()[(2 * x, 2 * y)]
        } else {
            Rgb([128; 3])
        }
    });
    assert!(
        rating.stars < 5 && has_reason(&rating, "plain"),
        "{:?}",
        rating.reasons
    );
    let has_stripes = |y: u32| {
        (0..40).any(|x| {
            rating.weak_area_overlay[(100 + x, y)][0] > 200
                && rating.weak_area_overlay[(100 + x, y)][1] < 70
        })
    };
    assert!(has_stripes(100) && has_stripes(600));
}

#[test]
fn repeating_pattern_rates_at_most_three_stars() {
    let rating =
        rate_generated_marker(|x, y| MEADOW.rgb()[(2 * (x % 100) + 100, 2 * (y % 100) + 780)]);
    assert!(
        rating.stars <= 3 && has_reason(&rating, "look alike"),
        "{:?} {:?}",
        rating.trials,
        rating.reasons
    );
}

#[test]
fn smooth_gradient_rates_one_star() {
    let rating = rate_generated_marker(|x, y| Rgb([(x / 4) as u8, (y / 3) as u8, 120]));
    assert_eq!(rating.stars, 1);
    assert!(has_reason(&rating, "faint"));
}
