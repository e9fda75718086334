//! Tests that the manual's links, code paths and test names exist.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::get_project_path;

/// Returns the files with `extension` under `directory`, recursively.
fn list_files(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") {
            files.extend(list_files(&path, extension));
        } else if path.extension().is_some_and(|actual| actual == extension) {
            files.push(path);
        }
    }
    files
}

fn list_pages() -> Vec<PathBuf> {
    let mut pages = list_files(&get_project_path("docs"), "md");
    pages.extend(
        ["README.md", "markers/README.md", "tests/fixtures/README.md"].map(get_project_path),
    );
    pages
}

/// Returns the anchor that GitHub generates for each heading in `page`.
fn list_anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings
        .map(|heading| {
            let mut title = heading.trim_start_matches(['#', ' ']).replace(' ', "-");
            title.retain(|character| character.is_alphanumeric() || "-_".contains(character));
            title
        })
        .collect()
}

/// From the README, GitHub resolves this link to the repository's latest release.
const RELEASE_LINK: &str = "../../releases/latest";

/// Returns whether `link` names the latest release, or a PDF that `scripts/release-mats` adds to it.
fn is_release_link(link: &str) -> bool {
    let is_story = |name: &str| get_project_path(&format!("stories/{name}/story.ron")).exists();
    link == RELEASE_LINK
        || link
            .strip_prefix(&format!("{RELEASE_LINK}/download/"))
            .and_then(|file| file.rsplit_once('-'))
            .is_some_and(|(story, suffix)| {
                is_story(story) && ["a4.pdf", "letter.pdf"].contains(&suffix)
            })
}

#[test]
fn every_relative_link_resolves() {
    for page in list_pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1);
        let links = links.filter_map(|suffix| suffix.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            if page == get_project_path("README.md") && is_release_link(link) {
                continue;
            }
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match path {
                "" => page.clone(),
                _ => page.with_file_name(path),
            };
            assert!(
                target.exists()
                    && (anchor.is_empty() || list_anchors(&target).contains(&anchor.to_owned())),
                "{} has the broken link `{link}`",
                page.display()
            );
        }
    }
}

#[test]
fn every_quoted_source_path_exists() {
    for page in list_pages() {
        let text = fs::read_to_string(&page).unwrap();
        for path in text.split('`').filter(|span| span.starts_with("app/")) {
            assert!(
                get_project_path(path).exists(),
                "{} names the missing path `{path}`",
                page.display()
            );
        }
    }
}

#[test]
fn every_test_named_in_papers_page_exists() {
    let sources: String = ["app", "tests/product"]
        .into_iter()
        .flat_map(|directory| list_files(&get_project_path(directory), "rs"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let page = fs::read_to_string(get_project_path("docs/develop/papers.md")).unwrap();
    let test_names: Vec<_> = page
        .lines()
        .filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next())
        .collect();
    assert!(test_names.len() > 60, "too few rows: {test_names:?}");
    for name in test_names {
        assert!(
            sources.contains(&format!("fn {name}(")),
            "no test is named `{name}`"
        );
    }
}
