//! Lowers the domino game's settings. Each is a constant, or a variable whose values are all valid
//! constants.

use picnic_story::dealer::MAX_TILES;
use picnic_story::diagnostic::suggest_name;
use picnic_story::model::{DominoSettings, Setting, names_match};
use picnic_story::{Id, Library, MatchRule, ObjectKind, StoryObject, TileFaces};

use crate::lower::scope::Scope;
use crate::syntax::directors::DominoesSyntax;
use crate::syntax::parser::SourceSlice;

const DEFAULT_TILE_COUNT: usize = 6;

pub(super) const GAMES: [(&str, MatchRule); 3] = [
    ("explicit", MatchRule::Explicit),
    ("implicit", MatchRule::Implicit),
    ("rewrite", MatchRule::Rewrite),
];
const FACES: [(&str, TileFaces); 2] = [
    ("characters", TileFaces::Characters),
    ("props", TileFaces::Props),
];
const FLAG_VALUES: [(&str, bool); 4] = [
    ("false", false),
    ("true", true),
    ("no", false),
    ("yes", true),
];

pub(super) fn lower_settings(
    scope: &mut Scope,
    syntax: &DominoesSyntax,
    library: &Library,
) -> Option<DominoSettings> {
    let story = scope.story;
    let themes = library
        .themes
        .iter()
        .map(|(id, _)| (library.themes.name(id), Some(id)));
    let themes: Vec<_> = themes.chain([("any", None)]).collect();
    let list_objects =
        |is_usable: fn(&StoryObject) -> bool, none_name| -> Vec<(&str, Option<Id<StoryObject>>)> {
            let usable_objects = story.objects.iter().filter(|(_, object)| is_usable(object));
            let entries = usable_objects.map(|(id, _)| (story.objects.name(id), Some(id)));
            entries.chain([(none_name, None)]).collect()
        };
    let guests = list_objects(|object| object.kind == ObjectKind::Character, "nobody");
    let numbers: Vec<_> = (1..=MAX_TILES).map(|count| count.to_string()).collect();
    let counts: Vec<_> = numbers.iter().map(String::as_str).zip(1..).collect();
    let count = match syntax.count {
        None => Some(Setting::Fixed(DEFAULT_TILE_COUNT)),
        slice => lower_setting(
            scope,
            slice,
            &format!("number of tiles from 1 to {MAX_TILES}"),
            &counts,
        ),
    };
    let theme = lower_setting(scope, syntax.theme, "theme", &themes);
    let game = lower_setting(scope, syntax.game, "game", &GAMES);
    let faces = lower_setting(scope, syntax.faces, "kind of picture", &FACES);
    let choices = lower_setting(scope, syntax.choices, "flag", &FLAG_VALUES);
    let paper = lower_setting(scope, syntax.paper, "flag", &FLAG_VALUES);
    let guest = lower_setting(scope, syntax.guest, "character", &guests);
    let signature = lower_setting(
        scope,
        syntax.signature,
        "picture",
        &list_objects(|_| true, "nothing"),
    );
    if let (Some(slice), None) = (
        syntax
            .paper
            .filter(|slice| !["false", "no"].contains(&slice.0)),
        &syntax.deck,
    ) {
        return scope.parser.reject(slice, "a paper game needs a `deck`");
    }
    Some(DominoSettings {
        theme: theme?,
        game: game?,
        faces: faces?,
        tile_count: count?,
        choices: choices?,
        paper: paper?,
        guest: guest?,
        signature: signature?,
    })
}

fn find_value<T: Copy>(name: &str, options: &[(&str, T)]) -> Option<T> {
    let exact_match = options.iter().find(|(option_name, _)| *option_name == name);
    // Numbers must match exactly: normalisation would make `-4` equal to `4`.
    let find_normalized_match = || {
        options
            .iter()
            .find(|(option_name, _)| names_match(option_name, name) && name.parse::<f32>().is_err())
    };
    Some(exact_match.or_else(find_normalized_match)?.1)
}

pub(super) fn resolve_option<T: Copy>(
    scope: &mut Scope,
    slice: SourceSlice,
    description: &str,
    options: &[(&str, T)],
) -> Option<T> {
    find_value(slice.name(), options).or_else(|| {
        scope
            .parser
            .report_unknown_name(slice, description, options.iter().map(|option| option.0))
    })
}

fn lower_setting<T: Copy + Default>(
    scope: &mut Scope,
    slice: Option<SourceSlice>,
    description: &str,
    options: &[(&str, T)],
) -> Option<Setting<T>> {
    let Some(slice) = slice else {
        return Some(Setting::default());
    };
    let variables = &scope.story.variables;
    let Some(id) = scope.parser.find_name(slice.name(), variables) else {
        let names = options
            .iter()
            .map(|option| option.0)
            .chain(variables.names());
        return (find_value(slice.name(), options).map(Setting::Fixed)).or_else(|| {
            scope
                .parser
                .report_unknown_name(slice, &format!("{description}, or variable,"), names)
        });
    };
    scope.mark_read(id);
    let variable = &variables[id];
    let values = (variable.min..=variable.max).map(|value| {
        let name = variable.format_value(value);
        find_value(&name, options).or_else(|| {
            let message = format!(
                "`{}` can be `{name}`, which is not a valid {description}",
                slice.name()
            );
            let help = suggest_name(&name, options.iter().map(|option| option.0));
            scope
                .parser
                .report_error(scope.parser.get_span(slice), message, help);
            None
        })
    });
    Some(Setting::Variable(
        id,
        variable.min,
        values.collect::<Option<_>>()?,
    ))
}
