//! The app's catalogues have exactly the texts that its sources use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use picnic_compiler::catalogues::find_catalogue;
use picnic_locale::fonts::{EXTENDED_FONT, MAIN_FONT, Typeface};
use picnic_locale::{CATALOGUES, format_language_tag, have_same_placeholders};
use picnic_story::THE_END;
use picnic_story::model::StockLine;

/// Each reference of a catalogue's entries, with the directories whose texts have it.
const SOURCE_DIRECTORIES: [(&str, &[&str]); 3] = [
    (
        "player",
        &["app/player/src", "app/platform/src", "app/launcher/src"],
    ),
    ("page", &["web/src", "app/cli/src"]),
    ("print", &["app/print/src"]),
];

fn get_project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

fn read_project_file(path: &str) -> String {
    std::fs::read_to_string(get_project_path(path)).expect(path)
}

/// Returns the code in `path` and under it, without its tests.
fn read_code(path: &Path) -> String {
    match path.read_dir() {
        _ if path.file_stem().is_some_and(|stem| stem == "tests") => String::new(),
        Ok(entries) => entries
            .map(|entry| read_code(&entry.unwrap().path()))
            .collect(),
        Err(_) => {
            let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
            text.split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .to_owned()
        }
    }
}

/// Returns the literal that is the message of each `message!`, `tr!` and `translate` in `code`.
fn extract_code_texts(code: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for marker in ["message!(", "tr!(", "translate("] {
        for (index, _) in code.match_indices(marker) {
            let mut arguments = &code[index + marker.len()..];
            if marker == "tr!(" {
                arguments = arguments.split_once(',').unwrap_or_default().1;
            }
            let is_whole_word = !code[..index].ends_with(char::is_alphanumeric);
            if is_whole_word && let Some(literal) = arguments.trim_start().strip_prefix('"') {
                texts.push(literal.split('"').next().unwrap().replace("\\n", "\n"));
            }
        }
    }
    texts
}

/// Returns the page's texts and labels, and fails if one is not marked for translation.
fn extract_page_texts() -> Vec<String> {
    let html = read_project_file("web/static/index.html");
    let mut texts = Vec::new();
    for element in html.split_once("<body").unwrap().1.split('<') {
        let (tag, content) = element.split_once('>').unwrap();
        let label = tag
            .split("aria-label=\"")
            .nth(1)
            .and_then(|rest| rest.split('"').next());
        let content = Vec::from_iter(content.split_whitespace()).join(" ");
        for (text, marker) in [
            (label.unwrap_or_default(), "data-label"),
            (&content, "data-message"),
        ] {
            if tag.contains(marker) {
                texts.push(text.replace("&#10;", "\n"));
            } else {
                let is_logo = text.len() <= 1 || text == "Picnic";
                assert!(
                    is_logo || text.starts_with("{{"),
                    "{text:?} has no `{marker}`"
                );
            }
        }
    }
    texts
}

/// Returns the key and the text of each permission in `ios/Info.plist`.
fn extract_permission_texts() -> Vec<(String, String)> {
    let plist = read_project_file("ios/Info.plist");
    let entries = plist
        .split("<key>")
        .filter_map(|entry| entry.split_once("</key>"));
    (entries.filter(|(key, _)| key.ends_with("UsageDescription")))
        .map(|(key, value)| (key.into(), value.split(['<', '>']).nth(2).unwrap().into()))
        .collect()
}

/// Returns each text of the sources, with the references that its entry must have.
fn extract_texts() -> BTreeMap<String, BTreeSet<&'static str>> {
    let stock_texts = StockLine::TEXTS.into_iter().map(|(_, text)| text);
    let permission_texts = extract_permission_texts().into_iter().map(|entry| entry.1);
    let mut groups = vec![
        (
            "story",
            stock_texts.chain([THE_END]).map(str::to_owned).collect(),
        ),
        ("page", extract_page_texts()),
        ("ios", permission_texts.collect()),
    ];
    for (component, directories) in SOURCE_DIRECTORIES {
        let codes = directories
            .iter()
            .map(|path| read_code(&get_project_path(path)));
        groups.extend(codes.map(|code| (component, extract_code_texts(&code))));
    }
    let mut texts: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (component, group) in groups {
        for text in group {
            texts.entry(text).or_default().insert(component);
        }
    }
    texts
}

#[test]
fn every_catalogue_translates_every_text_with_its_placeholders() {
    let (texts, mut faults) = (extract_texts(), Vec::new());
    let typefaces = [MAIN_FONT, EXTENDED_FONT].map(|bytes| Typeface::parse(bytes).unwrap());
    for (code, _) in CATALOGUES {
        let catalogue = find_catalogue(code).unwrap();
        for (id, components) in &texts {
            let Some(entry) = catalogue.find_entry(id) else {
                faults.push(format!("{code}.po lacks {id:?}, for {components:?}"));
                continue;
            };
            let references = entry
                .comments
                .iter()
                .filter_map(|line| line.strip_prefix("#:"));
            let references: BTreeSet<_> = references.flat_map(str::split_whitespace).collect();
            let is_drawable = typefaces
                .iter()
                .any(|font| font.count_missing(&entry.text) == 0);
            for (is_valid, fault) in [
                (
                    have_same_placeholders(id, &entry.text),
                    "has other placeholders".into(),
                ),
                (
                    references == *components,
                    format!("must have the references {components:?}"),
                ),
                (
                    is_drawable,
                    "has a character that no built-in font has".into(),
                ),
            ] {
                faults.extend((!is_valid).then(|| format!("{code}.po: {id:?} {fault}")));
            }
        }
        let unused_ids =
            (catalogue.entries.keys()).filter(|id| !id.is_empty() && !texts.contains_key(*id));
        faults.extend(unused_ids.map(|id| format!("{code}.po: no source uses {id:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_catalogue_is_listed_and_has_its_ios_permission_texts() {
    let directory = get_project_path("app/locale/catalogues");
    assert_eq!(directory.read_dir().unwrap().count(), CATALOGUES.len());
    for (code, _) in CATALOGUES {
        let catalogue = find_catalogue(code).unwrap();
        let format_entry = |(key, id): (String, String)| {
            format!("{key:?} = {:?};\n", catalogue.find_entry(&id).unwrap().text)
        };
        let expected: String = extract_permission_texts()
            .into_iter()
            .map(format_entry)
            .collect();
        let path = format!(
            "ios/Resources/{}.lproj/InfoPlist.strings",
            format_language_tag(code)
        );
        assert_eq!(read_project_file(&path), expected, "{path}");
    }
}

#[test]
fn spanish_needs_only_the_main_font() {
    let entries = find_catalogue("es").unwrap().entries.values().flatten();
    for entry in entries {
        assert_eq!(
            Typeface::load_main().count_missing(&entry.text),
            0,
            "{}",
            entry.text
        );
    }
}
