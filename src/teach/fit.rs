//! From described views and their angles to an object's instance-specific projectors.

use nalgebra::DMatrix;

use super::describe::{Template, View};
use crate::Azimuth;
use crate::kernel::Matrix;
use crate::model::taught::{Appearance, CHANNELS, Pose, TaughtObject};
use crate::projector::Bank;
use crate::recognise::ring::STEPS;

/// A direction farther than this from every view is not covered.
pub(super) const REACH_DEGREES: f64 = 26.0;

/// The share of its manifold's energy in one direction at which an object has no azimuth.
const SAME_FROM_EVERY_SIDE: f32 = 0.93;

/// The object that was seen in `views` at `azimuths`, which rise. Those that were not made up are at `shown`.
pub(super) fn turning(
    name: &str,
    grid: [usize; 2],
    views: &[View],
    azimuths: &[Azimuth],
    shown: Vec<Azimuth>,
) -> TaughtObject {
    let covered = |step: &Azimuth| azimuths.iter().any(|shown| shown.distance(*step) <= REACH_DEGREES);
    let steps: Vec<Azimuth> = (0..STEPS).map(|step| Azimuth::nth(step, STEPS)).filter(covered).collect();
    let blend = blend(azimuths, &steps);
    let object = assemble(name, grid, views, &blend, &steps, 3);
    // Part of a turn is bound to look alike, which proves nothing.
    let sameness = sameness(&object.fine) * steps.len() as f32 / STEPS as f32;
    // What looks alike from many sides also looks like many other things, and must match better.
    // Views far apart leave more to guess, and are allowed for.
    let spacing = 360.0 * steps.len() as f32 / (STEPS * shown.len()) as f32;
    let threshold = object.threshold + 0.25 * sameness - 0.006 * (spacing - 20.0).clamp(0.0, 25.0);
    let has_azimuth = shown.len() > 1 && sameness < SAME_FROM_EVERY_SIDE;
    TaughtObject { has_azimuth, threshold, shown, ..object }
}

/// The object that was seen in `views`, from directions that are not known.
pub(super) fn still(name: &str, grid: [usize; 2], views: &[View]) -> TaughtObject {
    let (each, unknown) = (DMatrix::identity(views.len(), views.len()), vec![Azimuth::default(); views.len()]);
    let object = assemble(name, grid, views, &each, &unknown, 1);
    TaughtObject { threshold: object.threshold + 0.12, ..object }
}

/// `blend` is poses x views. The coarse appearance takes every `stride`th pose.
fn assemble(
    name: &str,
    grid: [usize; 2],
    views: &[View],
    blend: &DMatrix<f32>,
    steps: &[Azimuth],
    stride: usize,
) -> TaughtObject {
    let extents = blend * DMatrix::from_fn(views.len(), 2, |view, axis| views[view].extent[axis]);
    let pose = |(at, &azimuth)| Pose { azimuth, extent: [0, 1].map(|axis| extents[(at, axis)].clamp(0.01, 1.0)) };
    // The background shows through a thin object's cells, so it never matches as well as a solid one.
    let covers = || views.iter().flat_map(|view| &view.fine.cover);
    let solidity = covers().map(|cover| cover * cover).sum::<f32>() / covers().sum::<f32>().max(1e-6);
    let sparse = blend.select_rows(&(0..steps.len()).step_by(stride).collect::<Vec<_>>());
    TaughtObject {
        category: name.into(),
        threshold: 0.33 - 0.5 * (0.92 - solidity).clamp(0.0, 0.3),
        shown: Vec::new(),
        snapshots: Vec::new(),
        has_azimuth: false,
        coarse: appearance(grid, &views.iter().map(|view| &view.coarse).collect::<Vec<_>>(), &sparse, 16),
        fine: appearance(
            grid.map(|cells| 2 * cells),
            &views.iter().map(|view| &view.fine).collect::<Vec<_>>(),
            blend,
            32,
        ),
        poses: steps.iter().enumerate().map(pose).collect(),
    }
}

/// Steps x views: the kernel map `psi` of each step (Eq. 1), with a centre on each of `shown`, which
/// are in order. The kernels are triangles that reach the next centre, so the coefficients are the
/// views themselves. Gaussians draw the answers towards the centres, by 4 degrees at 25 apart.
fn blend(shown: &[Azimuth], steps: &[Azimuth]) -> DMatrix<f32> {
    let mut blend = DMatrix::zeros(steps.len(), shown.len());
    for (row, step) in steps.iter().enumerate() {
        let after = shown.partition_point(|view| view.degrees() <= step.degrees()) % shown.len();
        let before = (after + shown.len() - 1) % shown.len();
        let (gone, left) = (shown[before].distance(*step), shown[after].distance(*step));
        // Beside a gap in the coverage, the nearer view stands alone.
        let share =
            if gone + left > 2.0 * REACH_DEGREES { f64::from(left < gone) } else { gone / (gone + left).max(1e-9) };
        blend[(row, before)] += 1.0 - share as f32;
        blend[(row, after)] += share as f32;
    }
    blend
}

/// The truncated SVD of the manifold's points, each weighted by how much the object fills its cells.
fn appearance([columns, rows]: [usize; 2], templates: &[&Template], blend: &DMatrix<f32>, rank: usize) -> Appearance {
    let cells = columns * rows;
    // Dimensions x poses, and cells x poses.
    let weighted = templates.iter().flat_map(|template| template.weighted());
    let mut points = DMatrix::from_iterator(cells * CHANNELS, templates.len(), weighted) * blend.transpose();
    let cover = DMatrix::from_fn(cells, templates.len(), |cell, view| templates[view].cover[cell]) * blend.transpose();
    let cover = cover.map(|share| share.clamp(0.0, 1.0));
    for (mut point, cover) in points.column_iter_mut().zip(cover.column_iter()) {
        let energy: f32 =
            point.iter().enumerate().map(|(at, value)| value * value / cover[at / CHANNELS].max(0.1)).sum();
        point /= energy.sqrt().max(1e-6);
    }

    let eigen = (points.transpose() * &points).symmetric_eigen();
    let mut order: Vec<usize> = (0..points.ncols()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let floor = 2e-4 * eigen.eigenvalues[order[0]];
    order.truncate(order.iter().take(rank).filter(|&&at| eigen.eigenvalues[at] > floor).count().max(1));
    let mut basis = &points * eigen.eigenvectors.select_columns(&order);
    basis.column_iter_mut().for_each(|mut vector| vector /= vector.norm().max(1e-6));
    let views = basis.transpose() * &points;

    let unbiased = vec![0.0; points.ncols()];
    Appearance {
        columns,
        rows,
        basis: Bank::new(basis.as_slice(), [order.len()], 8),
        views: Matrix::quantise(views.as_slice(), &unbiased, 12),
        cover: Matrix::quantise(cover.as_slice(), &unbiased, 8),
    }
}

/// Rank analysis: the share of the manifold's energy along its first basis vector.
fn sameness(Appearance { views, .. }: &Appearance) -> f32 {
    let energy = |vector: usize| (0..views.outputs()).map(|pose| views.weight(pose, vector).powi(2)).sum::<f32>();
    energy(0) / (0..views.inputs()).map(energy).sum::<f32>().max(1e-6)
}
