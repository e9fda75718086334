//! Parses the rows under `Scenery:`, such as `the pond: oval (0.2, -0.3) (0.4, -0.1), ripples`.

use picnic_story::model::SceneryMotion;

use super::pattern::{is_phrase, match_any, split_outer_commas, strip_article};
use crate::syntax::ast::SceneryPiece;
use crate::syntax::parser::{Parser, SourceSlice};

/// Parses the text after a piece's name.
pub(super) fn parse_piece<'a>(parser: &mut Parser<'a>, value: SourceSlice<'a>) -> SceneryPiece<'a> {
    let mut piece = SceneryPiece::default();
    // An item that starts with a point continues the list before it.
    let mut keyword = SourceSlice(&value.0[..0]);
    for item in split_outer_commas(value.0) {
        let Some(offset) = item.0.find('(') else {
            set_detail(parser, &mut piece, item);
            continue;
        };
        let (head, points) = item.0.split_at(offset);
        if !head.is_empty() && !is_phrase(SourceSlice(head), &["and"]) {
            keyword = strip_article(SourceSlice(head));
        }
        let is_keyword = |name: &str| {
            is_phrase(keyword, &[name]) || is_phrase(keyword, &[&format!("{name} from|at")])
        };
        let list = match () {
            () if is_keyword("outline") => &mut piece.outline,
            () if is_keyword("box") => &mut piece.rectangle,
            () if is_keyword("oval") => &mut piece.oval,
            () if is_keyword("eyes") => &mut piece.eyes,
            () => {
                let message = "expected `outline`, `box`, `oval` or `eyes` before these points";
                parser.reject::<()>(item, message);
                break;
            }
        };
        split_points(parser, points, list);
    }
    piece
}

/// Appends each bracketed point of `text` to `points`.
fn split_points<'a>(parser: &mut Parser<'a>, text: &'a str, points: &mut Vec<SourceSlice<'a>>) {
    for part in text.split_inclusive(')') {
        let part = SourceSlice(part.trim());
        let point = match_any(part, &["to|and _"]).unwrap_or(part);
        if !(point.0.starts_with('(') && point.0.ends_with(')')) {
            let message = "expected a point such as `(0.1, -0.2)`, or a comma before this text";
            return parser.reject(point, message).unwrap_or_default();
        }
        points.push(point);
    }
}

fn set_detail<'a>(parser: &mut Parser<'a>, piece: &mut SceneryPiece<'a>, item: SourceSlice<'a>) {
    let fields: [(&[&str], _); 3] = [
        (&["sounds like _", "sound|sounds|says _"], &mut piece.sound),
        (&["scale _"], &mut piece.scale),
        (&["on _"], &mut piece.on),
    ];
    for (patterns, field) in fields {
        if let Some(value) = match_any(item, patterns) {
            *field = Some(value);
            return;
        }
    }
    if is_phrase(item, &["flat", "stays flat"]) {
        piece.flat = true;
    } else if item.0.contains(' ') {
        let help = "details are like `box (0.1, 0.1) to (0.2, 0.3)`, `sways`, `sound quack`, `scale 1.5` and `on the mill`";
        parser.reject_with_help::<()>(item, "this detail is not recognised", help);
    } else if piece.motion.replace(item).is_some() {
        let keywords = SceneryMotion::ALL.map(|entry| entry.0).join("`, `");
        parser.reject::<()>(item, format!("expected only one of `{keywords}`"));
    }
}
