//! Finding objects that look the same from every side, by the rank of their mappings.

use std::collections::HashMap;

use super::Mapping;
use super::algebra::eigen;
use super::mapping::{fit_circles, length_of};
use crate::manifold::{Dense, KernelMap, Manifold, Viewpoint};
use crate::{Azimuth, Result};

/// Descriptors are folded to this length with random signs, which keeps their inner products to
/// within a few percent and makes a category's running mean small.
const SKETCH: usize = 2048;

/// Rank analysis of each object's mapping, and of each category's mean mapping.
///
/// A view manifold that is a single point has rank 1. A mapping's *spread* is the share of its
/// energy, round the circle, that lies beyond its first singular value. An object is degenerate if its
/// spread is under a threshold. So is a whole category whose objects vary only a little, and each in
/// its own way, as apples do by their blemishes: their mean mapping is then nearly a point.
pub struct RankAnalysis {
    kernel: KernelMap,
    threshold: f32,
    categories: HashMap<String, Pool>,
}

struct Pool {
    mean: Mapping,
    spreads: HashMap<String, f32>,
}

impl RankAnalysis {
    /// The threshold that suits HOG descriptors.
    pub const THRESHOLD: f64 = 0.02;
    /// For a category, the spread of the mean and the mean of the spreads must be under these multiples of it.
    const POOLED: [f32; 2] = [2.0, 10.0];

    /// With objects degenerate under a spread of `threshold`. At 0, none is.
    pub fn new(threshold: f64) -> Self {
        Self { kernel: KernelMap::new(8, 1.0, None), threshold: threshold as f32, categories: HashMap::new() }
    }

    /// Takes one object's views, and returns its spread.
    pub fn add<D: AsRef<[f32]>>(&mut self, category: &str, instance: &str, views: &[(Viewpoint, D)]) -> Result<f32> {
        let mut random = fastrand::Rng::with_seed(0);
        let signs: Vec<f32> = (0..length_of(views)?).map(|_| if random.bool() { 1.0 } else { -1.0 }).collect();
        let sketch = |descriptor: &[f32]| {
            let mut sketch = vec![0.0; SKETCH];
            for (values, signs) in descriptor.chunks(SKETCH).zip(signs.chunks(SKETCH)) {
                sketch.iter_mut().zip(values).zip(signs).for_each(|((sum, value), sign)| *sum += value * sign);
            }
            sketch
        };
        let views: Vec<_> = views.iter().map(|(view, descriptor)| (*view, sketch(descriptor.as_ref()))).collect();
        let circles = fit_circles(&self.kernel, &views, 1e-3)?;
        let spreads = circles.iter().map(|circle| self.spread(&circle.0));
        let spread = spreads.sum::<Result<f32>>()? / circles.len() as f32;
        if let Some(mean) = Mapping::mean(circles.into_iter().map(|circle| circle.0)) {
            let fresh = || Pool { mean: mean.clone(), spreads: HashMap::new() };
            let pool = self.categories.entry(category.into()).or_insert_with(fresh);
            pool.spreads.insert(instance.into(), spread);
            pool.mean.average_in(&mean, pool.spreads.len());
        }
        Ok(spread)
    }

    fn spread(&self, mapping: &Mapping) -> Result<f32> {
        const SAMPLES: usize = 16;
        let samples = (0..SAMPLES).map(|at| mapping.synthesise(&self.kernel, Azimuth::nth(at, SAMPLES).into()));
        let (energies, _) = eigen(&Dense::from_rows(SKETCH, samples).gram::<f64>())?;
        Ok((energies[1..].iter().sum::<f64>() / energies.iter().sum::<f64>().max(1e-30)).max(0.0) as f32)
    }

    /// Whether a whole category is degenerate.
    pub fn is_degenerate(&self, category: &str) -> bool {
        self.categories.get(category).is_some_and(|Pool { mean, spreads }| {
            let own = spreads.values().sum::<f32>() / spreads.len() as f32;
            let [shared, loose] = Self::POOLED.map(|multiple| multiple * self.threshold);
            own < self.threshold
                || (spreads.len() > 1 && own < loose && self.spread(mean).is_ok_and(|mean| mean < shared))
        })
    }

    /// Marks the degenerate objects of `manifold`, whose readings then say so.
    pub fn mark(&self, manifold: &mut Manifold) {
        let whole: Vec<bool> = manifold.categories.iter().map(|name| self.is_degenerate(name)).collect();
        for owner in &mut manifold.owners {
            let pool = self.categories.get(&manifold.categories[owner.category]);
            let spread = pool.zip(owner.instance.as_ref()).and_then(|(pool, name)| pool.spreads.get(name));
            owner.degenerate = whole[owner.category] || spread.is_some_and(|spread| *spread < self.threshold);
        }
    }
}
