//! A story's files: embedded, in a directory or in a pack. No path outside the story can be read.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use picnic_assets::AssetSource;

static MARKERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/markers");

const MAX_ENTRIES: usize = 20_000;
/// The list of the files that `picnic publish` has written. A directory that has one is not part of
/// a story. It is not hidden, so that a copy of the site has it.
pub const SITE_RECORD_PATH: &str = "picnic-files.json";

pub struct StorySource {
    /// The path as the user typed it, for messages.
    name: String,
    /// The files, sorted by `/`-separated relative path.
    files: Vec<(String, FileContent)>,
    origin: Origin,
    /// The paths that [`StorySource::mount`] has added.
    imported_paths: BTreeSet<String>,
    /// The canonical directories from which they come.
    import_roots: Vec<PathBuf>,
}

enum Origin {
    Embedded,
    Pack,
    /// A canonical path.
    Directory(PathBuf),
}

enum FileContent {
    Embedded(&'static [u8]),
    Packed(Arc<[u8]>),
    OnDisk { path: PathBuf, root: PathBuf },
}

impl StorySource {
    pub fn from_embedded(root: &'static Dir) -> Self {
        let (mut files, mut pending_directories) = (Vec::new(), vec![root]);
        while let Some(directory) = pending_directories.pop() {
            for entry in directory.entries() {
                match entry {
                    DirEntry::Dir(subdirectory) => pending_directories.push(subdirectory),
                    DirEntry::File(file) => {
                        let content = FileContent::Embedded(file.contents());
                        files.push((to_relative_path(root.path(), file.path()), content));
                    }
                }
            }
        }
        Self::new(root.path(), files, Origin::Embedded)
    }

    pub fn from_directory(name: &Path) -> Result<Self> {
        let name = if name.as_os_str().is_empty() {
            Path::new(".")
        } else {
            name
        };
        let format_read_error = |path: &Path| format!("{} cannot be read", path.display());
        let root = name
            .canonicalize()
            .with_context(|| format_read_error(name))?;
        let (mut files, mut pending_directories, mut entry_count) =
            (Vec::new(), vec![name.to_owned()], 0);
        while let Some(directory) = pending_directories.pop() {
            for entry in directory
                .read_dir()
                .with_context(|| format_read_error(&directory))?
            {
                let entry = entry.with_context(|| format_read_error(&directory))?;
                entry_count += 1;
                ensure!(
                    entry_count <= MAX_ENTRIES,
                    "{} holds more than {MAX_ENTRIES} entries, the limit for a story directory",
                    name.display()
                );
                let (path, root) = (entry.path(), root.clone());
                if is_hidden(&entry.file_name()) {
                    continue;
                } else if entry.file_type()?.is_dir() {
                    pending_directories
                        .extend((!path.join(SITE_RECORD_PATH).exists()).then_some(path));
                } else if path.is_file() {
                    files.push((
                        to_relative_path(name, &path),
                        FileContent::OnDisk { path, root },
                    ));
                }
            }
        }
        Ok(Self::new(name, files, Origin::Directory(root)))
    }

    pub fn from_pack_file(name: &Path) -> Result<Self> {
        let pack = crate::input::read_file(name, picnic_assets::pack::MAX_BYTES)?;
        let files =
            picnic_assets::pack::read_pack(&pack).with_context(|| name.display().to_string())?;
        Ok(Self::from_pack_entries(name, files))
    }

    pub fn from_pack_entries(name: &Path, files: picnic_assets::pack::PackFiles) -> Self {
        let to_entry = |(path, bytes)| (path, FileContent::Packed(bytes));
        Self::new(
            name,
            files.into_iter().map(to_entry).collect(),
            Origin::Pack,
        )
    }

    fn new(name: &Path, mut files: Vec<(String, FileContent)>, origin: Origin) -> Self {
        files.sort_by(|(a, _), (b, _)| a.cmp(b));
        let name = name.to_string_lossy().trim_end_matches('/').to_owned();
        let (imported_paths, import_roots) = Default::default();
        Self {
            name,
            files,
            origin,
            imported_paths,
            import_roots,
        }
    }

