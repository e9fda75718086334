//! Palm rejection: clusters contacts that touch down close together in time and space.

use crate::finger::Finger;

/// Maximum delay between neighbouring contacts of one hand.
const MAX_CONTACT_DELAY_SECONDS: f64 = 0.15;
/// Maximum distance between neighbouring contacts of one hand, in logical pixels: about 2 cm.
const MAX_CONTACT_DISTANCE: f32 = 122.0;
const MIN_PALM_CONTACTS: usize = 3;

pub fn is_same_hand(a: &Finger, b: &Finger) -> bool {
    (a.down_time - b.down_time).abs() <= MAX_CONTACT_DELAY_SECONDS
        && a.down_position.distance(b.down_position) <= MAX_CONTACT_DISTANCE
}

/// Marks the cluster of the last finger as a palm if it has at least `MIN_PALM_CONTACTS` contacts.
pub fn mark_palm_contacts(fingers: &mut [Finger]) {
    let mut cluster: Vec<_> = fingers.len().checked_sub(1).into_iter().collect();
    while let Some(next) = (0..fingers.len()).find(|index| {
        let is_adjacent = |&other: &usize| is_same_hand(&fingers[*index], &fingers[other]);
        !cluster.contains(index) && cluster.iter().any(is_adjacent)
    }) {
        cluster.push(next);
    }
    if cluster.len() >= MIN_PALM_CONTACTS {
        for index in cluster {
            fingers[index].is_palm = true;
        }
    }
}
