//! Messages and help text for RON syntax errors.

use picnic_story::diagnostic::suggest_name;
use ron::error::Error;

const INPUT_KEYWORDS: [&str; 18] = [
    "Tap", "Press", "Throw", "Lay", "Lift", "Shake", "ShakeEnd", "Draw", "Phone", "Look", "Stare",
    "Peek", "LookAway", "Cover", "Uncover", "Stroke", "SetOn", "TakeOff",
];

/// Returns help for a variant or field name `keyword` that is not in `expected`.
pub(crate) fn suggest_for_unknown_keyword(keyword: &str, expected: &[&str]) -> Option<String> {
    let help = if INPUT_KEYWORDS.contains(&keyword) && expected.contains(&"Do") {
        "a script sends an input with `Do`, as in `Do(Shake)`"
    } else if INPUT_KEYWORDS.contains(&keyword) && expected.contains(&"Not") {
        INPUT_AS_CONDITION_HELP
    } else if keyword == "steps" && expected.contains(&"arcs") {
        "if this file is a script, it belongs in the story's `scripts` directory"
    } else {
        let suggestion = suggest_name(keyword, expected.iter().copied())?;
        let expects_field = expected
            .iter()
            .all(|name| name.starts_with(char::is_lowercase));
        return Some(
            if expects_field && keyword.starts_with(char::is_uppercase) {
                format!("is a `)` missing before this name? If not, {suggestion}")
            } else {
                suggestion
            },
        );
    };
    Some(help.to_owned())
}

const INPUT_AS_CONDITION_HELP: &str =
    "an input is not a condition: set a variable in a reaction to the input, and test the variable";

/// Returns help if `name`, used as a flag, is an input keyword.
pub(crate) fn suggest_for_unknown_flag(name: &str) -> Option<&'static str> {
    INPUT_KEYWORDS
        .contains(&name)
        .then_some(INPUT_AS_CONDITION_HELP)
}

/// Returns help for a syntax error located between `text_before` and `text_after`.
pub(crate) fn suggest_for_syntax_error(
    text_before: &str,
    text_after: &str,
    error: &Error,
) -> Option<String> {
    let line_start = text_before.rfind('\n').map_or(0, |offset| offset + 1);
    let line = text_before[line_start..].to_owned() + text_after.lines().next().unwrap_or_default();
    let is_unclosed = |line: &str| {
        let quote_count = line.matches('"').count() - line.matches("\\\"").count();
        quote_count % 2 == 1 && !line.trim_start().starts_with("//")
    };
    let unclosed_line = text_before[..line_start]
        .lines()
        .chain([&*line])
        .find(|line| is_unclosed(line));
    let help = match text_after.trim_start().chars().next() {
        _ if line.contains(['“', '”']) => {
            "RON needs straight quotes (\") around text, not curly ones"
        }
        _ if let Some(unclosed_line) = unclosed_line => {
            let unclosed_line: String = unclosed_line.trim().chars().take(100).collect();
            return Some(format!(
                "a closing quote may be missing in `{unclosed_line}`"
            ));
        }
        _ if matches!(error, Error::ExpectedChar) => "text must be in double quotes (\")",
        Some('#') => "a colour must be in quotes, and a comment starts with `//`",
        Some('!' | '<' | '>' | '=' | '&' | '|') => {
            "conditions are written with `Not`, `Is`, `AtLeast`, `AtMost`, `All` and `Any`"
        }
        Some('-') => "write a name with `_`, or put it in quotes",
        _ if matches!(error, Error::ExpectedComma) => {
            "a comma or a closing bracket is missing before this token"
        }
        _ => return None,
    };
    Some(help.to_owned())
}
