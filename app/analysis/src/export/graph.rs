//! The graph of a story's arcs, scenes, beats and endings.

use std::collections::HashMap;

use picnic_compiler::source_format::{self, SourceFormatter, get_scene_display_name};
use picnic_story::model::{Action, Condition, Node, NodeKind, Scene};
use picnic_story::state::Blackboard;
use picnic_story::{Beat, Id, Story};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VertexKind {
    Arc,
    Scene,
    Director,
    Beat,
    Ending,
}

pub(super) struct Vertex {
    pub kind: VertexKind,
    pub title: String,
    /// An arc's condition, or a scene's first line.
    pub subtitle: String,
}

pub(super) struct Edge {
    pub source: usize,
    pub target: usize,
    /// The text of a choice, or a condition.
    pub label: String,
}

#[derive(Default)]
pub(super) struct StoryGraph {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    scenes: HashMap<Id<Scene>, usize>,
    endings: HashMap<Id<()>, usize>,
    /// Scenes that have a vertex but whose steps have not been visited.
    pending_scenes: Vec<Id<Scene>>,
}

impl StoryGraph {
    pub fn from_story(story: &Story) -> Self {
        let mut graph = Self::default();
        for (id, arc) in story.arcs.iter() {
            let vertex = graph.intern_scene(story, arc.scene);
            (graph.vertices[vertex].kind, graph.vertices[vertex].subtitle) =
                (VertexKind::Arc, describe_trigger(story, &arc.condition));
            // An automatically started dialogue shares the vertex of its arc.
            if let Some(dialogue) = story.dialogues.find(story.arcs.name(id)) {
                let scene = story.dialogues[dialogue].scene;
                graph.scenes.insert(scene, vertex);
                graph.pending_scenes.push(scene);
            }
        }
        while let Some(scene) = graph.pending_scenes.pop() {
            let vertex = graph.scenes[&scene];
            graph.add_step_edges(story, vertex, &story.scenes[scene].body);
            let Some(beat) = story.scenes[scene].beat.map(|beat| &story.beats[beat]) else {
                continue;
            };
            for (guard, target) in beat.next.iter().chain(&beat.otherwise) {
                graph.add_scene_edge(
                    story,
                    vertex,
                    story.beats[*target].scene,
                    format_guard(story, guard),
                );
            }
            for &open_beat in &story.dialogues[beat.dialogue].open_beats {
                let open_beat = &story.beats[open_beat];
                let is_prerequisite = |operand: &Condition| matches!(*operand, Condition::Played(operand) if story.beats[operand].scene == scene);
                if matches!(&open_beat.ready_condition, Condition::All(operands) if operands.iter().any(is_prerequisite))
                {
                    let offer = open_beat
                        .offer
                        .map(|choice| story.line_text(story.choices[choice].line));
                    graph.add_scene_edge(
                        story,
                        vertex,
                        open_beat.scene,
                        offer.unwrap_or_default().into(),
                    );
                }
            }
            for choice in beat.choices.iter().map(|&choice| &story.choices[choice]) {
                if let Some(target) = choice.beat() {
                    graph.add_scene_edge(
                        story,
                        vertex,
                        story.beats[target].scene,
                        story.line_text(choice.line).into(),
                    );
                }
            }
        }
        graph
    }

    fn intern_scene(&mut self, story: &Story, id: Id<Scene>) -> usize {
        *self.scenes.entry(id).or_insert_with(|| {
            let (scene, mut subtitle) = (&story.scenes[id], String::new());
            scene.body.visit_subtree(&mut |node| match node.kind {
                NodeKind::Do(Action::Say(_, line, _)) if subtitle.is_empty() => {
                    subtitle = story.line_text(line).into()
                }
                _ => {}
            });
            let name = get_scene_display_name(story, id);
            let (kind, title) = match scene.body.kind {
                _ if scene.beat.is_some() => (
                    VertexKind::Beat,
                    name.split_once('/').map_or(name, |parts| parts.1),
                ),
                NodeKind::Dialogue(_) | NodeKind::Intervals(_) | NodeKind::Web => {
                    (VertexKind::Director, name)
                }
                _ => (
                    VertexKind::Scene,
                    name.strip_prefix("scene: ").unwrap_or(name),
                ),
            };
            self.vertices.push(Vertex {
                kind,
                title: title.to_owned(),
                subtitle,
            });
            self.pending_scenes.push(id);
            self.vertices.len() - 1
        })
    }