    /// Adds each file of `import` for which `map_path` returns a path that is still free.
    pub(super) fn mount(&mut self, import: Self, map_path: impl Fn(&str) -> Option<String>) {
        // A library inside the story's directory is loaded only as an import.
        if let Some(directory) =
            (import.root().zip(self.root())).and_then(|(inner, root)| inner.strip_prefix(root).ok())
        {
            let prefix = to_relative_path(Path::new(""), directory) + "/";
            self.files.retain(|(path, _)| !path.starts_with(&prefix));
        }
        self.import_roots.extend(import.root().map(Path::to_owned));
        let mut used_paths: BTreeSet<_> = self.paths().map(str::to_lowercase).collect();
        for (path, content) in import.files {
            if let Some(path) =
                map_path(&path).filter(|path| used_paths.insert(path.to_lowercase()))
            {
                self.imported_paths.insert(path.clone());
                self.files.push((path, content));
            }
        }
        self.files.sort_by(|(a, _), (b, _)| a.cmp(b));
    }

    /// Returns true if `path`, or a file that starts with it, comes from an import.
    pub fn is_imported(&self, path: &str) -> bool {
        let mut later_paths = self
            .imported_paths
            .range::<str, _>((Bound::Included(path), Bound::Unbounded));
        later_paths
            .next()
            .is_some_and(|other| other == path || path.ends_with('/') && other.starts_with(path))
    }

    /// Returns the canonical directory, or `None` for an embedded or packed story.
    pub fn root(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Embedded | Origin::Pack => None,
            Origin::Directory(root) => Some(root),
        }
    }

    /// Lists the story's directory, and those that it imports.
    pub fn list_roots(&self) -> Vec<PathBuf> {
        let own_root = self.root().map(Path::to_owned);
        own_root
            .into_iter()
            .chain(self.import_roots.clone())
            .collect()
    }

    /// Returns the name under which a site offers this story, which is that of its directory. A
    /// pack has none.
    pub fn get_site_name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Embedded => Some(&self.name),
            Origin::Pack => None,
            Origin::Directory(root) => root.file_name()?.to_str(),
        }
    }

    #[cfg(feature = "player")]
    pub fn is_packed(&self) -> bool {
        matches!(self.origin, Origin::Pack)
    }
}

impl AssetSource for StorySource {
    fn name(&self) -> &str {
        &self.name
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(path, _)| path.as_str())
    }

    fn is_editable(&self) -> bool {
        self.root().is_some()
    }

    fn list_built_in_images(&self) -> impl Iterator<Item = &str> {
        let names = MARKERS
            .dirs()
            .filter_map(|directory| directory.path().to_str());
        names.filter(|name| get_built_in_image(name).is_some())
    }

    fn read_built_in_image(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = get_built_in_image(name).map(<[u8]>::to_vec);
        bytes.with_context(|| format!("{name} is not a built-in picture"))
    }

    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>> {
        let index = self
            .files
            .binary_search_by(|(entry_path, _)| entry_path.as_str().cmp(path));
        let entry = index.ok().map(|index| &self.files[index]);
        match &entry
            .with_context(|| format!("{} has no {path}", self.name))?
            .1
        {
            FileContent::Embedded(bytes) => Ok(bytes.to_vec()),
            FileContent::Packed(bytes) => {
                let (name, limit_mb) = (&self.name, max_bytes >> 20);
                ensure!(
                    bytes.len() <= max_bytes,
                    "{name}/{path} has {} bytes, over the size limit of {limit_mb} MB",
                    bytes.len()
                );
                Ok(bytes.to_vec())
            }
            FileContent::OnDisk { path, root } => {
                // Reject symlinks that leave the directory or target a hidden file, such as
                // .git/config.
                let is_inside = path.canonicalize().is_ok_and(|canonical_path| {
                    (canonical_path.strip_prefix(root))
                        .is_ok_and(|relative_path| !relative_path.iter().any(is_hidden))
                });
                ensure!(
                    is_inside,
                    "{} is a symbolic link whose target is hidden or outside the story directory",
                    path.display()
                );
                crate::input::read_file(path, max_bytes)
            }
        }
    }
}

fn get_built_in_image(name: &str) -> Option<&'static [u8]> {
    Some(MARKERS.get_file(format!("{name}/{name}.png"))?.contents())
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn to_relative_path(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
