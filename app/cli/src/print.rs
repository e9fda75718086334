//! `picnic print`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use picnic_compiler::catalogues::{create_localizer, is_built_in_language, list_app_texts};
use picnic_print::{MatUrl, PaperSize, render_mat_pdf, render_story_pdfs};
use picnic_story::Story;

use crate::language::validate_language;
use crate::loader::{self, is_story_argument, list_built_in_stories};
use crate::portraits::PortraitRenderer;
use crate::{input, output};

/// Makes a PDF of the mat at its true size, with its cards, its tiles and three steps for a parent
#[derive(clap::Args)]
#[command(after_help = "Example: picnic print bears --output mat.pdf")]
pub struct Args {
    /// A story, or a PNG, JPEG, WebP or HEIC to use as the mat [default: the first built-in story]
    #[arg(value_name = "STORY|PICTURE")]
    story_or_image: Option<PathBuf>,
    /// The file to write
    #[arg(long, short, value_name = "PDF")]
    output: PathBuf,
    /// The paper size
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    paper: PaperArgument,
    /// The URL of the published web build, printed as a QR code under the mat, which shrinks to fit
    #[arg(long)]
    url: Option<String>,
    /// The language of the instructions, the title and the labels, such as es [default: the story's own]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PaperArgument {
    /// 210 × 297 mm
    #[default]
    A4,
    /// 8.5 × 11 inches
    Letter,
}

pub fn run_command(args: Args) -> Result<()> {
    let output = args.output.display();
    let mat_url = args.url.as_deref().map(MatUrl::parse).transpose()?;
    let language = args.language.as_deref();
    let paper = match args.paper {
        PaperArgument::A4 => PaperSize::A4,
        PaperArgument::Letter => PaperSize::Letter,
    };
    let input_path = args
        .story_or_image
        .clone()
        .or_else(|| list_built_in_stories().next());
    let pdf = match input_path
        .as_deref()
        .context("expected a story or an image as the argument")?
    {
        path if !is_story_argument(path) => {
            let mat = input::read_marker_image(path)?;
            let is_input = output::is_same_file(path, &args.output);
            ensure!(
                !is_input,
                "{output} is the input image; choose another --output"
            );
            let title = path.file_stem().unwrap_or_default().to_string_lossy();
            language
                .map(|code| validate_language(code, &[]))
                .transpose()?;
            render_mat_pdf(&title, &mat, paper, mat_url, language)?
        }
        story => {
            let assets = loader::open_story(story)?;
            language
                .map(|code| validate_language(code, &[&assets.story]))
                .transpose()?;
            warn_if_untranslated(&assets.story, language.unwrap_or(&assets.story.language))?;
            let story_url = (mat_url.zip(assets.source.get_site_name()))
                .map(|(mat_url, name)| format_story_url(mat_url, name));
            let story_url = story_url.as_deref().map(MatUrl::parse).transpose()?;
            let [pdf] = render_story_pdfs(
                &assets,
                [paper],
                story_url.or(mat_url),
                language,
                |objects| {
                    let consequence = "the tiles show names instead of portraits";
                    PortraitRenderer::default().render_or_warn(&assets, objects, consequence)
                },
            )?;
            pdf
        }
    };
    output::write_output(&args.output, output::OutputKind::Pdf, &pdf)?;
    warn_if_insecure(mat_url)?;
    writeln!(
        std::io::stderr(),
        "Wrote {output}. Print it at actual size (100 %), one-sided."
    )?;
    Ok(())
}

/// Prints a warning if some of the kit's texts are in English, for lack of any in `language`.
fn warn_if_untranslated(story: &Story, language: &str) -> Result<()> {
    if is_built_in_language(language) {
        return Ok(());
    }
    let localizer = create_localizer(&[story], &[language]);
    let missing_count = (list_app_texts().into_iter())
        .filter(|text| text.is_used_by("print") && !localizer.texts.contains_key(text.id.as_str()))
        .count();
    if missing_count > 0 {
        writeln!(
            std::io::stderr(),
            "warning: {missing_count} of the kit's texts have no translation into `{language}`, and are in English\n  = help: `picnic translate` marks each as a text of the printed kit"
        )?;
    }
    Ok(())
}

/// Returns the URL that opens the story `name`. A `site_url` at the length limit has no room for the
/// name, and is returned unchanged with a warning.
pub fn format_story_url(site_url: MatUrl, name: &str) -> String {
    let story_url = site_url.format_with_story(name);
    if let Err(error) = MatUrl::parse(&story_url) {
        let warning = "warning: the code opens the shelf, because with the story's name";
        _ = writeln!(std::io::stderr(), "{warning} {error:#}");
        return site_url.url.to_owned();
    }
    story_url
}

/// Prints a warning if a browser would refuse the camera to the site at `mat_url`.
pub fn warn_if_insecure(mat_url: Option<MatUrl>) -> Result<()> {
    if let Some(MatUrl {
        url,
        is_secure_context: false,
    }) = mat_url
    {
        writeln!(
            std::io::stderr(),
            "warning: {url} cannot access the camera, because browsers require HTTPS or localhost"
        )?;
    }
    Ok(())
}
