//! `viewfold add`.

use std::path::PathBuf;
use std::process::ExitCode;

use viewfold::dataset::{read_depth, read_photo, write_whole};
use viewfold::{Hints, Region};

use crate::options::{ModelOption, output, parse_box};

#[derive(clap::Args)]
pub struct Arguments {
    /// Photos, or folders of them. Each adds one object to the category
    #[arg(value_name = "IMAGE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOption,
    /// The name to answer with, new or known
    #[arg(long, value_name = "NAME")]
    category: String,
    /// Where the object is in each photo, in pixels of the upright photo
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    region: Option<Region>,
    /// The photo's depth map, for a model trained with depth
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
    /// The model to write. It may be the one that was read
    #[arg(short, long, value_name = "FILE.vfm", value_parser = output("vfm"))]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let (mut model, photos) = (arguments.model.load_for(&arguments.output)?, crate::teach::photos(&arguments.paths)?);
    if arguments.depth.is_some() && photos.len() > 1 {
        return Err("a depth map belongs to one photo, so --depth takes only one".into());
    }
    let depth = arguments.depth.map(read_depth).transpose()?;
    let hints = Hints { region: arguments.region, category: None, depth: depth.as_ref() };
    for path in &photos {
        let added = model.add(&arguments.category, &read_photo(path)?, hints);
        added.map_err(|error| format!("{}: {error}", path.display()))?;
    }
    write_whole(&arguments.output, &model.to_bytes())?;
    let from = if photos.len() == 1 { "1 photo".into() } else { format!("{} photos", photos.len()) };
    eprintln!("Added {} from {from}, and wrote {}.", arguments.category.trim(), arguments.output.display());
    Ok(ExitCode::SUCCESS)
}
