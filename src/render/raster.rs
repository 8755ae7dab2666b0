//! Finding the nearest triangle at each pixel.

use super::Vector;
use super::mesh::Triangle;

/// What is seen at one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    /// The reciprocal of the depth: 0 where nothing is seen.
    pub(super) nearness: f32,
    pub(super) triangle: u32,
    /// How much each corner counts at this point of the surface, times `nearness`.
    pub(super) shares: [f32; 3],
}

/// `points` are in pixels, with the reciprocal of the depth third.
pub(super) fn rasterise(points: &[Vector], triangles: &[Triangle], width: usize, height: usize) -> Vec<Hit> {
    let mut hits = vec![Hit::default(); width * height];
    for (index, triangle) in triangles.iter().enumerate() {
        let [a, b, c] = triangle.corners.map(|corner| points[corner as usize]);
        let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        // The pixels whose centres lie between two bounds.
        let span = |low: f32, high: f32, count: usize| (low + 0.4999) as usize..((high + 0.5001) as usize).min(count);
        let rows = span(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), height);
        if rows.is_empty() || area.abs() < 1e-6 {
            continue;
        }
        // A corner's share is linear in the place: per pixel across, per pixel down, and at `a`.
        let slopes = [(b, c, 1.0), (c, a, 0.0), (a, b, 0.0)]
            .map(|(from, to, at)| [(from.y - to.y) / area, (to.x - from.x) / area, at]);
        for y in rows {
            let starts = slopes.map(|[_, down, at]| at + down * (y as f32 + 0.5 - a.y));
            let (mut left, mut right) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
            for ([across, ..], start) in slopes.into_iter().zip(starts) {
                if across > 0.0 {
                    left = left.max(a.x - start / across);
                } else if across < 0.0 {
                    right = right.min(a.x - start / across);
                }
            }
            for x in span(left, right, width) {
                let share = |corner: usize, point: Vector| {
                    (starts[corner] + slopes[corner][0] * (x as f32 + 0.5 - a.x)).clamp(0.0, 1.0) * point.z
                };
                let shares = [share(0, a), share(1, b), share(2, c)];
                let (nearness, hit) = (shares[0] + shares[1] + shares[2], &mut hits[y * width + x]);
                if nearness > hit.nearness {
                    *hit = Hit { nearness, triangle: index as u32, shares };
                }
            }
        }
    }
    hits
}
