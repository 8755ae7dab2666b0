//! Working through many photos on all cores, and reporting them in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use viewfold::dataset::{photos_in, read_photo};
use viewfold::{Picture, Progress};

use crate::bar::Bar;

/// Gives `report` what `work` makes of each photo among `paths`, which may be folders, or else
/// the cause of its failure. A bad file does not stop the rest, but the exit code is then 1.
pub fn each_photo<T: Send>(
    paths: &[PathBuf],
    work: impl Fn(&Picture<'_>) -> viewfold::Result<T> + Sync,
    mut report: impl FnMut(&Path, Result<T, String>) -> std::io::Result<()>,
) -> crate::Outcome {
    let mut photos = Vec::new();
    for path in paths {
        photos.extend(if path.is_dir() { photos_in(path)? } else { vec![path.clone()] });
    }
    if photos.is_empty() {
        return Err("there are no photos in that folder".into());
    }
    let bar = (photos.len() > 20).then(Bar::new);
    bar.iter().for_each(|bar| bar.begin("Reading photos", photos.len()));

    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        for sender in vec![sender; rayon::current_num_threads().min(photos.len())] {
            let (photos, next, work) = (&photos, &next, &work);
            scope.spawn(move || {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                claims.take_while(|index| *index < photos.len()).try_for_each(|index| {
                    let result = read_photo(&photos[index]).and_then(|photo| work(&photo));
                    sender.send((index, result)).ok()
                })
            });
        }
        let (mut early, mut reported, mut code) = (BTreeMap::new(), 0, ExitCode::SUCCESS);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&reported) {
                let path = &photos[reported];
                let result = result
                    .map_err(|error| error.to_string().trim_start_matches(&format!("{}: ", path.display())).to_owned());
                code = if result.is_ok() { code } else { ExitCode::FAILURE };
                match &bar {
                    Some(bar) => bar.0.suspend(|| report(path, result)).map(|()| bar.advance())?,
                    None => report(path, result)?,
                }
                reported += 1;
            }
        }
        Ok(code)
    })
}
