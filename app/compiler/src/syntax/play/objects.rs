//! Parses the row that declares a character or a prop, such as `Ann: rabbit, at the left, size 0.2`.

use super::pattern::{
    MODEL_EXTENSIONS, PICTURE_EXTENSIONS, has_extension, is_phrase, match_any, match_pattern,
    split_commas, split_list, split_outer_commas, strip_article,
};
use crate::syntax::ast::{File, Object, Toy};
use crate::syntax::parser::{Parser, SourceSlice};

const MAX_COPIES: i32 = 10;

/// The colours that may be named instead of given in hexadecimal.
pub(crate) const COLOUR_NAMES: [(&str, [u8; 3]); 15] = [
    ("black", [0x3a, 0x33, 0x40]),
    ("blue", [0x4a, 0x9d, 0xe0]),
    ("brown", [0x9a, 0x62, 0x38]),
    ("cream", [0xf7, 0xe8, 0xc8]),
    ("gold", [0xf0, 0xb8, 0x30]),
    ("gray", [0xa8, 0xa8, 0xb2]),
    ("green", [0x6c, 0xb8, 0x50]),
    ("grey", [0xa8, 0xa8, 0xb2]),
    ("orange", [0xf5, 0x8c, 0x32]),
    ("pink", [0xf5, 0x9e, 0xbb]),
    ("purple", [0x9a, 0x6c, 0xd0]),
    ("red", [0xe0, 0x45, 0x3c]),
    ("silver", [0xcd, 0xd2, 0xda]),
    ("white", [0xfa, 0xf7, 0xf2]),
    ("yellow", [0xfa, 0xd2, 0x3c]),
];

/// The lists that an item without a keyword continues.
#[derive(Clone, Copy)]
enum ListKind {
    Wears,
    Hides,
    Shows,
    Attributes,
}

struct ObjectParser<'a> {
    object: Object<'a>,
    /// The toy that the row defines, if it names a file.
    toy: Toy<'a>,
    open_list: Option<ListKind>,
}

/// Sorts `items` by the first of `patterns` that each matches. An item that matches none continues
/// the list before it.
pub(super) fn parse_details<'a, const N: usize>(
    parser: &mut Parser<'a>,
    items: impl Iterator<Item = SourceSlice<'a>>,
    patterns: [&str; N],
) -> [Vec<SourceSlice<'a>>; N] {
    let (mut lists, mut list_index) = ([const { Vec::new() }; N], None);
    for item in items {
        let entry = (0..N).find_map(|index| Some((index, match_any(item, &[patterns[index]])?)));
        let Some((index, value)) = entry.or(list_index.map(|index| (index, item))) else {
            let message = format!(
                "expected one of `{}`",
                patterns.join("`, `").replace('_', "...")
            );
            parser.reject::<()>(item, message);
            continue;
        };
        list_index = Some(index);
        lists[index].extend(split_list(value, "and|or"));
    }
    lists
}

/// Adds the object `name`, whose toy and details are in `value`, to `file`.
pub(super) fn add_object<'a>(
    parser: &mut Parser<'a>,
    file: &mut File<'a>,
    is_prop: bool,
    name: SourceSlice<'a>,
    value: SourceSlice<'a>,
) {
    let mut object_parser = ObjectParser {
        object: Object::from_toy(name),
        toy: Toy::default(),
        open_list: None,
    };
    for (index, item) in split_outer_commas(value.0).enumerate() {
        let is_file =
            has_extension(item, MODEL_EXTENSIONS) || has_extension(item, PICTURE_EXTENSIONS);
        if index == 0 && is_file || !object_parser.add_detail(item) {
            match index {
                0 => object_parser.set_toy(parser, item),
                _ => object_parser.continue_list(parser, item),
            }
        }
    }
    let ObjectParser { object, toy, .. } = object_parser;
    let model_details = toy.clips.0.iter().map(|(_, clip)| clip);
    let mut model_details = model_details
        .chain(&toy.hides)
        .chain(&toy.shows)
        .chain(&toy.faces);
    if let Some(&detail) = model_details.next().filter(|_| toy.model.is_none()) {
        parser.reject::<()>(
            detail,
            "this detail applies only to a model, such as `knight.glb`",
        );
    } else if toy.model.or(toy.picture).is_some() {
        file.toys.0.push((name, toy));
    }
    file.mentions.attributes.extend(&object.has);
    let objects = if is_prop {
        &mut file.props
    } else {
        &mut file.characters
    };
    objects.0.push((name, object));
}

fn is_colour(word: SourceSlice) -> bool {
    word.0.starts_with('#') || COLOUR_NAMES.iter().any(|entry| is_phrase(word, &[entry.0]))
}

