//! Language tags, as BCP 47 (`pt-BR`), gettext (`pt_BR`) or POSIX (`pt_BR.UTF-8`) spells them.

/// Codes that systems still report, with the codes that replaced them.
const ALIASES: [(&str, &str); 3] = [("iw", "he"), ("in", "id"), ("no", "nb")];
const TRADITIONAL_CHINESE_REGIONS: [&str; 3] = ["HK", "MO", "TW"];

/// The subtags that select a translation, in their conventional case. Absent ones are empty.
#[derive(Default, PartialEq)]
pub(crate) struct LanguageTag {
    pub language: String,
    pub script: String,
    pub region: String,
}

impl LanguageTag {
    pub fn parse(code: &str) -> Self {
        let code = code.split(['.', '@']).next().unwrap_or_default();
        let mut subtags = code.split(['-', '_']);
        let language = subtags.next().unwrap_or_default().to_ascii_lowercase();
        let alias = ALIASES.iter().find(|alias| alias.0 == language);
        let mut tag = Self {
            language: alias.map_or(language, |alias| alias.1.to_owned()),
            ..Self::default()
        };
        // A single letter starts an extension, such as `-u-mu-celsius`.
        for subtag in subtags.take_while(|subtag| subtag.len() > 1 && subtag.is_ascii()) {
            match subtag.len() {
                2 | 3 => tag.region = subtag.to_ascii_uppercase(),
                4 => tag.script = subtag[..1].to_uppercase() + &subtag[1..].to_lowercase(),
                _ => {}
            }
        }
        tag
    }

    /// Returns the stated script or, for Chinese, the one that the region implies.
    pub fn get_script(&self) -> &str {
        match (self.language.as_str(), self.script.as_str()) {
            ("zh", "") if TRADITIONAL_CHINESE_REGIONS.contains(&self.region.as_str()) => "Hant",
            ("zh", "") => "Hans",
            (_, script) => script,
        }
    }

    /// Returns how poorly `candidate` suits a reader of `self`, or `None` if it is unreadable.
    fn measure_distance(&self, candidate: &Self) -> Option<u8> {
        let scripts = [self.get_script(), candidate.get_script()];
        let is_readable = self.language == candidate.language
            && (scripts[0] == scripts[1] || scripts.contains(&""));
        let region_distance = match candidate.region.as_str() {
            region if region == self.region => 0,
            "" => 1,
            _ => 2,
        };
        is_readable.then_some(region_distance + 3 * u8::from(scripts[0] != scripts[1]))
    }
}

/// Returns `code` as a BCP 47 tag.
pub fn format_language_tag(code: &str) -> String {
    let tag = LanguageTag::parse(code);
    let mut subtags = vec![tag.language, tag.script, tag.region];
    subtags.retain(|subtag| !subtag.is_empty());
    subtags.join("-")
}

/// Returns true if `first` and `second` are spellings of one tag.
pub fn is_same_language(first: &str, second: &str) -> bool {
    LanguageTag::parse(first) == LanguageTag::parse(second)
}

/// Returns the closest of `candidates` to the first of `preferences` that any of them suits. `es-MX`
/// prefers `es-MX`, then `es`, then `es-ES`.
pub fn find_best_language<'a>(
    preferences: &[impl AsRef<str>],
    candidates: &[&'a str],
) -> Option<&'a str> {
    preferences.iter().find_map(|preference| {
        let preference = LanguageTag::parse(preference.as_ref());
        let measure = |&code| {
            Some((
                preference.measure_distance(&LanguageTag::parse(code))?,
                code,
            ))
        };
        let (_, code) = (candidates.iter().filter_map(measure)).min_by_key(|entry| entry.0)?;
        Some(code)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_available_preference_selects_closest_candidate() {
        let candidates = ["en", "es_es", "es", "pt_br", "zh_cn", "he"];
        for (preferences, expected) in [
            ("es-MX", Some("es")),
            ("es-419 en", Some("es")),
            ("es_ES.UTF-8", Some("es_es")),
            ("ca-ES es-MX en", Some("es")),
            ("en-GB es", Some("en")),
            ("en-US-u-mu-celsius", Some("en")),
            ("PT-pt", Some("pt_br")),
            ("zh-Hans-SG", Some("zh_cn")),
            ("zh-TW en", Some("en")),
            ("iw-IL", Some("he")),
            ("fr C est", None),
            ("", None),
        ] {
            let preferences: Vec<_> = preferences.split(' ').collect();
            let language = find_best_language(&preferences, &candidates);
            assert_eq!(language, expected, "{preferences:?}");
        }
    }

    #[test]
    fn formatted_tag_names_the_same_language() {
        assert_eq!(format_language_tag("zh_hant_tw.utf8"), "zh-Hant-TW");
        let mut rng = fastrand::Rng::with_seed(1);
        let parts = ["-", "_", "@", "br", "LATN", "419", "é", "x"];
        for _ in 0..2000 {
            let suffix: String = (0..5).map(|_| parts[rng.usize(..parts.len())]).collect();
            let code = format!("pt{suffix}");
            let tag = format_language_tag(&code);
            assert!(is_same_language(&code, &tag), "{code} became {tag}");
            assert_eq!(find_best_language(&[&tag], &["en", &code]), Some(&*code));
        }
    }
}
