//! Learning a manifold from objects that arrive one at a time.

pub(crate) mod algebra;
mod banks;
mod grassmann;
mod mapping;
mod rank;
mod settings;
mod style;
#[cfg(test)]
mod tests;

use algebra::RunningSvd;
use banks::{Bases, Curves};
pub use mapping::{Mapping, circles};
pub use rank::RankAnalysis;
pub use settings::{Classifier, Elevations, Settings, Solver};
pub use style::StyleSpace;

use super::solved::{Owner, ReadOut};
use super::view::{Grid, levels};
use super::{KernelMap, Manifold, Viewpoint};
use crate::projector::normalise;
use crate::{Error, Result};

/// The most weights that a bank may have. It then takes 4 GB of memory to search.
const MAX_WEIGHTS: u64 = 2_000_000_000;

/// The most degrees between the sampled elevations of the sphere.
const ELEVATION_STEP: f64 = 20.0;

/// Builds a [`Manifold`] object by object. It keeps each object's mappings, never its views, and at
/// a fixed style dimension not even those.
///
/// ```
/// use viewfold::manifold::{Learner, Settings, Solver, Viewpoint};
/// use viewfold::Azimuth;
///
/// let seen = |size: f32, azimuth: Azimuth| {
///     let (sin, cos) = (azimuth.radians() as f32).sin_cos();
///     (Viewpoint::from(azimuth), [1.0, size, cos, sin, size * cos, size * sin])
/// };
/// let mut learner = Learner::new(Settings::new(Solver::View))?;
/// for (category, size) in [("cup", -1.0), ("jug", 1.0)] {
///     let views: Vec<_> = (0..24).map(|at| seen(size, Azimuth::nth(at, 24))).collect();
///     learner.add(category, None, &views)?;
/// }
/// let manifold = learner.finish()?;
/// let reading = manifold.read(&seen(0.9, Azimuth::new(100.0)?).1)?;
/// assert_eq!(manifold.categories()[reading.category], "jug");
/// assert!((reading.viewpoint.azimuth.degrees() - 100.0).abs() < 1.0);
/// # Ok::<(), viewfold::Error>(())
/// ```
pub struct Learner {
    settings: Settings,
    kernel: KernelMap,
    grid: Grid,
    categories: Vec<String>,
    /// Whose each mapping is or, for the nearest neighbour, each photo.
    owners: Vec<Owner>,
    /// The length of a descriptor, and what is kept of the objects so far.
    gathered: Option<(usize, Gathered)>,
}

enum Gathered {
    Styles(RunningSvd),
    Curves(Curves),
    Photos(Bases, Vec<Viewpoint>),
}

impl Learner {
    /// Fails, naming the setting, if any is out of range.
    pub fn new(settings: Settings) -> Result<Self> {
        let kernel = settings.kernel()?;
        let range = kernel.elevations.filter(|_| settings.solver != Solver::Nearest);
        let grid = Grid {
            azimuths: settings.views,
            elevations: range.map_or(Vec::new(), |range| levels(range, ELEVATION_STEP)),
        };
        Ok(Self { settings, kernel, grid, categories: Vec::new(), owners: Vec::new(), gathered: None })
    }

    /// Fails if `count` mappings (photos, for the nearest neighbour) of descriptors of `length`
    /// would make a bank past the limit.
    pub fn check_size(&self, count: usize, length: usize) -> Result<()> {
        let vectors = match self.settings.solver {
            Solver::Nearest => count,
            solver if solver.has_styles() => self.grid.len() * count.min(self.settings.dimensions.unwrap_or(count)),
            _ => self.kernel.centres() * count,
        };
        if vectors as u64 * length as u64 > MAX_WEIGHTS {
            return Err(Error::Data(format!(
                "the bank would have {vectors} vectors of {length} weights, past the limit of {MAX_WEIGHTS} weights: \
                 use the view solver with fewer style dimensions or views"
            )));
        }
        Ok(())
    }

