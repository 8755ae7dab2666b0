//! Rebuilds what `viewfold::turn` ships, from the data sets in `VIEWFOLD_DATA` or `../shared/data`.
//!
//! `cargo run --release --example turn -- fit` writes `models/turn.cbor`.
//! `cargo run --release --example turn -- report` writes the figure and tables of `docs/turn.md`.
//! `cargo run --release --example turn -- time FIRST SECOND` prints the milliseconds for two decoded photos.

use std::path::{Path, PathBuf};

use viewfold::Model;
use viewfold::dataset::{read_model, read_photo, write_whole};
use viewfold::turn::fit::{Sources, fit};
use viewfold::turn::{Options, Weights, between, study::Study};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let data = std::env::var_os("VIEWFOLD_DATA").map_or_else(|| root.join("../shared/data"), PathBuf::from);
    let model = read_model(root.join("models/default.vfm"))?;
    match std::env::args().nth(1).as_deref() {
        Some("fit") => write_whole(root.join("models/turn.cbor"), &fit(&Sources::read(&data)?, 1.0, &())?.to_bytes())?,
        Some("report") => {
            let path = root.join("docs/turn.md");
            let page = std::fs::read_to_string(&path)?;
            let (before, rest) =
                page.split_once("<!-- scores -->").ok_or("docs/turn.md has no place for the scores")?;
            let (_, after) = rest.split_once("<!-- end -->").ok_or("the scores in docs/turn.md have no end")?;
            let (tables, figure) =
                Study { weights: Weights::shipped(), model: &model, stride: 4, progress: &() }.report(&data)?;
            write_whole(root.join("docs/turn.svg"), figure.as_bytes())?;
            write_whole(path, format!("{before}<!-- scores -->\n\n{tables}<!-- end -->{after}").as_bytes())?;
        }
        Some("time") => println!("{}", best_time(&model, &std::env::args().skip(2).collect::<Vec<_>>())?),
        _ => return Err("say fit, report or time".into()),
    }
    Ok(())
}

fn best_time(model: &Model, paths: &[String]) -> Outcome<f64> {
    let [first, second] = paths else { return Err("give two photos".into()) };
    let (first, second) = (read_photo(first)?, read_photo(second)?);
    (0..20).try_fold(f64::MAX, |best, _| {
        let started = std::time::Instant::now();
        between(&first, &second, Options { model: Some(model), ..Options::default() })?;
        Ok(best.min(started.elapsed().as_secs_f64() * 1000.0))
    })
}
