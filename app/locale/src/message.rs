//! Messages with named placeholders, and their translation.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::SOURCE_LANGUAGE;

/// Creates a [`Message`] from an English literal and a value for each `{placeholder}` in it.
#[macro_export]
macro_rules! message {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message {
            id: $id,
            arguments: vec![$((stringify!($name), $value.to_string())),*],
        }
    };
}

/// Translates a [`message!`] with the [`Localizer`] that is the first argument.
#[macro_export]
macro_rules! tr {
    ($localizer:expr, $($message:tt)*) => {
        $localizer.translate(&$crate::message!($($message)*))
    };
}

/// A text for a parent that has not been translated yet. `Display` formats it in English.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The English text, which is the `msgid`.
    pub id: &'static str,
    /// The name and the value of each placeholder.
    pub arguments: Vec<(&'static str, String)>,
}

impl Message {
    /// Replaces the placeholders of `template`. A value is never searched for placeholders.
    fn fill_template(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let replacement = part.split_once('}').and_then(|(name, suffix)| {
                let (_, value) = self.arguments.iter().find(|entry| entry.0 == name)?;
                Some([value.as_str(), suffix])
            });
            text.extend(replacement.unwrap_or(["{", part]));
        }
        text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.fill_template(self.id))
    }
}

/// Returns true if `id` and its `translation` name the same `{placeholders}`, in any order.
pub fn have_same_placeholders(id: &str, translation: &str) -> bool {
    fn collect_names(text: &str) -> BTreeSet<Option<&str>> {
        let parts = text.split('{').skip(1);
        parts.map(|part| Some(part.split_once('}')?.0)).collect()
    }
    collect_names(id) == collect_names(translation)
}

/// The app's texts in one language. The default is English.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Localizer {
    /// The language's BCP 47 tag.
    pub language: String,
    /// The translations by `msgid`. A message that has none is shown in English.
    pub texts: BTreeMap<&'static str, String>,
}

impl Default for Localizer {
    fn default() -> Self {
        Self {
            language: SOURCE_LANGUAGE.into(),
            texts: BTreeMap::new(),
        }
    }
}

impl Localizer {
    /// Returns the translation of `message`, with its placeholders replaced.
    pub fn translate(&self, message: &Message) -> String {
        message.fill_template(self.texts.get(message.id).map_or(message.id, |text| text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translation_reorders_placeholders_and_falls_back_to_english() {
        let localizer = Localizer {
            language: "es".into(),
            texts: [("{a} of {b}", "De {b}, {a}".to_owned())].into(),
        };
        assert_eq!(tr!(localizer, "{a} of {b}", a = 1, b = 2), "De 2, 1");
        assert_eq!(tr!(localizer, "Hi {a} {c} {", a = 1), "Hi 1 {c} {");
    }

    #[test]
    fn values_are_never_expanded() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [a, b]: [String; 2] = [(); 2].map(|()| {
                (0..4)
                    .map(|_| ["{a}", "{b}", "{", "}", "é"][rng.usize(..5)])
                    .collect()
            });
            let message = message!("{a}, {b}", a = a, b = b);
            assert_eq!(message.to_string(), format!("{a}, {b}"));
        }
    }

    #[test]
    fn placeholders_are_compared_by_name() {
        assert!(have_same_placeholders("{a} of {b}", "{b}: {a} {a}"));
        for translation in ["{a}", "{a} {c}", "{a} {b} {c}", "{a} {b} {"] {
            assert!(!have_same_placeholders("{a} of {b}", translation));
        }
    }
}