/// Removes the inflection from a word such as `walks` or `boxes`.
pub(crate) fn strip_inflection(verb: SourceSlice<'_>) -> SourceSlice<'_> {
    let stem = (verb.0.strip_suffix("es")).filter(|stem| {
        ["sh", "ch", "ss", "x"]
            .iter()
            .any(|suffix| stem.ends_with(suffix))
    });
    SourceSlice(stem.or(verb.0.strip_suffix('s')).unwrap_or(verb.0))
}

impl<'a> ObjectParser<'a> {
    /// Reads the first item: a toy, a model or a picture, after an optional number of copies.
    fn set_toy(&mut self, parser: &mut Parser<'a>, mut item: SourceSlice<'a>) {
        if let Some([count, rest]) = match_pattern(item, "_ _")
            && count.to_integer().is_some()
        {
            let count = parser.parse_number(count, "the number of copies", 2, MAX_COPIES);
            self.object.copy_count = count.map(|count| count as usize);
            item = if rest.0.contains('.') {
                rest
            } else {
                strip_inflection(rest)
            };
        }
        if has_extension(item, MODEL_EXTENSIONS) {
            self.toy.model = Some(item);
        } else if has_extension(item, PICTURE_EXTENSIONS) {
            self.toy.picture = Some(item);
        } else {
            self.object.toy = item;
        }
    }

    fn continue_list(&mut self, parser: &mut Parser<'a>, item: SourceSlice<'a>) {
        let Some(kind) = self.open_list else {
            let help = match item.to_integer() {
                Some(_) => "write a number with a full stop, as in `size 0.3`",
                None => {
                    "details are like `at the left`, `in the tray`, `away`, `size 0.2`, `wears a cap`, `grey fur`, `pitch 300` and `voice cori`"
                }
            };
            return parser
                .reject_with_help(item, "this detail is not recognised", help)
                .unwrap_or_default();
        };
        self.extend_list(kind, item);
    }

    fn extend_list(&mut self, kind: ListKind, names: SourceSlice<'a>) {
        let list = match kind {
            ListKind::Wears => &mut self.object.wears,
            ListKind::Hides => &mut self.toy.hides,
            ListKind::Shows => &mut self.toy.shows,
            ListKind::Attributes => &mut self.object.has,
        };
        let names = match_any(names, &["and _"]).unwrap_or(names);
        list.extend(split_list(names, "and").into_iter().map(strip_article));
        self.open_list = Some(kind);
    }

    /// Returns false if `item` starts with no keyword.
    fn add_detail(&mut self, item: SourceSlice<'a>) -> bool {
        let lists = [
            ("wears|wearing _", ListKind::Wears),
            ("hides _", ListKind::Hides),
            ("shows _", ListKind::Shows),
            ("is _", ListKind::Attributes),
        ];
        for (pattern, kind) in lists {
            if let Some(names) = match_any(item, &[pattern]) {
                self.extend_list(kind, names);
                return true;
            }
        }
        let is_recognised = self.set_field(item);
        self.open_list = self.open_list.filter(|_| !is_recognised);
        is_recognised
    }

    fn set_field(&mut self, item: SourceSlice<'a>) -> bool {
        let (object, toy) = (&mut self.object, &mut self.toy);
        if is_phrase(item, &["away|offstage|hidden"]) {
            object.at = Some(item);
            return true;
        }
        object.is_off_surface |= match_any(item, &["under|beside|by|near|behind _"]).is_some();
        object.is_beside |= object.is_off_surface || match_any(item, &["at _"]).is_some();
        let fields: [(&[&str], _); 12] = [
            (
                &["held by _", "at|on|in|under|beside|by|near|behind|with _"],
                &mut object.at,
            ),
            (&["size _"], &mut object.size),
            (&["turned _ degrees", "turned _"], &mut object.turn),
            (&["pitch _"], &mut object.pitch),
            (&["pace _"], &mut object.pace),
            (&["voice|actor _"], &mut object.actor),
            (&["hums _"], &mut object.hum),
            (&["tickled _"], &mut object.tickled),
            (&["tied to _"], &mut object.tied_to),
            (&["swarm of _"], &mut object.swarm),
            (&["lit if|when|while _"], &mut object.lit),
            (&["faces _"], &mut toy.faces),
        ];
        for (patterns, field) in fields {
            if let Some(value) = match_any(item, patterns) {
                *field = Some(value);
                return true;
            }
        }
        let (first_word, last_word) = (item.0.split_once(' '), item.0.rsplit_once(' '));
        if is_phrase(item, &["bouncy"]) {
            object.bouncy = true;
        } else if is_phrase(item, &["walkable"]) && toy.model.or(toy.picture).is_some() {
            toy.walkable = true;
        } else if let Some([affordance, scene]) = match_pattern(item, "affords _ by _") {
            object.affords.0.push((affordance, scene));
        } else if let Some([verb, clip]) = match_pattern(item, "_ with _") {
            toy.clips.0.push((strip_inflection(verb), clip));
        } else if let Some((name, colour)) =
            last_word.filter(|words| is_colour(SourceSlice(words.1)))
        {
            object
                .colours
                .0
                .push((SourceSlice(name.trim()), SourceSlice(colour)));
        } else if let Some((colour, name)) =
            first_word.filter(|words| is_colour(SourceSlice(words.0)))
        {
            object
                .colours
                .0
                .push((SourceSlice(name.trim()), SourceSlice(colour)));
        } else {
            return false;
        }
        true
    }
}

/// Splits a spot's value, such as `(0.1, -0.2)`, into its numbers.
pub(crate) fn split_coordinates(value: SourceSlice<'_>) -> Vec<SourceSlice<'_>> {
    split_commas(value.0.trim_start_matches('(').trim_end_matches(')')).collect()
}
