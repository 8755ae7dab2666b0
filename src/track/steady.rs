//! Smoothing that holds still at rest and keeps up with motion.

use crate::{Azimuth, Region};

/// The share of a gap that closes in `elapsed_ms`.
pub(super) fn closed(elapsed_ms: f64, half_life_ms: f64) -> f64 {
    1.0 - 0.5f64.powf(elapsed_ms / half_life_ms)
}

/// The share that closes of a gap `size` times as large as noise makes: slowly under 1, at once well over.
fn catching_up(size: f64, elapsed_ms: f64) -> f64 {
    const AT_REST_HALF_LIFE_MS: f64 = 1500.0;
    closed(elapsed_ms, AT_REST_HALF_LIFE_MS / (1.0 + size.powi(4)))
}

/// `shown` moved towards `target`, the shorter way round.
pub(super) fn azimuth(shown: Azimuth, target: Azimuth, elapsed_ms: f64) -> Azimuth {
    let gap = shown.turn_to(target);
    shown.turned(gap * catching_up(gap / 1.5, elapsed_ms))
}

/// `shown` with each edge moved towards `target`'s.
pub(super) fn region(shown: Region, target: Region, elapsed_ms: f64) -> Region {
    let (from, to, noise) = (shown.edges(), target.edges(), 0.025 * shown.area().sqrt());
    let edge = |at: usize| from[at] + (to[at] - from[at]) * catching_up((to[at] - from[at]) / noise, elapsed_ms);
    Region::from_edges(std::array::from_fn(edge)).unwrap_or(target)
}
