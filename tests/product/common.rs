//! The data sets and the command line.

use std::path::{Path, PathBuf};

/// Skips a test for want of `what`, unless this is CI, where nothing may be missing.
pub fn lacking(what: &str) {
    assert!(std::env::var_os("CI").is_none(), "{what} is missing, and CI needs it");
    eprintln!("skipped: {what} is missing");
}

/// The folder of the data sets: `VIEWFOLD_DATA`, or else `../shared/data`.
pub fn data() -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    let folder = std::env::var_os("VIEWFOLD_DATA").map_or_else(beside, PathBuf::from);
    if !folder.is_dir() {
        lacking("the data folder");
    }
    folder.is_dir().then_some(folder)
}

/// Runs the command line. Gives its standard output, or on failure its standard error.
pub fn viewfold<S: AsRef<std::ffi::OsStr>>(arguments: impl IntoIterator<Item = S>) -> Result<String, String> {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_viewfold")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}
