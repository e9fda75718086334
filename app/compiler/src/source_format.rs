//! Formats parts of a compiled story as source text.

use picnic_story::model::{
    Action, Condition, InputPattern, Node, NodeKind, Operand, Scene, Variable, VariantOrder,
};
use picnic_story::{
    Gait, Id, Input, Location, Reach, SoundEffect, Story, StoryObject, TICKS_PER_SECOND,
};

/// Returns `text` as a RON string literal.
pub fn quote_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Returns `name`, quoted unless it is an identifier or an integer.
pub fn format_name(format_name: &str) -> String {
    let is_identifier = format_name.starts_with(|character: char| character.is_ascii_alphabetic())
        && (format_name.chars())
            .all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_identifier || format_name.parse::<i32>().is_ok() {
        format_name.to_owned()
    } else {
        quote_string(format_name)
    }
}

/// Formats `ticks` as seconds with two decimals, enough to parse back to the same tick count.
pub fn format_seconds(ticks: u64) -> String {
    let hundredths = (ticks * 100 + u64::from(TICKS_PER_SECOND) / 2) / u64::from(TICKS_PER_SECOND);
    (hundredths as f64 / 100.0).to_string()
}

/// Formats `input` in script syntax, such as `Tap(ball)`.
pub fn format_input(story: &Story, input: Input) -> String {
    let subject = format_name(
        input
            .subject()
            .map_or("", |subject| story.location_name(subject)),
    );
    match input {
        Input::Tap(_) | Input::TapSpot(_) => format!("Tap({subject})"),
        Input::Press(_) | Input::PressSpot(_) => format!("Press({subject})"),
        Input::Throw(_, receiver) => format!(
            "Throw({subject}, {})",
            format_name(story.objects.name(receiver))
        ),
        Input::Lay(_) => format!("Lay({subject})"),
        Input::Lift(_) => format!("Lift({subject})"),
        Input::Shake => "Shake".to_owned(),
        Input::ShakeEnd => "ShakeEnd".to_owned(),
        Input::Draw(shape) => format!("Draw({})", format_name(story.shapes.name(shape))),
        Input::Reach(Reach::Near) => "Phone(Near)".to_owned(),
        Input::Reach(Reach::Midway) => "Phone(Midway)".to_owned(),
        Input::Reach(Reach::Far) => "Phone(Far)".to_owned(),
        Input::Side(side) => format!("Phone({side:?})"),
        Input::Closer => "Phone(Closer)".to_owned(),
        Input::Look(_) => format!("Look({subject})"),
        Input::Stare(_, timer) => format!(
            "Stare({subject}, {})",
            format_seconds(timer.remaining_ticks.into())
        ),
        Input::Peek(_, side) => format!("Peek({subject}, {side:?})"),
        Input::LookAway(_) => format!("LookAway({subject})"),
        Input::Cover(_) => format!("Cover({subject})"),
        Input::Uncover(_) => format!("Uncover({subject})"),
        Input::Stroke(_) => format!("Stroke({subject})"),
        Input::SetOn(_, spot) => {
            format!("SetOn({subject}, {})", format_name(story.spots.name(spot)))
        }
        Input::TakeOff(_, spot) => {
            format!(
                "TakeOff({subject}, {})",
                format_name(story.spots.name(spot))
            )
        }
        Input::Choose(id) => {
            let line = story.choices[id].line;
            let is_shared =
                (story.choices.iter()).any(|entry| entry.0 != id && entry.1.line == line);
            let label = if is_shared {
                story.choices.name(id)
            } else {
                story.line_text(line)
            };
            format!("Choose({})", quote_string(label))
        }
        Input::Tile(tile) => format!("Tile({})", quote_string(&story.format_tile(tile))),
        Input::TakeBack => "TakeBack".to_owned(),
    }
}

/// Describes an object's location, such as "ball is in the tray".
pub fn describe_location(story: &Story, object: Id<StoryObject>, place: Location) -> String {
    let name = story.objects.name(object);
    match place {
        Location::Away => format!("{name} is away"),
        Location::Player => format!("{name} is in the tray"),
        Location::Object(holder) => format!("{} holds {name}", story.objects.name(holder)),
        Location::Spot(spot) => format!("{name} is at {}", story.spots.name(spot)),
    }
}

