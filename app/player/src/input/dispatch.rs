//! Converts recognised interactions to story inputs. Each gets immediate visual and audio feedback,
//! whether or not the story accepts it.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use picnic_audio::Effect;
use picnic_gestures::Interaction;
use picnic_story::{Id, Input, InputSource, Location, StoryObject};

use super::hit_targets::{HitTarget, HitTargets, TargetMetadata};
use super::{ButtonId, ButtonPressed, GestureState, SparkleBurst};
use crate::scene::{ObjectTickled, StageTapped, Tray};
use crate::schedule::PlaySound;
use crate::session::{ModalState, SessionControl};
use crate::tracking::{TrackingState, ViewProjection};

#[derive(SystemParam)]
pub(super) struct InteractionHandler<'w> {
    session: SessionControl<'w>,
    sounds: MessageWriter<'w, PlaySound>,
    targets: Res<'w, HitTargets>,
    tray: Res<'w, Tray>,
    projection: Res<'w, ViewProjection>,
    tracking: Res<'w, TrackingState>,
    modal: ModalState<'w>,
    tickles: MessageWriter<'w, ObjectTickled>,
    stage_taps: MessageWriter<'w, StageTapped>,
    sparkles: MessageWriter<'w, SparkleBurst>,
    presses: MessageWriter<'w, ButtonPressed>,
}

pub(super) fn dispatch_interactions(
    In(interactions): In<Vec<Interaction>>,
    gestures: Res<GestureState>,
    mut handler: InteractionHandler,
    mut is_shake_active: Local<bool>,
) {
    // Shakes are ignored while the stage is hidden, since the phone is probably being carried.
    let is_stage_hidden = handler.modal.is_stage_hidden();
    // The end of a shake is therefore deferred until the stage is visible again.
    let has_shake_ended = *is_shake_active && !gestures.is_shaking() && !is_stage_hidden;
    for interaction in
        (interactions.into_iter()).chain(has_shake_ended.then_some(Interaction::ShakeEnd))
    {
        let (effect, points) = match interaction {
            Interaction::Tap { .. } if handler.modal.is_debouncing() => continue,
            Interaction::Tap { target, position } => (
                handler.handle_tap(target, position.into(), false),
                vec![position.into()],
            ),
            Interaction::LongPress { target, position } => (
                handler.handle_tap(target, position.into(), true),
                vec![position.into()],
            ),
            Interaction::Throw {
                prop,
                catcher,
                position,
            } => {
                // The sparkles surround the prop, which would otherwise occlude them.
                let radii = Vec2::splat(handler.tray.compute_slot_radius(&handler.projection));
                (
                    handler.handle_throw(&prop, catcher, position.into()),
                    compute_ellipse_points(position.into(), radii, 5),
                )
            }
            Interaction::PendingStroke { points } => (
                Effect::Sparkle,
                points.into_iter().map(Vec2::from).collect(),
            ),
            // A rub has had its response while the finger was down.
            Interaction::Stroke { points, .. }
                if (handler
                    .targets
                    .find_rubbed_object(&handler.session, &points))
                .is_some() =>
            {
                continue;
            }
            Interaction::Stroke { shape, points } => {
                let points = points.into_iter().map(Vec2::from).collect();
                (handler.handle_stroke(shape), points)
            }
            Interaction::ShakeStart if !is_stage_hidden => {
                *is_shake_active = true;
                (
                    handler.handle_shake(Input::Shake),
                    handler.compute_border_points(),
                )
            }
            Interaction::ShakeEnd if !is_stage_hidden && std::mem::take(&mut *is_shake_active) => (
                handler.handle_shake(Input::ShakeEnd),
                handler.compute_border_points(),
            ),
            Interaction::ShakeStart | Interaction::ShakeEnd => continue,
        };
        handler.sounds.write(PlaySound(effect));
        handler.sparkles.write(SparkleBurst(points));
    }
}

