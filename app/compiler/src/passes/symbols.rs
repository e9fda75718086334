//! The pass that moves what lowering has collected into the story.

use picnic_story::Story;
use picnic_story::diagnostic::suggest_name;
use picnic_story::model::names_match;

use crate::syntax::ast::File;
use crate::syntax::parser::Parser;

pub(super) fn commit_symbols<'a>(parser: &mut Parser<'a>, _: &[File<'a>], story: &mut Story) {
    let symbols = std::mem::take(&mut parser.symbols);
    for (variable, span) in symbols.unread_counters {
        let name = story.variables.name(variable);
        let other_names = story
            .variables
            .names()
            .filter(|&other_name| other_name != name);
        let message = format!(
            "no condition or line uses the counter `{name}`; use it, or declare it under `Variables:`"
        );
        parser.report_error(span, message, suggest_name(name, other_names));
    }
    for (variable, name) in symbols.ending_queries {
        let all_endings = story.endings.iter().map(|(id, ())| id);
        let is_match = |id: &_| {
            (name.as_ref()).is_none_or(|name| names_match(story.endings.name(*id), &name.name))
        };
        let endings: Vec<_> = all_endings.filter(is_match).collect();
        if let Some(name) = name.filter(|_| endings.is_empty()) {
            let message = format!("there is no ending called `{}`", name.name);
            parser.report_error(
                name.origin,
                message,
                suggest_name(&name.name, story.endings.names()),
            );
        }
        story.ending_counters.push((variable, endings));
    }
    for beat in symbols.queried_beats {
        story.beats.get_mut(beat).is_tracked = true;
    }
    story.tested_moods = symbols.queried_moods;
    (story.sound_files, story.music_tracks) = (symbols.sound_files, symbols.music_tracks);
    story.shapes.append(symbols.shapes);
    story.variables.append(symbols.variables);
    (story.persistent_variables).extend(symbols.persistent_variables);
    story.groups = symbols.groups;
    story.cosmetic_variables = symbols.cosmetic_variables;
}
