//! The UI's fonts. Each text is drawn in the first one that has all of its characters.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::text::{FontCx, load_font_assets_into_font_collection};
use parley::fontique::{Blob, Script};
use picnic_locale::fonts::{self, MAIN_FONT, needs_extended_font, prefers_extended_font};
use picnic_story::Story;

use super::theme::{DARK_BROWN, to_colour};
use crate::session::{AppTexts, Settings, StoryCatalog, is_language_stale};

pub(super) fn plugin(app: &mut App) {
    let is_extended_font_missing =
        |demand: Res<ExtendedFontDemand>| *demand == ExtendedFontDemand::Pending;
    let are_fonts_stale = is_language_stale
        .or_eager(resource_changed::<AppTexts>)
        .or_eager(resource_changed::<ExtendedFontDemand>);
    let systems = (
        load_extended_font.run_if(is_extended_font_missing),
        update_font_order.run_if(are_fonts_stale),
        assign_fonts,
    );
    // Bevy clears the fallbacks when any font is removed.
    let register = register_fallbacks
        .run_if(resource_changed::<Typeface>.or_eager(on_message::<AssetEvent<Font>>));
    app.init_resource::<Typeface>()
        .init_resource::<ExtendedFontDemand>()
        .add_systems(
            PostUpdate,
            (
                (systems.chain()).before(load_font_assets_into_font_collection),
                register
                    .after(load_font_assets_into_font_collection)
                    .before(bevy::ui::UiSystems::Content),
            ),
        );
}

#[derive(Clone)]
struct LoadedFont {
    handle: Handle<Font>,
    data: Blob<u8>,
}

impl LoadedFont {
    fn new(data: Blob<u8>, assets: &mut Assets<Font>) -> Self {
        let font = Font {
            data: data.clone(),
            alias: String::new(),
        };
        let handle = assets.add(font);
        Self { handle, data }
    }
}

/// The web player downloads the extended font, so it is requested only once a text needs it.
#[derive(Resource, Default, PartialEq)]
enum ExtendedFontDemand {
    #[default]
    NotNeeded,
    Pending,
    Satisfied,
}

impl ExtendedFontDemand {
    fn request(mut demand: Mut<Self>) {
        if *demand == Self::NotNeeded {
            *demand = Self::Pending;
        }
    }
}

#[derive(Resource)]
pub(crate) struct Typeface {
    main: LoadedFont,
    extended: Option<LoadedFont>,
    /// The fonts in order of preference: the built-in ones, the current story's, and the others'.
    fonts: Vec<LoadedFont>,
}

impl FromWorld for Typeface {
    fn from_world(world: &mut World) -> Self {
        let main = LoadedFont::new(Blob::new(Arc::new(MAIN_FONT)), &mut world.resource_mut());
        Self {
            fonts: vec![main.clone()],
            main,
            extended: None,
        }
    }
}

impl Typeface {
    pub(super) fn create_font(&self, size: FontSize) -> TextFont {
        TextFont {
            font: self.main.handle.clone().into(),
            font_size: size,
            ..default()
        }
    }

    /// Returns a centred text bundle in the UI typeface and text colour.
    pub fn create_text(&self, text: &str, size: FontSize) -> impl Bundle {
        let layout = TextLayout {
            justify: Justify::Center,
            linebreak: LineBreak::WordOrCharacter,
        };
        (
            Text::new(text),
            self.create_font(size),
            layout,
            TextColor(to_colour(DARK_BROWN)),
        )
    }

    /// Returns the font for `text`, with its metrics.
    fn select_font(&self, text: &str) -> (&LoadedFont, fonts::Typeface<'_>) {
        let parse =
            |font| fonts::Typeface::parse(Blob::data(font)).expect("a loaded font is valid");
        let mut typefaces: Vec<_> = self.fonts.iter().map(|font| parse(&font.data)).collect();
        let index = fonts::select_typeface(&typefaces, text);
        (&self.fonts[index], typefaces.swap_remove(index))
    }

    /// Returns the largest whole size, from `max_font_size` down to half of it, at which `text` wraps
    /// into `size`.
    pub(super) fn fit_font_size(&self, text: &str, size: Vec2, max_font_size: f32) -> f32 {
        const LINE_HEIGHT_EMS: f32 = 1.2;
        let (_, typeface) = self.select_font(text);
        let measure = |word: &str| -> f32 {
            let advances = word
                .chars()
                .map(|character| typeface.get_advance(character));
            advances.map(|advance| advance.unwrap_or(0.6)).sum()
        };
        let count_lines = |paragraph: &str, max_width: f32| {
            let (mut line_count, mut width) = (1.0, 0.0);
            for word in paragraph.split_inclusive(' ') {
                if width > 0.0 && width + measure(word.trim_end()) > max_width {
                    (line_count, width) = (line_count + 1.0, 0.0);
                }
                line_count += (measure(word.trim_end()) / max_width).floor();
                width += measure(word) % max_width;
            }
            line_count
        };
        let is_overflowing = |font_size: f32| {
            let line_counts = text
                .lines()
                .map(|line| count_lines(line, size.x / font_size));
            line_counts.sum::<f32>() * LINE_HEIGHT_EMS * font_size > size.y
        };
        let mut font_size = max_font_size;
        while font_size - 1.0 >= max_font_size / 2.0 && is_overflowing(font_size) {
            font_size -= 1.0;
        }
        font_size
    }
}

