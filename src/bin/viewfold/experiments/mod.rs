//! `viewfold experiments`: the first paper's tables, measured anew.

mod clock;
mod detection;
mod scale;
mod sets;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use viewfold::dataset::write_whole;

use crate::options::output;

type Text = Result<String, Box<dyn std::error::Error>>;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of the data sets [default: VIEWFOLD_DATA, or else ../shared/data]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.md", default_value = "experiments.md", value_parser = output("md"))]
    output: PathBuf,
    /// Measure only these sections, and keep the page's others
    #[arg(long, value_name = "SECTION", value_delimiter = ',')]
    only: Vec<Section>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    EpflCars,
    #[value(name = "eth-80")]
    Eth80,
    #[value(name = "coil-100")]
    Coil100,
    Rgbd,
    Detection,
    Windows,
    Scale,
}

const INTRODUCTION: &str = "\
# Experiments

The experiments of Bakry and Elgammal, \"Untangling Object-View Manifold for Multiview Recognition and Pose
Estimation\" (ECCV 2014), on the data that could be had. [The manifold](manifold.md) explains the solvers and
defines the scores. This command writes the page, and `--only SECTION` renews one part of it:

```text
viewfold experiments -o docs/experiments.md
```

Scores are percentages, and errors are in degrees. Every model is fitted to its own set's training rows alone.
Each table's options follow `viewfold train LABELS.csv`. The *chosen* row is what `train` does with no options.
Its learned channels come from the default model's network, which is frozen as it was trained on ImageNet.
*Photo* is the mean processor time of an answer from decoded pixels on one thread, and *search* is the time to
read one descriptor, both in milliseconds.
";

impl Section {
    fn heading(self) -> String {
        format!("\n## {}\n", self.to_possible_value().map_or(String::new(), |value| value.get_name().into()))
    }

    fn measure(self, data: &Path) -> Text {
        match self {
            Self::EpflCars => sets::epfl_cars(data),
            Self::Eth80 => sets::eth_80(data),
            Self::Coil100 => sets::coil_100(data),
            Self::Rgbd => sets::rgbd(data),
            Self::Detection => detection::shipped(data),
            Self::Windows => detection::windows(data),
            Self::Scale => scale::measure(),
        }
    }
}

pub fn run(Arguments { data, output, only }: Arguments) -> crate::Outcome {
    let data = data.or(std::env::var_os("VIEWFOLD_DATA").map(Into::into)).unwrap_or("../shared/data".into());
    let wanted = if only.is_empty() { Section::value_variants() } else { &only };
    if wanted != [Section::Scale] && !data.is_dir() {
        return Err(format!("{}: there is no such folder; give the data sets' folder as --data", data.display()).into());
    }
    // The page is written after each section, so that a later failure loses nothing.
    for section in wanted {
        eprintln!("{}", section.heading().trim());
        let text = format!("\n{}\nMeasured on {}.\n", section.measure(&data)?, machine());
        let (old, mut page) = (std::fs::read_to_string(&output).unwrap_or_default(), INTRODUCTION.to_owned());
        for other in Section::value_variants() {
            let kept = old.split_once(&other.heading()).and_then(|(_, rest)| rest.split("\n## ").next());
            if let Some(body) = if other == section { Some(text.as_str()) } else { kept } {
                page += &(other.heading() + body);
            }
        }
        write_whole(&output, page.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A field of one of Linux's `/proc` tables.
fn system_field(file: &str, name: &str) -> Option<String> {
    let table = std::fs::read_to_string(file).ok()?;
    Some(table.lines().find(|line| line.starts_with(name))?.split_once(':')?.1.trim().into())
}

fn machine() -> String {
    let processor = system_field("/proc/cpuinfo", "model name").unwrap_or(std::env::consts::ARCH.into());
    let threads = rayon::current_num_threads();
    format!("{processor}, with {threads} {}", if threads == 1 { "thread" } else { "threads" })
}
