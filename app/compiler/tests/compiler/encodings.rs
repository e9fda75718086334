//! Plays and translations in each encoding are read correctly, or refused with line and cause.

use encoding_rs::{
    Encoding, ISO_2022_JP, ISO_8859_2, KOI8_R, MACINTOSH, SHIFT_JIS, UTF_8, WINDOWS_1250,
    WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254,
};
use picnic_compiler::compile_story;
use picnic_compiler::edit::SourceFiles;
use picnic_story::{Diagnostics, Story};

use crate::support::{BASE_SOURCE, extract_spoken_text, load_play, run_script, start_play};

fn format_play(line_text: &str) -> String {
    format!("Dialogue: Test\r\nStarts: at the beginning\r\nAnn: {line_text}\r\nThe end: over\r\n")
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let (bytes, _, has_unmappable) = encoding.encode(text);
    assert!(!has_unmappable, "{text} in {}", encoding.name());
    bytes.into_owned()
}

fn get_spoken_words(bytes: &[u8]) -> String {
    extract_spoken_text(&run_script(start_play("()", bytes), "").unwrap())
}

fn load_translation(po: &[u8]) -> Result<Story, Diagnostics> {
    let source = r#"(arcs: { Main: (steps: [Say(Ann, "Hi."), Say(Bob, "Bye.")]) })"#;
    let files = [
        ("story.ron", BASE_SOURCE.as_bytes()),
        ("plot.ron", source.as_bytes()),
        ("languages/xx.po", po),
    ];
    compile_story("tale", files)
}

fn format_po(charset: &str, translation: &str) -> String {
    format!(
        "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset={charset}\\n\"\n\n\
         msgid \"Hi.\"\nmsgstr \"{translation}\"\n"
    )
}

#[test]
fn short_windows_1252_plays_are_read_as_their_utf8_equivalents() {
    let samples = "Olé!|é|¿Qué?|¡Hola!|Mañana.|Sí.|Voilà.|À table !|Ça va ?|Très bien.|Ma sœur|\
        naïve|l’Été|«\u{a0}Oui\u{a0}»|Tschüß!|Schön.|„Ja“|Não.|Mãe|Avô|Há limões.|Così|col·legi|\
        Blåbær|Ø|Hør!|Så på|Hyvää yötä|Þú ert góð.|Nýr dagur|It’s me.|“Hi” there|Wait…|one—two|£5|5 €|20°|\
        1ª vez|½ a cake|Zoë|3×4|2 m³|CAFÉ|Zoë has a piñata and a crêpe.";
    for line_text in samples.split('|') {
        let play_text = format_play(line_text);
        let expected = get_spoken_words(play_text.as_bytes());
        assert!(!expected.is_empty());
        assert_eq!(
            get_spoken_words(&encode(&play_text, WINDOWS_1252)),
            expected
        );
    }
}

#[test]
fn rejects_other_legacy_encodings_with_file_line_and_cause() {
    for (line_text, encoding, likely_encoding) in [
        ("Dzień dobry, mały misiu!", WINDOWS_1250, "windows-1250"),
        ("Dobrý večer, děti.", WINDOWS_1250, ""),
        ("Laku noć, medvjediću.", WINDOWS_1250, ""),
        ("Az erdőben három medve él.", WINDOWS_1250, ""),
        ("Weź liść!", WINDOWS_1250, ""),
        ("Ktoś ma sześć lat.", WINDOWS_1250, ""),
        ("Gdzie jesteś?", ISO_8859_2, ""),
        ("Teşekkürler, arkadaşım.", WINDOWS_1254, "windows-1254"),
        ("Привет, медвежонок!", WINDOWS_1251, "windows-1251"),
        ("Привет, медвежонок!", KOI8_R, "KOI8"),
        ("Καλημέρα, αρκουδάκι!", WINDOWS_1253, ""),
        ("こんにちは、くまさん。", SHIFT_JIS, "Shift_JIS"),
        ("Un café?", MACINTOSH, ""),
        ("It’s mine.", MACINTOSH, "Mac Roman"),
        ("“Hello!” she said.", MACINTOSH, ""),
        ("Wie schön!", MACINTOSH, ""),
        ("¿Dónde estás?", MACINTOSH, ""),
    ] {
        let result = load_play("()", encode(&format_play(line_text), encoding));
        let message = result.map(drop).expect_err(line_text).to_string();
        let expected = "tale/dialogues/play.txt: line 3 is not UTF-8 or Windows-1252 text";
        assert!(
            message.contains(expected) && message.contains(likely_encoding),
            "{line_text}: {message}"
        );
    }
}

