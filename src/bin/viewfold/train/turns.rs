//! `viewfold train` on turns of objects, with the paper's solvers.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use viewfold::Model;
use viewfold::dataset::{Manifest, Split, Turn, photos_in};
use viewfold::fit::manifold::{Channels, HeldOut, Recipe, Trained, Trainer};
use viewfold::manifold::{Classifier, Elevations, Pose, Solver};

use crate::bar::Bar;

/// A switch that is on if given alone, and off with `=false`.
fn switch(argument: clap::Arg) -> clap::Arg {
    argument
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .value_name("BOOL")
        .hide_possible_values(true)
}

#[derive(clap::Args, Default, PartialEq)]
#[group(id = "turns")]
#[command(next_help_heading = "Turns of objects (what is not given is chosen from the data)")]
#[command(mut_args = |argument| if SWITCHES.contains(&argument.get_id().as_str()) { switch(argument) } else { argument })]
pub struct Options {
    /// How the projectors are built and read out
    #[arg(long)]
    solver: Option<Solver>,
    /// Start from the method as the paper has it, and choose nothing from the data
    #[arg(long)]
    paper: bool,
    /// What tells the category from the style
    #[arg(long)]
    classifier: Option<Classifier>,
    /// How many styles vote under knn
    #[arg(long, value_name = "K")]
    neighbours: Option<usize>,
    /// What becomes of several elevations
    #[arg(long)]
    elevations: Option<Elevations>,
    /// Kernel centres round the circle
    #[arg(long, value_name = "N")]
    centres: Option<usize>,
    /// Each Gaussian's width, as a multiple of the centres' spacing
    #[arg(long, value_name = "MULTIPLE")]
    width: Option<f64>,
    /// The weight of each mapping's regulariser
    #[arg(long, value_name = "WEIGHT")]
    smoothing: Option<f64>,
    /// Azimuths sampled round the circle: the number of view-specific projectors
    #[arg(long, value_name = "N")]
    views: Option<usize>,
    /// The most dimensions of the style space
    #[arg(long, value_name = "N")]
    dimensions: Option<usize>,
    /// Choose the style space to part the categories
    #[arg(long)]
    supervised: Option<bool>,
    /// The most dimensions of a category's projector
    #[arg(long, value_name = "N")]
    rank: Option<usize>,
    /// The most projectors that grassmann gives a category
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
    /// How an instance's or category's projector finds the view
    #[arg(long)]
    pose: Option<Pose>,
    /// Bits for each of the bank's weights
    #[arg(long, value_name = "N")]
    bits: Option<u32>,
    /// What an object is described from [default: rgb]
    #[arg(long)]
    channels: Option<Channels>,
    /// HOG cells a side
    #[arg(long, value_name = "N")]
    cells: Option<usize>,
    /// The share of the box's size added on each side
    #[arg(long, value_name = "SHARE")]
    margin: Option<f64>,
    /// Add the channels of the default model's frozen network
    #[arg(long)]
    learned: Option<bool>,
    /// Add a coarse grid of colours
    #[arg(long)]
    colour: Option<bool>,
    /// Learn and read mirror images too
    #[arg(long)]
    mirror: Option<bool>,
    /// First reduce descriptors to what tells categories and views apart
    #[arg(long)]
    reduce: Option<bool>,
    /// The spread under which an object has no azimuth. With 0, every object has one
    #[arg(long, value_name = "SHARE")]
    degeneracy: Option<f64>,
    /// Learn a detector [default: true]
    #[arg(long)]
    detector: Option<bool>,
    /// Photos without the objects, for the detector to reject
    #[arg(long, value_name = "FOLDER")]
    clutter: Option<PathBuf>,
}

const SWITCHES: [&str; 6] = ["supervised", "learned", "colour", "mirror", "reduce", "detector"];

impl Options {
    fn recipe(&self, turns: &[Turn]) -> Recipe {
        let mut recipe = if self.paper {
            Recipe::paper(self.solver.unwrap_or(Solver::View))
        } else {
            Recipe::suited(turns, self.solver)
        };
        if self.reduce == Some(false) && recipe.reduce {
            recipe = recipe.unreduced();
        }
        macro_rules! take {
            ($target:expr; $($name:ident),*) => { $($target.$name = self.$name.unwrap_or($target.$name);)* };
        }
        take!(recipe; channels, cells, margin, learned, colour, mirror, reduce, degeneracy, detector);
        take!(recipe.manifold; classifier, neighbours, elevations, centres, width, smoothing, views, supervised, clusters, pose, bits);
        recipe.manifold.dimensions = self.dimensions.or(recipe.manifold.dimensions);
        recipe.manifold.rank = self.rank;
        recipe
    }
}

pub fn run(manifests: &[Manifest], options: Options, output: &Path) -> crate::Outcome {
    let turns: Vec<Turn> = manifests.iter().flat_map(|manifest| manifest.turns(Some(Split::Train))).collect();
    let recipe = options.recipe(&turns);
    let mut trainer = Trainer::new(recipe.learned.then(Model::default_model).as_ref());
    if let Some(folder) = &options.clutter {
        trainer.clutter = photos_in(folder)?;
        if trainer.clutter.is_empty() {
            return Err(format!("{}: there are no photos in that folder", folder.display()).into());
        }
    }
    let Trained { model, held_out, unplaced, .. } = trainer.fit(&turns, &recipe, &Bar::new())?;
    super::write(&model, output)?;
    eprintln!("Settings: {}", flags(&recipe));
    if unplaced > 0 {
        eprintln!("Left out {unplaced} rows that have no azimuth");
    }
    if let Some(names) =
        model.manifold().map(|manifold| manifold.degenerate_categories()).filter(|names| !names.is_empty())
    {
        eprintln!(
            "The same from every side, so without an azimuth: {}",
            names.join(", ").replace(char::is_control, " ")
        );
    }
    if let Some(HeldOut { objects, named, faced }) = held_out {
        let what = if objects { "objects" } else { "views" };
        eprintln!(
            "Held-out {what}: {} of {} photos named rightly, {} of {} within 22.5°",
            named.0, named.1, faced.0, faced.1
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// The recipe as the options that would ask for it after `--paper`.
pub fn flags(recipe: &Recipe) -> String {
    fn name(value: impl ValueEnum) -> String {
        value.to_possible_value().map_or(String::new(), |value| value.get_name().into())
    }
    let paper = Recipe::paper(recipe.manifold.solver);
    let mut flags = format!("--paper --solver {}", name(recipe.manifold.solver));
    macro_rules! note {
        ($own:expr, $paper:expr, $show:expr; $($name:ident),*) => {
            $(if $own.$name != $paper.$name {
                flags += &format!(" --{}{}", stringify!($name), $show($own.$name));
            })*
        };
    }
    fn choice(value: impl ValueEnum) -> String {
        format!(" {}", name(value))
    }
    fn number(value: impl std::fmt::Display) -> String {
        format!(" {value}")
    }
    let switch = |on: bool| if on { "" } else { "=false" };
    note!(recipe.manifold, paper.manifold, choice; classifier, elevations, pose);
    note!(recipe.manifold, paper.manifold, number; neighbours, centres, width, smoothing, views, clusters, bits);
    note!(recipe.manifold, paper.manifold, |value: Option<usize>| number(value.unwrap_or(0)); dimensions, rank);
    note!(recipe.manifold, paper.manifold, switch; supervised);
    note!(recipe, paper, choice; channels);
    note!(recipe, paper, number; cells, margin, degeneracy);
    note!(recipe, paper, switch; learned, colour, mirror, reduce);
    flags
}
