//! RANSAC (Fischler and Bolles, 1981): the matches that agree with one motion.

use nalgebra::{Matrix3, Vector3};

use super::sift::Match;

const MOST_TRIALS: usize = 300;

/// The largest set of `matches` that `agrees` with a model that `fit` makes from `N` of them.
fn consensus<const N: usize, M>(
    matches: &[Match],
    fit: impl Fn([Match; N]) -> Option<M>,
    agrees: impl Fn(&M, &Match) -> bool,
) -> Vec<Match> {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut best, mut trials) = (Vec::new(), if matches.len() < N { 0 } else { MOST_TRIALS });
    let mut pool = matches.to_vec();
    for trial in 0.. {
        if trial >= trials {
            break;
        }
        (0..N).for_each(|at| pool.swap(at, random.u32(at as u32..matches.len() as u32) as usize));
        let Some(model) = fit(std::array::from_fn(|at| pool[at])) else { continue };
        if matches.iter().filter(|one| agrees(&model, one)).count() > best.len() {
            best = matches.iter().filter(|one| agrees(&model, one)).copied().collect();
            // Enough trials to have drawn a clean sample 999 times in 1,000.
            let clean = (best.len() as f32 / matches.len() as f32).powi(N as i32).min(0.5);
            trials = trials.min((0.001f32.ln() / (-clean).ln_1p()) as usize);
        }
    }
    best
}

fn point([x, y]: [f32; 2]) -> Vector3<f32> {
    Vector3::new(x, y, 1.0)
}

/// The matches that one homography carries to within `tolerance` pixels, as in the paper.
pub(super) fn by_homography(matches: &[Match], tolerance: f32) -> Vec<Match> {
    // The homography from the projective basis to four points.
    let from_basis = |[a, b, c, d]: [[f32; 2]; 4]| {
        let columns = Matrix3::from_columns(&[a, b, c].map(point));
        Some(columns * Matrix3::from_diagonal(&(columns.try_inverse()? * point(d))))
    };
    consensus(
        matches,
        |four| Some(from_basis(four.map(|one| one.to))? * from_basis(four.map(|one| one.from))?.try_inverse()?),
        |homography, one| {
            let carried = homography * point(one.from);
            (carried / carried.z - point(one.to)).norm() < tolerance
        },
    )
}

/// The matches that agree with a turn about an upright axis, seen from afar.
///
/// A point then moves sideways by an amount that depends on its depth, but its new height is a
/// linear function of its old height and its mean place across: an affine epipolar constraint.
/// Unlike a homography, that keeps the points off the dominant plane, which show the turn best.
/// `extent` is the object's size in the second picture, in pixels.
pub(super) fn by_epipolar_lines(matches: &[Match], extent: f32) -> Vec<Match> {
    let upright: Vec<Match> = matches.iter().filter(|one| one.upright > 0.75).copied().collect();
    let terms = |one: &Match| point([(one.from[0] + one.to[0]) / 2.0, one.from[1]]);
    consensus(
        &upright,
        |three: [Match; 3]| {
            let rows = Matrix3::from_rows(&three.map(|one| terms(&one).transpose()));
            let line = rows.try_inverse()? * Vector3::from(three.map(|one| one.to[1]));
            let sideways = three.iter().map(|one| one.to[0] - line.y * one.from[0]).sum::<f32>() / 3.0;
            (line.x.abs() < 0.6).then_some((line, sideways))
        },
        |(line, sideways), one| {
            (line.dot(&terms(one)) - one.to[1]).abs() < 0.02 * extent
                && (line.y * one.from[0] + sideways - one.to[0]).abs() < 0.25 * extent
                && (0.67..1.5).contains(&(one.growth / line.y))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points of a ball that turns by 20 degrees under a camera 25 degrees up, then 15 false matches.
    fn ball() -> Vec<Match> {
        let mut random = fastrand::Rng::with_seed(1);
        let seen = |azimuth: f32, latitude: f32| {
            let (across, depth) = (azimuth.sin() * latitude.cos(), azimuth.cos() * latitude.cos());
            [100.0 + 80.0 * across, 100.0 + 80.0 * (0.42 * depth - 0.91 * latitude.sin())]
        };
        let pair = |index| {
            let [a, b, c, d] = [(); 4].map(|()| random.f32() * 2.4 - 1.2);
            let to = if index < 40 { seen(a - 0.35, b) } else { seen(c, d) };
            Match { from: seen(a, b), to, growth: 1.0, upright: 1.0 }
        };
        (0..55).map(pair).collect()
    }

    #[test]
    fn epipolar_lines_keep_a_solid_whole_and_a_homography_keeps_part() {
        let matches = ball();
        let true_ones = |kept: &[Match]| kept.iter().filter(|one| matches[..40].contains(one)).count();
        let (solid, flat) = (by_epipolar_lines(&matches, 160.0), by_homography(&matches, 2.0));
        assert_eq!(true_ones(&solid), 40);
        assert!(solid.len() <= 42);
        assert!((10..38).contains(&true_ones(&flat)) && flat.len() <= true_ones(&flat) + 1);
    }

    #[test]
    fn too_few_or_coincident_matches_agree_on_nothing() {
        for matches in [&ball()[..2], &[ball()[0]; 9]] {
            assert!(by_epipolar_lines(matches, 160.0).is_empty() && by_homography(matches, 2.0).is_empty());
        }
    }
}
