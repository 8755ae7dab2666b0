//! The read-outs: from the bank's coordinates to a category, an instance and a viewpoint.

use super::classifier::{StyleClassifier, distance_to};
use super::solved::{Inference, ReadOut, Styles};
use super::{Dense, Manifold, Pose, Viewpoint, dot};
use crate::{Error, Result};

/// What a descriptor is of, and from where it was seen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// An index into [`Manifold::categories`].
    pub category: usize,
    /// A score for each category, the higher the likelier.
    pub category_scores: Vec<f32>,
    /// The nearest training object of that category, if the solver tells them apart.
    pub instance: Option<String>,
    /// The best view, refined between the sampled ones.
    pub viewpoint: Viewpoint,
    /// A score for each of [`Manifold::views`].
    pub view_scores: Vec<f32>,
    /// Whether the object looks the same from every side, so that its azimuth means nothing.
    pub degenerate: bool,
    /// The paper's `s*`, if the solver has a style space.
    pub style: Option<Vec<f32>>,
    /// Which of the bank's projectors won.
    pub(crate) basis: usize,
}

/// Where the first of the highest scores is.
pub(crate) fn best(scores: &[f32]) -> usize {
    best_where(scores, |_| true)
}

fn best_where(scores: &[f32], allowed: impl Fn(usize) -> bool) -> usize {
    (0..scores.len())
        .filter(|at| allowed(*at))
        .reduce(|top, at| if scores[at] > scores[top] { at } else { top })
        .unwrap_or(0)
}

/// One descriptor on the bank, and what it says before a category is chosen.
struct Search<'a> {
    manifold: &'a Manifold,
    coordinates: Vec<f32>,
    /// For each basis.
    scores: Vec<f32>,
    /// The style-projected inconsistent views: every one for the intersection, else only the best.
    styles: Vec<Vec<f32>>,
}

impl<'a> Search<'a> {
    fn new(manifold: &'a Manifold, descriptor: &[f32]) -> Self {
        let coordinates = manifold.bank.coordinates(descriptor);
        let mut search =
            Self { manifold, scores: manifold.bank.energies(&coordinates), coordinates, styles: Vec::new() };
        match &manifold.read_out {
            ReadOut::Styles(space) => match space.inference {
                Inference::Energy => search.styles = vec![search.style(space, best(&search.scores))],
                Inference::Intersection => {
                    search.styles = (0..space.factors.len()).map(|at| search.style(space, at)).collect()
                }
                Inference::Iterative => search.iterate(space),
            },
            // A photo's opposite is no neighbour of it, so the sign counts.
            ReadOut::Photos(_) => search.scores.clone_from(&search.coordinates),
            ReadOut::Curves(..) => {}
        }
        search
    }

    fn on(&self, basis: usize) -> &[f32] {
        &self.coordinates[self.manifold.bank.span(basis)]
    }

    /// `V_i^+ z`.
    fn style(&self, space: &Styles, view: usize) -> Vec<f32> {
        space.factors[view].solve(self.on(view))
    }

    /// Descends Eq. 3 from the mean style until the view stands still. No step raises the error.
    fn iterate(&mut self, space: &Styles) {
        const MOST_STEPS: usize = 50;
        let owners = space.styles.height();
        let (mut style, mut view) = (space.styles.mix(&vec![1.0 / owners as f32; owners]), usize::MAX);
        for _ in 0..MOST_STEPS {
            // `|z|^2 - |z - V_i s|^2`.
            let gain = |(at, factor): (usize, &Dense)| {
                let synthesised = factor.apply(&style);
                2.0 * dot(&synthesised, self.on(at)) - dot(&synthesised, &synthesised)
            };
            self.scores = space.factors.iter().enumerate().map(gain).collect();
            if std::mem::replace(&mut view, best(&self.scores)) == view {
                break;
            }
            style = self.style(space, view);
        }
        self.styles = vec![style];
    }

    /// For the intersection, how near each inconsistent view comes to a category's subspace (Eq. 4).
    fn nearness(&self, space: &Styles, category: usize) -> Option<Vec<f32>> {
        let (Inference::Intersection, StyleClassifier::Subspaces(bases)) = (space.inference, &space.classifier) else {
            return None;
        };
        Some(self.styles.iter().map(|style| -distance_to(&bases[category], style)).collect())
    }

    fn category_scores(&self) -> Vec<f32> {
        let Manifold { categories, owners, read_out, .. } = self.manifold;
        if let ReadOut::Styles(space) = read_out {
            let nearest = |category| self.nearness(space, category).map(|scores| scores[best(&scores)]);
            let intersections: Option<Vec<f32>> = (0..categories.len()).map(nearest).collect();
            return intersections.unwrap_or_else(|| space.classify(&self.styles[0], owners, categories.len()));
        }
        let mut scores = vec![-1e9f32; categories.len()];
        owners
            .iter()
            .zip(&self.scores)
            .for_each(|(owner, score)| scores[owner.category] = scores[owner.category].max(*score));
        scores
    }

    /// The best of the category's owners, by a score for each owner.
    fn owner(&self, scores: &[f32], category: usize) -> usize {
        best_where(scores, |at| self.manifold.owners[at].category == category)
    }

