use crate::manifold::solved::{MAX_AZIMUTHS, MAX_CENTRES};
use crate::manifold::{KernelMap, Pose};
use crate::{Error, Result};

/// How the bank is built and read out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Solver {
    /// A projector for each view (Eq. 5), then a classifier in the style space.
    View,
    /// A projector for each object (Eq. 6 and 7).
    Instance,
    /// A projector for each category, from the SVD of its objects' stacked mappings.
    Category,
    /// A few projectors for each category, by k-means on the Grassmannian.
    Grassmann,
    /// The inconsistent view that is nearest to a category's subspace (Eq. 4).
    Intersection,
    /// A baseline: alternating descent on the style and the view (Eq. 3).
    Iterative,
    /// A baseline: the nearest training photo.
    Nearest,
}

/// What tells the category from the style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Classifier {
    /// A linear SVM for each category against the rest.
    Svm,
    /// A vote among the nearest styles.
    Knn,
    /// The distance to each category's subspace.
    Subspace,
}

/// What becomes of views from several elevations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Elevations {
    /// Each is a viewing circle with its own mapping.
    Circles,
    /// An object's circles are averaged into one mapping.
    HeightMean,
    /// One mapping from the viewing sphere, which also predicts the elevation.
    Sphere,
}

/// How a manifold is learned. [`Settings::new`] gives the paper's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How the bank is built and read out.
    pub solver: Solver,
    /// For the view and iterative solvers.
    pub classifier: Classifier,
    /// How many styles vote under [`Classifier::Knn`].
    pub neighbours: usize,
    /// What becomes of several elevations.
    pub elevations: Elevations,
    /// The lowest and highest elevation that the sphere covers, in degrees.
    pub elevation_range: [f64; 2],
    /// Kernel centres round the circle, or round the sphere's equator.
    pub centres: usize,
    /// Each Gaussian's width, as a multiple of the centres' spacing.
    pub width: f64,
    /// The weight of each mapping's regulariser.
    pub smoothing: f64,
    /// Azimuths sampled round the circle.
    pub views: usize,
    /// The most dimensions of the style space. Without it, there is one for each mapping.
    pub dimensions: Option<usize>,
    /// Whether the style space is chosen to part the categories.
    pub supervised: bool,
    /// The most dimensions of a category's projector. Without it, 8 times the centres for the
    /// category solver, and as many as the centres for the Grassmann one.
    pub rank: Option<usize>,
    /// The most projectors that the Grassmann solver gives a category.
    pub clusters: usize,
    /// How the instance, category and Grassmann solvers find the view.
    pub pose: Pose,
    /// Bits for each of the bank's weights.
    pub bits: u32,
}

impl Solver {
    /// Whether its bank is of view-specific projectors.
    pub fn has_styles(self) -> bool {
        matches!(self, Self::View | Self::Intersection | Self::Iterative)
    }
}

impl Settings {
    /// The method as the paper has it, with this solver.
    pub fn new(solver: Solver) -> Self {
        Self {
            solver,
            classifier: Classifier::Svm,
            neighbours: 5,
            elevations: Elevations::Circles,
            elevation_range: [0.0, 90.0],
            centres: 15,
            width: 1.0,
            smoothing: 1e-3,
            views: if solver.has_styles() { 32 } else { 120 },
            dimensions: None,
            supervised: false,
            rank: None,
            clusters: 3,
            pose: Pose::Kernel,
            bits: 8,
        }
    }

    /// The kernel map that they ask for. Fails, naming the setting, if any is out of range.
    pub fn kernel(&self) -> Result<KernelMap> {
        let [low, high] = self.elevation_range;
        let ranges = [
            ("centres", self.centres as f64, 3.0, 180.0),
            ("views", self.views as f64, 2.0, MAX_AZIMUTHS as f64),
            ("width", self.width, 0.2, 4.0),
            ("smoothing", self.smoothing, 0.0, 1e3),
            ("dimensions", self.dimensions.unwrap_or(1) as f64, 1.0, 1e5),
            ("rank", self.rank.unwrap_or(1) as f64, 1.0, 1e5),
            ("clusters", self.clusters as f64, 1.0, 1e3),
            ("neighbours", self.neighbours as f64, 1.0, 1e3),
            ("bits", f64::from(self.bits), 4.0, 12.0),
            ("the lowest elevation", low, -90.0, 90.0),
            ("the highest elevation", high, low, 90.0),
        ];
        if let Some((name, value, least, most)) = ranges.iter().find(|range| !(range.2..=range.3).contains(&range.1)) {
            return Err(Error::Input(format!("{name} is {value}, which is not between {least} and {most}")));
        }
        let sphere = (self.elevations == Elevations::Sphere).then_some(self.elevation_range);
        let kernel = KernelMap::new(self.centres, self.width, sphere);
        if kernel.centres() > MAX_CENTRES {
            return Err(Error::Input(format!("the sphere would have over {MAX_CENTRES} centres: ask for fewer")));
        }
        Ok(kernel)
    }
}