#[test]
fn rejects_utf8_with_one_legacy_byte() {
    let bytes = [format_play("Un café?").as_bytes(), b"Note: ol\xe9."].concat();
    let message = load_play("()", bytes).unwrap_err().to_string();
    assert!(
        message.contains("line 3 is not UTF-8 or Windows-1252"),
        "{message}"
    );
}

#[test]
fn utf16_is_read_with_or_without_a_byte_order_mark() {
    for byte_order_mark in ["\u{feff}", ""] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let text = format!("{byte_order_mark}{}", format_play("It’s Zoë’s żubr."));
            let mut bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(get_spoken_words(&bytes), "It's Zoë's żubr.");
            bytes.push(b'\n');
            assert_eq!(get_spoken_words(&bytes), "It's Zoë's żubr.");
            bytes.truncate(bytes.len() - 8);
            let message = load_play("()", bytes).unwrap_err().to_string();
            assert!(message.contains("line 4 is not UTF-16"), "{message}");
        }
    }
}

#[test]
fn edit_outside_windows_1252_converts_play_to_utf8() {
    let files = vec![(
        "dialogues/a.txt".into(),
        encode(&format_play("Olé!"), WINDOWS_1252),
    )];
    let sources = SourceFiles::parse("tale", files).unwrap();
    let dialogue = &sources.dialogues[0];
    let beat = &dialogue.beats[0];
    // The second is encodable, but would be detected as another encoding.
    for line_text in ["Olé! Żubr!", "Olé! CafŽ!"] {
        let edit = sources.rewrite_beat(dialogue, beat, &beat.text.replace("Olé!", line_text));
        let expected = format!("\u{feff}{}", format_play(line_text));
        assert_eq!(String::from_utf8(edit.after.unwrap()).unwrap(), expected);
    }
}

#[test]
fn translation_is_read_in_declared_charset_and_written_as_utf8() {
    for (charset, encoding, translation) in [
        ("ISO-8859-2", ISO_8859_2, "Witaj, świecie!"),
        ("CP1250", WINDOWS_1250, "Witaj, świecie!"),
        ("koi8-r", KOI8_R, "Привет!"),
        ("CP932", SHIFT_JIS, "ソラの表"),
        ("ISO-2022-JP", ISO_2022_JP, "こんにちは"),
        ("macintosh", MACINTOSH, "Olé!"),
        ("ISO-8859-1", WINDOWS_1252, "¡Olé!"),
        // The header is a placeholder, or is wrong.
        ("CHARSET", UTF_8, "Witaj, świecie!"),
        ("ASCII", UTF_8, "Witaj, świecie!"),
        ("ISO-8859-2", UTF_8, "Witaj, świecie!"),
        ("no-such-charset", UTF_8, "Witaj, świecie!"),
        ("CHARSET", WINDOWS_1252, "C’est l’été."),
        ("UTF-8", WINDOWS_1252, "C’est l’été."),
        ("ISO-8859-15", WINDOWS_1252, "C’est l’été."),
    ] {
        let story = load_translation(&encode(&format_po(charset, translation), encoding)).unwrap();
        assert_eq!(story.translate("Hi.", "xx"), translation, "{charset}");
        let po = story.format_po_file("xx");
        assert!(
            po.contains("charset=UTF-8\\n") && po.contains(&format!("msgstr \"{translation}\"")),
            "{po}"
        );
    }
}