/// Returns the name of `scene` without the parentheses that mark generated scenes.
pub fn get_scene_display_name(story: &Story, scene: Id<Scene>) -> &str {
    let name = story.scenes.name(scene);
    (name
        .strip_prefix('(')
        .and_then(|name| name.strip_suffix(')')))
    .unwrap_or(name)
}

/// Formats the steps and conditions of one scene.
pub struct SourceFormatter<'a> {
    story: &'a Story,
    /// The name to print for each role.
    role_names: Vec<&'a str>,
}

impl<'a> SourceFormatter<'a> {
    /// Creates a formatter that prints each role as its member of `cast`.
    pub fn with_cast(story: &'a Story, cast: &[Location]) -> Self {
        let role_names = cast
            .iter()
            .map(|&place| story.location_name(place))
            .collect();
        Self { story, role_names }
    }

    /// Creates a formatter that prints each role by its name in `scene`.
    pub fn with_roles(story: &'a Story, scene: &'a Scene) -> Self {
        let role_names = scene.roles.iter().map(|role| role.0.as_str()).collect();
        Self { story, role_names }
    }

    /// Formats a role or a location as a name.
    pub fn format_reference(&self, reference: Operand) -> String {
        format_name(match reference {
            Operand::Fixed(place) => self.story.location_name(place),
            Operand::Role(role) => self.role_names[usize::from(role)],
        })
    }

    fn format_references(&self, references: &[Operand]) -> String {
        let items: Vec<_> = references
            .iter()
            .map(|&reference| self.format_reference(reference))
            .collect();
        format!("[{}]", items.join(", "))
    }

    fn format_input_pattern(&self, pattern: InputPattern) -> String {
        let format_call = |keyword: &str, operand, argument: Option<String>| {
            let arguments: Vec<_> = [self.format_reference(operand)]
                .into_iter()
                .chain(argument)
                .collect();
            format!("{keyword}({})", arguments.join(", "))
        };
        match pattern {
            InputPattern::Literal(input) => format_input(self.story, input),
            InputPattern::Tap(target) => format_call("Tap", target, None),
            InputPattern::Press(target) => format_call("Press", target, None),
            InputPattern::Throw(prop, receiver) => {
                format_call("Throw", prop, Some(self.format_reference(receiver)))
            }
            InputPattern::Lay(prop) => format_call("Lay", prop, None),
            InputPattern::Lift(prop) => format_call("Lift", prop, None),
            InputPattern::Look(target) => format_call("Look", target, None),
            InputPattern::Stare(target, timer) => format_call(
                "Stare",
                target,
                Some(format_seconds(timer.remaining_ticks.into())),
            ),
            InputPattern::Peek(target, side) => {
                format_call("Peek", target, Some(format!("{side:?}")))
            }
            InputPattern::LookAway(target) => format_call("LookAway", target, None),
            InputPattern::Cover(target) => format_call("Cover", target, None),
            InputPattern::Uncover(target) => format_call("Uncover", target, None),
            InputPattern::Stroke(target) => format_call("Stroke", target, None),
            InputPattern::SetOn(prop, spot) => {
                format_call("SetOn", prop, Some(self.format_reference(spot)))
            }
            InputPattern::TakeOff(prop, spot) => {
                format_call("TakeOff", prop, Some(self.format_reference(spot)))
            }
        }
    }

    fn format_variable_value(&self, variable: Id<Variable>, value: i32) -> [String; 2] {
        let variables = &self.story.variables;
        [
            format_name(variables.name(variable)),
            format_name(&variables[variable].format_value(value)),
        ]
    }

