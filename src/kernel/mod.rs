//! The one matrix product that the network, the reduction and the projector search all run on.
//!
//! Vector code is written once over `fearless_simd`'s lane types, and compiled for SIMD128, NEON,
//! SSE, AVX2 and AVX-512.

mod activation;
mod matrix;
mod perceptron;
mod product;

pub(crate) use activation::{Activation, softmax};
pub(crate) use matrix::Matrix;
pub(crate) use perceptron::Perceptron;

/// Vectors are stored padded with zeros to a multiple of this many values.
pub(crate) const LANES: usize = 16;

/// The stored length of a vector of `count` values.
pub(crate) const fn padded(count: usize) -> usize {
    count.next_multiple_of(LANES)
}

/// Every instruction set that this processor has, for tests to run a kernel on each.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let others: [Option<Level>; 0] = [];
    others.into_iter().flatten().chain([Level::baseline(), best]).collect()
}
