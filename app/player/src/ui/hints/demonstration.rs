//! Converts the current hint to a demonstration for the current camera pose.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use picnic_story::{AvailableAction, Hint, HintLevel, Input, Location, Reach, Side};

use super::hand_demo::HandMotion;
use crate::input::{ButtonId, HitTargets};
use crate::scene::{ObjectTransforms, StageContext, compute_angle_difference, compute_yaw};
use crate::session::ModalState;
use crate::ui::hud::offscreen_arrow::{ArrowTarget, OffscreenArrow};
use crate::ui::hud::touch_feedback;

/// The device counts as being on a side within this angle of its bearing.
const SIDE_TOLERANCE_RADIANS: f32 = 0.5;

/// A gesture or movement that the player is shown how to make.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Demonstration {
    /// A touch that follows `path` in `seconds`.
    Touch {
        path: Vec<Vec2>,
        seconds: f32,
    },
    /// A real hand's motion on this disc of the screen.
    Hand(HandMotion, (Vec2, f32)),
    Shake,
    /// Walk around the mat: 1 is to the player's right, and -1 to the left.
    Walk(f32),
    /// Move the device closer by `x` and higher by `y`, each from -1 to 1.
    MoveDevice(Vec2),
    /// Aim the centre of the view at this screen position.
    Aim(Vec2),
}

/// What is drawn for the current hint.
#[derive(Resource, Default)]
pub(crate) struct HintDisplay {
    pub demonstration: Option<Demonstration>,
    pub(super) highlight: Option<(Vec2, f32)>,
    pub(super) action_icon: Option<(AvailableAction, Vec2)>,
    /// Seconds since the hint appeared.
    pub(super) elapsed_seconds: f32,
    hint: Option<Hint>,
}

impl HintDisplay {
    pub fn has_highlight(&self) -> bool {
        self.highlight.is_some()
    }
}

pub(super) fn update_hint_display(
    context: StageContext,
    (targets, transforms, modal): (Res<HitTargets>, Res<ObjectTransforms>, ModalState),
    arrow: Res<OffscreenArrow>,
    mut display: ResMut<HintDisplay>,
) {
    let is_visible = context.tracking.is_stage_active()
        && !modal.is_open()
        && context.transition.is_present_shown();
    let hint = context.session.hints.hint().filter(|_| is_visible);
    let elapsed_seconds = match display.hint == hint {
        true => display.elapsed_seconds + context.time.delta_secs(),
        false => 0.0,
    };
    *display = HintDisplay {
        hint,
        elapsed_seconds,
        ..default()
    };
    let Some(Hint { action, level, .. }) = hint else {
        return;
    };
    if let Input::Choose(_) | Input::Tile(_) = action.input {
        // The choice or tile is already on screen, and highlights itself at the first hint level.
        let button = targets.find_button_disc(ButtonId::StoryInput(action.input));
        display.demonstration =
            button
                .filter(|_| level > HintLevel::Mention)
                .map(|(position, _)| Demonstration::Touch {
                    path: vec![position],
                    seconds: 0.25,
                });
        return;
    }
    let projection = &*context.projection;
    let unit = context.projection.ui_unit();
    let find_target_disc = |place| {
        (targets.find_location_disc(place)).filter(|disc| projection.safe_area().contains(disc.0))
    };
    let builder = DemonstrationBuilder {
        context: &context,
        transforms: &transforms,
        find_target_disc: &find_target_disc,
    };
    // During a demonstration, highlight only the input's own subject.
    let tap_alternative = action.tap_target.filter(|_| level == HintLevel::Mention);
    let subject = match action.input {
        Input::SetOn(_, spot) => Some(Location::Spot(spot)),
        input => input.subject().or(tap_alternative),
    };
    display.highlight =
        subject.and_then(|place| find_target_disc(place).or_else(|| builder.project_disc(place)));
    display.demonstration = match level {
        HintLevel::Mention => return,
        HintLevel::Demonstrate => builder.create_demonstration(action.input),
        HintLevel::OfferTap => None,
    };
    // If the subject is off screen, offer its arrow or a picture to tap instead.
    if display.demonstration.is_none() {
        display.highlight = action.tap_target.and_then(find_target_disc);
        let arrow = (arrow.arrow).filter(|arrow| arrow.target == ArrowTarget::Look(action.input));
        let position = (display.highlight.map(|disc| disc.0)).or(arrow.map(|arrow| arrow.centre));
        let position = position.unwrap_or_else(|| {
            let offset_x = context.settings.get_handedness_sign()
                * (projection.safe_area().width() / 2.0 - 21.0 * unit);
            let position = projection.safe_area().center() + Vec2::new(offset_x, -8.0 * unit);
            display.action_icon = Some((action, position));
            position + 5.0 * unit * Vec2::Y
        });
        display.demonstration = Some(Demonstration::Touch {
            path: vec![position],
            seconds: 0.25,
        });
    }
}

