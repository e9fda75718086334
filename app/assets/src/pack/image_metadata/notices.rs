//! Collects an image's copyright and licence notices from EXIF, XMP and IPTC metadata.

use std::io::Cursor;

use anyhow::Result;
use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use image::metadata::Orientation;

/// The `(namespace, property)` pairs that hold notices.
const XMP_PROPERTIES: [(&str, &str); 7] = [
    ("http://purl.org/dc/elements/1.1/", "rights"),
    ("http://ns.adobe.com/xap/1.0/rights/", "UsageTerms"),
    ("http://ns.adobe.com/xap/1.0/rights/", "WebStatement"),
    ("http://ns.adobe.com/photoshop/1.0/", "Credit"),
    ("http://creativecommons.org/ns#", "license"),
    ("http://creativecommons.org/ns#", "attributionName"),
    ("http://creativecommons.org/ns#", "attributionURL"),
];
/// The datasets Credit and Copyright Notice, in IPTC's record 2.
const IPTC_DATASETS: [u8; 2] = [110, 116];

/// Distinct notices, as bytes because EXIF and IPTC declare no reliable encoding.
#[derive(Default)]
pub struct Notices(Vec<Vec<u8>>);

impl Notices {
    pub fn add_text(&mut self, text: &[u8]) {
        let text = text.trim_ascii();
        if !text.is_empty() && !self.0.iter().any(|notice| notice == text) {
            self.0.push(text.to_vec());
        }
    }

    pub fn add_exif(&mut self, tiff: &[u8]) {
        let exif_data = (exif::Reader::new().continue_on_error(true))
            .read_raw(tiff.to_vec())
            .or_else(|error| error.distill_partial_result(drop));
        if let Ok(exif_data) = exif_data
            && let Some(field) = exif_data.get_field(Tag::Copyright, In::PRIMARY)
            && let Value::Ascii(texts) = &field.value
        {
            texts.iter().for_each(|text| self.add_text(text));
        }
    }

    pub fn add_xmp(&mut self, packet: &[u8]) {
        let text = String::from_utf8_lossy(packet);
        let Ok(document) = roxmltree::Document::parse(text.trim_end_matches('\0')) else {
            return;
        };
        for node in document.descendants() {
            for property in XMP_PROPERTIES {
                let mut values = Vec::from_iter(node.attribute(property));
                if node.has_tag_name(property) {
                    let resources = node
                        .attributes()
                        .filter(|attribute| attribute.name() == "resource");
                    values.extend(resources.map(|attribute| attribute.value()));
                    let text_nodes = node.descendants().filter(roxmltree::Node::is_text);
                    values.extend(text_nodes.filter_map(|text_node| text_node.text()));
                }
                values
                    .iter()
                    .for_each(|value| self.add_text(value.as_bytes()));
            }
        }
    }

    /// Adds the notices in `resources`, the Photoshop image resources of a JPEG APP13 segment.
    pub fn add_iptc(&mut self, resources: &[u8]) {
        // The signature, the resource's ID and an empty name precede a 4-byte length.
        const HEADER: &[u8] = b"8BIM\x04\x04\0\0";
        let start = (resources.windows(HEADER.len())).position(|window| window == HEADER);
        let datasets = start.and_then(|start| resources.get(start + HEADER.len() + 4..));
        let mut remaining_bytes = datasets.unwrap_or_default();
        while let [0x1c, record, dataset, length_high, length_low, tail @ ..] = remaining_bytes
            && let length = u16::from_be_bytes([*length_high, *length_low])
            && let Some((text, tail)) = tail.split_at_checked(length.into())
        {
            if *record == 2 && IPTC_DATASETS.contains(dataset) {
                self.add_text(text);
            }
            remaining_bytes = tail;
        }
    }

    /// Returns all the notices as one text, or `None` if there are none.
    pub fn join_notices(&self) -> Option<Vec<u8>> {
        (!self.0.is_empty()).then(|| self.0.join(&b"; "[..]))
    }
}

/// Returns EXIF data with only the orientation in `original_exif` and `copyright`, or `None` if that
/// leaves no field.
pub fn encode_exif(
    original_exif: Option<&[u8]>,
    copyright: Option<Vec<u8>>,
) -> Result<Option<Vec<u8>>> {
    let orientation = (original_exif.and_then(Orientation::from_exif_chunk))
        .filter(|&orientation| orientation != Orientation::NoTransforms)
        .map(|orientation| {
            (
                Tag::Orientation,
                Value::Short(vec![orientation.to_exif().into()]),
            )
        });
    let copyright = copyright.map(|text| (Tag::Copyright, Value::Ascii(vec![text])));
    let fields: Vec<_> = (orientation.into_iter().chain(copyright))
        .map(|(tag, value)| Field {
            tag,
            ifd_num: In::PRIMARY,
            value,
        })
        .collect();
    if fields.is_empty() {
        return Ok(None);
    }
    let (mut writer, mut tiff) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut tiff, false)?;
    Ok(Some(tiff.into_inner()))
}
