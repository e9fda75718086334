//! Tests that parse the generated PDFs.

use std::collections::HashMap;

use image::{Rgb, RgbImage};

use crate::deck::Deck;
use crate::kit::{Card, PrintKit};
use crate::paper::PaperSize;

const MM_PER_POINT: f32 = 25.4 / 72.0;
const PAPER_SIZES: [PaperSize; 2] = [PaperSize::A4, PaperSize::Letter];

impl PrintKit<'_> {
    fn render_pdf(&self, paper: PaperSize) -> anyhow::Result<Vec<u8>> {
        self.render_pdfs([paper]).map(|[pdf]| pdf)
    }
}

fn build_kit<'a>(mat: &'a RgbImage, cards: &'a [Card<'a>]) -> PrintKit<'a> {
    PrintKit {
        title: "Meadow",
        mat,
        width_mm: 250.0,
        cards,
        deck: None,
        url: None,
        localizer: Default::default(),
        fonts: &[],
    }
}

/// Decodes one character per byte, so that binary streams survive string searches.
fn decode_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn find_delimited<'a>(
    text: &'a str,
    start_delimiter: &'a str,
    end_delimiter: &'a str,
) -> impl Iterator<Item = &'a str> {
    text.split(start_delimiter)
        .skip(1)
        .filter_map(move |rest| Some(rest.split_once(end_delimiter)?.0))
}

