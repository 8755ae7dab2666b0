//! One object's mapping from the viewing circle or sphere to its descriptors.

use faer::Mat;

use super::algebra::solve;
use crate::manifold::{Dense, KernelMap, Viewpoint};
use crate::{Error, Result};

/// The paper's `gamma_s(v) = C^s psi(v)` (Eq. 1).
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// `C^T`: centres x descriptor dimensions.
    pub(super) coefficients: Dense,
}

impl Mapping {
    /// Fits any number of views at any viewpoints, by least squares plus `smoothing` times the
    /// mapping's squared norm in the kernel's Hilbert space, scaled by the views to a centre.
    ///
    /// Fails if there are no views, or their descriptors differ in length or are not finite.
    pub fn fit<D: AsRef<[f32]>>(kernel: &KernelMap, views: &[(Viewpoint, D)], smoothing: f64) -> Result<Self> {
        let descriptors = Dense::from_rows(length_of(views)?, views.iter().map(|view| &view.1));
        let centres = kernel.centres();
        let maps = Dense::from_rows(centres, views.iter().map(|view| kernel.at(view.0))).wide();
        let norm = Dense::from_rows(centres, kernel.centres.rows().map(|centre| kernel.at_point(centre))).wide();
        let weight = smoothing * views.len() as f64 / centres as f64;
        // Wide Gaussians make the norm singular to rounding.
        let floor = Mat::<f64>::identity(centres, centres) * (1e-5 * (weight + 1.0));
        let system = maps.transpose() * &maps + norm * weight + floor;
        Ok(Self { coefficients: Dense::from_wide(solve(&system, maps.transpose())?.as_ref()).times(&descriptors) })
    }

    /// The descriptor at a viewpoint, under the kernel map that it was fitted with.
    pub fn synthesise(&self, kernel: &KernelMap, view: Viewpoint) -> Vec<f32> {
        self.coefficients.mix(&kernel.at(view))
    }

    /// Moves a mean of `count - 1` mappings to their mean with `other`.
    pub(super) fn average_in(&mut self, other: &Self, count: usize) {
        let pairs = self.coefficients.values.iter_mut().zip(&other.coefficients.values);
        pairs.for_each(|(mean, value)| *mean += (value - *mean) / count as f32);
    }

    pub(super) fn mean(mappings: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut mappings = mappings.into_iter();
        let mut mean = mappings.next()?;
        mappings.zip(2..).for_each(|(mapping, count)| mean.average_in(&mapping, count));
        Some(mean)
    }
}

/// The length that all the descriptors have.
pub(super) fn length_of<D: AsRef<[f32]>>(views: &[(Viewpoint, D)]) -> Result<usize> {
    let length = views.first().map_or(0, |view| view.1.as_ref().len());
    let finite = |values: &[f32]| values.iter().fold(true, |all, value| all & value.is_finite());
    let sound = |(view, values): &(Viewpoint, D)| {
        values.as_ref().len() == length && finite(values.as_ref()) && view.elevation.is_none_or(|up| up.abs() <= 90.0)
    };
    if length > 0 && views.iter().all(sound) {
        return Ok(length);
    }
    Err(Error::Data("an object needs views, with finite descriptors of one length and elevations within 90".into()))
}

/// Groups views into viewing circles by their elevations, lowest first, as indices.
///
/// A gap of more than 10 degrees starts a new circle. A circle of under 6 views joins the one below
/// it, or else the one above.
pub fn circles(views: impl IntoIterator<Item = Viewpoint>) -> Vec<Vec<usize>> {
    const GAP_DEGREES: f64 = 10.0;
    const FEWEST: usize = 6;
    let mut heights: Vec<(usize, f64)> =
        views.into_iter().map(|view| view.elevation.unwrap_or(0.0)).enumerate().collect();
    heights.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut circles: Vec<Vec<usize>> = Vec::new();
    for circle in heights.chunk_by(|a, b| b.1 - a.1 <= GAP_DEGREES) {
        let members = circle.iter().map(|view| view.0);
        match circles.last_mut() {
            Some(below) if below.len() < FEWEST || circle.len() < FEWEST => below.extend(members),
            _ => circles.push(members.collect()),
        }
    }
    circles
}

/// A mapping for each of the views' [`circles`], with that circle's mean elevation.
pub(super) fn fit_circles<D: AsRef<[f32]>>(
    kernel: &KernelMap,
    views: &[(Viewpoint, D)],
    smoothing: f64,
) -> Result<Vec<(Mapping, Option<f64>)>> {
    let fit = |circle: Vec<usize>| {
        let views: Vec<_> = circle.into_iter().map(|at| (views[at].0, views[at].1.as_ref())).collect();
        let total: Option<f64> = views.iter().map(|view| view.0.elevation).sum();
        Ok((Mapping::fit(kernel, &views, smoothing)?, total.map(|total| total / views.len() as f64)))
    };
    circles(views.iter().map(|view| view.0)).into_iter().map(fit).collect()
}
