//! Serves the static files in one directory, and no file outside it.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, LOCATION, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::map_response;
use axum::response::Response;
use tower_http::services::fs::{Backend, ServeDir, TokioBackend, TokioFile};

/// A directory to serve. All file access goes through it, including precompressed variants and
/// index pages.
#[derive(Clone)]
pub struct StaticSite {
    /// Canonical path of the directory.
    root: Arc<Path>,
}

impl StaticSite {
    /// Opens the site in `directory`. Fails if it has no `index.html`.
    pub fn open(directory: &Path) -> Result<Self> {
        let format_missing_error = || {
            format!(
                "{} has no index.html; build the site with scripts/build-web, or extract it from a release archive",
                directory.display()
            )
        };
        let root = match directory.canonicalize() {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error).with_context(|| format!("{} cannot be read", directory.display()))?
            }
            root => root.ok().with_context(format_missing_error)?,
        };
        let site = Self { root: root.into() };
        ensure!(site.has_file("index.html"), format_missing_error());
        Ok(site)
    }

    /// Returns true if the site serves a file at the relative path `file`.
    pub fn has_file(&self, file: &str) -> bool {
        (self.resolve_path(&self.root.join(file))).is_some_and(|path| path.is_file())
    }

    /// Returns a router that handles GET and HEAD requests.
    pub fn into_router(self) -> Router {
        let files = ServeDir::with_backend(self.root.clone(), self)
            .precompressed_br()
            .precompressed_gzip();
        Router::new()
            .fallback_service(files)
            .layer(map_response(set_response_headers))
    }

    /// Returns the canonical form of `path` if it is a non-hidden regular file or directory under
    /// `root`.
    fn resolve_path(&self, path: &Path) -> Option<PathBuf> {
        let canonical_path = path.canonicalize().ok()?;
        // Opening a FIFO would block indefinitely.
        let is_file_or_directory = canonical_path.is_file() || canonical_path.is_dir();
        (is_file_or_directory && self.is_public_path(path) && self.is_public_path(&canonical_path))
            .then_some(canonical_path)
    }

    fn is_public_path(&self, path: &Path) -> bool {
        path.strip_prefix(&self.root).is_ok_and(|relative_path| {
            (relative_path.iter()).all(|name| !name.as_encoded_bytes().starts_with(b"."))
        })
    }
}

type IoFuture<T> = Pin<Box<dyn Future<Output = io::Result<T>> + Send>>;

impl Backend for StaticSite {
    type File = TokioFile;
    type Metadata = Metadata;
    type OpenFuture = IoFuture<TokioFile>;
    type MetadataFuture = IoFuture<Metadata>;

    fn open(&self, path: PathBuf) -> Self::OpenFuture {
        match self
            .resolve_path(&path)
            .filter(|canonical_path| canonical_path.is_file())
        {
            Some(canonical_path) => TokioBackend.open(canonical_path),
            None => Box::pin(async { Err(ErrorKind::NotFound.into()) }),
        }
    }

    fn metadata(&self, path: PathBuf) -> Self::MetadataFuture {
        match self.resolve_path(&path) {
            Some(canonical_path) => TokioBackend.metadata(canonical_path),
            None => Box::pin(async { Err(ErrorKind::NotFound.into()) }),
        }
    }
}

async fn set_response_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    // Forces revalidation, so that a rebuilt site appears on the next reload.
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // A browser would treat a redirect to "//stories/" as a protocol-relative URL.
    if let Some(location) = headers.get_mut(LOCATION)
        && let Some(path) = location
            .to_str()
            .ok()
            .filter(|target| target.starts_with("//"))
        && let Ok(local_path) = format!("/{}", path.trim_start_matches('/')).parse()
    {
        *location = local_path;
    }
    response
}
