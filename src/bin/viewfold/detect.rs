//! `viewfold detect`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::options::ModelOption;
use crate::predict::{print_json, print_words};

#[derive(clap::Args)]
pub struct Arguments {
    /// Photos, or folders of them
    #[arg(value_name = "IMAGE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOption,
    /// The least confidence worth reporting, from 0 to 1 [default: 0.2, or 0.5 for a model learned from turns]
    #[arg(long, value_name = "CHANCE", value_parser = parse_chance)]
    threshold: Option<f64>,
    /// The photo's depth map, a 16-bit PNG of millimetres, for a model trained with depth
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
    /// Print a line of JSON for each object
    #[arg(long)]
    json: bool,
}

fn parse_chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance)).ok_or("it is not a number from 0 to 1")
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let (model, depth) =
        (arguments.model.load()?, crate::predict::depth_of(arguments.depth.as_deref(), &arguments.paths)?);
    let print = if arguments.json { print_json } else { print_words };
    let report = |path: &Path, found: Result<Vec<_>, String>| match found {
        Ok(found) if found.is_empty() && !arguments.json => {
            writeln!(
                io::stdout(),
                "{}: nothing found",
                path.display().to_string().replace(char::is_control, "\u{fffd}")
            )
        }
        Ok(found) => found.into_iter().try_for_each(|prediction| print(path, Ok(prediction))),
        Err(cause) => print(path, Err(cause)),
    };
    crate::batch::each_photo(&arguments.paths, |photo| model.detect(photo, arguments.threshold, depth.as_ref()), report)
}
