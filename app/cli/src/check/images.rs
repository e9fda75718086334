//! Checks that a story's mat and card images can be tracked.

use anyhow::Result;
use picnic_analysis::check::{Finding, FindingKind};
use picnic_story::PictureName;
use picnic_vision::{MarkerImage, MarkerRating, find_confusable_pairs};

use crate::loader::StoryAssets;

/// Minimum rating. Below it, the pose often jitters or tracking is lost.
const MIN_STARS: u8 = 3;

pub fn check_images(assets: &StoryAssets) -> Vec<Finding> {
    let story = &assets.story;
    let cards = story.cards.iter().map(|card| (&card.picture, "card"));
    let check_image = |(name, kind): (&PictureName, &str)| {
        let rating: Result<_> = assets
            .load_image(name)
            .and_then(|image| Ok(MarkerRating::evaluate(&image)?));
        let (finding_kind, message, help) = match rating {
            Ok(rating) if rating.stars >= MIN_STARS => return None,
            Ok(MarkerRating { stars, reasons, .. }) => (
                FindingKind::WeakMat,
                format!(
                    "the {kind} has a tracking rating of {stars} of 5 stars; expected at least {MIN_STARS}"
                ),
                format!(
                    "{} `picnic rate` marks the weak regions.",
                    reasons.join(" ")
                ),
            ),
            Err(error) => (
                FindingKind::MissingPicture,
                format!("the {kind} image cannot be used as a marker"),
                format!("{error:#}"),
            ),
        };
        Some(Finding::from_file_reference(
            story,
            name,
            finding_kind,
            message,
            &help,
        ))
    };
    [(&story.mat, "mat")]
        .into_iter()
        .chain(cards)
        .filter_map(check_image)
        .chain(find_similar_images(assets).unwrap_or_default())
        .collect()
}

/// Returns a finding for each card that resembles another marker. Fails if an image cannot be
/// decoded, which [`check_images`] reports separately.
fn find_similar_images(assets: &StoryAssets) -> Result<Vec<Finding>> {
    let story = &assets.story;
    let names: Vec<_> = story.iter_marker_names().collect();
    let decode_image =
        |name: &&PictureName| assets.load_image(name).map(MarkerImage::into_working_size);
    let images: Vec<_> = names.iter().map(decode_image).collect::<Result<_>>()?;
    let build_finding = |[first_index, second_index]: [usize; 2]| {
        let kind = if first_index == 0 {
            "the mat"
        } else {
            "the card"
        };
        let message = format!(
            "the tracker cannot distinguish this card from {kind} `{}`",
            names[first_index].as_str()
        );
        let help = "give each card a picture that shares no part with the mat or another card";
        Finding::from_file_reference(
            story,
            names[second_index],
            FindingKind::SimilarPictures,
            message,
            help,
        )
    };
    let pairs = find_confusable_pairs(&images)?;
    Ok(pairs.into_iter().map(build_finding).collect())
}
