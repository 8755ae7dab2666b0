//! `viewfold predict`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use viewfold::{Depth, Hints, Prediction, Region};

use crate::options::{ModelOption, parse_box};

#[derive(clap::Args)]
pub struct Arguments {
    /// Photos, or folders of them
    #[arg(value_name = "IMAGE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOption,
    /// Where the object is, in pixels of the upright photo
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    region: Option<Region>,
    /// What the object is, so that only its angle is estimated
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// The photo's depth map, a 16-bit PNG of millimetres, for a model trained with depth
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
    /// Print a line of JSON for each photo
    #[arg(long)]
    json: bool,
    /// Print a table with a row for each photo
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

type Answer = Result<Prediction, String>;

pub fn run(arguments: Arguments) -> crate::Outcome {
    let model = arguments.model.load()?;
    let category = arguments.category.as_deref().map(|name| model.category_named(name)).transpose()?;
    let depth = depth_of(arguments.depth.as_deref(), &arguments.paths)?;
    let hints = Hints { region: arguments.region, category, depth: depth.as_ref() };
    if arguments.csv {
        writeln!(io::stdout(), "image,category,confidence,azimuth,elevation,x,y,width,height,error")?;
    }
    let print = match arguments {
        Arguments { json: true, .. } => print_json,
        Arguments { csv: true, .. } => print_csv,
        _ => print_words,
    };
    crate::batch::each_photo(&arguments.paths, |photo| model.predict(photo, hints), print)
}

/// The depth map that goes with the only photo among `paths`.
pub fn depth_of(depth: Option<&Path>, paths: &[PathBuf]) -> Result<Option<Depth>, Box<dyn std::error::Error>> {
    if depth.is_some() && (paths.len() > 1 || paths[0].is_dir()) {
        return Err("a depth map belongs to one photo, so --depth takes only one".into());
    }
    Ok(depth.map(viewfold::dataset::read_depth).transpose()?)
}

pub fn print_json(path: &Path, answer: Answer) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        image: &'a str,
        #[serde(flatten)]
        prediction: Option<&'a Prediction>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a String>,
    }
    let line = Line { image: &path.to_string_lossy(), prediction: answer.as_ref().ok(), error: answer.as_ref().err() };
    writeln!(io::stdout(), "{}", serde_json::to_string(&line)?)
}

fn print_csv(path: &Path, answer: Answer) -> io::Result<()> {
    // A spreadsheet would run a cell that starts like a formula.
    let text =
        |cell: &str| format!("{}{cell}", if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" });
    let mut cells = vec![text(&path.to_string_lossy())];
    match answer {
        Ok(Prediction { category, confidence, azimuth, elevation, region, .. }) => {
            let place = [region.x(), region.y(), region.width(), region.height()].map(Some);
            let numbers =
                [Some(confidence), azimuth.map(|azimuth| azimuth.degrees()), elevation].into_iter().chain(place);
            cells.push(text(&category.unwrap_or_default()));
            cells.extend(numbers.chain([None]).map(|number| number.map_or(String::new(), |number| number.to_string())));
        }
        Err(cause) => cells.extend(vec![String::new(); 8].into_iter().chain([text(&cause)])),
    }
    let mut writer = csv::Writer::from_writer(io::stdout());
    writer.write_record(cells)?;
    writer.flush()
}

pub fn print_words(path: &Path, answer: Answer) -> io::Result<()> {
    // A name with control characters in it must not steer the terminal.
    let plain = |line: String| line.replace(char::is_control, "\u{fffd}");
    match answer {
        Ok(prediction) => writeln!(io::stdout(), "{}", plain(format!("{}: {}", path.display(), words(&prediction)))),
        Err(cause) => writeln!(io::stderr(), "{}", plain(format!("viewfold: {}: {cause}", path.display()))),
    }
}

/// A prediction as a person would say it.
pub fn words(prediction: &Prediction) -> String {
    const SIDES: [&str; 8] = ["front", "front left", "left", "rear left", "rear", "rear right", "right", "front right"];
    let percent = prediction.confidence * 100.0;
    let Some(category) = &prediction.category else {
        let nearest = prediction.categories.first().map_or("", |nearest| &nearest.category);
        return format!("none of these (the nearest is {nearest}, {percent:.0}%)");
    };
    let instance = prediction
        .instance
        .iter()
        .filter(|name| *name != category)
        .map(|name| format!(" \"{name}\""))
        .collect::<String>();
    let facing = prediction.azimuth.map_or(String::new(), |azimuth| {
        let side = SIDES[(azimuth.degrees() / 45.0).round() as usize % SIDES.len()];
        format!(", seen from the {side}, {}°", azimuth.degrees().round() % 360.0)
    });
    let region = prediction.region;
    format!(
        "{category}{instance} ({percent:.0}%){facing}, box {:.0},{:.0},{:.0},{:.0}",
        region.x(),
        region.y(),
        region.width(),
        region.height()
    )
}
