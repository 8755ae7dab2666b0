//! Training rows, kept in half the memory, and gathered into batches.

/// A row of floats cut to their upper 16 bits.
pub(super) struct Stored(pub(super) Box<[u16]>);

impl Stored {
    pub(super) fn new(values: &[f32]) -> Self {
        Self(values.iter().map(|value| ((value.to_bits() + 0x8000) >> 16) as u16).collect())
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|bits| f32::from_bits(u32::from(*bits) << 16))
    }
}

/// The mean of each column, and the reciprocal of its deviation, over a few thousand of `rows`.
pub(super) fn standardisation<'a>(rows: impl ExactSizeIterator<Item = &'a Stored>) -> (Vec<f32>, Vec<f32>) {
    let (stride, mut count, mut sums) = (rows.len().div_ceil(5000).max(1), 0.0, Vec::<[f64; 2]>::new());
    for row in rows.step_by(stride) {
        sums.resize(row.0.len(), [0.0; 2]);
        count += 1.0;
        for ([sum, squares], value) in sums.iter_mut().zip(row.values().map(f64::from)) {
            *sum += value;
            *squares += value * value;
        }
    }
    sums.iter()
        .map(|[sum, squares]| {
            ((sum / count) as f32, (squares / count - (sum / count).powi(2) + 1e-3).powf(-0.5) as f32)
        })
        .unzip()
}

/// Zeroes a share of a row's values at random, and scales up the rest.
pub(super) struct Dropout {
    /// Rows take their masks from random places in this one long one.
    mask: Vec<f32>,
    random: fastrand::Rng,
}

impl Dropout {
    const PLACES: usize = 16_384;

    pub(super) fn new(share: f32, length: usize, mut random: fastrand::Rng) -> Self {
        let mask = (0..length + Self::PLACES).map(|_| if random.f32() < share { 0.0 } else { 1.0 / (1.0 - share) });
        Self { mask: mask.collect(), random }
    }

    /// Appends `(row - means) * gains`, thinned, to `batch`.
    pub(super) fn gather(&mut self, row: &Stored, means: &[f32], gains: &[f32], batch: &mut Vec<f32>) {
        let mask = &self.mask[self.random.usize(..Self::PLACES)..];
        batch.extend(
            row.values()
                .zip(means)
                .zip(gains)
                .zip(mask)
                .map(|(((value, mean), gain), kept)| (value - mean) * gain * kept),
        );
    }
}
