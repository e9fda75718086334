//! CSV output for spreadsheets, with formula injection neutralised.

/// One field of an exported row.
pub enum CsvField<'a> {
    /// Text from a story. Always quoted, and prefixed with `'` if it starts like a formula.
    Text(&'a str),
    /// A number, a keyword or an empty field. Never quoted, so it must not need quoting.
    Literal(String),
}

/// The line ending after each row.
#[derive(Clone, Copy)]
pub enum LineEnding {
    /// A line feed (`\n`).
    Lf,
    /// A carriage return and a line feed (`\r\n`).
    CrLf,
}

/// Returns `header` and `rows` as CSV.
pub fn format_csv<'a, const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [CsvField<'a>; N]>,
    line_ending: LineEnding,
) -> String {
    let terminator = match line_ending {
        LineEnding::Lf => "\n",
        LineEnding::CrLf => "\r\n",
    };
    // The released formats quote by column, which a CSV writer's single quote style cannot express.
    let encode_field = |field| match field {
        CsvField::Text(text) => quote_text(text),
        CsvField::Literal(literal) => literal,
    };
    let rows = rows.into_iter().map(|row| row.map(encode_field).join(","));
    let lines = std::iter::once(header.join(",")).chain(rows);
    lines.map(|line| line + terminator).collect()
}

fn quote_text(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    let prefix = if is_formula { "'" } else { "" };
    // Escaping at most doubles the length.
    let mut escaped = vec![0; 2 * text.len()];
    let (_, _, length) = csv_core::quote(text.as_bytes(), &mut escaped, b'"', b'"', true);
    format!(
        "\"{prefix}{}\"",
        String::from_utf8_lossy(&escaped[..length])
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_text_and_neutralises_formulas() {
        let rows = [("a, \"b\"\n", "-1"), ("=1+1", ""), ("", "tap")]
            .map(|(text, literal)| [CsvField::Text(text), CsvField::Literal(literal.into())]);
        assert_eq!(
            format_csv(["text", "literal"], rows, LineEnding::CrLf),
            "text,literal\r\n\"a, \"\"b\"\"\n\",-1\r\n\"'=1+1\",\r\n\"\",tap\r\n"
        );
    }
}