impl InteractionHandler<'_> {
    fn find_object(&self, name: Option<&str>) -> Option<Id<StoryObject>> {
        self.session.story().objects.find(name?)
    }

    /// Returns `Drawer` while the drawer is open, and `source` otherwise.
    fn resolve_source(&self, source: InputSource) -> InputSource {
        if self.modal.is_drawer_open() {
            InputSource::Drawer
        } else {
            source
        }
    }

    fn handle_tap(
        &mut self,
        target: Option<String>,
        position: Vec2,
        is_long_press: bool,
    ) -> Effect {
        if target.is_none() && self.is_stage_interactive() {
            self.stage_taps.write(StageTapped(position));
        }
        let metadata = target.and_then(|name| self.targets.find_by_name(&name));
        let TargetMetadata { hit, is_pressable } = metadata.unwrap_or(TargetMetadata::BACKGROUND);
        // A long press on a target that does not accept one counts as a tap.
        let is_press = is_long_press && is_pressable;
        let source = self.resolve_source(if is_press {
            InputSource::Gesture
        } else {
            InputSource::Tap
        });
        let input = match hit {
            HitTarget::Location(Location::Object(object)) if is_press => Input::Press(object),
            HitTarget::Location(Location::Spot(spot)) if is_press => Input::PressSpot(spot),
            HitTarget::Location(Location::Object(object)) => {
                self.session.hints.resolve_input(Input::Tap(object))
            }
            HitTarget::Location(Location::Spot(spot)) => Input::TapSpot(spot),
            HitTarget::Location(Location::Player | Location::Away) => return Effect::Tap,
            HitTarget::Button(button) => {
                if let ButtonId::StoryInput(input) = button {
                    self.session.try_input_from(input, source);
                }
                self.presses.write(ButtonPressed {
                    button,
                    is_long_press,
                });
                return Effect::Tap;
            }
        };
        if let (false, Some(location)) =
            (self.session.try_input_from(input, source), input.subject())
        {
            self.tickles
                .write_batch(location.object().map(ObjectTickled));
            self.session.report_unhandled_tap(location);
        }
        if is_press { Effect::Pop } else { Effect::Tap }
    }

    fn handle_throw(&mut self, prop: &str, catcher: Option<String>, position: Vec2) -> Effect {
        if let Some(tile) = self.targets.find_tile_by_name(prop) {
            let is_cancelled = self
                .targets
                .find_tiles_at(position)
                .any(|name| name == prop);
            let source = self.resolve_source(InputSource::Gesture);
            let is_accepted =
                !is_cancelled && self.session.try_input_from(Input::Tile(tile), source);
            return if is_accepted {
                Effect::Tap
            } else {
                Effect::Bounce
            };
        }
        let Some(prop) = self
            .find_object(Some(prop))
            .filter(|_| self.is_stage_interactive())
        else {
            return Effect::Bounce;
        };
        let slot_distance =
            position.distance(self.tray.compute_slot_centre(&self.projection, prop));
        let is_cancelled = slot_distance < 1.3 * self.tray.compute_slot_radius(&self.projection);
        let throw_input = self
            .find_object(catcher.as_deref())
            .map(|catcher| Input::Throw(prop, catcher));
        let mut candidate_inputs = throw_input
            .into_iter()
            .chain((!is_cancelled).then_some(Input::Lay(prop)));
        if candidate_inputs.any(|input| self.session.try_input(input)) {
            return Effect::Tap;
        }
        if !is_cancelled {
            self.session.report_unhandled_tap(Location::Object(prop));
        }
        Effect::Bounce
    }

    fn handle_stroke(&mut self, shape: Option<String>) -> Effect {
        let shape = shape.and_then(|name| self.session.story().shapes.find(&name));
        if !self.is_stage_interactive() {
            self.presses.write(ButtonPressed {
                button: ButtonId::Background,
                is_long_press: false,
            });
        } else if shape.is_some_and(|shape| self.session.try_input(Input::Draw(shape))) {
            return Effect::Whoosh;
        } else {
            self.session.report_unhandled_stroke();
        }
        Effect::Sparkle
    }

    fn handle_shake(&mut self, input: Input) -> Effect {
        let is_accepted = self.tracking.is_shake_accepted() && self.session.try_input(input);
        if input == Input::ShakeEnd {
            return Effect::Bounce;
        }
        if !is_accepted && self.tracking.is_shake_accepted() {
            let object_states = self.session.view().iter_objects();
            let present_objects =
                object_states.filter(|(_, state)| state.location != Location::Away);
            self.tickles
                .write_batch(present_objects.map(|entry| ObjectTickled(entry.0)));
        }
        Effect::Boing
    }

    fn is_stage_interactive(&self) -> bool {
        is_stage_interactive(&self.tracking, &self.modal)
    }

    /// Returns points near the screen's border, where feedback is visible despite motion blur.
    fn compute_border_points(&self) -> Vec<Vec2> {
        compute_ellipse_points(
            self.projection.screen_size / 2.0,
            0.42 * self.projection.screen_size,
            14,
        )
    }
}

pub(super) fn is_stage_interactive(tracking: &TrackingState, modal: &ModalState) -> bool {
    !tracking.is_lost() && !modal.is_open()
}

fn compute_ellipse_points(centre: Vec2, radii: Vec2, count: u8) -> Vec<Vec2> {
    let compute_point =
        |step: u8| centre + radii * Vec2::from_angle(TAU * f32::from(step) / f32::from(count));
    (0..count).map(compute_point).collect()
}
