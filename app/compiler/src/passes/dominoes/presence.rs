//! Derives from a scene's steps which characters and props are on the mat at its start and end, so
//! that its tiles always match the staged scene.

use picnic_story::model::{Action, Condition, Node, NodeKind, Operand, ScenePresence};
use picnic_story::{Id, Location, ObjectKind, Spot, Story, StoryObject, TileHalf};

use crate::lower::NOT_IN_CAST_MESSAGE;
use crate::syntax::parser::Parser;

const AWAY: Operand = Operand::Fixed(Location::Away);

pub(super) struct PresenceAnalysis {
    /// Per role: whether it is on the mat at the start, and after the steps visited so far.
    roles: Vec<[bool; 2]>,
    /// Per prop: its place at the start, and after the steps visited so far.
    props: Vec<(Id<StoryObject>, [Operand; 2])>,
}

impl PresenceAnalysis {
    pub fn from_steps(
        parser: &mut Parser,
        story: &Story,
        body: &Node,
        (role_count, props): (usize, &[(Id<StoryObject>, Operand)]),
    ) -> Self {
        let is_present_at_start = |role: usize| {
            let mut first_is_entrance = None;
            body.visit_subtree(&mut |node| {
                if let NodeKind::Sequence(steps) = &node.kind
                    && let Some(is_entrance) = find_first_crossing(steps, role)
                {
                    first_is_entrance.get_or_insert(is_entrance);
                }
            });
            first_is_entrance != Some(true)
        };
        let mut analysis = Self {
            roles: (0..role_count)
                .map(|role| [is_present_at_start(role); 2])
                .collect(),
            props: props
                .iter()
                .map(|&(prop, place)| (prop, [place; 2]))
                .collect(),
        };
        analysis.visit_node(parser, story, body, false);
        analysis
    }

    pub fn get_character_presence(&self, cast: &[Id<StoryObject>]) -> ScenePresence {
        let select_actors = |is_present: &dyn Fn([bool; 2]) -> bool| {
            let present_entries = cast
                .iter()
                .zip(&self.roles)
                .filter(|entry| is_present(*entry.1));
            TileHalf::from_objects(present_entries.map(|entry| *entry.0)).unwrap_or_default()
        };
        ScenePresence {
            throughout: select_actors(&|_| true),
            start: select_actors(&|presence| presence[0]),
            end: select_actors(&|presence| presence[1]),
        }
    }

    /// Returns the props' presence sets, or `None` if a set exceeds the capacity of a tile half.
    pub fn get_prop_presence(&self) -> Option<ScenePresence> {
        let get_props_at = |time_index: usize| {
            let present_entries =
                self.props
                    .iter()
                    .filter(|(_, places)| match places[time_index] {
                        Operand::Role(holder) => self.roles[usize::from(holder)][time_index],
                        place => place != AWAY,
                    });
            TileHalf::from_objects(present_entries.map(|entry| entry.0))
        };
        Some(ScenePresence {
            throughout: TileHalf::from_objects(self.props.iter().map(|entry| entry.0))?,
            start: get_props_at(0)?,
            end: get_props_at(1)?,
        })
    }

    pub fn get_final_spot(&self, prop: Id<StoryObject>) -> Option<Id<Spot>> {
        match self.props.iter().find(|entry| entry.0 == prop)?.1[1] {
            Operand::Fixed(Location::Spot(spot)) => Some(spot),
            _ => None,
        }
    }

    fn visit_node(
        &mut self,
        parser: &mut Parser,
        story: &Story,
        node: &Node,
        is_conditional: bool,
    ) {
        if let NodeKind::Do(action) = &node.kind
            && let Err(message) = self.apply_action(story, action, is_conditional)
        {
            parser.report_error(node.origin, message, None);
        }
        // A step for whoever is present tests that itself.
        let is_presence_test = |condition: &Condition| match condition {
            Condition::All(operands) => {
                matches!(operands[..], [Condition::OnMat(Operand::Role(_)), _])
            }
            _ => false,
        };
        if matches!(&node.kind, NodeKind::Switch(conditions, _) if conditions.iter().all(is_presence_test))
        {
            return;
        }
        let is_conditional = is_conditional
            || matches!(
                node.kind,
                NodeKind::If(..) | NodeKind::Switch(..) | NodeKind::Variants(..)
            );
        for child in node.children() {
            self.visit_node(parser, story, child, is_conditional);
        }
    }

    fn apply_action(
        &mut self,
        story: &Story,
        action: &Action,
        is_conditional: bool,
    ) -> Result<(), String> {
        let movement = match *action {
            Action::Put(object, destination)
            | Action::Travel {
                object,
                destination,
                ..
            } => Some((object, destination)),
            _ => None,
        };
        if let Action::Put(Operand::Role(role), destination) = *action {
            let is_present = &mut self.roles[usize::from(role)][1];
            if is_conditional && *is_present == (destination == AWAY) {
                return Err(
                    "an entrance or exit cannot depend on an `If`, because tiles have fixed characters".into(),
                );
            }
            *is_present = destination != AWAY;
            return Ok(());
        }
        let chorus: &[_] = match action {
            Action::Say(_, _, directions) => &directions.chorus,
            _ => &[],
        };
        // A member of a chorus who has left is silent.
        let is_silent =
            |claim: &Operand| matches!(claim, Operand::Role(_)) && chorus.contains(claim);
        for reference in action
            .list_claims()
            .into_iter()
            .filter(|claim| !is_silent(claim))
        {
            self.check_presence(story, reference)?;
        }
        if let Some((Operand::Fixed(Location::Object(moved_object)), destination)) = movement {
            let matching_props = self
                .props
                .iter_mut()
                .filter(|entry| entry.0 == moved_object);
            matching_props.for_each(|(_, places)| places[1] = destination);
        }
        Ok(())
    }

    fn check_presence(&self, story: &Story, reference: Operand) -> Result<(), String> {
        match reference {
            Operand::Role(role) if !self.roles[usize::from(role)][1] => Err(
                "this step uses a character who is off the mat; the character must enter first"
                    .into(),
            ),
            Operand::Fixed(Location::Object(object)) if story.narrator == Some(object) => Ok(()),
            Operand::Fixed(Location::Object(object)) => match story.objects[object].kind {
                ObjectKind::Character => Err(NOT_IN_CAST_MESSAGE.into()),
                // A prop that starts on the mat is scenery, and is always present.
                ObjectKind::Prop if story.objects[object].initial_location != Location::Away => {
                    Ok(())
                }
                ObjectKind::Prop if self.props.iter().any(|(prop, _)| *prop == object) => Ok(()),
                ObjectKind::Prop => Err(format!(
                    "`{}` is not in the scene's `Props`",
                    story.objects.name(object)
                )),
            },
            _ => Ok(()),
        }
    }
}

/// Returns `Some(true)` if `steps` first make `role` enter, `Some(false)` if they first make it
/// exit, or `None`.
fn find_first_crossing(steps: &[Node], role: usize) -> Option<bool> {
    steps.iter().find_map(|step| match step.kind {
        NodeKind::Do(Action::Put(Operand::Role(moved_role), destination))
            if usize::from(moved_role) == role =>
        {
            Some(destination != AWAY)
        }
        _ => None,
    })
}
