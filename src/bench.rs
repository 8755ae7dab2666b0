//! The pieces that `npm run bench` times, the same natively and in WebAssembly.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::model::Head;
use crate::{Error, Hints, Model, Picture, Result, hog};

/// Something to time. It returns some of what it computed.
pub type Work = Box<dyn FnMut() -> Vec<f32>>;

/// The work called `name` on `picture`.
pub fn work(name: &str, picture: Picture<'static>) -> Result<Work> {
    let (model, unknown) = (Model::default_model(), || Error::Input(format!("there is no work called {name}")));
    let predict = |model: Model, region| -> Work {
        let picture = picture.clone();
        Box::new(move || {
            model
                .predict(&picture, Hints { region, ..Hints::default() })
                .iter()
                .map(|answer| answer.confidence as f32)
                .collect()
        })
    };
    let Head::Photo(head) = model.head.clone() else { return Err(unknown()) };
    let matrices = [&head.reduction.joined, head.bank.vectors()];
    let weights = matrices.iter().map(|matrix| matrix.inputs() * matrix.outputs()).sum();
    let (middle, features) = (Some(picture.frame().grown(-0.15)), model.features.clone());
    let work: Work = match name {
        "hog" => Box::new(move || hog(&picture).values),
        "network" => {
            let network = features.learned.ok_or_else(unknown)?.network;
            Box::new(move || network.run(&picture).pop().map_or_else(Vec::new, |map| map.values))
        }
        "search" => {
            let maps = features.maps(&features.patch(&picture, picture.frame()));
            let joined = crate::features::Reduction::join(&head.reduction.cells, &maps);
            Box::new(move || head.search(&head.reduction.joined.map(&joined)))
        }
        // The least that the search could cost: one multiply-add for each weight, each read once.
        "read weights" => {
            let words = vec![1; weights];
            Box::new(move || vec![dispatch!(Level::new(), simd => read(simd, black_box(&words)))])
        }
        "load" => Box::new(|| vec![Model::default_model().categories().len() as f32]),
        "whole" => predict(model, None),
        "boxed" => predict(model, middle),
        "lite whole" => predict(Model::lite(), None),
        "lite boxed" => predict(Model::lite(), middle),
        _ => return Err(unknown()),
    };
    Ok(work)
}

#[simd]
fn read<S: Simd>(simd: S, words: &[i16]) -> f32 {
    let (lanes, factor) = (S::i16s::LEN, S::i16s::splat(simd, black_box(3)));
    let mut sums = [S::i32s::splat(simd, 0); 8];
    for chunk in words.chunks_exact(8 * lanes) {
        for (sum, vector) in sums.iter_mut().zip(chunk.chunks_exact(lanes)) {
            *sum += S::i16s::from_slice(simd, vector).pairwise_dot_product(factor);
        }
    }
    sums.iter().map(|sum| sum.reduce_sum() as f32).sum()
}