fn load_extended_font(
    catalog: Res<StoryCatalog>,
    mut demand: ResMut<ExtendedFontDemand>,
    mut typeface: ResMut<Typeface>,
    mut assets: ResMut<Assets<Font>>,
) {
    let data = match &catalog.config.ui_host {
        Some(host) => host.fetch_extended_font().map(Blob::from),
        None => cfg_select! {
            target_arch = "wasm32" => None,
            _ => Some(Blob::new(Arc::new(fonts::EXTENDED_FONT))),
        },
    };
    let Some(data) = data else { return };
    *demand = ExtendedFontDemand::Satisfied;
    match fonts::Typeface::parse(data.data()) {
        Ok(_) => typeface.extended = Some(LoadedFont::new(data, &mut assets)),
        Err(cause) => warn!("cannot use the extended font: {cause}"),
    }
}

fn iter_captions<'a>(story: &'a Story, language: &'a str) -> impl Iterator<Item = &'a str> {
    let texts = story.lines.names().chain([story.title.as_str()]);
    texts.map(move |text| story.translate(text, language))
}

/// Loads the stories' fonts, and requests the extended font before any line needs it. That font comes
/// first for a language such as Polish, in which only some lines need it.
fn update_font_order(
    (catalog, settings, texts): (Res<StoryCatalog>, Res<Settings>, Res<AppTexts>),
    demand: ResMut<ExtendedFontDemand>,
    mut typeface: ResMut<Typeface>,
    mut assets: ResMut<Assets<Font>>,
) {
    let iter_story_captions = |index: usize| {
        let language = catalog.get_story_language(index, &settings);
        iter_captions(&catalog.config.stories[index].story, language)
    };
    let iter_app_texts = || texts.texts.values().map(String::as_str);
    let (current_index, story_count) = catalog.get_index_and_count();
    let all_captions = (0..story_count).flat_map(iter_story_captions);
    if all_captions
        .chain(iter_app_texts())
        .any(needs_extended_font)
    {
        ExtendedFontDemand::request(demand.into());
    }

    let mut fonts = vec![typeface.main.clone()];
    fonts.extend(typeface.extended.clone());
    if prefers_extended_font(iter_story_captions(current_index))
        || prefers_extended_font(iter_app_texts())
    {
        fonts.reverse();
    }
    let stories = [catalog.current_story()]
        .into_iter()
        .chain(&catalog.config.stories);
    for bytes in stories
        .flat_map(|story| &story.fonts)
        .map(|font| &font.bytes)
    {
        let is_same = |font: &&LoadedFont| std::ptr::eq(font.data.data(), &**bytes);
        if fonts.iter().find(is_same).is_none() {
            let loaded_font = typeface.fonts.iter().find(is_same).cloned();
            let load_font = || LoadedFont::new(Blob::new(Arc::new(bytes.clone())), &mut assets);
            fonts.push(loaded_font.unwrap_or_else(load_font));
        }
    }
    let get_id = |font: &LoadedFont| font.handle.id();
    if fonts
        .iter()
        .map(get_id)
        .ne(typeface.fonts.iter().map(get_id))
    {
        typeface.fonts = fonts;
    }
}

fn assign_fonts(
    typeface: Res<Typeface>,
    mut demand: ResMut<ExtendedFontDemand>,
    roots: Query<(Entity, Ref<Text>, Option<&Children>)>,
    spans: Query<Ref<TextSpan>>,
    mut text_fonts: Query<&mut TextFont>,
) {
    for (root, text, children) in &roots {
        let children: &[Entity] = children.map_or(&[], |children| children);
        let iter_spans = || children.iter().flat_map(|&child| spans.get(child));
        if !(typeface.is_changed()
            || text.is_changed()
            || iter_spans().any(|span| span.is_changed()))
        {
            continue;
        }
        let mut content = text.0.clone();
        iter_spans().for_each(|span| content.push_str(&span.0));
        // A child's name is in no story.
        if needs_extended_font(&content) {
            ExtendedFontDemand::request(demand.reborrow());
        }
        let source = FontSource::from(typeface.select_font(&content).0.handle.clone());
        for &entity in children.iter().chain([&root]) {
            if let Ok(font) = text_fonts.get_mut(entity) {
                (font.map_unchanged(|font| &mut font.font)).set_if_neq(source.clone());
            }
        }
    }
}

/// Lets a text that no one font covers take its other characters from the rest.
fn register_fallbacks(
    typeface: Res<Typeface>,
    assets: Res<Assets<Font>>,
    mut context: ResMut<FontCx>,
) {
    let families: Vec<_> = (typeface.fonts.iter())
        .filter_map(|font| {
            context
                .collection
                .family_id(&assets.get(&font.handle)?.alias)
        })
        .collect();
    // Parley tries the fallbacks of Han for every script.
    let script = Script::from_bytes(*b"Hani");
    context
        .collection
        .set_fallbacks(script, families.into_iter());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn longer_text_gets_smaller_font() {
        let mut world = World::new();
        world.init_resource::<Assets<Font>>();
        let typeface = Typeface::from_world(&mut world);
        let fit = |text: &str| typeface.fit_font_size(text, vec2(200.0, 50.0), 20.0);
        assert_eq!(fit("Time to rest.\nSee you next time!"), 20.0);
        assert_eq!(fit("One\nTwo\nThree"), 13.0);
        let sizes = [1, 10, 500].map(|word_count| fit(&"picnic ".repeat(word_count)));
        assert!(
            sizes.is_sorted_by(|a, b| a > b) && sizes[2] == 10.0,
            "{sizes:?}"
        );
    }
}
