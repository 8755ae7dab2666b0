//! Finding taught objects: a sweep of coarse windows over a pyramid, then fine ones near the best.

use super::best;
use super::cells::Cells;
use super::compare::summit;
use crate::model::taught::{Taught, TaughtObject};
use crate::{Picture, Region};

/// How many sizes of object the sweep tries.
pub(crate) const LEVELS: usize = 10;

/// How many of the sweep's windows are looked at closely.
const MOST_LEADS: usize = 4;

/// One object, as well as it could be matched in one place.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    /// Its place among the taught objects.
    pub(crate) object: usize,
    pub(crate) window: Region,
    /// The score of each of its poses. 1 is a perfect match.
    pub(crate) scores: Vec<f32>,
    /// By how much the highest of them passes the object's threshold.
    pub(crate) score: f32,
    /// What is given back of its penalty for being small, once it has beaten its rivals.
    pub(crate) allowance: f32,
}

impl Sighting {
    /// Above 0, it is more likely the object than not.
    pub(crate) fn margin(&self) -> f32 {
        self.score + self.allowance
    }
}

/// Where an object may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub(crate) object: usize,
    pub(crate) window: Region,
    pub(crate) score: f32,
}

impl Taught {
    /// The `wanted` objects that best match in the picture, or that best fill `region`, best first.
    pub(crate) fn find(
        &self,
        picture: &Picture<'_>,
        region: Option<Region>,
        wanted: impl Fn(&TaughtObject) -> bool + Copy,
    ) -> Vec<Sighting> {
        /// The search has no use for more pixels than the square of this.
        const SIDE: f64 = 400.0;
        let (area, levels) = region.map_or((picture.frame(), LEVELS), |region| (region, 6));
        let shrink = SIDE / area.area().sqrt();
        if shrink > 0.7 {
            return self.search(picture, area, levels, wanted);
        }
        let shown = area.grown(0.5).intersection(picture.frame()).unwrap_or(area);
        let small = picture.resample(shown, (shown.width() * shrink) as usize, (shown.height() * shrink) as usize);
        let mut sightings = self.search(&small, area.carried(shown, small.frame()), levels, wanted);
        sightings.iter_mut().for_each(|sighting| sighting.window = sighting.window.carried(small.frame(), shown));
        sightings
    }

    /// The `wanted` objects that best match some part of `area` at the first `levels` sizes, best first.
    fn search(
        &self,
        picture: &Picture<'_>,
        area: Region,
        levels: usize,
        wanted: impl Fn(&TaughtObject) -> bool + Copy,
    ) -> Vec<Sighting> {
        let mut leads: Vec<Lead> = (0..levels).flat_map(|level| self.sweep(picture, area, level, wanted)).collect();
        leads.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut kept: Vec<Lead> = Vec::new();
        for lead in leads {
            let repeats = |other: &Lead| other.object == lead.object && other.window.overlap(lead.window) > 0.6;
            let contends = kept.first().is_none_or(|best| lead.score > best.score - 0.25);
            if kept.len() < MOST_LEADS && contends && !kept.iter().any(repeats) {
                kept.push(lead);
            }
        }
        let mut sightings: Vec<Sighting> =
            kept.iter().map(|lead| self.follow(picture, area, lead.object, lead.window, 0.1)).collect();
        sightings.sort_by(|a, b| b.score.total_cmp(&a.score));
        let top = sightings.first().map_or(0.0, |first| first.score);
        for sighting in sightings.iter_mut().take(2).filter(|sighting| sighting.score > top - 0.12) {
            for step in [0.07, 0.04] {
                let closer = self.follow(picture, area, sighting.object, sighting.window, step);
                if closer.score > sighting.score {
                    *sighting = closer;
                }
            }
        }
        sightings.sort_by(|a, b| b.score.total_cmp(&a.score));
        sightings
    }

