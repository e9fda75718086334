//! The pass that reads the `lit` condition of each prop.

use picnic_story::{ObjectKind, Story};

use super::objects::list_declared_objects;
use crate::lower::scope::Scope;
use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

pub(super) fn lower_indicators<'a>(parser: &mut Parser<'a>, files: &[File<'a>], story: &mut Story) {
    for (prop, syntax) in list_declared_objects(files, story) {
        let Some(slice) = syntax.lit else { continue };
        if story.objects[prop].kind != ObjectKind::Prop {
            parser.reject::<()>(
                slice,
                "`lit` applies to a slot in the tray, so it is valid only for a prop",
            );
        }
        let condition = Scope::new(parser, story).parse_condition(slice);
        story
            .indicators
            .extend(condition.map(|condition| (prop, condition)));
    }
}
