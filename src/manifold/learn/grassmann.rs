//! k-means on the Grassmannian, whose points are subspaces.

use super::algebra::RunningSvd;
use crate::Result;
use crate::manifold::{Dense, best, dot};

/// The sum of the squared cosines of the principal angles. The chordal distance falls as it rises.
fn affinity(a: &Dense, b: &Dense) -> f32 {
    let cosines = a.against(b).values;
    dot(&cosines, &cosines)
}

/// Groups orthonormal `bases` into at most `clusters`. Gives each group's members and its mean: the
/// subspace of at most `rank` dimensions that is nearest to them in chordal distance.
pub(super) fn k_means(bases: &[&Dense], clusters: usize, rank: usize) -> Result<Vec<(Vec<usize>, Dense)>> {
    const MOST_ROUNDS: usize = 10;
    // Each further seed is the subspace farthest from those before it.
    let (mut means, mut farness) = (Vec::new(), vec![0f32; bases.len()]);
    while means.len() < clusters.min(bases.len()) {
        let seed = bases[best(&farness)];
        farness.iter_mut().zip(bases).for_each(|(farness, basis)| *farness = farness.min(-affinity(basis, seed)));
        means.push(seed.clone());
    }
    let mut groups = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut sorted = vec![Vec::new(); means.len()];
        for (at, basis) in bases.iter().enumerate() {
            sorted[best(&means.iter().map(|mean| affinity(basis, mean)).collect::<Vec<_>>())].push(at);
        }
        sorted.retain(|group| !group.is_empty());
        if sorted == groups {
            break;
        }
        groups = sorted;
        let mean = |group: &Vec<usize>| {
            let mut svd = RunningSvd::new(bases[0].columns, rank);
            group.iter().try_for_each(|at| svd.push(&bases[*at].values))?;
            Ok(svd.finish()?.factored().0)
        };
        means = groups.iter().map(mean).collect::<Result<_>>()?;
    }
    Ok(groups.into_iter().zip(means).collect())
}
