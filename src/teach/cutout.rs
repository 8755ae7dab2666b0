//! Telling the object from its background in each view, so that only the object is learned.

use super::lesson::Shot;
use super::{FEWEST_VIEWS, pooled};
use crate::{Picture, Region};

/// The longer side, in pixels, at which outlines are found.
const SIDE: f64 = 128.0;

/// The object in one view.
pub(super) struct Cutout {
    /// White on the object and black off it. It covers the view, at a size of its own.
    pub(super) matte: Picture<'static>,
    /// The box round the object, in the view's pixels.
    pub(super) bounds: Region,
}

/// One value for each pixel of a small copy of a view.
#[derive(Clone)]
pub(super) struct Plane {
    width: usize,
    pub(super) values: Vec<u8>,
}

/// Cuts the object out of each view. `locate` is asked only about a lone photo in clutter.
pub(super) fn cut_out(views: &[Shot], locate: impl Fn(&Picture<'_>) -> Option<Region>) -> Vec<Cutout> {
    let turning = views.len() >= FEWEST_VIEWS;
    let smalls: Vec<Picture<'_>> = views.iter().map(|view| shrunk(&view.picture)).collect();
    let given = |view: &Shot, small: &Picture<'_>| Some(view.region?.carried(view.picture.frame(), small.frame()));
    let backdrop = |(view, small): (&Shot, _)| Backdrop::of(small, turning && view.region.is_some());
    let backdrops: Vec<Option<Backdrop>> = views.iter().zip(&smalls).map(backdrop).collect();
    let plain = 2 * backdrops.iter().flatten().count() >= views.len();
    let swept = if turning && !plain { swept(&smalls) } else { None };
    let room = |(view, small): (&Shot, &Picture<'_>)| {
        let guess = || match (plain || swept.is_some(), turning) {
            (true, _) => None,
            // Whoever films an object keeps it near the middle.
            (false, true) => Some(small.frame().grown(-0.05)),
            (false, false) => Some(locate(&view.picture)?.carried(view.picture.frame(), small.frame()).grown(0.06)),
        };
        room(small, given(view, small).or_else(guess).unwrap_or(small.frame()), swept.as_ref())
    };
    let rooms: Vec<Plane> = views.iter().zip(&smalls).map(room).collect();
    let rough = |((small, room), backdrop): ((_, _), Option<Backdrop>)| match backdrop.filter(|_| plain) {
        Some(backdrop) => backdrop.cut(small),
        None => stand_out(small, room, swept.is_none()),
    };
    let mut planes: Vec<Plane> = smalls.iter().zip(&rooms).zip(backdrops).map(rough).collect();
    if turning && !plain {
        pooled::sharpen(&smalls, &mut planes, &rooms, swept.is_some());
    }
    let cut = |((view, small), mut plane): ((&Shot, &Picture<'_>), Plane)| {
        let given = given(view, small);
        plane.keep(given.map_or(small.frame(), |given| given.grown(0.02)));
        plane.keep_main();
        let bounds = plane.bounds().unwrap_or_else(|| {
            plane.values.fill(255);
            plane.keep(given.unwrap_or(small.frame()));
            given.unwrap_or(small.frame())
        });
        let (width, height) = (small.width(), small.height());
        Cutout {
            matte: Picture::from_fn(width, height, |x, y| [plane.values[y * width + x]; 3]),
            bounds: bounds.carried(small.frame(), view.picture.frame()),
        }
    };
    views.iter().zip(&smalls).zip(planes).map(cut).collect()
}

/// Whether there is nothing at all to see.
pub(super) fn is_blank(picture: &Picture<'_>) -> bool {
    picture.pixels().iter().all(|&pixel| difference(pixel, picture.pixels()[0]) < 8)
}

fn shrunk(picture: &Picture<'_>) -> Picture<'static> {
    let scale = SIDE / picture.width().max(picture.height()) as f64;
    let [width, height] = [picture.width(), picture.height()].map(|side| ((side as f64 * scale) as usize).max(8));
    picture.resized(width, height)
}

pub(super) fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The outermost of `values`, which are in rows of `width`.
fn edge<T: Copy>(values: &[T], width: usize) -> impl Iterator<Item = T> {
    let sides = values.chunks_exact(width).flat_map(move |row| [&row[0], &row[width - 1]]);
    sides.chain(&values[..width]).chain(&values[values.len() - width..]).copied()
}

/// The value that `share` of `values` are under. There is at least one.
fn quantile(mut values: Vec<u8>, share: f64) -> u8 {
    let at = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable(at).1
}

/// A background of one colour.
struct Backdrop {
    colour: [u8; 4],
    /// How far the background strays from that colour.
    noise: u8,
}

impl Backdrop {
    /// The backdrop, if most of the picture's edge is of one colour, or nearly all of it if the
    /// object is known to keep `clear` of the edge.
    fn of(picture: &Picture<'_>, clear: bool) -> Option<Self> {
        let edge: Vec<[u8; 4]> = edge(picture.pixels(), picture.width()).collect();
        let colour = std::array::from_fn(|channel| quantile(edge.iter().map(|pixel| pixel[channel]).collect(), 0.5));
        let stray = |share| quantile(edge.iter().map(|&pixel| difference(pixel, colour)).collect(), share);
        let noise = stray(0.7);
        (noise <= 12 && (!clear || stray(0.95) <= 32)).then_some(Self { colour, noise })
    }

    /// Whatever is of another colour. The backdrop shows through a handle or a wheel.
    fn cut(&self, picture: &Picture<'_>) -> Plane {
        let from = 2.0 * f32::from(self.noise) + 8.0;
        let alpha = |&pixel| ((f32::from(difference(pixel, self.colour)) - from) * 255.0 / 12.0) as u8;
        Plane { width: picture.width(), values: picture.pixels().iter().map(alpha).collect() }
    }
}

/// Where something moved in front of a still background, filled in along each row, since the middle
/// of a plain object hardly changes as it turns. `None` if the background moves too,
/// or whoever holds the object does.
fn swept(views: &[Picture<'_>]) -> Option<Plane> {
    let first = views.first().filter(|first| views.iter().all(|view| view.frame() == first.frame()))?;
    let spread: Vec<&Picture<'_>> = views.iter().step_by(views.len().div_ceil(24)).collect();
    let moves = |at: usize| {
        let changed = |(index, view): (usize, &&Picture<'_>)| {
            difference(view.pixels()[at], spread[(index + spread.len() / 4) % spread.len()].pixels()[at]) > 20
        };
        5 * spread.iter().enumerate().filter(|&pair| changed(pair)).count() >= spread.len()
    };
    let (width, height) = (first.width(), first.height());
    let mut values: Vec<u8> = (0..width * height).map(|at| 255 * u8::from(moves(at))).collect();
    let moving = edge(&values, width).filter(|&value| value > 0).count();
    if 100 * moving > 3 * 2 * (width + height) {
        return None;
    }
    for row in values.chunks_exact_mut(width) {
        let solid = |run: &[u8]| run.iter().all(|&value| value > 0);
        let span = row.windows(3).position(solid).zip(row.windows(3).rposition(solid));
        row.fill(0);
        if let Some((start, end)) = span {
            row[start..end + 3].fill(255);
        }
    }
    let share = values.iter().filter(|&&value| value > 0).count() as f64 / values.len() as f64;
    (0.02..0.8).contains(&share).then_some(Plane { width, values })
}

/// Where the object may be: `within` and `swept`, and not on the picture's edge.
fn room(picture: &Picture<'_>, within: Region, swept: Option<&Plane>) -> Plane {
    let (width, height) = (picture.width(), picture.height());
    let mut room = Plane { width, values: swept.map_or(vec![255; width * height], |swept| swept.values.clone()) };
    let inner = Region::from_edges([1.0, 1.0, width as f64 - 1.0, height as f64 - 1.0]);
    room.keep(inner.and_then(|inner| inner.intersection(within)).unwrap_or(within));
    room
}

/// The object in clutter: what is walled off by edges from all outside its `room`, by the minimum
/// barrier distance of Zhang et al. (ICCV 2015). If it is `centred`, the middle belongs to it in any case.
fn stand_out(picture: &Picture<'_>, room: &Plane, centred: bool) -> Plane {
    let (width, pixels) = (picture.width(), picture.pixels());
    // For each pixel, the range of colours along the easiest path to it from the background.
    let mut barriers: Vec<u8> = room.values.clone();
    let mut ranges: Vec<[[u8; 4]; 2]> = pixels.iter().map(|&pixel| [pixel; 2]).collect();
    for pass in 0..4 {
        for step in 0..pixels.len() {
            let at = if pass % 2 == 0 { step } else { pixels.len() - 1 - step };
            for offset in [1, width] {
                let from = if pass % 2 == 0 { at.wrapping_sub(offset) } else { at + offset };
                if barriers.get(from).is_some_and(|&barrier| barrier < barriers[at]) {
                    let [low, high] = ranges[from];
                    let low = std::array::from_fn(|channel| low[channel].min(pixels[at][channel]));
                    let high = std::array::from_fn(|channel| high[channel].max(pixels[at][channel]));
                    if difference(low, high) < barriers[at] {
                        (barriers[at], ranges[at]) = (difference(low, high), [low, high]);
                    }
                }
            }
        }
    }
    let Some(bounds) = room.bounds() else { return Plane { width, values: room.values.clone() } };
    let inside = barriers.iter().zip(&room.values).filter(|(_, room)| **room > 0).map(|(barrier, _)| *barrier);
    let wall = (f32::from(quantile(inside.collect(), 0.8)) * 0.45).max(12.0);
    let alpha = |(at, &barrier): (usize, &u8)| {
        let central = centred && room.off_centre(at, bounds) < 0.5;
        if central { 255 } else { ((f32::from(barrier) / wall - 0.75) * 510.0) as u8 }
    };
    Plane { width, values: barriers.iter().enumerate().map(alpha).collect() }
}

impl Plane {
    /// How far a pixel is from the centre of `bounds`: 1 on the ellipse that fills them.
    pub(super) fn off_centre(&self, at: usize, bounds: Region) -> f64 {
        let x = (((at % self.width) as f64 + 0.5 - bounds.x()) / bounds.width() - 0.5) * 2.0;
        let y = (((at / self.width) as f64 + 0.5 - bounds.y()) / bounds.height() - 0.5) * 2.0;
        (x * x + y * y).sqrt()
    }

    /// Clears all that is outside `region`.
    fn keep(&mut self, region: Region) {
        let [left, top, right, bottom] = region.edges();
        for (at, value) in self.values.iter_mut().enumerate() {
            let (x, y) = ((at % self.width) as f64 + 0.5, (at / self.width) as f64 + 0.5);
            if x < left || x > right || y < top || y > bottom {
                *value = 0;
            }
        }
    }

    /// Clears the blots that are neither large nor next to the largest.
    fn keep_main(&mut self) {
        let (width, mut left) = (self.width, self.values.clone());
        let mut blots: Vec<(Vec<usize>, Region)> = Vec::new();
        for seed in (0..left.len()).filter(|&at| self.values[at] > 0) {
            let (mut blot, mut open, mut edges) = (Vec::new(), vec![seed], [f64::MAX, f64::MAX, 0.0, 0.0]);
            while let Some(at) = open.pop() {
                if left.get_mut(at).map(std::mem::take).is_some_and(|value| value > 0) {
                    let (x, y) = (at % width, at / width);
                    open.extend([
                        at.wrapping_sub(width),
                        at + width,
                        at - usize::from(x > 0),
                        at + usize::from(x + 1 < width),
                    ]);
                    let (x, y) = (x as f64, y as f64);
                    edges = [edges[0].min(x), edges[1].min(y), edges[2].max(x + 1.0), edges[3].max(y + 1.0)];
                    blot.push(at);
                }
            }
            blots.extend(Region::from_edges(edges).map(|bounds| (blot, bounds)));
        }
        let Some((most, main)) = blots.iter().map(|(blot, bounds)| (blot.len(), *bounds)).max_by_key(|blot| blot.0)
        else {
            return;
        };
        for (blot, bounds) in blots {
            if 2 * blot.len() < most && bounds.intersection(main.grown(0.04)).is_none() {
                blot.into_iter().for_each(|at| self.values[at] = 0);
            }
        }
    }

    /// The box round all but a few stray pixels, unless there is next to nothing.
    pub(super) fn bounds(&self) -> Option<Region> {
        let (mut columns, mut rows) = (vec![0.0; self.width], vec![0.0; self.values.len() / self.width]);
        for (at, &value) in self.values.iter().enumerate() {
            columns[at % self.width] += f64::from(value);
            rows[at / self.width] += f64::from(value);
        }
        let total: f64 = rows.iter().sum();
        let margin = |sums: &mut dyn Iterator<Item = &f64>| {
            let mut left = 0.004 * total;
            let cleared = sums.map_while(|&sum| {
                let share = (left > 0.0).then(|| (left / sum).min(1.0));
                left -= sum;
                share
            });
            cleared.sum::<f64>()
        };
        let [right, bottom] = [&columns, &rows].map(|sums| sums.len() as f64 - margin(&mut sums.iter().rev()));
        Region::from_edges([margin(&mut columns.iter()), margin(&mut rows.iter()), right, bottom])
            .filter(|_| total > 0.004 * 255.0 * self.values.len() as f64)
    }
}
