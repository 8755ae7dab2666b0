//! The supervised reduction: a ridge regression from an object's blocks to where it ought to lie.
//!
//! Each category has a stretch of the descriptor. An object's target is its view's kernel map in its
//! category's stretch, and 0 elsewhere. That is a regularised linear discriminant whose classes are
//! categories and views, soft over the views, solved through the photos' Gram matrix.

use faer::Mat;

use super::cache::Describer;
use super::spaced;
use crate::Result;
use crate::dataset::{Label, Turn};
use crate::kernel::Matrix;
use crate::manifold::algebra::solve;
use crate::manifold::{Dense, KernelMap, RankAnalysis, dot};
use crate::projector::normalise;

/// The most descriptors regressed on, in all and from one named object. Closer views add little.
const MOST: usize = 4200;
const MOST_OF_ONE: usize = 48;
/// Against a mean squared length of 1.
const RIDGE: f32 = 0.05;

pub(super) fn fit(describer: &Describer, turns: &[Turn], kernel: &KernelMap, ranks: &RankAnalysis) -> Result<Matrix> {
    let mut categories: Vec<&str> = turns.iter().map(|turn| turn.category.as_str()).collect();
    categories.sort_unstable();
    categories.dedup();
    let turning: Vec<bool> = categories.iter().map(|name| !ranks.is_degenerate(name)).collect();
    let thinned =
        turns.iter().flat_map(|turn| spaced(&turn.views, if turn.instance.is_some() { MOST_OF_ONE } else { MOST }));
    let labels: Vec<Label> =
        spaced(&thinned.collect::<Vec<_>>(), MOST / (1 + usize::from(describer.description.mirror)));

    let (blocks, stretch) = (describer.description.blocks(&describer.features)?, kernel.centres() + 1);
    let mut samples = Dense { columns: blocks.iter().sum(), values: Vec::new() };
    let mut targets = Dense { columns: categories.len() * stretch, values: Vec::new() };
    for (label, seen) in labels.iter().zip(describer.see_all(&labels)?) {
        let category = categories.binary_search(&label.category.as_str()).unwrap_or(0);
        for (blocks, view) in seen.sides.iter().zip([label.viewpoint(), label.viewpoint().mirrored()]) {
            let mut target = vec![0.0; targets.columns];
            let own = &mut target[category * stretch..][..stretch];
            if turning[category] {
                own[1..].copy_from_slice(&kernel.at(view));
                normalise(own);
            }
            // The category alone, for a view that no training object resembles. Where it is the only
            // one, that would be the same for every photo.
            own[0] = if categories.len() > 1 || !turning[category] { 1.0 } else { 0.0 };
            samples.values.extend(blocks);
            targets.values.extend(target);
        }
    }

    let (count, [centre, mean_target]) = (samples.height(), [&mut samples, &mut targets].map(Dense::centre));
    // Each block varies as much as any other.
    let mut gains: Vec<f32> = Vec::new();
    for length in &blocks {
        let block = gains.len()..gains.len() + length;
        let variance =
            samples.rows().map(|row| dot(&row[block.clone()], &row[block.clone()])).sum::<f32>() / count as f32;
        gains.resize(block.end, (variance.max(1e-6) * blocks.len() as f32).sqrt().recip());
    }
    let scale =
        |table: &mut Dense| table.values.iter_mut().zip(gains.iter().cycle()).for_each(|(value, gain)| *value *= gain);
    scale(&mut samples);
    let system =
        samples.gram::<f32>() + Mat::from_fn(count, count, |row, column| if row == column { RIDGE } else { 0.0 });
    let duals = solve(&system, targets.view())?;
    let mut weights = Dense::from_fn(targets.columns, count, |output, sample| duals[(sample, output)]).times(&samples);
    scale(&mut weights);

    // The biases undo the centring through the weights as rounded, or the rounding would shift every output.
    let shifts = Matrix::quantise(&weights.values, &vec![0.0; targets.columns], 8).map(&centre);
    let biases: Vec<f32> = mean_target.iter().zip(shifts).map(|(mean, shift)| mean - shift).collect();
    Ok(Matrix::quantise(&weights.values, &biases, 8))
}
