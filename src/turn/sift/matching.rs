//! Pairing the keypoints of two pictures.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};
use fearless_simd_macros::simd;

use super::Keypoint;
use super::describe::LENGTH;

/// A match's distance is at most this share of the next best's.
const RATIO: f32 = 0.85;

/// One place in both pictures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::turn) struct Match {
    pub(in crate::turn) from: [f32; 2],
    pub(in crate::turn) to: [f32; 2],
    /// How many times larger it is in the second picture.
    pub(in crate::turn) growth: f32,
    /// The cosine of the change in its direction.
    pub(in crate::turn) upright: f32,
}

/// The best and the next best similarity that a keypoint has met.
#[derive(Clone, Copy, Default)]
struct Nearest {
    index: usize,
    best: i32,
    next: i32,
}

impl Nearest {
    #[inline(always)]
    fn meet(&mut self, index: usize, similarity: i32) {
        if similarity > self.best {
            *self = Self { index, best: similarity, next: self.best };
        } else {
            self.next = self.next.max(similarity);
        }
    }
}

/// The keypoints that are each other's nearest, and clearly so.
pub(in crate::turn) fn matches(first: &[Keypoint], second: &[Keypoint]) -> Vec<Match> {
    let [forward, backward] = dispatch!(Level::new(), simd => nearest(simd, first, second));
    let distance = |similarity: i32| (LENGTH * LENGTH - similarity as f32).max(0.0).sqrt();
    let mut found: Vec<Match> = Vec::new();
    for (index, (from, there)) in first.iter().zip(forward).enumerate() {
        let (Some(to), Some(back)) = (second.get(there.index), backward.get(there.index)) else { break };
        let clear = distance(there.best) < RATIO * (distance(there.next) + distance(back.next)) / 2.0;
        // A place with several directions counts once.
        if back.index == index && clear && found.last().is_none_or(|last| last.from != from.at) {
            let (growth, upright) = (to.size / from.size, (to.angle - from.angle).cos());
            found.push(Match { from: from.at, to: to.at, growth, upright });
        }
    }
    found
}

#[simd]
fn nearest<S: Simd>(simd: S, first: &[Keypoint], second: &[Keypoint]) -> [Vec<Nearest>; 2] {
    let (mut forward, mut backward) = (vec![Nearest::default(); first.len()], vec![Nearest::default(); second.len()]);
    for (from, (one, there)) in first.iter().zip(&mut forward).enumerate() {
        for (to, (other, back)) in second.iter().zip(&mut backward).enumerate() {
            let mut sums = i32x16::splat(simd, 0);
            for (a, b) in one.descriptor.as_chunks().0.iter().zip(other.descriptor.as_chunks().0) {
                sums += i16x32::load_array_ref(simd, a).pairwise_dot_product(i16x32::load_array_ref(simd, b));
            }
            let similarity = sums.reduce_sum();
            there.meet(to, similarity);
            back.meet(from, similarity);
        }
    }
    [forward, backward]
}
