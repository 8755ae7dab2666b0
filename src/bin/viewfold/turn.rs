//! `viewfold turn`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use viewfold::Region;
use viewfold::dataset::read_photo;
use viewfold::turn::{self, Method, Options, Turn};

use crate::options::{ModelOption, parse_box};

#[derive(clap::Args)]
pub struct Arguments {
    /// The photo before the turn
    first: PathBuf,
    /// The photo after it
    second: PathBuf,
    /// How the turn is estimated. The default is by far the most accurate
    #[arg(long, default_value = "flow")]
    #[arg(value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| name.parse::<Method>()))]
    method: Method,
    #[command(flatten)]
    model: ModelOption,
    /// What the object is, so that the model's projectors follow it past 30 degrees
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Where the object is in the first photo, in its upright pixels
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    first_box: Option<Region>,
    /// Where it is in the second
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    second_box: Option<Region>,
    /// Print a line of JSON
    #[arg(long)]
    json: bool,
    /// Add the matches, clusters and flow to the JSON
    #[arg(long, requires = "json")]
    drawing: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let ((first, model), second) =
        rayon::join(|| (read_photo(&arguments.first), arguments.model.load()), || read_photo(&arguments.second));
    let options = Options {
        method: arguments.method,
        regions: [arguments.first_box, arguments.second_box],
        model: Some(&model?),
        category: arguments.category.as_deref(),
        drawing: arguments.drawing,
    };
    let answer = turn::between(&first?, &second?, options)?;
    let line = if arguments.json { serde_json::to_string(&answer)? } else { words(&answer) };
    // A taught object's name must not steer the terminal.
    writeln!(std::io::stdout(), "{}", line.replace(char::is_control, "\u{fffd}"))?;
    Ok(ExitCode::SUCCESS)
}

fn words(answer: &Turn) -> String {
    let (Some(turn), Some(uncertainty)) = (answer.turn, answer.uncertainty) else {
        return format!("no turn can be measured: {}", answer.message.as_deref().unwrap_or_default());
    };
    let subject = answer.category.as_ref().map_or(String::new(), |category| format!("{category} "));
    let way = match turn {
        1.0.. => ", clockwise from above",
        ..=-1.0 => ", anticlockwise from above",
        _ => "",
    };
    format!("{subject}turned {turn:.1}° ± {uncertainty:.0}°{way}")
}
