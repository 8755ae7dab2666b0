//! The viewing circle and sphere, and the kernel map on them.

use serde::{Deserialize, Serialize};

use super::Dense;
use crate::Azimuth;

/// Where the camera is: the paper's `v`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// Which way the object faces.
    pub azimuth: Azimuth,
    /// Degrees that the camera is above the object's horizontal, if that is known.
    pub elevation: Option<f64>,
}

impl Viewpoint {
    /// The viewpoint of the same object in the mirrored picture.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self { azimuth: self.azimuth.mirrored(), ..self }
    }

    fn on_unit_sphere(self) -> [f32; 3] {
        let (across, up) = (self.azimuth.radians(), self.elevation.unwrap_or(0.0).to_radians());
        [across.cos() * up.cos(), across.sin() * up.cos(), up.sin()].map(|value| value as f32)
    }
}

impl From<Azimuth> for Viewpoint {
    fn from(azimuth: Azimuth) -> Self {
        Self { azimuth, elevation: None }
    }
}

/// The paper's `psi` (Eq. 1): Gaussians round fixed centres on the viewing circle or sphere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelMap {
    /// Centres x 3, on the unit sphere.
    pub(super) centres: Dense,
    /// Each Gaussian's standard deviation, as a chord.
    pub(super) deviation: f32,
    /// The lowest and highest elevation covered, or none on the circle, where elevations are ignored.
    pub(super) elevations: Option<[f64; 2]>,
}

impl KernelMap {
    /// With `around` centres round the equator, and Gaussians `width` times as wide as their spacing.
    ///
    /// With a range of `elevations` the map is on the sphere, and rings of centres cover that range
    /// at the same spacing. Without, it is on the circle.
    #[cfg(feature = "train")]
    pub fn new(around: usize, width: f64, elevations: Option<[f64; 2]>) -> Self {
        let around = around.max(2);
        let spacing = 360.0 / around as f64;
        let rings = elevations.map_or(vec![0.0], |range| levels(range, spacing * 1.1));
        let centres = rings.into_iter().flat_map(|elevation| {
            let count = ((around as f64 * elevation.to_radians().cos()).round() as usize).max(1);
            (0..count).map(move |at| Viewpoint { azimuth: Azimuth::nth(at, count), elevation: Some(elevation) })
        });
        Self {
            centres: Dense::from_rows(3, centres.map(Viewpoint::on_unit_sphere)),
            deviation: (width * 2.0 * (spacing / 2.0).to_radians().sin()) as f32,
            elevations,
        }
    }

    /// The number of centres: the paper's `N_psi`.
    pub fn centres(&self) -> usize {
        self.centres.height()
    }

    /// `psi(v)`.
    pub fn at(&self, view: Viewpoint) -> Vec<f32> {
        self.at_point(&Viewpoint { elevation: self.elevations.and(view.elevation), ..view }.on_unit_sphere())
    }

    pub(super) fn at_point(&self, point: &[f32]) -> Vec<f32> {
        // The floor keeps later products clear of subnormal numbers, which are slow.
        let gaussian = |cosine: f32| ((cosine - 1.0) / self.deviation.powi(2)).max(-30.0).exp();
        self.centres.apply(point).into_iter().map(gaussian).collect()
    }
}

/// Even steps of at most `step` from one end of `range` to the other.
#[cfg(feature = "train")]
pub(super) fn levels([low, high]: [f64; 2], step: f64) -> Vec<f64> {
    let steps = ((high - low) / step).ceil() as usize;
    (0..=steps).map(|at| low + (high - low) * at as f64 / steps.max(1) as f64).collect()
}

/// The sampled views: the same even azimuths at each of some evenly spaced elevations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub(crate) azimuths: usize,
    /// Empty on the circle.
    pub(crate) elevations: Vec<f64>,
}

impl Grid {
    pub(crate) fn len(&self) -> usize {
        self.azimuths * self.elevations.len().max(1)
    }

    pub(crate) fn view(&self, index: usize) -> Viewpoint {
        let elevation = self.elevations.get(index / self.azimuths).copied();
        Viewpoint { azimuth: Azimuth::nth(index % self.azimuths, self.azimuths), elevation }
    }

    /// The index of the view that is `steps` azimuths on from the one at `index`.
    pub(super) fn along(&self, index: usize, steps: usize) -> usize {
        index - index % self.azimuths + (index + steps) % self.azimuths
    }

    /// The top of the parabolas through the best of `scores` and its neighbours.
    pub(super) fn peak(&self, scores: &[f32]) -> Viewpoint {
        let top = super::best(scores);
        let offset = |before: f32, after: f32| {
            let bend = 2.0 * scores[top] - before - after;
            if bend > 0.0 && bend.is_finite() { f64::from(0.5 * (after - before) / bend) } else { 0.0 }
        };
        let Viewpoint { azimuth, mut elevation } = self.view(top);
        let turn = offset(scores[self.along(top, self.azimuths - 1)], scores[self.along(top, 1)]);
        if let (Some(degrees), Some(below), Some(&above)) =
            (&mut elevation, top.checked_sub(self.azimuths), scores.get(top + self.azimuths))
        {
            *degrees += offset(scores[below], above) * (self.elevations[1] - self.elevations[0]);
        }
        Viewpoint { azimuth: azimuth.turned(turn * 360.0 / self.azimuths as f64), elevation }
    }
}
