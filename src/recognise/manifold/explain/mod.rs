//! The steps of one answer, laid out to be drawn.

mod plot;

pub use plot::StylePlot;
use serde::Serialize;

use crate::features::hog::{CHANNELS, DIRECTIONS};
use crate::kernel::Matrix;
use crate::manifold::best;
use crate::model::Head;
use crate::model::manifold::ManifoldHead;
use crate::model::photo::PhotoHead;
use crate::projector::{Bank, normalise};
use crate::{Hints, Model, Picture, Region, Result};

/// The most values of a descriptor, and the most objects' projectors, that are shown.
const MOST_VALUES: usize = 256;
const MOST_ROWS: usize = 12;

/// How a model reads one object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    /// The projectors, in rows: a category's or an elevation's, or the best objects' own.
    pub projectors: Vec<Projectors>,
    /// The row and the column of the projector that won.
    pub winner: [usize; 2],
    /// The descriptor `z` or, of a long one, 256 evenly spaced values.
    pub descriptor: Vec<f32>,
    /// The same values of the winner's `Q Q^T z`.
    pub reconstruction: Vec<f32>,
    /// The reconstruction's HOG: nine unsigned orientations for each cell, row by row.
    pub strengths: Vec<f32>,
    /// Whether the descriptor is a reduction. That cannot be undone, so `strengths` is then the
    /// reconstruction carried back by its transpose: the edges that would raise the winner's energy.
    pub reduced: bool,
    /// The style space, if the projectors are view-specific.
    pub styles: Option<StylePlot>,
}

/// A row of projectors.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Projectors {
    /// What they have in common.
    pub name: String,
    /// `|Q^T z|^2`, from 0 to 1: for evenly spaced azimuths from 0, or just one if it is for all views.
    pub energies: Vec<f32>,
}

impl Model {
    /// Shows how the object in `picture` is read, for the box and category that [`Self::predict`]
    /// answers with. It is one look at the photo as given, where a prediction may average several.
    /// Fails as `predict` does.
    pub fn explain(&self, picture: &Picture<'_>, hints: Hints<'_>) -> Result<Explanation> {
        let prediction = self.predict(picture, hints)?;
        let own = self.head.categories();
        let names = prediction.category.iter().chain(prediction.categories.iter().map(|chance| &chance.category));
        let category = names.filter_map(|name| own.iter().position(|known| known == name)).next().unwrap_or(0);
        match &self.head {
            Head::Photo(head) => Ok(self.explain_photo(head, picture, prediction.region, category)),
            Head::Manifold(head) => {
                let sides = head.description.sides(&self.features, picture, hints.depth, prediction.region)?;
                self.explain_manifold(head, &sides, own[category])
            }
        }
    }

    fn explain_photo(&self, head: &PhotoHead, picture: &Picture<'_>, region: Region, category: usize) -> Explanation {
        let mut descriptor = head.reduction.descriptor(&self.features.maps(&self.features.patch(picture, region)));
        let view = best(&head.search(&descriptor)[category * head.views..][..head.views]);
        descriptor.truncate(head.bank.dimensions());
        normalise(&mut descriptor);
        let (energies, reconstruction) = project(&head.bank, &descriptor, category * head.views + view);
        let row = |(category, energies): (&crate::model::photo::Category, &[f32])| Projectors {
            name: category.name.clone(),
            energies: energies.into(),
        };
        let cell = &head.reduction.cells[0];
        let cells = carry_back(&head.reduction.joined, &reconstruction, self.features.cells.pow(2) * cell.outputs());
        let hog: Vec<f32> =
            cells.chunks(cell.outputs()).flat_map(|values| carry_back(cell, values, CHANNELS)).collect();
        Explanation {
            projectors: head.categories.iter().zip(energies.chunks(head.views)).map(row).collect(),
            winner: [category, view],
            descriptor: thinned(&descriptor),
            reconstruction: thinned(&reconstruction),
            strengths: orientations(&hog, true),
            reduced: true,
            styles: Some(StylePlot::of_energies(head, &energies, energies[category * head.views + view])),
        }
    }

    fn explain_manifold(&self, head: &ManifoldHead, sides: &[Vec<f32>], category: &str) -> Result<Explanation> {
        let (manifold, descriptor) = (&head.manifold, head.descriptor(&sides[0]));
        let (basis, azimuths) = (head.read(sides, Some(category)).basis, manifold.grid.azimuths);
        let (energies, reconstruction) = project(&manifold.bank, &descriptor, basis);
        let (projectors, winner, styles) = if manifold.styles().is_some() {
            let row = |(at, energies): (usize, &[f32])| {
                let name = manifold
                    .grid
                    .elevations
                    .get(at)
                    .map_or("every object".into(), |up| format!("{}° up", up.round() as i32));
                Projectors { name, energies: energies.into() }
            };
            let views = manifold.inconsistent_views(&descriptor)?;
            let plot = StylePlot::of_styles(manifold, &views[basis - basis % azimuths..][..azimuths]);
            (energies.chunks(azimuths).enumerate().map(row).collect(), [basis / azimuths, basis % azimuths], plot)
        } else {
            let mut ranks = energies.clone();
            ranks[basis] = f32::MAX;
            let row = |at: usize| {
                let owner = &manifold.owners[at];
                let name = owner.instance.as_ref().unwrap_or(&manifold.categories[owner.category]).clone();
                Projectors { name, energies: vec![energies[at]] }
            };
            (super::windows::survivors(ranks, MOST_ROWS, &|_, _| false).into_iter().map(row).collect(), [0, 0], None)
        };
        let length = self.features.cells.pow(2) * CHANNELS;
        let carried = head.reduction.as_ref().map(|reduction| carry_back(reduction, &reconstruction, length));
        let hog = carried.as_ref().unwrap_or(&reconstruction);
        Ok(Explanation {
            projectors,
            winner,
            descriptor: thinned(&descriptor),
            reconstruction: thinned(&reconstruction),
            strengths: orientations(&hog[..length.min(hog.len())], carried.is_some()),
            reduced: carried.is_some(),
            styles,
        })
    }
}

/// Every projector's energy, and what the `winner` keeps of the descriptor.
fn project(bank: &Bank, descriptor: &[f32], winner: usize) -> (Vec<f32>, Vec<f32>) {
    let coordinates = bank.coordinates(descriptor);
    (bank.energies(&coordinates), bank.combine(winner, &coordinates[bank.span(winner)]))
}

/// The first `length` values of `M^T y`.
fn carry_back(matrix: &Matrix, outputs: &[f32], length: usize) -> Vec<f32> {
    let value = |input| outputs.iter().enumerate().map(|(output, value)| value * matrix.weight(output, input)).sum();
    (0..length.min(matrix.inputs())).map(value).collect()
}

fn thinned(values: &[f32]) -> Vec<f32> {
    let count = values.len().min(MOST_VALUES);
    (0..count).map(|at| values[at * values.len() / count]).collect()
}

/// Each cell's unsigned orientations. As `weights`, the two signed directions of each count too.
fn orientations(hog: &[f32], weights: bool) -> Vec<f32> {
    const HALF: usize = DIRECTIONS / 2;
    let strength = |cell: &[f32], at: usize| {
        (cell[DIRECTIONS + at] + if weights { 0.5 * (cell[at] + cell[at + HALF]) } else { 0.0 }).max(0.0)
    };
    hog.as_chunks::<CHANNELS>().0.iter().flat_map(|cell| (0..HALF).map(move |at| strength(cell, at))).collect()
}
