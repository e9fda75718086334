//! Tests against Figure 5 and Table 1 of the interval scripts paper, and against brute force over
//! end points.

use super::closure::RelationMatrix;
use super::relation::{FUTURE, NOW, PAST, Span, TenseSet, get_tense};
use super::restriction::{Decision, Domains};
use super::{Constraint, Observation, RelationSet, compute_closure};

fn find_relation(name: &str) -> RelationSet {
    RelationSet::iter_named()
        .find(|entry| entry.0 == name)
        .unwrap()
        .1
}

fn parse_tenses(letters: &str) -> TenseSet {
    let tense_letters = [('P', PAST), ('N', NOW), ('F', FUTURE)].into_iter();
    tense_letters
        .filter(|entry| letters.contains(entry.0))
        .map(|entry| entry.1)
        .sum()
}

#[test]
fn projection_matches_figure_5() {
    for (name, row) in [
        ("Equals", ["P", "N", "F"]),
        ("Before", ["PNF", "F", "F"]),
        ("After", ["P", "P", "PNF"]),
        ("Meets", ["PN", "F", "F"]),
        ("MetBy", ["P", "P", "NF"]),
        ("Overlaps", ["PN", "NF", "F"]),
        ("OverlappedBy", ["P", "PN", "NF"]),
        ("Starts", ["PN", "N", "F"]),
        ("StartedBy", ["P", "PN", "F"]),
        ("During", ["PN", "N", "NF"]),
        ("Contains", ["P", "PNF", "F"]),
        ("Finishes", ["P", "N", "NF"]),
        ("FinishedBy", ["P", "NF", "F"]),
    ] {
        assert_eq!(
            find_relation(name).project_tenses(),
            row.map(parse_tenses),
            "{name}"
        );
    }
}

#[test]
fn composite_relations_are_unions_of_basic_relations() {
    for (name, parts) in [
        ("Precedes", "Before Meets"),
        ("Apart", "Before Meets MetBy After"),
        ("Within", "Starts During Finishes Equals"),
    ] {
        let parts = parts
            .split(' ')
            .map(find_relation)
            .reduce(|union, relation| union | relation);
        assert_eq!(parts, Some(find_relation(name)), "{name}");
    }
}

#[test]
fn start_and_stop_decisions_match_table_1() {
    // Interval 0 is a sensor. Interval 1 is an action that starts only if Table 1 requires it.
    let decide = |relation, sensor: &str, action: &str| {
        let mask_for = |tense| u64::from(sensor == tense) | u64::from(action == tense) << 1;
        let observation = Observation {
            sensors: 1,
            actions: 2,
            past: mask_for("P"),
            now: mask_for("N"),
        };
        let network = compute_closure(2, &[(0, find_relation(relation), 1)]).unwrap();
        let Decision { start, stop } = network.decide_actions(observation, 0, |_| false)?;
        Some((start == 2, stop == 2))
    };
    let [start, stop, no_change] = [(true, false), (false, true), (false, false)].map(Some);
    assert_eq!(decide("Equals", "N", "F"), start);
    assert_eq!(decide("Meets", "P", "F"), start);
    assert_eq!(decide("Equals", "P", "N"), stop);
    assert_eq!(decide("Equals", "P", "F"), stop);
    assert_eq!(decide("Meets", "P", "N"), no_change);
    assert_eq!(decide("Before", "P", "F"), no_change);
    assert_eq!(decide("Before", "F", "N"), None);
}

const INTERVAL_COUNT: usize = 4;

/// Returns every assignment of end points that satisfies `constraints`.
fn enumerate_layouts(constraints: &[Constraint]) -> Vec<Vec<Span>> {
    let point_count = 2 * INTERVAL_COUNT as u8;
    let spans = || (1..=point_count).flat_map(|end| (1..end).map(move |start| [start, end]));
    let satisfies_constraints = |spans: &Vec<Span>| {
        constraints.iter().all(|&(from, allowed_relations, to)| {
            let pair = spans.get(from).zip(spans.get(to));
            pair.is_none_or(|(&from, &to)| {
                !(RelationSet::between(from, to) & allowed_relations).is_empty()
            })
        })
    };
    (0..INTERVAL_COUNT).fold(vec![Vec::new()], |layouts, _| {
        let extend_layout =
            |layout: Vec<Span>| spans().map(move |span| [&layout[..], &[span]].concat());
        layouts
            .into_iter()
            .flat_map(extend_layout)
            .filter(satisfies_constraints)
            .collect()
    })
}

