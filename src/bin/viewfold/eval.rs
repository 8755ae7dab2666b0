//! `viewfold eval`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use viewfold::dataset::{Manifest, Split, write_whole};
use viewfold::eval::{Protocol, evaluate};

use crate::bar::Bar;
use crate::options::{ModelOption, parse_output};

#[derive(clap::Args)]
pub struct Arguments {
    /// A manifest of labelled photos
    #[arg(value_name = "LABELS.csv")]
    labels: PathBuf,
    #[command(flatten)]
    model: ModelOption,
    /// Which rows to score. Rows without a split are always scored
    #[arg(long, value_parser = ["test", "train"], default_value = "test")]
    split: String,
    /// An azimuth is right within this many degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 30, value_parser = clap::value_parser!(u8).range(1..=180))]
    tolerance: u8,
    /// Leave out photos of this category
    #[arg(long, value_name = "CATEGORY")]
    ignore: Vec<String>,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusion matrix, error rose, reliability diagram and worst misses
    #[arg(long, value_name = "FILE.html", value_parser = parse_output)]
    html: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let (model, manifest) = (arguments.model.load()?, Manifest::read(&arguments.labels)?);
    let split = if arguments.split == "train" { Split::Train } else { Split::Test };
    let protocol = Protocol { split, tolerance: arguments.tolerance.into(), ignore: arguments.ignore };
    let evaluation = evaluate(&model, &manifest, &protocol, &Bar::new())?;
    if let Some(path) = arguments.html {
        write_whole(path, evaluation.html()?.as_bytes())?;
    }
    let report = evaluation.report();
    let text = if arguments.json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(std::io::stdout(), "{}", text.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