fn parse_numbers(text: &str) -> Vec<f32> {
    text.split(' ')
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// Returns each page's size in millimetres and its content stream.
fn parse_pages(pdf: &[u8]) -> Vec<([f32; 2], String)> {
    let pdf = decode_latin1(pdf);
    let sizes = find_delimited(&pdf, "/MediaBox [", "]")
        .map(parse_numbers)
        .map(|bounds| [bounds[2] * MM_PER_POINT, bounds[3] * MM_PER_POINT]);
    let contents = find_delimited(&pdf, ">>\nstream\n", "\nendstream")
        .map(|stream| stream.chars().map(|byte| byte as u8).collect::<Vec<_>>())
        .filter_map(|stream| miniz_oxide::inflate::decompress_to_vec_zlib(&stream).ok())
        .map(|stream| decode_latin1(&stream))
        .filter(|stream| stream.contains(" cm\n"));
    sizes.zip(contents).collect()
}

/// Returns the left, bottom, width and height in millimetres of each axis-aligned image.
fn find_image_rects(operators: &str) -> Vec<[f32; 4]> {
    let (mut transform, mut transform_stack, mut rects) =
        ([1.0, 0.0, 0.0, 1.0, 0.0, 0.0], Vec::new(), Vec::new());
    for line in operators.lines() {
        let [a, b, c, d, x, y] = transform;
        match line.rsplit(' ').next().unwrap() {
            "q" => transform_stack.push(transform),
            "Q" => transform = transform_stack.pop().unwrap(),
            "cm" => {
                let matrix = parse_numbers(line);
                let column = |i: usize| {
                    [
                        matrix[i] * a + matrix[i + 1] * c,
                        matrix[i] * b + matrix[i + 1] * d,
                    ]
                };
                let (x_axis, y_axis, translation) = (column(0), column(2), column(4));
                transform = [
                    x_axis[0],
                    x_axis[1],
                    y_axis[0],
                    y_axis[1],
                    translation[0] + x,
                    translation[1] + y,
                ];
            }
            "Do" if b == 0.0 && c == 0.0 => {
                rects.push([x, y, a, d].map(|points| points * MM_PER_POINT))
            }
            _ => {}
        }
    }
    rects
}

/// Returns the first page's lines of text.
fn extract_text_lines(pdf: &[u8]) -> Vec<String> {
    extract_page_texts(pdf).swap_remove(0)
}

/// Returns each page's lines of text, decoded through the fonts' ToUnicode maps.
fn extract_page_texts(pdf: &[u8]) -> Vec<Vec<String>> {
    let parse_pair = |pair: &str| {
        let fields: Vec<_> = find_delimited(pair, "<", ">").collect();
        let units: Vec<_> = (0..fields[1].len())
            .step_by(4)
            .map(|i| u16::from_str_radix(&fields[1][i..i + 4], 16).unwrap())
            .collect();
        let code = u8::from_str_radix(fields[0], 16).unwrap();
        (code, String::from_utf16(&units).unwrap())
    };
    let pdf_text = decode_latin1(pdf);
    let unicode_maps: Vec<HashMap<_, _>> = find_delimited(&pdf_text, "begincmap", "endcmap")
        .map(|map| find_delimited(map, "beginbfchar\n", "endbfchar"))
        .map(|blocks| blocks.flat_map(str::lines).map(parse_pair).collect())
        .collect();
    let decode_text_object = |operators: &str| {
        let (mut text, mut font_index) = (String::new(), 0);
        for line in operators.lines() {
            if let Some(index) = find_delimited(line, "/Font", " ").next() {
                font_index = index.parse().unwrap();
            } else if let Some(string) = line.strip_suffix(" Tj") {
                let codes = unescape_pdf_string(string).into_iter();
                text.extend(codes.map(|code| unicode_maps[font_index][&code].as_str()));
            }
        }
        text
    };
    let pages = parse_pages(pdf).into_iter();
    pages
        .map(|(_, page)| {
            find_delimited(&page, "\nBT\n", "\nET")
                .map(decode_text_object)
                .collect()
        })
        .collect()
}

fn unescape_pdf_string(literal: &str) -> Vec<u8> {
    if let Some(hex) = literal.strip_prefix('<') {
        let parse_byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap();
        return (0..hex.len() - 1).step_by(2).map(parse_byte).collect();
    }
    let (mut rest, mut bytes) = (&literal.as_bytes()[1..literal.len() - 1], Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', a @ b'0'..=b'3', b, c, ..] => {
                ((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), 4)
            }
            [b'\\', escape, ..] => {
                let control_index = b"btnfr".iter().position(|&name| name == escape);
                (
                    control_index.map_or(escape, |index| b"\x08\t\n\x0c\r"[index]),
                    2,
                )
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

fn is_close(a: f32, b: f32) -> bool {
    (a - b).abs() < 0.01
}

fn is_within_margins([left, bottom, width, height]: [f32; 4], page: [f32; 2]) -> bool {
    [
        left,
        bottom,
        page[0] - left - width,
        page[1] - bottom - height,
    ]
    .iter()
    .all(|&margin| margin > 9.99)
}

#[test]
fn mat_size_is_equal_on_a4_and_letter() {
    let cases = [
        (160, 113, 250.0),
        (160, 120, 236.0),
        (100, 100, 190.0),
        (120, 160, 184.0),
        (400, 40, 250.0),
        (40, 400, 24.0),
    ];
    for (pixel_width, pixel_height, expected) in cases {
        let mat = RgbImage::new(pixel_width, pixel_height);
        for paper in PAPER_SIZES {
            let pdf = build_kit(&mat, &[]).render_pdf(paper).unwrap();
            let (page, operators) = &parse_pages(&pdf)[0];
            let rect @ [_, _, width, height] = find_image_rects(operators)[0];
            assert!(
                is_close(width, expected),
                "{pixel_width} × {pixel_height} is {width} mm wide"
            );
            assert!(is_close(
                height,
                expected * pixel_height as f32 / pixel_width as f32
            ));
            assert!(is_within_margins(rect, *page), "{rect:?} on {paper:?}");
            assert!(
                is_close(page[0].min(page[1]), paper.size_mm()[0])
                    && is_close(page[0].max(page[1]), paper.size_mm()[1])
            );
        }
    }
}

#[test]
fn caption_states_printed_size() {
    let mat = RgbImage::new(160, 120);
    let notes = PAPER_SIZES.map(|paper| {
        extract_text_lines(&build_kit(&mat, &[]).render_pdf(paper).unwrap()).swap_remove(1)
    });
    assert_eq!(
        notes,
        [
            "236 × 177 mm when the ruler measures 10 cm",
            "9.3 × 7.0 in when the ruler measures 4 in"
        ]
    );
}

#[test]
fn cards_scale_with_mat_without_overlap() {
    let (mat, square_image, tall_image) = (
        RgbImage::new(160, 120),
        RgbImage::new(20, 20),
        RgbImage::new(20, 24),
    );
    let widths = [0.25, 0.3, 0.75, 0.2, 0.2, 0.21, 0.5, 0.25, 0.22, 0.4, 0.33];
    let cards: Vec<_> = widths
        .iter()
        .zip([&square_image, &tall_image].into_iter().cycle())
        .map(|(&width, image)| Card {
            label: "Card",
            image,
            width,
        })
        .collect();
    for paper in PAPER_SIZES {
        let mut printed_widths = Vec::new();
        for (page, operators) in
            &parse_pages(&build_kit(&mat, &cards).render_pdf(paper).unwrap())[1..]
        {
            // Excludes the mats in the instruction illustrations, which are under 20 mm wide.
            let rects: Vec<_> = find_image_rects(operators)
                .into_iter()
                .filter(|rect| rect[2] > 30.0)
                .collect();
            for (i, a) in rects.iter().enumerate() {
                assert!(is_within_margins(*a, *page));
                let is_disjoint =
                    |b: &[f32; 4]| (0..2).any(|k| a[k] + a[k + 2] < b[k] || b[k] + b[k + 2] < a[k]);
                assert!(rects[..i].iter().all(is_disjoint));
                printed_widths.push(a[2]);
            }
        }
        assert_eq!(printed_widths.len(), widths.len());
        assert!(
            printed_widths
                .iter()
                .zip(widths)
                .all(|(&width_mm, fraction)| is_close(width_mm, fraction * 236.0))
        );
    }
}

#[test]
fn tiles_scale_with_mat_without_overlap() {
    let halves = [
        vec![(0, "Zoë".to_owned()), (1, "Pip".to_owned())],
        Vec::new(),
    ];
    let deck = Deck {
        tiles: (0..7)
            .map(|index| (index.to_string(), halves.clone()))
            .collect(),
        ..Deck::default()
    };
    for (pixel_width, pixel_height, expected) in [(160, 113, 100.0), (120, 160, 73.6)] {
        let mat = RgbImage::new(pixel_width, pixel_height);
        for paper in PAPER_SIZES {
            let kit = PrintKit {
                deck: Some(&deck),
                ..build_kit(&mat, &[])
            };
            let mut tile_count = 0;
            for (page, operators) in &parse_pages(&kit.render_pdf(paper).unwrap())[2..] {
                let rects = find_image_rects(operators);
                for (i, a) in rects.iter().enumerate() {
                    assert!(is_within_margins(*a, *page));
                    assert!(
                        is_close(a[2], expected) && is_close(a[3], expected / 2.0),
                        "{a:?}"
                    );
                    let is_disjoint =
                        |b: &[f32; 4]| (0..2).any(|k| (a[k] - b[k]).abs() > a[k + 2] + 5.0);
                    assert!(rects[..i].iter().all(is_disjoint));
                }
                tile_count += rects.len();
            }
            assert_eq!(tile_count, deck.tiles.len());
        }
    }
}

#[test]
fn qr_code_preserves_margins_and_full_url() {
    let longest_url = format!("https://picnic.example/{}", "W".repeat(177));
    for (pixel_width, pixel_height, expected) in
        [(160, 113, 228.0), (100, 100, 190.0), (120, 160, 172.0)]
    {
        let mat = RgbImage::new(pixel_width, pixel_height);
        for (paper, url) in PAPER_SIZES.into_iter().flat_map(|paper| {
            ["https://picnic.example/(Zoë)\\", &longest_url].map(|url| (paper, url))
        }) {
            let kit = PrintKit {
                url: Some(url),
                ..build_kit(&mat, &[])
            };
            let pdf = kit.render_pdf(paper).unwrap();
            let (page, operators) = &parse_pages(&pdf)[0];
            let rect = find_image_rects(operators)[0];
            assert!(is_within_margins(rect, *page), "{rect:?} on {paper:?}");
            assert!(
                url == longest_url || is_close(rect[2], expected),
                "{rect:?}"
            );
            let text = extract_text_lines(&pdf).concat();
            assert!(text.starts_with(&format!("Scan to play{url}Meadow")));
            assert!(!text.contains('…'), "{text}");
        }
    }
}

#[test]
fn title_round_trips_as_text() {
    let mat = RgbImage::new(160, 113);
    for title in [
        "Zoë’s (big) day \\ 100%",
        ") Tj ET /Name <<[",
        "Cafe\u{301} Müller",
        "熊 🐻 Łódź",
        "Два медведя, δύο αρκούδες",
        "",
    ] {
        let pdf = PrintKit {
            title,
            ..build_kit(&mat, &[])
        }
        .render_pdf(PaperSize::A4)
        .unwrap();
        assert_eq!(extract_text_lines(&pdf)[0], title);
    }
}

#[test]
fn truncates_long_title_with_ellipsis() {
    let (mat, title) = (RgbImage::new(160, 113), "é\nlong ".repeat(500));
    let printed_title = extract_text_lines(
        &PrintKit {
            title: &title,
            ..build_kit(&mat, &[])
        }
        .render_pdf(PaperSize::A4)
        .unwrap(),
    )
    .swap_remove(0);
    assert!(
        printed_title.starts_with("é long é")
            && printed_title.ends_with('…')
            && printed_title.len() < 200,
        "{printed_title}"
    );
}

#[test]
fn compresses_large_photograph_as_jpeg() {
    let noise = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_pow(3) >> 29) as u8;
    let mat = RgbImage::from_fn(1500, 1100, |x, y| {
        Rgb([
            (x / 7) as u8 + noise(x, y),
            90 + noise(y, x),
            noise(x + 1, y),
        ])
    });
    let pdf = build_kit(&mat, &[]).render_pdf(PaperSize::A4).unwrap();
    assert!(decode_latin1(&pdf).contains("/DCTDecode") && pdf.len() < 1 << 20);
}

#[test]
fn rejects_unprintable_sizes_by_name() {
    let (mat, thin_image, empty_image) = (
        RgbImage::new(160, 113),
        RgbImage::new(900, 2),
        RgbImage::new(0, 0),
    );
    let get_error_message = |kit: PrintKit| kit.render_pdf(PaperSize::A4).unwrap_err().to_string();
    for image in [&thin_image, &empty_image] {
        assert!(get_error_message(build_kit(image, &[])).starts_with("the mat would be"));
    }
    for width_mm in [0.0, -5.0, f32::NAN] {
        assert!(
            get_error_message(PrintKit {
                width_mm,
                ..build_kit(&mat, &[])
            })
            .starts_with("the mat's width")
        );
    }
    for width in [0.0, 0.9, f32::NAN, f32::INFINITY] {
        let cards = [Card {
            label: "Honey",
            image: &mat,
            width,
        }];
        assert!(
            get_error_message(build_kit(&mat, &cards)).starts_with("the card \"Honey\" would be")
        );
    }
}

#[test]
fn spanish_kit_has_no_english_and_no_truncated_text() {
    let mat = RgbImage::new(120, 160);
    let cards = [Card {
        label: "Miel",
        image: &mat,
        width: 0.2,
    }];
    let deck = Deck {
        tiles: vec![("Tile".into(), Default::default())],
        ..Deck::default()
    };
    let list_texts = |language: &str, paper| {
        let kit = PrintKit {
            title: "Prado",
            deck: Some(&deck),
            url: Some("https://picnic.example/"),
            localizer: picnic_compiler::catalogues::create_localizer(&[], &[language]),
            ..build_kit(&mat, &cards)
        };
        extract_page_texts(&kit.render_pdf(paper).unwrap()).concat()
    };
    for paper in PAPER_SIZES {
        let (english, mut spanish) = (list_texts("en", paper), list_texts("es-MX", paper));
        assert!(
            spanish.contains(&"Escanea y juega".to_owned()),
            "{spanish:?}"
        );
        assert!(!spanish.concat().contains('…'), "{spanish:?}");
        spanish.retain(|text| english.contains(text) && text.contains(' '));
        assert_eq!(spanish, [""; 0]);
    }
}

#[test]
fn text_continues_across_embedded_fonts() {
    let (mat, image) = (RgbImage::new(160, 113), RgbImage::new(20, 20));
    let characters: Vec<_> = ('\u{100}'..'\u{17f}').chain('\u{400}'..'\u{482}').collect();
    let labels: Vec<_> = characters.chunks(20).map(String::from_iter).collect();
    let cards: Vec<_> = (labels.iter())
        .map(|label| Card {
            label,
            image: &image,
            width: 0.3,
        })
        .collect();
    let pdf = build_kit(&mat, &cards).render_pdf(PaperSize::A4).unwrap();
    assert!(decode_latin1(&pdf).contains("/Font1 "));
    let texts = extract_page_texts(&pdf).concat();
    assert!(
        labels.iter().all(|label| texts.contains(label)),
        "{texts:?}"
    );
}