fn generate_constraints(rng: &mut fastrand::Rng) -> Vec<Constraint> {
    let constraint = |_| {
        let (pair, width) = (rng.choose_multiple(0..INTERVAL_COUNT, 2), rng.usize(1..=5));
        let relations = rng.choose_multiple(RelationSet::ANY.iter_basic(), width);
        let allowed_relations = relations
            .into_iter()
            .reduce(|union, relation| union | relation)
            .unwrap();
        (pair[0], allowed_relations, pair[1])
    };
    (0..4).map(constraint).collect()
}

#[test]
fn restriction_is_sound_and_conflict_set_is_minimal() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut inconsistent_count, mut pruned_count) = (0, 0);
    for _ in 0..300 {
        let constraints = generate_constraints(&mut rng);
        let all_layouts = enumerate_layouts(&constraints);
        let network = match compute_closure(INTERVAL_COUNT, &constraints) {
            Ok(network) => network,
            Err(conflict_set) => {
                let conflict_set: Vec<_> = conflict_set
                    .iter()
                    .map(|&index| constraints[index])
                    .collect();
                assert!(
                    enumerate_layouts(&conflict_set).is_empty(),
                    "{constraints:?}"
                );
                for omitted_index in 0..conflict_set.len() {
                    let subset = [
                        &conflict_set[..omitted_index],
                        &conflict_set[omitted_index + 1..],
                    ]
                    .concat();
                    assert!(
                        compute_closure(INTERVAL_COUNT, &subset).is_ok(),
                        "{constraints:?}"
                    );
                }
                inconsistent_count += 1;
                continue;
            }
        };
        assert!(!all_layouts.is_empty(), "{constraints:?}");
        let list_states = |layout: &Vec<Span>| {
            let state_at = |time| std::array::from_fn(|index| get_tense(layout[index], time));
            (0..=2 * INTERVAL_COUNT as u8)
                .map(state_at)
                .collect::<Vec<[TenseSet; INTERVAL_COUNT]>>()
        };
        let reachable_states: std::collections::HashSet<_> =
            all_layouts.iter().flat_map(list_states).collect();
        for _ in 0..20 {
            let mut initial_domains = Domains::default();
            (0..INTERVAL_COUNT).for_each(|index| initial_domains.set(index, rng.u8(1..8)));
            let restricted = network.restrict(initial_domains, network.full_mask());
            let contains = |domains: Domains, state: &[TenseSet; INTERVAL_COUNT]| {
                (0..INTERVAL_COUNT).all(|index| domains.get(index) & state[index] != 0)
            };
            for state in reachable_states
                .iter()
                .filter(|state| contains(initial_domains, state))
            {
                let is_retained = restricted.is_some_and(|domains| contains(domains, state));
                assert!(is_retained, "{constraints:?} {state:?}");
            }
            pruned_count += usize::from(restricted != Some(initial_domains));
        }
    }
    assert!(
        inconsistent_count > 30 && pruned_count > 1000,
        "{inconsistent_count} {pruned_count}"
    );
}

#[test]
fn detects_contradiction_missed_by_path_consistency() {
    // The example from Allen's paper.
    let union_of = |first, second| find_relation(first) | find_relation(second);
    let constraints = [
        (3, find_relation("Overlaps"), 0),
        (3, union_of("Starts", "Meets"), 1),
        (3, union_of("Starts", "Meets"), 2),
        (0, union_of("During", "Contains"), 1),
        (0, union_of("During", "Contains"), 2),
        (1, union_of("Finishes", "FinishedBy"), 2),
    ];
    assert!(enumerate_layouts(&constraints).is_empty());
    assert!(RelationMatrix::from_constraints(INTERVAL_COUNT, &constraints).is_some());
    assert!(compute_closure(INTERVAL_COUNT, &constraints).is_err());
}
