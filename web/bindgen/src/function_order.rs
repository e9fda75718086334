//! Orders function bodies so that each is followed by a similar one. A match at a short distance
//! costs LZMA fewer bits, and keeps its adaptive probabilities accurate.

use std::collections::HashMap;

/// One in this many of a body's eight-byte substrings, selected by hash, is one of its features.
const SAMPLING_INTERVAL: u64 = 4;
/// The number of unordered bodies that each feature nominates.
const MAX_CANDIDATES: usize = 48;

fn list_features(body: &[u8]) -> Vec<u64> {
    let hash_substring =
        |&bytes: &[u8; 8]| u64::from_le_bytes(bytes).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 24;
    let mut features: Vec<_> = (body.array_windows().map(hash_substring))
        .filter(|hash| (hash >> 32).is_multiple_of(SAMPLING_INTERVAL))
        .collect();
    features.sort_unstable();
    features.dedup();
    features
}

/// Returns a permutation of the indices of `bodies`: a greedy nearest-neighbour path, in which rare
/// shared features count most.
pub fn order_by_similarity(bodies: &[&[u8]]) -> Vec<usize> {
    let features: Vec<_> = bodies.iter().map(|body| list_features(body)).collect();
    let mut bodies_by_feature: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, body_features) in features.iter().enumerate() {
        for &feature in body_features {
            bodies_by_feature.entry(feature).or_default().push(index);
        }
    }
    let (mut order, mut is_ordered) = (Vec::new(), vec![false; bodies.len()]);
    let mut scores = vec![0.0_f32; bodies.len()];
    for start_index in 0..bodies.len() {
        let mut next_index = Some(start_index).filter(|&index| !is_ordered[index]);
        while let Some(index) = next_index {
            order.push(index);
            is_ordered[index] = true;
            let mut candidates = Vec::new();
            for feature in &features[index] {
                let others = bodies_by_feature.entry(*feature).or_default();
                // The indices are sorted, and wasm-bindgen sorts the bodies by size.
                let position = others.partition_point(|&other| other < index);
                others.remove(position);
                let weight = (others.len() as f32).sqrt().recip();
                let nearest = others
                    .iter()
                    .skip(position.saturating_sub(MAX_CANDIDATES / 2));
                for &other in nearest.take(MAX_CANDIDATES) {
                    candidates.extend((scores[other] == 0.0).then_some(other));
                    scores[other] += weight;
                }
            }
            let take_score = |other: usize| {
                let score = std::mem::take(&mut scores[other]);
                (other, score / (features[other].len() as f32).sqrt())
            };
            let best_candidate = (candidates.into_iter().map(take_score))
                .max_by(|first, second| first.1.total_cmp(&second.1));
            next_index = best_candidate.map(|candidate| candidate.0);
        }
    }
    order
}