struct DemonstrationBuilder<'a> {
    context: &'a StageContext<'a>,
    transforms: &'a ObjectTransforms,
    find_target_disc: &'a dyn Fn(Location) -> Option<(Vec2, f32)>,
}

impl DemonstrationBuilder<'_> {
    fn create_demonstration(&self, input: Input) -> Option<Demonstration> {
        let projection = &*self.context.projection;
        let screen_centre = projection.screen_size / 2.0;
        let unit = projection.ui_unit();
        let find_position = |place| Some((self.find_target_disc)(place)?.0);
        let create_touch = |path, seconds| Demonstration::Touch { path, seconds };
        let create_hand =
            |motion, location| Some(Demonstration::Hand(motion, self.project_disc(location)?));
        let subject = input.subject();
        Some(match input {
            Input::Tap(_) | Input::TapSpot(_) => create_touch(vec![find_position(subject?)?], 0.25),
            Input::Press(_) | Input::PressSpot(_) => {
                create_touch(vec![find_position(subject?)?], 1.2)
            }
            Input::Throw(_, catcher) => create_touch(
                vec![
                    find_position(subject?)?,
                    find_position(Location::Object(catcher))?,
                ],
                0.9,
            ),
            Input::Lay(_) => create_touch(
                vec![
                    find_position(subject?)?,
                    screen_centre + 12.0 * unit * Vec2::Y,
                ],
                0.9,
            ),
            Input::Draw(shape) => {
                let shape = &self.context.session.story().shapes[shape];
                create_touch(
                    touch_feedback::fit_shape(shape, screen_centre, 52.0 * unit),
                    3.0,
                )
            }
            Input::Cover(_) => create_hand(HandMotion::Cover, subject?)?,
            Input::Uncover(_) => create_hand(HandMotion::Uncover, subject?)?,
            Input::Stroke(_) => create_hand(HandMotion::Stroke, subject?)?,
            Input::SetOn(prop, spot) => {
                create_hand(HandMotion::SetDown(prop), Location::Spot(spot))?
            }
            Input::TakeOff(prop, _) => create_hand(HandMotion::Lift(prop), subject?)?,
            Input::Shake | Input::ShakeEnd => Demonstration::Shake,
            Input::Reach(Reach::Near) | Input::Closer => Demonstration::MoveDevice(Vec2::X),
            Input::Reach(Reach::Far) => Demonstration::MoveDevice(Vec2::NEG_X),
            Input::Side(side) => self
                .plan_move_to_side(side, Vec3::ZERO)
                .unwrap_or(Demonstration::MoveDevice(Vec2::NEG_Y)),
            Input::Look(place) | Input::Stare(place, _) => {
                Demonstration::Aim(self.project_disc(place)?.0)
            }
            Input::Peek(place, side) => {
                let (centre, _) = self.context.get_bounding_sphere(self.transforms, place)?;
                (self.plan_move_to_side(side, centre))
                    .unwrap_or(Demonstration::Aim(projection.project(centre)))
            }
            Input::LookAway(_) => Demonstration::Aim(screen_centre + 45.0 * unit * Vec2::X),
            _ => return None,
        })
    }

    /// Returns the movement that takes the device to `side` of `point`, or `None` if it is there.
    fn plan_move_to_side(&self, side: Side, point: Vec3) -> Option<Demonstration> {
        let camera_offset = self.context.projection.camera_transform.translation - point;
        let polar_angle = camera_offset.angle_between(Vec3::Y);
        let bearing = match side {
            Side::Above => {
                return (polar_angle > 0.15).then_some(Demonstration::MoveDevice(Vec2::Y));
            }
            _ if polar_angle < 0.4 => return Some(Demonstration::MoveDevice(Vec2::NEG_Y)),
            Side::Front => 0.0,
            Side::Right => FRAC_PI_2,
            Side::Behind => PI,
            Side::Left => -FRAC_PI_2,
        };
        let bearing_error = compute_angle_difference(compute_yaw(camera_offset), bearing);
        (bearing_error.abs() > SIDE_TOLERANCE_RADIANS)
            .then_some(Demonstration::Walk(bearing_error.signum()))
    }

    fn project_disc(&self, place: Location) -> Option<(Vec2, f32)> {
        let (centre, radius) = self.context.get_bounding_sphere(self.transforms, place)?;
        let (centre, radius) = self.context.projection.project_sphere(centre, radius);
        Some((centre, radius.min(self.context.projection.screen_size.y)))
    }
}
