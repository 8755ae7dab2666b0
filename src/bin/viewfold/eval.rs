//! `viewfold eval`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use viewfold::dataset::{Manifest, Split, write_whole};
use viewfold::eval::{Protocol, detection, evaluate, turntable};

use crate::bar::Bar;
use crate::options::{ModelOption, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// A manifest of labelled photos, or a folder of category/object/ folders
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
    /// Give the turntable scores, as a model learned from turns does anyway
    #[arg(long, conflicts_with = "detection")]
    turntable: bool,
    /// Give the average precision of detection, with and without the viewpoint
    #[arg(long)]
    detection: bool,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with the confusion matrix, error rose, reliability diagram and worst misses
    #[arg(long, value_name = "FILE.html", value_parser = output("html"))]
    html: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let (model, manifest) = (arguments.model.load()?, Manifest::open(&arguments.labels)?);
    let split = if arguments.split == "train" { Split::Train } else { Split::Test };
    if split == Split::Test && manifest.labels.iter().any(|label| label.split.is_none()) {
        eprintln!("Photos with no split are scored too. If the model was trained on them, these scores are too high.");
    }
    let protocol = Protocol { split, tolerance: arguments.tolerance.into(), ignore: arguments.ignore };
    let of_turns = arguments.turntable || model.manifold().is_some();
    let wanted = arguments.html.is_some() || !(of_turns || arguments.detection);
    let evaluation = wanted.then(|| evaluate(&model, &manifest, &protocol, &Bar::new())).transpose()?;
    if let Some((path, evaluation)) = arguments.html.zip(evaluation.as_ref()) {
        write_whole(path, evaluation.html()?.as_bytes())?;
    }
    match evaluation {
        _ if arguments.detection => {
            print(detection::evaluate(&model, &manifest, &protocol, &Bar::new())?, arguments.json)
        }
        Some(evaluation) if !of_turns => print(evaluation.report(), arguments.json),
        _ => {
            let mut turns = manifest.turns(Some(split));
            turns.retain(|turn| !protocol.ignore.iter().any(|name| name.eq_ignore_ascii_case(&turn.category)));
            print(turntable::evaluate(&model, &turns, &Bar::new())?, arguments.json)
        }
    }
}

fn print(report: impl serde::Serialize + std::fmt::Display, json: bool) -> crate::Outcome {
    let text = if json { serde_json::to_string(&report)? } else { report.to_string() };
    writeln!(std::io::stdout(), "{}", text.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
