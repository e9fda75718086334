//! The files that give a site its name and look: the page, the web app manifest and the icons.

use picnic_locale::{Localizer, Message, message, tr};
use serde_json::{Value, json};

use super::artwork::Icons;
use super::colour::Colour;
use super::site_files::SiteFiles;

const DESCRIPTION: Message = message!("Point your phone at the mat, and toys come to life.");

pub struct SiteIdentity<'a> {
    pub title: String,
    pub language: &'a str,
    /// The texts in `language`.
    pub localizer: Localizer,
    /// The texts in each of the site's languages.
    pub localizers: &'a [Localizer],
    pub colour: Colour,
    pub icons: Icons,
}

impl SiteIdentity<'_> {
    /// Adds the icons and the web app manifest, and returns their paths.
    pub fn add_root_files(&self, files: &mut SiteFiles) -> Vec<String> {
        let (mut paths, mut icons) = (Vec::new(), Vec::new());
        for (side, png) in &self.icons.0 {
            let path = files.add_file(&format!("icon-{side}.png"), png.clone());
            icons.push(json!({
                "src": path,
                "sizes": format!("{side}x{side}"),
                "type": "image/png",
                "purpose": "any maskable",
            }));
            paths.push(path);
        }
        let descriptions = (self.localizers.iter())
            .map(|texts| (texts.language.clone(), texts.translate(&DESCRIPTION)));
        // There is no `id`, which would be resolved against the origin. It defaults to `start_url`,
        // so each path of a host installs as an app of its own.
        let manifest = json!({
            "name": self.title,
            "lang": self.language,
            "description": self.localizer.translate(&DESCRIPTION),
            "description_localized": Value::from_iter(descriptions),
            "start_url": ".",
            "scope": ".",
            "display": "fullscreen",
            "orientation": "landscape",
            "background_color": self.colour.to_string(),
            "theme_color": self.colour.to_string(),
            "icons": icons,
        });
        paths.push(files.add_file("manifest.webmanifest", manifest.to_string().into_bytes()));
        paths
    }

    /// Fills the placeholders of web/static/index.html.
    pub fn render_page(&self, template: &str, build_path: &str, manifest: &Value) -> String {
        let substitutions = [
            ("{{title}}", escape_html(&self.title)),
            (
                "{{description}}",
                escape_html(&self.localizer.translate(&DESCRIPTION)),
            ),
            (
                "{{noscript}}",
                escape_html(&tr!(self.localizer, "Picnic needs JavaScript.")),
            ),
            ("{{language}}", escape_html(self.language)),
            ("{{colour}}", self.colour.to_string()),
            ("BUILD", build_path.to_owned()),
            // An unescaped `<` could close the script element.
            ("\"CONTENTS\"", manifest.to_string().replace('<', "\\u003c")),
        ];
        fill_template(template, &substitutions)
    }
}

/// Replaces each placeholder with its value. A value is never searched for placeholders.
fn fill_template(template: &str, substitutions: &[(&str, String)]) -> String {
    let Some(((placeholder, value), others)) = substitutions.split_first() else {
        return template.to_owned();
    };
    let parts = template
        .split(placeholder)
        .map(|part| fill_template(part, others));
    parts.collect::<Vec<_>>().join(value)
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
