//! The paper's "bunches": matches grouped by Neural Gas (Martinetz and Schulten, 1991).

use crate::turn::sift::Match;

/// The paper's `c`.
pub(in crate::turn) const CLUSTERS: usize = 6;
const STEPS: usize = 240;

/// A match as one vector: across and down in the first photo, then in the second.
type Unit = [[f32; 2]; 2];

pub(in crate::turn) struct Bunches {
    /// Each cluster's place in both photos. The first, which is as good as drawn at random, is the anchor.
    pub(in crate::turn) centres: [Unit; CLUSTERS],
    /// The cluster of each match.
    pub(in crate::turn) members: Vec<usize>,
}

pub(super) fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

/// The units' indices, nearest to `one` first.
fn ranked(units: &[Unit; CLUSTERS], one: &Match) -> [usize; CLUSTERS] {
    let distances = units.map(|unit| squared_distance(unit.as_flattened(), [one.from, one.to].as_flattened()));
    let mut order = std::array::from_fn(|index| index);
    order.sort_by(|a, b| distances[*a].total_cmp(&distances[*b]));
    order
}

impl Bunches {
    /// Clusters both ends of the matches at once, so that the clusters correspond. `None` with
    /// fewer than four matches, which is what a homography needs.
    pub(in crate::turn) fn new(matches: &[Match]) -> Option<Self> {
        let count = u32::try_from(matches.len()).ok().filter(|count| *count >= 4)?;
        let mut random = fastrand::Rng::with_seed(0);
        let mut draw = || &matches[random.u32(..count) as usize];
        let mut centres = [(); CLUSTERS].map(|()| draw()).map(|one| [one.from, one.to]);
        for step in 0..STEPS {
            // Every unit moves towards the sample, by less the lower it ranks. Both rates decay.
            let decayed = |first: f32, last: f32| first * (last / first).powf(step as f32 / STEPS as f32);
            let (mut pull, fall) = (decayed(0.5, 0.02), (-1.0 / decayed(CLUSTERS as f32 / 2.0, 0.1)).exp());
            let one = draw();
            for index in ranked(&centres, one) {
                let places = centres[index].as_flattened_mut().iter_mut();
                places
                    .zip([one.from, one.to].as_flattened())
                    .for_each(|(place, target)| *place += pull * (target - *place));
                pull *= fall;
            }
        }
        Some(Self { members: matches.iter().map(|one| ranked(&centres, one)[0]).collect(), centres })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_of_six_clumps() {
        let clump = |index: usize| [(index % 3) as f32 * 50.0, (index % 6 / 3) as f32 * 50.0 + (index / 6) as f32];
        let matches: Vec<Match> = (0..30)
            .map(|at| Match { from: clump(at), to: clump(at).map(|x| x + 7.0), growth: 1.0, upright: 1.0 })
            .collect();
        let Bunches { centres, members } = Bunches::new(&matches).unwrap();
        for (at, member) in members.iter().enumerate() {
            assert_eq!(members.iter().position(|other| other == member), Some(at % 6));
        }
        assert!(centres.iter().all(|[from, to]| (to[0] - from[0] - 7.0).abs() < 1e-3));
        assert!(Bunches::new(&matches[..3]).is_none());
    }
}
