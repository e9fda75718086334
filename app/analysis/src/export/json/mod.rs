//! JSON export of a compiled story. References are by name, and steps and conditions use RON
//! syntax.

mod schema;

use picnic_compiler::source_format::{SourceFormatter, format_input};
use picnic_story::diagnostic::Span;
use picnic_story::model::{
    Action, Condition, Interval, Network, Node, NodeKind, PlannerEvent, Reaction, Scene, Sensor,
    StageDirections,
};
use picnic_story::{Beat, Choice, Id, Line, ObjectKind, Story, StoryObject, Table};

/// Returns every definition, step and link of `story` as pretty-printed JSON.
pub fn export_json(story: &Story) -> String {
    // Converting to a `Value` sorts the keys, so the output does not depend on field order.
    let document =
        serde_json::to_value(export_document(story)).expect("the schema has only string keys");
    format!("{document:#}\n")
}

fn export_document(story: &Story) -> schema::Document<'_> {
    let formatter = SourceFormatter::with_cast(story, &[]);
    schema::Document {
        version: schema::FORMAT_VERSION,
        title: &story.title,
        language: &story.language,
        mat: story.mat.as_str(),
        spots: export_table(&story.spots, |spot| schema::Spot {
            position: spot.position.map(widen_float),
            height: widen_float(spot.height),
        }),
        objects: export_table(&story.objects, |object| export_object(story, object)),
        variables: export_table(&story.variables, |variable| schema::Variable {
            min: variable.min,
            max: variable.max,
            value_names: &variable.value_names,
            is_persistent: (story.persistent_variables.iter())
                .any(|&id| std::ptr::eq(&story.variables[id], variable)),
        }),
        shapes: export_table(&story.shapes, |shape| schema::Shape {
            example_count: shape.examples.len(),
        }),
        rules: export_table(&story.rules, |rule| schema::Rule {
            condition: formatter.format_condition(&rule.condition),
        }),
        reactions: (story.reactions.iter())
            .map(|reaction| export_reaction(story, &formatter, reaction))
            .collect(),
        arcs: export_table(&story.arcs, |arc| schema::StoryArc {
            condition: formatter.format_condition(&arc.condition),
            is_resumable: arc.resumes.unwrap_or(story.scenes[arc.scene].has_director),
            scene: story.scenes.name(arc.scene),
        }),
        scenes: export_table(&story.scenes, |scene| export_scene(story, scene)),
        beats: export_table(&story.beats, |beat| export_beat(story, &formatter, beat)),
        networks: export_table(&story.networks, |network| export_network(story, network)),
        events: export_table(&story.planner.events, |event| export_event(story, event)),
        library: export_library(story),
        endings: story.endings.names().collect(),
        stickers: export_table(&story.stickers, |sticker| schema::Sticker {
            title: &sticker.title,
            picture: sticker.picture.map(|picture| story.topic_name(picture)),
            is_secret: sticker.is_secret,
        }),
        languages: story.languages().collect(),
    }
}

/// Converts to `f64` through the shortest decimal form, so that no spurious digits appear.
fn widen_float(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

fn export_table<'a, T, U>(
    table: &'a Table<T>,
    export_entry: impl Fn(&'a T) -> U,
) -> Vec<schema::Named<'a, U>> {
    table
        .iter()
        .map(|(id, entry)| schema::Named {
            name: table.name(id),
            value: export_entry(entry),
        })
        .collect()
}

fn export_location(story: &Story, span: Span) -> schema::SourceLocation {
    let location = span.to_location(&story.sources);
    schema::SourceLocation {
        file: location.file,
        line: location.line,
    }
}

fn export_object<'a>(story: &'a Story, object: &StoryObject) -> schema::Object<'a> {
    schema::Object {
        kind: match object.kind {
            ObjectKind::Character => schema::ObjectKind::Character,
            ObjectKind::Prop => schema::ObjectKind::Prop,
        },
        initial_location: story.location_name(object.initial_location),
        attributes: (story.attributes.iter())
            .filter(|&(id, _)| object.initial_attributes.contains(id))
            .map(|(id, _)| story.attributes.name(id))
            .collect(),
    }
}

fn export_reaction<'a>(
    story: &'a Story,
    formatter: &SourceFormatter,
    reaction: &Reaction,
) -> schema::Reaction<'a> {
    schema::Reaction {
        triggers: (reaction.triggers.iter())
            .map(|&input| format_input(story, input))
            .collect(),
        condition: formatter.format_condition(&reaction.condition),
        body: export_node(story, formatter, &reaction.body),
        hint: reaction.hint.map(|hint| story.line_text(hint.line)),
    }
}

fn export_scene<'a>(story: &'a Story, scene: &'a Scene) -> schema::Scene<'a> {
    let formatter = SourceFormatter::with_roles(story, scene);
    schema::Scene {
        roles: scene.roles.iter().map(|(name, _)| name.as_str()).collect(),
        claims: (scene.claims.iter())
            .map(|&claim| formatter.format_reference(claim))
            .collect(),
        steps: export_node(story, &formatter, &scene.body),
    }
}