    /// Each `wanted` object's best window in `area` at one size. At level 0 the object more than
    /// fills the area, and at the last it is about a third as wide.
    pub(crate) fn sweep(
        &self,
        picture: &Picture<'_>,
        area: Region,
        level: usize,
        wanted: impl Fn(&TaughtObject) -> bool,
    ) -> Vec<Lead> {
        let side = area.area().sqrt().max(area.width().max(area.height()) / 3.0);
        let cell = side / (4.2 * 1.2f64.powi(level as i32));
        // One cell more all round, for the outline of an object that touches the edge.
        let [columns, rows] = [area.width(), area.height()].map(|length| (length / cell).round() as usize + 2);
        let covered = centred(area, columns as f64 * cell, rows as f64 * cell);
        let cells = Cells::of(picture, covered, columns, rows);
        let lead = |(index, object): (usize, &TaughtObject)| {
            let size = [object.coarse.columns, object.coarse.rows];
            // A window is wider than a narrow view, which may itself be at the edge.
            let overhang = [0, 1].map(|axis| {
                let least = object.poses.iter().map(|pose| pose.extent[axis]).fold(1.0, f32::min);
                (size[axis] as f32 * (1.0 - least) / 2.0 - 0.5) as usize
            });
            let peak = object.coarse.sweep(&cells, overhang, (size[0] * size[1]) as f64 * cell * cell / area.area())?;
            Some(Lead {
                object: index,
                window: placed(covered, cell, peak.corner, size),
                score: peak.score - self.threshold(index),
            })
        };
        self.objects.iter().enumerate().filter(|(_, object)| wanted(object)).filter_map(lead).collect()
    }

    /// The object's best match within a fine cell or so of `window`, and a share `step` of its size.
    pub(crate) fn follow(
        &self,
        picture: &Picture<'_>,
        area: Region,
        object: usize,
        window: Region,
        step: f64,
    ) -> Sighting {
        let fine = &self.objects[object].fine;
        let (size, reach) = ([fine.columns, fine.rows], if step > 0.08 { 2 } else { 1 });
        let [columns, rows] = size.map(|cells| cells + 2 * reach);
        let cell = |scale: f64| window.width() / fine.columns as f64 * (scale * step).exp();
        let share = |scale: f64| window.area() * (2.0 * scale * step).exp() / area.area();
        let tries = [-1.0, 0.0, 1.0].map(|scale| {
            let covered = centred(window, columns as f64 * cell(scale), rows as f64 * cell(scale));
            let peak = fine.sweep(&Cells::of(picture, covered, columns, rows), [0, 0], share(scale));
            peak.map_or((-1.0, window), |peak| (peak.score, placed(covered, cell(scale), peak.corner, size)))
        });
        let (scale, _) = summit(tries.map(|(score, _)| score));
        let nearest = tries[(scale.round() + 1.0) as usize].1;
        let window = centred(nearest, fine.columns as f64 * cell(scale), fine.rows as f64 * cell(scale));
        let handicaps = fine.handicaps(share(scale));
        let scores = fine.scores(&Cells::of(picture, window, fine.columns, fine.rows).values, &handicaps);
        let (score, [_, penalty]) = (scores[best(&scores)] - self.threshold(object), handicaps[best(&scores)]);
        Sighting { object, window, scores, score, allowance: 0.7 * penalty }
    }

    /// The score that an object must reach. The more objects there are, the likelier is a lookalike.
    fn threshold(&self, object: usize) -> f32 {
        self.objects[object].threshold + 0.045 * (self.objects.len() as f32).ln()
    }
}

/// The box of this size with the same centre as `region`.
pub(crate) fn centred(region: Region, width: f64, height: f64) -> Region {
    let (x, y) = (region.x() + (region.width() - width) / 2.0, region.y() + (region.height() - height) / 2.0);
    Region::from_edges([x, y, x + width, y + height]).unwrap_or(region)
}

/// The window of `size` cells from `corner`, in a grid of cells that covers `covered`.
fn placed(covered: Region, cell: f64, corner: [f64; 2], size: [usize; 2]) -> Region {
    let (x, y) = (covered.x() + corner[0] * cell, covered.y() + corner[1] * cell);
    Region::from_edges([x, y, x + size[0] as f64 * cell, y + size[1] as f64 * cell]).unwrap_or(covered)
}
