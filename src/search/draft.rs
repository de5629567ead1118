//! Replaces a file in one step, so that a kill leaves either the old one or the new.

use std::{fs::File, io, path::Path};

/// Lets `write` fill a draft beside `path`, and then moves the draft there.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