    fn add_scene_edge(&mut self, story: &Story, source: usize, target: Id<Scene>, label: String) {
        let target = self.intern_scene(story, target);
        self.add_edge(source, target, label);
    }

    fn add_edge(&mut self, source: usize, target: usize, label: String) {
        let mut outgoing_edges = self
            .edges
            .iter()
            .rev()
            .take_while(|edge| edge.source == source);
        if !outgoing_edges.any(|edge| edge.target == target && edge.label == label) {
            self.edges.push(Edge {
                source,
                target,
                label,
            });
        }
    }

    fn add_step_edges(&mut self, story: &Story, source: usize, steps: &Node) {
        let mut called_scenes = Vec::new();
        steps.visit_subtree(&mut |node| match node.kind {
            NodeKind::Play(scene, _) => called_scenes.push(scene),
            NodeKind::GoTo(beat) => called_scenes.push(story.beats[beat].scene),
            NodeKind::Dialogue(dialogue_id) => {
                let dialogue = &story.dialogues[dialogue_id];
                // An open beat is linked from its prerequisites instead, if any is in the same
                // dialogue.
                let is_local_prerequisite = |operand: &Condition| matches!(*operand, Condition::Played(operand) if dialogue.beats.contains(&operand));
                let is_root = |beat: &&Id<Beat>| {
                    !matches!(&story.beats[**beat].ready_condition, Condition::All(operands) if operands.iter().any(is_local_prerequisite))
                };
                let beats = dialogue.beats.iter().take(1).chain(dialogue.open_beats.iter().filter(is_root));
                called_scenes.extend(beats.map(|&beat| story.beats[beat].scene));
            }
            NodeKind::Dominoes => called_scenes.extend(story.dominoes.iter_written_scenes().map(|(_, layout)| layout.scene)),
            NodeKind::Web => called_scenes.extend(story.planner.events.iter().map(|entry| entry.1.scene)),
            NodeKind::Intervals(network) => {
                story.networks[network]
                    .iter_actions()
                    .for_each(|step| self.add_step_edges(story, source, step));
            }
            NodeKind::Do(Action::End(ending)) => {
                let target = *self.endings.entry(ending).or_insert_with(|| {
                    let title = story.endings.name(ending).to_owned();
                    self.vertices.push(Vertex {
                        kind: VertexKind::Ending,
                        title,
                        subtitle: "an ending".into(),
                    });
                    self.vertices.len() - 1
                });
                self.add_edge(source, target, String::new());
            }
            _ => {}
        });
        called_scenes.retain(|scene| self.scenes.get(scene) != Some(&source));
        called_scenes
            .into_iter()
            .for_each(|scene| self.add_scene_edge(story, source, scene, String::new()));
    }
}

/// Describes the inputs whose reactions make `guard` true, or else `guard` itself.
fn describe_trigger(story: &Story, guard: &Condition) -> String {
    let initial_board = Blackboard::new(story);
    let satisfies_condition = |body: &Node| {
        let mut is_satisfied = false;
        body.visit_subtree(&mut |node| {
            if let NodeKind::Do(Action::Set(variable, value)) = node.kind {
                let mut board = initial_board.clone();
                board.variables[variable.index()] = value;
                is_satisfied |= board.evaluate(guard, &[]) && !initial_board.evaluate(guard, &[]);
            }
        });
        is_satisfied
    };
    let inputs = story
        .reactions
        .iter()
        .filter(|reaction| satisfies_condition(&reaction.body));
    let inputs: Vec<_> = inputs
        .flat_map(|reaction| &reaction.triggers)
        .map(|&input| source_format::format_input(story, input))
        .collect();
    match format_guard(story, guard) {
        _ if !inputs.is_empty() => format!("at {}", inputs.join(", ")),
        guard if guard.is_empty() => "always".to_owned(),
        guard => guard,
    }
}

fn format_guard(story: &Story, guard: &Condition) -> String {
    match guard {
        Condition::All(operands) if operands.is_empty() => String::new(),
        _ => format!(
            "when {}",
            SourceFormatter::with_cast(story, &[]).format_condition(guard)
        ),
    }
}