    /// A score for each view of the grid, were the object of `category`.
    fn view_scores(&self, category: usize) -> Vec<f32> {
        let Manifold { owners, kernel, grid, read_out, .. } = self.manifold;
        match read_out {
            ReadOut::Styles(space) => self.nearness(space, category).unwrap_or_else(|| self.scores.clone()),
            ReadOut::Curves(pose, decoders) => {
                let basis = self.owner(&self.scores, category);
                let decoded = decoders[basis].apply(self.on(basis));
                let score = |at| {
                    let map = kernel.at(grid.view(at));
                    match pose {
                        Pose::Kernel => 2.0 * dot(&decoded, &map) - dot(&map, &map),
                        Pose::Synthesis => {
                            let synthesised = decoders[basis].mix(&map);
                            dot(&decoded, &map) / dot(&synthesised, &synthesised).sqrt().max(1e-20)
                        }
                    }
                };
                (0..grid.len()).map(score).collect()
            }
            ReadOut::Photos(views) => {
                let mut scores = vec![-1f32; grid.len()];
                for at in (0..views.len()).filter(|at| owners[*at].category == category) {
                    let step = (views[at].azimuth.degrees() / 360.0 * grid.azimuths as f64).round() as usize;
                    scores[step % grid.azimuths] = scores[step % grid.azimuths].max(self.scores[at]);
                }
                scores
            }
        }
    }
}

impl Manifold {
    /// Finds the category, instance and viewpoint of a descriptor. Fails if it has the wrong length.
    pub fn read(&self, descriptor: &[f32]) -> Result<Reading> {
        Ok(self.read_with(self.checked(descriptor)?, None, None))
    }

    /// The style-projected inconsistent view manifold: `V_i^+ z` for each of [`Self::views`].
    /// Fails unless the bank is of view-specific projectors.
    pub fn inconsistent_views(&self, descriptor: &[f32]) -> Result<Vec<Vec<f32>>> {
        let (space, search) = (self.style_space()?, Search::new(self, self.checked(descriptor)?));
        Ok((0..space.factors.len()).map(|view| search.style(space, view)).collect())
    }

    /// `V_i s` (Eq. 2): the descriptor of `style` at the `view`th of [`Self::views`].
    /// Fails unless the bank is of view-specific projectors.
    pub fn synthesise(&self, style: &[f32], view: usize) -> Result<Vec<f32>> {
        let factor = self.style_space()?.factors.get(view).filter(|factor| factor.columns == style.len());
        let factor = factor.ok_or_else(|| Error::Input("the style or the view is not this manifold's".into()))?;
        Ok(self.bank.combine(view, &factor.apply(style)))
    }

    pub(super) fn style_space(&self) -> Result<&Styles> {
        self.styles()
            .ok_or_else(|| Error::Input("only the view, intersection and iterative solvers keep a style space".into()))
    }

    fn checked<'a>(&self, descriptor: &'a [f32]) -> Result<&'a [f32]> {
        if descriptor.len() == self.dimensions() && descriptor.iter().all(|value| value.is_finite()) {
            return Ok(descriptor);
        }
        Err(Error::Input(format!("a descriptor must be {} finite numbers", self.dimensions())))
    }

    /// As [`Self::read`], averaged with the `mirrored` photo's descriptor, and of the `given` category.
    pub(crate) fn read_with(&self, descriptor: &[f32], mirrored: Option<&[f32]>, given: Option<usize>) -> Reading {
        let (search, mirrored) = (Search::new(self, descriptor), mirrored.map(|other| Search::new(self, other)));
        let average = |scores: &mut [f32], others: Vec<f32>| {
            scores.iter_mut().zip(others).for_each(|(score, other)| *score = 0.5 * (*score + other));
        };
        let mut category_scores = search.category_scores();
        if let Some(mirrored) = &mirrored {
            average(&mut category_scores, mirrored.category_scores());
        }
        let category = given.unwrap_or_else(|| best(&category_scores));
        let mut view_scores = search.view_scores(category);
        if let Some(mirrored) = &mirrored {
            let mut others = mirrored.view_scores(category);
            others.chunks_exact_mut(self.grid.azimuths).for_each(|ring| ring[1..].reverse());
            average(&mut view_scores, others);
        }

        let style = self.styles().map(|space| search.style(space, best(&view_scores)));
        let likenesses = self.styles().zip(style.as_ref()).map(|(space, style)| space.likenesses(style));
        let index = search.owner(likenesses.as_ref().unwrap_or(&search.scores), category);
        let owner = &self.owners[index];
        let viewpoint = match &self.read_out {
            ReadOut::Photos(views) => views[index],
            _ => self.grid.peak(&view_scores),
        };
        Reading {
            category,
            category_scores,
            instance: owner.instance.clone(),
            viewpoint: Viewpoint { elevation: viewpoint.elevation.or(owner.elevation), ..viewpoint },
            degenerate: owner.degenerate,
            basis: if style.is_some() { best(&view_scores) } else { index },
            view_scores,
            style,
        }
    }
}

impl crate::projector::Bank {
    /// `Q_i y`: the descriptor with these `coordinates` on one basis.
    pub(crate) fn combine(&self, basis: usize, coordinates: &[f32]) -> Vec<f32> {
        let value =
            |input| self.span(basis).zip(coordinates).map(|(at, by)| by * self.vectors().weight(at, input)).sum();
        (0..self.dimensions()).map(value).collect()
    }
}
