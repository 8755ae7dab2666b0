//! A lesson's views, cut out and each given its window.

use super::cutout::{Cutout, cut_out, is_blank};
use super::describe::{Stage, View, Windows, backdrop};
use super::fit::REACH_DEGREES;
use super::flow::{Blocks, Flow};
use super::lesson::{Lesson, Shot};
use crate::model::taught::Snapshot;
use crate::{Azimuth, Error, Hints, Model, Picture, Region, Result};

pub(super) struct Study<'a> {
    shots: &'a [Shot],
    cutouts: Vec<Cutout>,
    windows: Vec<Region>,
    /// Columns and rows of coarse cells.
    pub(super) grid: [usize; 2],
    pub(super) backdrops: Vec<Picture<'static>>,
}

impl<'a> Study<'a> {
    /// `model` says where the object is, if nothing else does. Fails if every view is blank.
    pub(super) fn of(model: &Model, lesson: &'a Lesson) -> Result<Self> {
        if lesson.pictures().all(is_blank) {
            return Err(Error::Input("there is no object to learn: the picture is all of one colour".into()));
        }
        let locate = |picture: &Picture<'_>| Some(model.predict_by_head(picture, Hints::default()).ok()?.region);
        let cutouts = cut_out(&lesson.shots, locate);
        let Windows { grid, regions } = Windows::round(&lesson.shots, &cutouts);
        let backdrops = (1..=3).flat_map(|seed| backdrop(grid, seed)).collect();
        Ok(Self { shots: &lesson.shots, cutouts, windows: regions, grid, backdrops })
    }

    pub(super) fn len(&self) -> usize {
        self.shots.len()
    }

    /// Made anew each time, since a long lesson's would fill the memory.
    pub(super) fn stage(&self, view: usize) -> Stage {
        Stage::new(&self.shots[view], &self.cutouts[view], self.windows[view], self.grid)
    }

    pub(super) fn snapshot(&self, view: usize, azimuth: Azimuth, side: f64) -> Snapshot {
        Snapshot::of(&self.shots[view].picture, self.cutouts[view].bounds, azimuth, side)
    }

    /// The `chosen` views, which are in order round the circle, and made-up ones across each wide
    /// gap. The mean of two descriptors far apart is not like the view between them.
    pub(super) fn filled_in(&self, chosen: &[usize], azimuths: &[Azimuth]) -> (Vec<View>, Vec<Azimuth>) {
        let mut filled = Vec::new();
        for (&at, &next) in chosen.iter().zip(chosen.iter().cycle().skip(1)) {
            let (first, gap) = (self.stage(at), azimuths[at].turn_to(azimuths[next]));
            filled.push((first.describe(&self.backdrops), azimuths[at]));
            if gap <= 15.5 || gap > 2.0 * REACH_DEGREES {
                continue;
            }
            // The object is as deep as it is wide a quarter turn away.
            let middle = azimuths[at].turned(gap / 2.0);
            let aside = chosen.iter().filter(|&&view| (azimuths[view].distance(middle) - 90.0).abs() < 25.0);
            let depths: Vec<f64> =
                aside.map(|&view| self.cutouts[view].bounds.width() / self.windows[view].width()).collect();
            let depth = first.window().width() * depths.iter().sum::<f64>() / depths.len().max(1) as f64;
            let second = self.stage(next);
            let flow = Flow::between(&Blocks::of(&first), &Blocks::of(&second), gap, 0.42 * depth);
            for &share in if gap > 31.0 { &[0.25, 0.5, 0.75][..] } else { &[0.5] } {
                let view = first.describe_between(&second, &flow, share, &self.backdrops);
                filled.push((view, azimuths[at].turned(gap * f64::from(share))));
            }
        }
        filled.sort_by(|a, b| a.1.degrees().total_cmp(&b.1.degrees()));
        filled.into_iter().unzip()
    }
}
