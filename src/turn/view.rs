//! One photo, made ready for comparing with others.

use super::plane::{Plane, luma};
use super::sift::{self, Keypoint};
use crate::kernel::LANES;
use crate::{Picture, Region, Result};

/// The longest side that a photo is kept at.
const LONGEST: f64 = 320.0;
/// The longest side that detail and change are looked for at.
const SKETCH: usize = 96;
/// The margin kept round a given box, as a share of its size.
const MARGIN: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct View {
    /// The part of the photo that is used, shrunk.
    pub(super) picture: Picture<'static>,
    /// That part, in pixels of the photo.
    area: Region,
    pub(super) keypoints: Vec<Keypoint>,
    /// The box round the picture's edges and texture, which on a plain background is the object's.
    /// `None` if the picture is blank.
    pub(super) detail: Option<Region>,
}

impl View {
    /// Fails if `region`, the object's box, is outside the photo.
    pub(super) fn new(photo: &Picture<'_>, region: Option<Region>) -> Result<Self> {
        let area = match region {
            Some(region) => photo.clip(photo.clip(region)?.grown(MARGIN))?,
            None => photo.frame(),
        };
        Ok(Self::of_area(photo, area))
    }

    /// All of a photo.
    pub(super) fn whole(photo: &Picture<'_>) -> Self {
        Self::of_area(photo, photo.frame())
    }

    fn of_area(photo: &Picture<'_>, area: Region) -> Self {
        let zoom = (LONGEST / longest_side(area)).min(1.0);
        let [width, height] = [area.width(), area.height()].map(|side| (side * zoom).round() as usize);
        let picture = photo.resample(area, width, height);
        let [across, down] = sketch(&picture).slopes();
        let edges = across.with(&down, |a, b| (a * a + b * b).sqrt());
        let strongest = edges.values.iter().copied().fold(0.0, f32::max);
        let detail = extent(&edges, (0.1 * strongest).max(4.0), picture.frame());
        Self { keypoints: sift::keypoints(&picture), detail, picture, area }
    }

    /// A place in the picture, in pixels of the photo.
    pub(super) fn in_photo(&self, [x, y]: [f32; 2]) -> [f64; 2] {
        [
            self.area.x() + f64::from(x) * self.area.width() / self.picture.width() as f64,
            self.area.y() + f64::from(y) * self.area.height() / self.picture.height() as f64,
        ]
    }

    /// A box in the picture, in pixels of the photo.
    pub(super) fn region_in_photo(&self, region: Region) -> Region {
        region.carried(self.picture.frame(), self.area)
    }

    /// The box round the detail, or else the whole picture.
    pub(super) fn object(&self) -> Region {
        self.detail.unwrap_or(self.picture.frame())
    }
}

pub(super) fn longest_side(region: Region) -> f64 {
    region.width().max(region.height())
}

/// The picture's brightness, small and a little blurred.
pub(super) fn sketch(picture: &Picture<'_>) -> Plane {
    let longest = picture.width().max(picture.height());
    let [width, height] = [picture.width(), picture.height()].map(|side| (side * SKETCH / longest).max(LANES));
    Plane::of(&picture.resized(width, height), luma).blurred(0.7)
}

/// The box round nearly all the values above `threshold`, when `plane` is laid over `frame`.
pub(super) fn extent(plane: &Plane, threshold: f32, frame: Region) -> Option<Region> {
    let (mut columns, mut rows) = (vec![0; plane.width], vec![0; plane.height]);
    for (y, row) in rows.iter_mut().enumerate() {
        for (column, value) in columns.iter_mut().zip(plane.row(y)) {
            *column += u32::from(*value > threshold);
            *row += u32::from(*value > threshold);
        }
    }
    let total: u32 = rows.iter().sum();
    let stray = |counts: &mut dyn Iterator<Item = &u32>| {
        let sums = counts.scan(0, |sum, count| Some(*sum + count).inspect(|next| *sum = *next));
        sums.take_while(|sum| *sum <= total / 200).count()
    };
    let edges = [
        stray(&mut columns.iter()),
        stray(&mut rows.iter()),
        plane.width - stray(&mut columns.iter().rev()),
        plane.height - stray(&mut rows.iter().rev()),
    ];
    Some(Region::from_edges(edges.map(|edge| edge as f64))?.carried(Region::of_size(plane.width, plane.height), frame))
}