fn export_node<'a>(story: &'a Story, formatter: &SourceFormatter, node: &Node) -> schema::Node<'a> {
    let (keyword, arguments) = formatter.get_signature(node);
    schema::Node {
        keyword,
        arguments,
        location: export_location(story, node.origin),
        children: (node.children().iter())
            .map(|child| export_node(story, formatter, child))
            .collect(),
        scene: match node.kind {
            NodeKind::Play(scene, _) => Some(story.scenes.name(scene)),
            _ => None,
        },
        speech: match &node.kind {
            NodeKind::Do(Action::Say(_, line, directions)) => {
                Some(export_speech(story, formatter, *line, directions))
            }
            _ => None,
        },
    }
}

fn export_speech<'a>(
    story: &'a Story,
    formatter: &SourceFormatter,
    line: Id<Line>,
    directions: &StageDirections,
) -> schema::Speech<'a> {
    let format_reference = |reference| formatter.format_reference(reference);
    let shape_name = (directions.topic_shape).map(|shape| story.shapes.name(shape).to_owned());
    schema::Speech {
        text: story.line_text(line),
        mood: directions.mood.map(|mood| story.moods.name(mood)),
        gestures: (directions.gestures.iter())
            .map(|&gesture| story.gestures.name(gesture))
            .collect(),
        addressee: directions.addressee.map(format_reference),
        topic: directions.topic_object.map(format_reference).or(shape_name),
    }
}

fn export_beat<'a>(story: &'a Story, formatter: &SourceFormatter, beat: &Beat) -> schema::Beat<'a> {
    let export_edge = |(condition, target): &(Condition, Id<Beat>)| schema::Edge {
        condition: formatter.format_condition(condition),
        target: story.beats.name(*target),
    };
    schema::Beat {
        dialogue: story.dialogues.name(beat.dialogue),
        scene: story.scenes.name(beat.scene),
        next_edges: beat.next.iter().map(export_edge).collect(),
        choices: (beat.choices.iter())
            .map(|&id| export_choice(story, formatter, id))
            .collect(),
        fallback_edges: beat.otherwise.iter().map(export_edge).collect(),
        ready_condition: formatter.format_condition(&beat.ready_condition),
        offer: beat.offer.map(|id| export_choice(story, formatter, id)),
    }
}

fn export_choice<'a>(
    story: &'a Story,
    formatter: &SourceFormatter,
    id: Id<Choice>,
) -> schema::Choice<'a> {
    let choice = &story.choices[id];
    schema::Choice {
        text: story.line_text(choice.line),
        picture: story.topic_name(choice.picture),
        speaker: story.objects.name(choice.speaker),
        triggers: (choice
            .triggers
            .iter()
            .map(|&input| format_input(story, input)))
        .collect(),
        condition: formatter.format_condition(&choice.condition),
        effect: export_node(story, formatter, &choice.effect),
        target: story.get_choice_target_name(id),
    }
}

fn export_network<'a>(story: &'a Story, network: &'a Network) -> schema::Network<'a> {
    let formatter = SourceFormatter::with_roles(story, &story.scenes[network.scene]);
    let mut intervals = Vec::new();
    for (interval, (name, span)) in network.intervals.iter().zip(&network.labels) {
        let (kind, body) = match interval {
            Interval::Passive => (schema::IntervalKind::Passive, None),
            Interval::Sensor(Sensor::On(_)) => (schema::IntervalKind::Input, None),
            Interval::Sensor(_) => (schema::IntervalKind::Sensor, None),
            Interval::Action(body, _) => (schema::IntervalKind::Action, Some(body)),
        };
        intervals.push(schema::Interval {
            name,
            kind,
            steps: body.map(|body| export_node(story, &formatter, body)),
            location: export_location(story, *span),
        });
    }
    schema::Network {
        scene: story.scenes.name(network.scene),
        intervals,
    }
}

fn export_event<'a>(story: &'a Story, event: &PlannerEvent) -> schema::Event<'a> {
    let formatter = SourceFormatter::with_roles(story, &story.scenes[event.scene]);
    let effects = event
        .effects
        .iter()
        .map(|&(object, attribute, is_set)| schema::Effect {
            object: formatter.format_reference(object),
            attribute: story.attributes.name(attribute),
            is_set,
        });
    let casts = (story.planner.actions.iter())
        .filter(|action| std::ptr::eq(&story.planner.events[action.event], event))
        .map(|action| {
            (action.cast.iter())
                .map(|&member| story.location_name(member))
                .collect()
        });
    schema::Event {
        scene: story.scenes.name(event.scene),
        is_goal: event.is_goal,
        cost: event.cost,
        effects: effects.collect(),
        casts: casts.collect(),
    }
}

fn export_library(story: &Story) -> Vec<schema::LibraryScene<'_>> {
    let library = story.library();
    (story.dominoes.iter_written_scenes())
        .map(|(template, layout)| schema::LibraryScene {
            name: &template.name,
            scene: story.scenes.name(layout.scene),
            episode: template.episode.as_deref(),
            themes: (template.themes.iter())
                .map(|&theme| library.themes.name(theme))
                .collect(),
            cast_count: template.bound_scenes.len(),
        })
        .collect()
}