    /// Formats `condition` in RON syntax.
    pub fn format_condition(&self, condition: &Condition) -> String {
        let story = self.story;
        let format_list = |items: &[Condition]| {
            let items: Vec<_> = items
                .iter()
                .map(|operand| self.format_condition(operand))
                .collect();
            items.join(", ")
        };
        match *condition {
            Condition::All(ref operands) | Condition::Any(ref operands) if operands.len() == 1 => {
                format_list(operands)
            }
            Condition::All(ref operands) => format!("All([{}])", format_list(operands)),
            Condition::Any(ref operands) => format!("Any([{}])", format_list(operands)),
            Condition::Not(ref operand) => format!("Not({})", self.format_condition(operand)),
            Condition::Within(variable, 1, 1) if story.variables[variable].is_flag() => {
                format_name(story.variables.name(variable))
            }
            Condition::Within(variable, min, i32::MAX) => {
                format!(
                    "AtLeast({})",
                    self.format_variable_value(variable, min).join(", ")
                )
            }
            Condition::Within(variable, i32::MIN, max) => {
                format!(
                    "AtMost({})",
                    self.format_variable_value(variable, max).join(", ")
                )
            }
            Condition::Within(variable, value, _) => {
                format!(
                    "Is({})",
                    self.format_variable_value(variable, value).join(", ")
                )
            }
            Condition::At(object, place) => format!(
                "At({}, {})",
                self.format_reference(object),
                self.format_reference(place)
            ),
            Condition::OnMat(object) => format!("OnMat({})", self.format_reference(object)),
            Condition::Moving(object) => format!("Moving({})", self.format_reference(object)),
            Condition::Beside(object, other) => {
                format!(
                    "Beside({}, {})",
                    self.format_reference(object),
                    self.format_reference(other)
                )
            }
            Condition::PlayedBy(role, actor) => format!(
                "Is({}, {})",
                self.format_reference(role),
                self.format_reference(actor)
            ),
            Condition::Feels(object, mood) => {
                format!(
                    "Feels({}, {})",
                    self.format_reference(object),
                    format_name(story.moods.name(mood))
                )
            }
            Condition::Has(object, attribute) => {
                format!(
                    "Has({}, {})",
                    self.format_reference(object),
                    format_name(story.attributes.name(attribute))
                )
            }
            Condition::Played(beat) => format!("Played({})", format_name(story.beats.name(beat))),
            Condition::Choosing => "Choosing".to_owned(),
            Condition::Laying => "Laying".to_owned(),
        }
    }

    /// Formats `node` without its children, such as `Walk(Ann, pond)`.
    pub fn format_step(&self, node: &Node) -> String {
        match self.get_signature(node) {
            (kind, arguments) if arguments.is_empty() => kind.to_owned(),
            (kind, arguments) => format!("{kind}({})", arguments.join(", ")),
        }
    }

    /// Returns the keyword and the formatted arguments of `node`.
    pub fn get_signature(&self, node: &Node) -> (&'static str, Vec<String>) {
        let story = self.story;
        match &node.kind {
            NodeKind::Sequence(_) => ("Sequence", vec![]),
            NodeKind::Selector(_) => ("Selector", vec![]),
            NodeKind::LenientSequence(_) => ("Steps", vec![]),
            NodeKind::Chance(weights, _) => {
                ("Chance", weights.iter().map(u16::to_string).collect())
            }
            NodeKind::Parallel(_) => ("Parallel", vec![]),
            NodeKind::Race(_) => ("Race", vec![]),
            NodeKind::Repeat(Some(repeat_count), _) => ("Repeat", vec![repeat_count.to_string()]),
            NodeKind::Repeat(None, _) => ("Forever", vec![]),
            NodeKind::While(condition, _) => ("While", vec![self.format_condition(condition)]),
            NodeKind::If(condition, branches) if branches.len() > 1 => {
                ("IfElse", vec![self.format_condition(condition)])
            }
            NodeKind::If(condition, _) => ("If", vec![self.format_condition(condition)]),
            NodeKind::Switch(conditions, _) => {
                let format_condition = |condition| self.format_condition(condition);
                ("Switch", conditions.iter().map(format_condition).collect())
            }
            NodeKind::Variants(VariantOrder::Shuffle, ..) => ("OneOf", vec![]),
            NodeKind::Variants(VariantOrder::Cycle, ..) => ("InTurn", vec![]),
            NodeKind::Variants(VariantOrder::Stopping, ..) => ("InOrder", vec![]),
            NodeKind::Await(wait) => {
                let format_pattern = |&pattern| self.format_input_pattern(pattern);
                ("Await", wait.inputs.iter().map(format_pattern).collect())
            }
            NodeKind::Play(scene, cast) => (
                "Play",
                vec![
                    format_name(get_scene_display_name(story, *scene)),
                    self.format_references(cast),
                ],
            ),
            NodeKind::Dialogue(id) => ("Dialogue", vec![format_name(story.dialogues.name(*id))]),
            NodeKind::GoTo(beat) => ("GoTo", vec![format_name(story.beats.name(*beat))]),
            NodeKind::Dominoes => ("Dominoes", vec![]),
            NodeKind::Premiere => ("Premiere", vec![]),
            NodeKind::Intervals(id) => ("Intervals", vec![format_name(story.networks.name(*id))]),
            NodeKind::Web => ("Web", vec![]),
            NodeKind::Use(affordance, [actor, object]) => {
                let affordance = format_name(story.affordances.name(*affordance));
                (
                    "Use",
                    vec![
                        self.format_reference(*actor),
                        self.format_reference(*object),
                        affordance,
                    ],
                )
            }
            NodeKind::Remember(memory, _) => {
                ("Remember", vec![format_name(story.memories.name(*memory))])
            }
            NodeKind::Flashback(memory) => {
                ("Flashback", vec![format_name(story.memories.name(*memory))])
            }
            NodeKind::Shot(framing, subjects) => (
                "Shot",
                vec![format!("{framing:?}"), self.format_references(subjects)],
            ),
            NodeKind::Wait(ticks) => ("Wait", vec![format_seconds((*ticks).into())]),
            NodeKind::Until(_) if node.is_hold() => ("Hold", vec![]),
            NodeKind::Until(condition) => ("Until", vec![self.format_condition(condition)]),
            NodeKind::Check(condition) => ("Check", vec![self.format_condition(condition)]),
            NodeKind::Do(action) => self.get_action_signature(action),
        }
    }

