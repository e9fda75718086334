//! Tests the inspection API that the studio uses.

use picnic_analysis::inspect::{self, ArcStatus, IntervalPhase, NodeStatus, TreeNode};
use picnic_story::{Input, Playthrough};

use crate::support::{load_bears, load_built_in_story, run_ticks, start_story};

fn format_rows(node: &TreeNode, depth: usize, rows: &mut Vec<String>) {
    rows.push(format!(
        "{}{:?} {}",
        " ".repeat(depth),
        node.status,
        node.label
    ));
    node.children
        .iter()
        .for_each(|child| format_rows(child, depth + 1, rows));
}

#[test]
fn tree_reports_node_status_and_role_bindings() {
    let mut playthrough = start_story(
        "(scenes: { greet: (roles: { who: Character }, steps: [Feel(who, sad), Act(who, wave)]) },
          arcs: { Day: (steps: [Selector([Check(alarm), Parallel([Wait(0.1), Play(greet, [Bob])])]), End(over)]) })",
    );
    run_ticks(&mut playthrough, 9);
    let ([input, state, narrative], mut rows) = (
        inspect::build_tree(playthrough.story(), playthrough.state()),
        Vec::new(),
    );
    format_rows(&narrative.children[0], 0, &mut rows);
    let expected = [
        "Running Day",
        " Running Selector",
        "  Failed Check(alarm)",
        "  Running Parallel",
        "   Succeeded Wait(0.1)",
        "   Running Play(greet, [Bob])",
        "    Succeeded Feel(Bob, sad)",
        "    Running Act(Bob, wave)",
        " Idle End(over)",
    ];
    assert_eq!(rows, expected);
    assert_eq!(
        (&*input.children[0].label, input.children[0].status),
        ("Shake", NodeStatus::Running)
    );
    assert_eq!(
        state.children[0].location.as_ref().unwrap().to_string(),
        "tale/plot.ron:2"
    );
}

#[test]
fn arcs_report_status_and_reason() {
    let mut playthrough = Playthrough::new(load_bears(), 0);
    run_ticks(&mut playthrough, 5);
    playthrough.apply_input(Input::Shake, &mut Vec::new());
    let arcs = inspect::report_arcs(playthrough.story(), playthrough.state());
    let get_arc_status = |name| {
        arcs.iter()
            .find(|arc| arc.name == name)
            .map(|arc| (arc.status, arc.reason.as_str()))
            .unwrap()
    };
    assert_eq!(
        get_arc_status("Bees"),
        (ArcStatus::Playing, "bees_are is out")
    );
    assert_eq!(
        get_arc_status("Honey"),
        (ArcStatus::Idle, "honey is in the tray, and meal is unseen")
    );
    assert_eq!(
        get_arc_status("Ask"),
        (
            ArcStatus::Waiting,
            "Bees has higher priority, and holds Pip"
        )
    );
}

#[test]
fn every_value_of_every_fact_can_be_set() {
    let mut playthrough = start_story("(attributes: [wet], arcs: { Still: (steps: Wait(9)) })");
    let story = playthrough.story().clone();
    for (index, fact) in inspect::list_facts(&story, playthrough.state())
        .iter()
        .enumerate()
    {
        let counts = fact
            .get_range(&story)
            .into_iter()
            .flatten()
            .map(|count| count.to_string());
        let values: Vec<_> = fact
            .get_allowed_values(&story)
            .into_iter()
            .map(str::to_owned)
            .chain(counts)
            .collect();
        assert!(values.len() > 1, "{fact:?}");
        for value in values {
            fact.create_set_command(&story, &value)
                .execute(&mut playthrough, &mut Vec::new())
                .unwrap();
            assert_eq!(
                inspect::list_facts(&story, playthrough.state())[index].value,
                value
            );
        }
    }
}

#[test]
fn heist_reports_intervals_then_plans() {
    let mut playthrough = Playthrough::new(load_built_in_story("honey-heist"), 0);
    run_ticks(&mut playthrough, 30);
    let tenses: Vec<_> = inspect::report_intervals(playthrough.story(), playthrough.state())
        .iter()
        .map(|interval| interval.phase)
        .collect();
    assert!(tenses.contains(&IntervalPhase::Now) && tenses.contains(&IntervalPhase::Future));
    assert!(inspect::report_planner(playthrough.story(), playthrough.state()).is_none());
    let mut later_plans = (0..200).filter_map(|_| {
        run_ticks(&mut playthrough, 30);
        inspect::report_planner(playthrough.story(), playthrough.state())
    });
    let plans = later_plans
        .find(|plans| !plans.running_events.is_empty())
        .unwrap();
    assert!(!plans.plan.is_empty() && plans.paths.len() > 1, "{plans:?}");
    assert!(plans.paths.is_sorted_by_key(|path| path.cost));
}
