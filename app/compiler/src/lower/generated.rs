//! Creates the variables, shapes, sounds and music that a story defines by using them.

use picnic_story::model::{Variable, names_match, normalize_name};
use picnic_story::{FileName, Id, SOUNDS, Shape, SoundEffect, Table, Topic};

use super::compute_fingerprint;
use super::scope::{OBJECT, Scope};
use crate::builtin_shapes::{find_builtin_shape, iter_builtin_shape_names};
use crate::syntax::parser::{Parser, SourceSlice};
use crate::syntax::play::pattern::strip_article;

/// Maximum number of found endings that a condition can distinguish.
const MAX_FOUND_ENDINGS: i32 = 100;

fn parse_asset_name(parser: &Parser, slice: SourceSlice) -> FileName {
    FileName {
        name: slice
            .name()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        origin: parser.get_span(slice),
    }
}

/// Returns the built-in effect called `slice`, or else a file, which is resolved with the assets.
pub(crate) fn resolve_sound(parser: &mut Parser, slice: SourceSlice) -> SoundEffect {
    let is_match = |sound: &&str| {
        *sound == slice.name() || parser.is_prose(slice.0) && names_match(sound, slice.name())
    };
    SOUNDS
        .into_iter()
        .find(is_match)
        .map(SoundEffect::BuiltIn)
        .unwrap_or_else(|| {
            let file = parse_asset_name(parser, slice);
            SoundEffect::File(parser.symbols.sound_files.intern(&file.name.clone(), file))
        })
}

/// Returns the track called `slice`, which is resolved with the assets.
pub(crate) fn intern_music(parser: &mut Parser, file: FileName) -> Id<FileName> {
    parser.symbols.music_tracks.intern(&file.name.clone(), file)
}

impl Scope<'_, '_> {
    /// Returns true if the story is complete, so that a script or a command can define nothing.
    pub(crate) fn is_loaded(&self) -> bool {
        !self.story.sources.is_empty()
    }

    pub(super) fn lower_sound(&mut self, slice: SourceSlice) -> Option<SoundEffect> {
        match resolve_sound(self.parser, slice) {
            SoundEffect::File(_) if self.is_loaded() => self
                .parser
                .resolve_name(slice, "sound", &self.story.sound_files)
                .map(SoundEffect::File),
            sound => Some(sound),
        }
    }

    pub(super) fn lower_music(&mut self, slice: SourceSlice) -> Option<Id<FileName>> {
        if self.is_loaded() {
            return self
                .parser
                .resolve_name(slice, "music", &self.story.music_tracks);
        }
        Some(intern_music(
            self.parser,
            parse_asset_name(self.parser, slice),
        ))
    }

    pub(super) fn lower_secret(&mut self, slice: SourceSlice) -> Option<Id<()>> {
        if self.is_loaded() {
            return (self.parser).resolve_name(slice, "secret", &self.story.secrets);
        }
        let span = self.parser.get_span(slice);
        let id = self.parser.symbols.secrets.intern(slice.name(), span);
        Some(Id::new(id.index()))
    }

    /// Returns the generated variable called `name`, which is created if it is new. A story's own
    /// names cannot contain parentheses, so they cannot collide with it.
    pub(crate) fn intern_variable(&mut self, name: &str, variable: Variable) -> Id<Variable> {
        let id = self
            .parser
            .symbols
            .variables
            .intern(&format!("({name})"), variable);
        Id::new(self.story.variables.len() + id.index())
    }

    /// Creates a variable from 0 to `max` for the step at `slice`. Its name depends on that step's
    /// text, so a save retains its value through other edits.
    pub(crate) fn generate_variable(
        &mut self,
        kind: &str,
        slice: SourceSlice,
        max: i32,
    ) -> Id<Variable> {
        let hash = compute_fingerprint(slice.0) as u32;
        let stem = format!("{kind} {hash:08x}");
        let count = (self.parser.symbols.name_counts.entry(stem.clone())).or_default();
        *count += 1;
        let name = format!("{stem} {count}");
        self.intern_variable(&name, Variable::with_range(0, max))
    }

    /// Returns the variable that counts the found endings: those called `name`, or else all.
    pub(super) fn count_endings(
        &mut self,
        slice: SourceSlice,
        name: Option<SourceSlice>,
    ) -> Option<Id<Variable>> {
        let variable_name = name.map_or("endings found".to_owned(), |name| {
            format!("found {}", normalize_name(name.0))
        });
        if self.is_loaded() {
            let variable = self.story.variables.find(&format!("({variable_name})"));
            return variable.or_else(|| {
                self.parser
                    .reject(slice, "no condition of the story asks about this ending")
            });
        }
        let max = if name.is_some() { 1 } else { MAX_FOUND_ENDINGS };
        let old_count = self.parser.symbols.variables.len();
        let variable = self.intern_variable(&variable_name, Variable::with_range(0, max));
        let name = name.map(|name| parse_asset_name(self.parser, name));
        if self.parser.symbols.variables.len() > old_count {
            self.parser.symbols.ending_queries.push((variable, name));
        }
        Some(variable)
    }

    /// Records that a condition or a line reads `variable`.
    pub(crate) fn mark_read(&mut self, variable: Id<Variable>) {
        (self.parser.symbols.unread_counters).retain(|entry| entry.0 != variable);
    }

    /// Returns the built-in shape called `name`, and adds it to the story if it is new.
    fn intern_builtin_shape(&mut self, name: SourceSlice) -> Option<Id<Shape>> {
        let (name, shape) = find_builtin_shape(strip_article(name))?;
        if self.is_loaded() || self.story.shapes.find(name).is_some() {
            return self.story.shapes.find(name);
        }
        let id = self.parser.symbols.shapes.intern(name, shape);
        Some(Id::new(self.story.shapes.len() + id.index()))
    }

    pub(super) fn resolve_shape(&mut self, slice: SourceSlice) -> Option<Id<Shape>> {
        let shapes: &Table<Shape> = &self.story.shapes;
        let builtin_names = iter_builtin_shape_names().filter(|_| !self.is_loaded());
        let names: Vec<_> = shapes
            .names()
            .chain(builtin_names.map(|name| -> &str { name }))
            .collect();
        (self.parser.find_name(slice.name(), shapes))
            .or_else(|| self.intern_builtin_shape(slice))
            .or_else(|| {
                self.parser
                    .report_unknown_name(slice, "shape", names.into_iter())
            })
    }

    /// Returns the shape that the picture `name` stands for. The story's own shapes take precedence
    /// over its objects, and those over the built-in shapes.
    pub(crate) fn find_picture_shape(&mut self, name: SourceSlice) -> Option<Id<Shape>> {
        let is_object = self.find_reference(name.name()).is_some();
        (self.parser.find_name(name.name(), &self.story.shapes))
            .or_else(|| (!is_object).then(|| self.intern_builtin_shape(name))?)
    }

    /// Resolves the picture of a choice. A group stands for its first member.
    pub(crate) fn resolve_picture(&mut self, name: SourceSlice) -> Option<Topic> {
        if let Some(shape) = self.find_picture_shape(name) {
            return Some(Topic::Shape(shape));
        }
        let member = self
            .find_group(name)
            .and_then(|members| members.first()?.resolve(&[]).object());
        member
            .or_else(|| self.resolve_object(name, OBJECT))
            .map(Topic::Object)
    }
}