    fn get_action_signature(&self, action: &Action) -> (&'static str, Vec<String>) {
        let story = self.story;
        let format_all = |names: &[Operand]| {
            names
                .iter()
                .map(|&reference| self.format_reference(reference))
                .collect()
        };
        match *action {
            Action::Say(actor, line, ref directions) => (
                "Say",
                vec![
                    match directions.chorus.is_empty() {
                        true => self.format_reference(actor),
                        false => self.format_references(&action.list_claims()),
                    },
                    quote_string(story.line_text(line)),
                ],
            ),
            Action::Act(actor, gesture) => (
                "Act",
                vec![
                    self.format_reference(actor),
                    format_name(story.gestures.name(gesture)),
                ],
            ),
            Action::Feel(actor, mood) => (
                "Feel",
                vec![
                    self.format_reference(actor),
                    format_name(story.moods.name(mood)),
                ],
            ),
            Action::Face(actor, target) => ("Face", format_all(&[actor, target])),
            Action::Travel {
                object,
                destination: target,
                gait,
                holder: agent,
            } => match (gait, agent) {
                (Gait::Walk, _) => ("Walk", format_all(&[object, target])),
                (Gait::Run, _) => ("Run", format_all(&[object, target])),
                (_, None) => ("Take", format_all(&[target, object])),
                (Gait::Hand, Some(agent)) => ("Give", format_all(&[agent, object, target])),
                (_, Some(agent)) => ("Throw", format_all(&[agent, object, target])),
            },
            Action::Approach(actor, object) => ("Approach", format_all(&[actor, object])),
            Action::Put(object, target) => ("Put", format_all(&[object, target])),
            Action::Mark(object, attribute, is_set) => (
                if is_set { "Gain" } else { "Lose" },
                vec![
                    self.format_reference(object),
                    format_name(story.attributes.name(attribute)),
                ],
            ),
            Action::Set(operand, value) => {
                ("Set", self.format_variable_value(operand, value).into())
            }
            Action::Add(operand, agent) => (
                "Add",
                vec![
                    format_name(story.variables.name(operand)),
                    agent.to_string(),
                ],
            ),
            Action::Turn(prop, degrees) => (
                "Turn",
                vec![self.format_reference(prop), degrees.to_string()],
            ),
            Action::Sound(SoundEffect::BuiltIn(name)) => ("Sound", vec![name.to_owned()]),
            Action::Sound(SoundEffect::File(file)) => {
                ("Sound", vec![format_name(story.sound_files.name(file))])
            }
            Action::Music(Some(track)) => {
                ("Music", vec![format_name(story.music_tracks.name(track))])
            }
            Action::Music(None) => ("Silence", vec![]),
            Action::Earn(secret) => ("Earn", vec![format_name(story.secrets.name(secret))]),
            Action::End(operand) => ("End", vec![format_name(story.endings.name(operand))]),
        }
    }
}
