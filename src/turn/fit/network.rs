//! Training the [`Network`].

use fastrand::Rng;

use super::lessons::Lesson;
use crate::Progress;
use crate::fit::descent::{Layers, Step, batches};
use crate::kernel::softmax;
use crate::turn::evidence::{POINT, SUMMARY};
use crate::turn::network::{HEAD, HEADS, Network, POOLED, TURNS, degrees, pool};

const BATCH: usize = 64;
/// Points drawn from each way at each step. Fewer than there are is quicker, and keeps the network
/// from leaning on any one.
const DRAWN: usize = 40;
/// The target is a Gaussian this wide, so that the 5° steps of a turntable are not learned.
const BLUR_DEGREES: f32 = 2.0;

/// Minimises cross-entropy over `steps` batches. Each pair is mirrored and swapped at random.
pub(in crate::turn) fn train(lessons: &[Lesson], steps: usize, progress: &dyn Progress, random: &mut Rng) -> Network {
    let mut points = Layers::new(&[POINT, 64, 64, HEADS * HEAD], random);
    let mut pair = Layers::new(&[2 * POOLED, 128, 64, TURNS + 1], random);
    let usable = lessons.iter().filter(|lesson| lesson.ways.iter().all(|way| !way.points.is_empty()));
    for (index, batch) in batches(usable.collect(), BATCH, random.fork()).take(steps).enumerate() {
        let step = Step { index, count: steps, rate: 0.004, decay: 0.05 };
        let (mut inputs, mut summaries, mut turns) = (Vec::new(), Vec::<[f32; SUMMARY]>::new(), Vec::new());
        for lesson in batch {
            let (mirrored, swapped) = (random.bool(), random.bool());
            for way in [swapped, !swapped].map(|back| &lesson.ways[usize::from(back)]) {
                // One from each of equal stretches of the points, so that all of the object is seen.
                let count = way.points.len();
                (0..DRAWN)
                    .for_each(|at| inputs.extend(way.point((at * count + random.usize(..count)) / DRAWN, mirrored)));
                summaries.push(way.summary(mirrored));
            }
            turns.push(lesson.turn.map(|turn| if mirrored == swapped { turn } else { -turn }));
        }
        points.learn(&inputs, step, false, |outputs| {
            let mut ways: Vec<_> = outputs.as_chunks_mut().0.chunks_mut(DRAWN).collect();
            let pooled: Vec<_> = ways.iter_mut().zip(summaries).map(|(way, summary)| pool(way, summary)).collect();
            let gradient = pair.learn(pooled.as_flattened(), step, true, |scores| {
                scores.chunks_mut(TURNS + 1).zip(turns).for_each(|(scores, turn)| blame(scores, turn));
            });
            for ((way, pooled), gradient) in ways.into_iter().zip(&pooled).zip(gradient.chunks(POOLED)) {
                way.iter_mut().for_each(|output| blame_point(output, pooled, gradient));
            }
        });
        progress.advance();
    }
    Network { points: points.quantise(8), pair: pair.quantise(8) }
}

/// Replaces a pair's scores with the loss's gradient at them.
fn blame(scores: &mut [f32], turn: Option<f32>) {
    scores[TURNS] = 1.0 / (1.0 + (-scores[TURNS].clamp(-20.0, 20.0)).exp()) - f32::from(turn.is_none());
    let scores = &mut scores[..TURNS];
    let Some(turn) = turn else { return scores.fill(0.0) };
    let mut target: [f32; TURNS] = std::array::from_fn(|at| -0.5 * ((degrees(at) - turn) / BLUR_DEGREES).powi(2));
    softmax(&mut target);
    softmax(scores);
    scores.iter_mut().zip(target).for_each(|(score, target)| *score -= target);
}

/// Replaces a point's outputs, as [`pool`] left them, with the gradient at them.
fn blame_point(output: &mut [f32; HEADS * HEAD], pooled: &[f32], gradient: &[f32]) {
    let heads = output.as_chunks_mut::<HEAD>().0.iter_mut();
    for ((output, pooled), gradient) in heads.zip(pooled.as_chunks::<HEAD>().0).zip(gradient.as_chunks::<HEAD>().0) {
        // The floor keeps the products clear of subnormal numbers, which are slow.
        let share = if output[0] > 1e-6 { output[0] } else { 0.0 };
        let pull: f32 = (1..HEAD).map(|at| gradient[at] * (output[at] - pooled[at])).sum();
        *output = gradient.map(|slope| share * slope);
        output[0] += share * pull;
    }
}
