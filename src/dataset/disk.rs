use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, Model, Result};

/// An input error that starts with the file's name.
pub(super) fn about(path: &Path, cause: impl Display) -> Error {
    Error::Input(format!("{}: {cause}", path.display()))
}

/// Reads a `.vfm` file.
pub fn read_model(path: impl AsRef<Path>) -> Result<Model> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|error| about(path, error))?;
    Model::from_bytes(&bytes).map_err(|error| Error::Model(format!("{}: {error}", path.display())))
}

/// Writes a file whole or not at all: on failure, a file that was there is as it was.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let write = || {
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| about(path, error))
}

/// The photos in a folder and those below it, known by their extensions, in natural order
/// (`2.jpg` before `10.jpg`). Hidden files and folders are left out.
pub fn photos_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    const EXTENSIONS: [&str; 13] =
        ["avif", "bmp", "gif", "heic", "heif", "jfif", "jpe", "jpeg", "jpg", "png", "tif", "tiff", "webp"];
    let entries = walkdir::WalkDir::new(&folder)
        .follow_links(true)
        .sort_by(|a, b| natord::compare_ignore_case(&a.file_name().to_string_lossy(), &b.file_name().to_string_lossy()))
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut photos = Vec::new();
    for entry in entries {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A broken link to a photo is listed, and fails alone when it is read.
            Err(error) => match error.path().filter(|path| !path.is_dir() && error.depth() > 0) {
                Some(path) => path.into(),
                None => return Err(about(folder.as_ref(), error)),
            },
        };
        if path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known))) {
            photos.push(path);
        }
    }
    Ok(photos)
}
