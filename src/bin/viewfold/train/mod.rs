//! `viewfold train`.

pub mod turns;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use viewfold::Model;
use viewfold::dataset::{Manifest, read_meshes, write_whole};
use viewfold::fit::{Fitted, NetworkSource, Recipe, TrainingData, from_photos};

use crate::bar::Bar;
use crate::options::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// Manifests of labelled photos, or folders of category/object/ folders that each hold one turn
    #[arg(value_name = "LABELS.csv", required = true)]
    labels: Vec<PathBuf>,
    /// Where to write the model. A file that is there is replaced only if training succeeds
    #[arg(short, long, value_name = "FILE.vfm", value_parser = output("vfm"))]
    output: PathBuf,
    /// Settings for learning from single photos, as in models/default.toml
    #[arg(long, value_name = "FILE.toml", conflicts_with = "turns")]
    recipe: Option<PathBuf>,
    /// A table of meshes to render, with the columns mesh and category
    #[arg(long, value_name = "MESHES.csv", conflicts_with = "turns")]
    meshes: Option<PathBuf>,
    /// A network's published weights, in place of the default model's network
    #[arg(long, value_name = "FILE.safetensors", requires = "recipe")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    turns: turns::Options,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let manifests: Vec<Manifest> = arguments.labels.iter().map(Manifest::open).collect::<Result<_, _>>()?;
    let for_photos = arguments.recipe.is_some() || arguments.meshes.is_some();
    if arguments.turns != turns::Options::default() || (!for_photos && manifests.iter().all(Manifest::is_of_turns)) {
        turns::run(&manifests, arguments.turns, &arguments.output)
    } else {
        from_single_photos(manifests, &arguments)
    }
}

fn write(model: &Model, output: &Path) -> viewfold::Result<()> {
    /// More names than this would bury the lines that follow.
    const NAMED: usize = 20;
    let (bytes, names) = (model.to_bytes(), model.categories());
    write_whole(output, &bytes)?;
    let known = if names.len() > NAMED { format!("{} categories", names.len()) } else { names.join(", ") };
    eprintln!("Wrote {} ({} KB): {}", output.display(), bytes.len() / 1000, known.replace(char::is_control, " "));
    Ok(())
}

fn from_single_photos(manifests: Vec<Manifest>, arguments: &Arguments) -> crate::Outcome {
    let named = |path: &PathBuf, error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let recipe = match &arguments.recipe {
        Some(path) => Recipe::parse(&std::fs::read_to_string(path).map_err(|error| named(path, &error))?)
            .map_err(|error| named(path, &error))?,
        None => Recipe::default(),
    };
    let weights =
        arguments.weights.as_ref().map(|path| std::fs::read(path).map_err(|error| named(path, &error))).transpose()?;
    if arguments.meshes.is_none() && manifests.iter().flat_map(|set| &set.labels).all(|label| label.azimuth.is_none()) {
        eprintln!(
            "No row has an angle in a column called azimuth, so the model will name objects but give no direction."
        );
    }
    let data =
        TrainingData { manifests, meshes: arguments.meshes.as_ref().map(read_meshes).transpose()?.unwrap_or_default() };
    let Fitted { model, held_out } = match &weights {
        Some(bytes) => from_photos(&data, NetworkSource::Weights(bytes), &recipe, &Bar::new()),
        None => from_photos(&data, NetworkSource::Model(&Model::default_model()), &recipe, &Bar::new()),
    }?;
    write(&model, &arguments.output)?;
    let tallies = [
        (held_out.named, "were named rightly"),
        (held_out.faced, "were named and within 30°"),
        (held_out.rejected, "of nothing known were null"),
    ];
    for ((right, total), outcome) in tallies.into_iter().filter(|((_, total), _)| *total > 0) {
        eprintln!("Held out: {right} of {total} photos {outcome}");
    }
    Ok(ExitCode::SUCCESS)
}
