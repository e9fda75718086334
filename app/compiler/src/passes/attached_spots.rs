//! The pass that positions the spots on top of and behind a prop.

use picnic_story::{Id, Spot, SpotAttachment, SpotRelation, Story};
use serde::Deserialize;

use crate::lower::scope::{PROP, SPOT, Scope};
use crate::syntax::ast::File;
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::{match_any, match_pattern};

/// The distance from the back of a prop to the spot behind it, in mat widths.
const BEHIND_DISTANCE: f32 = 0.05;

/// Each variant holds a prop, and then the spot on which it stands.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
enum AttachmentSyntax<'a> {
    OnTop(SourceSlice<'a>, SourceSlice<'a>),
    Behind(SourceSlice<'a>, SourceSlice<'a>),
}

/// Returns true if the spot declaration `value` names a prop rather than a position.
pub(crate) fn is_attached_spot(parser: &Parser, value: SourceSlice) -> bool {
    match parser.is_prose(value.0) {
        true => match_any(value, &["on|behind _"]).is_some(),
        false => value.0.starts_with(char::is_alphabetic),
    }
}

fn parse_attachment<'a>(
    parser: &mut Parser<'a>,
    value: SourceSlice<'a>,
) -> Option<AttachmentSyntax<'a>> {
    if !parser.is_prose(value.0) {
        return parser.parse_value(value);
    }
    if let Some([prop, base]) = match_pattern(value, "behind _ at|on|in _") {
        return Some(AttachmentSyntax::Behind(prop, base));
    }
    let operands = match_pattern(value, "on top of _ at|on|in _")
        .or_else(|| match_pattern(value, "on _ at|on|in _"));
    let [prop, base] = operands.or_else(|| {
        let message = "this spot must name a prop and the spot on which it stands";
        let help = "write `on top of the block at the pond` or `behind the block at the pond`";
        parser.reject_with_help(value, message, help)
    })?;
    Some(AttachmentSyntax::OnTop(prop, base))
}

fn lower_attachment<'a>(
    scope: &mut Scope<'_, 'a>,
    value: SourceSlice<'a>,
    attached_spots: &[(Id<Spot>, SourceSlice)],
) -> Option<SpotAttachment> {
    let (relation, prop_name, base_name) = match parse_attachment(scope.parser, value)? {
        AttachmentSyntax::OnTop(prop, base) => (SpotRelation::OnTop, prop, base),
        AttachmentSyntax::Behind(prop, base) => (SpotRelation::Behind, prop, base),
    };
    let prop = scope.resolve_object(prop_name, PROP);
    let base = scope.resolve_place(base_name, SPOT)?.spot()?;
    if attached_spots.iter().any(|&(id, _)| id == base) {
        let message = format!(
            "`{}` is itself relative to a prop; expected a spot with a position of its own",
            base_name.name()
        );
        return scope.parser.reject(base_name, message);
    }
    Some(SpotAttachment {
        prop: prop?,
        base,
        relation,
    })
}

fn create_attached_spot(story: &Story, attachment: SpotAttachment) -> Spot {
    let base = &story.spots[attachment.base];
    let appearance = &story.objects[attachment.prop].appearance;
    let (y_offset, height_offset) = match attachment.relation {
        SpotRelation::OnTop => (0.0, appearance.size * appearance.toy.compute_height()),
        SpotRelation::Behind => (-appearance.size / 2.0 - BEHIND_DISTANCE, 0.0),
    };
    Spot {
        position: [base.position[0], base.position[1] + y_offset],
        height: base.height + height_offset,
        attachment: Some(attachment),
    }
}

pub(super) fn resolve_attached_spots<'a>(
    parser: &mut Parser<'a>,
    files: &[File<'a>],
    story: &mut Story,
) {
    let attached_spots: Vec<_> = (files.iter().flat_map(|file| &file.spots.0))
        .filter(|&&(_, value)| is_attached_spot(parser, value))
        .filter_map(|&(name, value)| Some((story.spots.find(name.name())?, value)))
        .collect();
    for &(id, value) in &attached_spots {
        let scope = &mut Scope::new(parser, story);
        if let Some(attachment) = lower_attachment(scope, value, &attached_spots) {
            *story.spots.get_mut(id) = create_attached_spot(story, attachment);
        }
    }
}