    /// Takes all of one object's views, which may be any number at any viewpoints.
    ///
    /// Fails if a descriptor is not finite, or differs in length from any before it.
    pub fn add<D: AsRef<[f32]>>(
        &mut self,
        category: &str,
        instance: Option<&str>,
        views: &[(Viewpoint, D)],
    ) -> Result<()> {
        let length = mapping::length_of(views)?;
        if let Some((known, _)) = self.gathered.as_ref().filter(|gathered| gathered.0 != length) {
            return Err(Error::Data(format!("a descriptor has {length} values, and those before it had {known}")));
        }
        self.check_size(self.owners.len() + 1, length)?;
        let index = self.categories.iter().position(|known| known == category).unwrap_or(self.categories.len());
        let owner =
            |elevation| Owner { category: index, instance: instance.map(Into::into), elevation, degenerate: false };
        let (settings, kernel) = (&self.settings, &self.kernel);
        match &mut self.gathered.get_or_insert_with(|| (length, Gathered::new(settings, kernel, length))).1 {
            Gathered::Photos(bases, viewpoints) => {
                for (viewpoint, descriptor) in views {
                    let mut values = descriptor.as_ref().to_vec();
                    normalise(&mut values);
                    bases.push(&super::Dense { columns: length, values });
                    viewpoints.push(*viewpoint);
                    self.owners.push(owner(None));
                }
            }
            Gathered::Styles(svd) => {
                for (mapping, elevation) in mappings(settings, kernel, views)? {
                    svd.push(&mapping.coefficients.values)?;
                    self.owners.push(owner(elevation));
                }
            }
            Gathered::Curves(curves) => {
                for (mapping, elevation) in mappings(settings, kernel, views)? {
                    curves.push(settings, &owner(elevation), mapping)?;
                    self.owners.push(owner(elevation));
                }
            }
        }
        if index == self.categories.len() {
            self.categories.push(category.into());
        }
        Ok(())
    }

    /// Builds the bank and its read-out. Fails if there were no objects.
    pub fn finish(self) -> Result<Manifold> {
        let Self { settings, kernel, grid, categories, owners, gathered } = self;
        let (_, gathered) = gathered.ok_or_else(|| Error::Data("there are no objects to learn from".into()))?;
        if settings.solver == Solver::Intersection && categories.len() < 2 {
            return Err(Error::Data("the intersection solver needs two or more categories".into()));
        }
        let (bases, owners, read_out) = match gathered {
            Gathered::Photos(bases, viewpoints) => (bases, owners, ReadOut::Photos(viewpoints)),
            Gathered::Curves(curves) => curves.finish(&settings)?,
            Gathered::Styles(svd) => {
                let mut space = StyleSpace::from_svd(svd.finish()?, kernel.centres());
                if settings.supervised {
                    let labels: Vec<usize> = owners.iter().map(|owner| owner.category).collect();
                    space = space.supervised(&labels, settings.dimensions.unwrap_or(usize::MAX))?;
                }
                if settings.solver.has_styles() {
                    let (bases, styles) = banks::by_view(&settings, &space, &kernel, &grid, &owners)?;
                    (bases, owners, ReadOut::Styles(styles))
                } else {
                    let mut curves = Curves::default();
                    for (style, owner) in space.styles().zip(&owners) {
                        curves.push(&settings, owner, space.mapping(style))?;
                    }
                    curves.finish(&settings)?
                }
            }
        };
        let manifold = Manifold { categories, owners, kernel, grid, bank: bases.into_bank(settings.bits), read_out };
        manifold.check().map(|()| manifold)
    }
}

impl Gathered {
    fn new(settings: &Settings, kernel: &KernelMap, length: usize) -> Self {
        match settings.dimensions {
            _ if settings.solver == Solver::Nearest => Self::Photos(Bases::default(), Vec::new()),
            None if !settings.solver.has_styles() => Self::Curves(Curves::default()),
            wanted => {
                let wanted = wanted.unwrap_or(usize::MAX);
                // The discriminant needs more directions to choose among than it will keep.
                let rank = if settings.supervised { wanted.saturating_mul(4).max(128) } else { wanted };
                Self::Styles(RunningSvd::new(kernel.centres() * length, rank))
            }
        }
    }
}

/// An object's mappings, each with the elevation of its circle if it is one of several.
fn mappings<D: AsRef<[f32]>>(
    settings: &Settings,
    kernel: &KernelMap,
    views: &[(Viewpoint, D)],
) -> Result<Vec<(Mapping, Option<f64>)>> {
    if settings.elevations == Elevations::Sphere {
        if views.iter().any(|view| view.0.elevation.is_none()) {
            return Err(Error::Data("the viewing sphere needs an elevation for every view".into()));
        }
        return Ok(vec![(Mapping::fit(kernel, views, settings.smoothing)?, None)]);
    }
    let circles = mapping::fit_circles(kernel, views, settings.smoothing)?;
    if settings.elevations == Elevations::Circles && circles.len() > 1 {
        return Ok(circles);
    }
    Ok(Mapping::mean(circles.into_iter().map(|circle| circle.0)).into_iter().map(|mean| (mean, None)).collect())
}
