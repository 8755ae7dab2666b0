use std::collections::BTreeMap;

use serde::Deserialize;

use crate::fit::Architecture;
use crate::{Error, Result};

/// The settings for learning from single photos. `docs/training.md` explains each.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub(super) seed: u64,
    /// Empty for every category in the data. Any others are things to reject.
    pub(super) categories: Vec<String>,
    /// Categories that are neither learned nor rejected.
    pub(super) ignore: Vec<String>,
    /// By the name of a manifest's folder.
    pub(super) sets: BTreeMap<String, SetRecipe>,
    /// Of each category that has meshes.
    pub(super) renders: usize,
    pub(super) render_weight: f32,
    /// Boxes cut from each render.
    pub(super) render_crops: usize,

    pub(super) margin: f64,
    pub(super) hog_cells: usize,
    /// The side of the network's input, or 0 for HOG alone.
    pub(super) network_side: usize,
    pub(super) network_cells: Vec<usize>,
    pub(super) architecture: Option<Architecture>,
    /// For each map: the channels kept of each cell, and how much the map counts.
    pub(super) cell_channels: Vec<usize>,
    pub(super) map_gains: Vec<f32>,

    /// The deviation of the move of a training box's edges, as a share of its size.
    pub(super) jitter: f64,
    /// The part of the descriptor that the projectors read, and the part only the regressor does.
    pub(super) dimensions: usize,
    pub(super) extra_dimensions: usize,
    pub(super) views: usize,
    pub(super) rank: usize,
    pub(super) sharpness: f32,
    pub(super) epochs: usize,
    pub(super) rate: f32,
    pub(super) decay: f32,
    pub(super) dropout: f32,
    pub(super) regression_weight: f32,
    pub(super) bits: u32,

    pub(super) locator_side: usize,
    pub(super) locator_epochs: usize,
    pub(super) beam: Vec<usize>,

    /// The share of the photos kept back to calibrate on.
    pub(super) held_out: f64,
    /// The share of photos of nothing known that should be answered null.
    pub(super) null_rate: f64,
}

/// How one manifest is used.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SetRecipe {
    /// Takes one photo in this many.
    pub(super) every: usize,
    /// Boxes cut round each known object, round each other object, and anywhere in each photo.
    pub(super) crops: usize,
    pub(super) other_crops: usize,
    pub(super) stray_crops: usize,
    /// Framings of each photo for the locator.
    pub(super) framings: usize,
    pub(super) weight: f32,
    /// From this set's name for a category to the model's.
    pub(super) rename: BTreeMap<String, String>,
}

impl Default for SetRecipe {
    fn default() -> Self {
        Self { every: 1, crops: 8, other_crops: 1, stray_crops: 1, framings: 3, weight: 1.0, rename: BTreeMap::new() }
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            seed: 1,
            categories: Vec::new(),
            ignore: Vec::new(),
            sets: BTreeMap::new(),
            renders: 1500,
            render_weight: 0.5,
            render_crops: 1,
            margin: 0.14,
            hog_cells: 12,
            network_side: 192,
            network_cells: vec![6, 3],
            architecture: None,
            cell_channels: vec![12, 96, 160],
            map_gains: vec![0.6, 1.0, 1.0],
            jitter: 0.08,
            dimensions: 128,
            extra_dimensions: 32,
            views: 24,
            rank: 4,
            sharpness: 24.0,
            epochs: 10,
            rate: 0.002,
            decay: 18.0,
            dropout: 0.6,
            regression_weight: 0.3,
            bits: 6,
            locator_side: 192,
            locator_epochs: 6,
            beam: vec![1, 1],
            held_out: 0.25,
            null_rate: 0.93,
        }
    }
}

impl Recipe {
    /// Reads a recipe in TOML. What it leaves out keeps its default.
    pub fn parse(text: &str) -> Result<Self> {
        let recipe: Self = toml::from_str(text).map_err(|error| Error::Data(error.to_string().trim().into()))?;
        let maps = if recipe.network_side == 0 { 1 } else { 1 + recipe.network_cells.len() };
        let whole = |value: usize, most: usize| (1..=most).contains(&value);
        let rules = [
            (
                recipe.cell_channels.len() == maps && recipe.map_gains.len() == maps,
                "cell_channels and map_gains need a value for each map",
            ),
            (!recipe.cell_channels.contains(&0), "cell_channels must be at least 1"),
            (whole(recipe.dimensions, 1024) && recipe.extra_dimensions <= 1024, "dimensions must be 1 to 1024"),
            (whole(recipe.rank, recipe.dimensions), "rank must be from 1 to dimensions"),
            (whole(recipe.views, 360), "views must be 1 to 360"),
            (
                whole(recipe.beam.len(), 8) && recipe.beam.iter().all(|&width| whole(width, 256)),
                "beam needs 1 to 8 widths of 1 to 256",
            ),
            ((32..=512).contains(&recipe.locator_side), "locator_side must be 32 to 512"),
            ((2..=12).contains(&recipe.bits), "bits must be 2 to 12"),
            (
                (0.0..0.9).contains(&recipe.dropout) && (0.0..0.9).contains(&recipe.held_out),
                "dropout and held_out must be 0 to 0.9",
            ),
            ((0.0..=1.0).contains(&recipe.null_rate), "null_rate must be 0 to 1"),
            (recipe.sets.values().all(|set| set.every > 0), "every must be at least 1"),
        ];
        rules.iter().find(|rule| !rule.0).map_or(Ok(recipe), |rule| Err(Error::Data(rule.1.into())))
    }
}