#[test]
fn rejects_undecodable_translation() {
    for (charset, expected) in [
        (
            "UTF-8",
            "line 6 is not UTF-8 text, which the header declares",
        ),
        (
            "ISO-8859-2",
            "line 6 is not ISO-8859-2 text, which the header declares",
        ),
        ("ASCII", "line 6 is not UTF-8 or Windows-1252 text"),
        ("CHARSET", "line 6 is not UTF-8 or Windows-1252 text"),
    ] {
        let po = encode(&format_po(charset, "Witaj, mały świecie!"), WINDOWS_1250);
        let message = load_translation(&po).unwrap_err().to_string();
        assert!(
            message.contains(&format!("tale/languages/xx.po: {expected}")),
            "{message}"
        );
    }
    let escaped_po = format_po("UTF-8", r"Ol\351!");
    let message = load_translation(escaped_po.as_bytes())
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("xx.po:6:1") && message.contains("escapes"),
        "{message}"
    );
}

#[test]
fn numeric_escapes_are_bytes_of_utf8_or_the_declared_charset() {
    for (charset, escaped_text, expected) in [
        ("UTF-8", r"Ol\303\251!", "Olé!"),
        ("UTF-8", r"¡Ol\xc3\xA9!", "¡Olé!"),
        ("UTF-8", "Ol\\303\"\n\"\\251!", "Olé!"),
        ("UTF-8", r"Ole\314\201!", "Olé!"),
        ("UTF-8", r"\1011\61\\303", r"A11\303"),
        ("UTF-8", r"a\ab\bc\fd\ve\033f", "a b c d e f"),
        ("ISO-8859-1", "\\xe9\"\n\"a", "éa"),
        ("ISO-8859-2", r"ve\350er", "večer"),
        ("Shift_JIS", r"\203A", "ア"),
    ] {
        let story = load_translation(format_po(charset, escaped_text).as_bytes()).unwrap();
        assert_eq!(story.translate("Hi.", "xx"), expected);
        let po = story.format_po_file("xx");
        let reloaded_story = load_translation(po.as_bytes()).unwrap();
        assert_eq!(reloaded_story.translate("Hi.", "xx"), expected, "{po}");
    }
}

#[test]
fn po_rewrite_preserves_comments_flags_contexts_and_entries() {
    let blocks = [
        "# Header comment.\n#, fuzzy\nmsgid \"\"\nmsgstr \"\"\n\"Last-Translator: Zoë\\n\"\n",
        "#: sheet:4\n#no space\n#. Ask the author.\n#. Ann\n#, fuzzy, max-length:20\n\
         #| msgid \"Hello.\"\nmsgctxt \"greeting\"\nmsgid \"Hi.\"\nmsgstr \"Salut.\"\n",
        "#. Bob\nmsgid \"Bye.\"\nmsgstr \"Adieu\u{a0}!\"\n",
        "# Hard to translate.\n#~ msgid \"Cut.\"\n#~ msgstr \"\"\n",
        "#, fuzzy\n#~| msgid \"Went.\"\n#~ msgid \"Gone.\"\n#~ msgstr \"Parti.\"\n",
        "#~ msgid \"Bye.\"\n#~ msgstr \"Au revoir.\"\n",
        "# Reviewed up to here.\n",
    ];
    let story = load_translation(blocks.join("\n").as_bytes()).unwrap();
    assert_eq!(story.translate("Bye.", "xx"), "Adieu !");
    let po = story.format_po_file("xx");
    for block in blocks {
        assert!(po.contains(block), "{block} in {po}");
    }
    assert!(po.contains("charset=UTF-8"), "{po}");
    assert_eq!(
        load_translation(po.as_bytes())
            .unwrap()
            .format_po_file("xx"),
        po
    );
}
