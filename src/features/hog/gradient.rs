//! Each pixel's gradient, taken from the colour channel where it is strongest.

use fearless_simd::prelude::*;

/// The sine and cosine, times 2^15, of the borders between a quadrant's directions: 10, 30, 50
/// and 70 degrees.
const BORDERS: [(i16, i16); 4] = [(5690, 32270), (16384, 28378), (25102, 21063), (30792, 11207)];

/// Writes the length and direction (0 to 18, where 18 is 0) of the gradient at every pixel of
/// `row` but its ends. The rows are at least 18 pixels long, and the outputs 2 shorter.
#[inline(always)]
pub(super) fn gradients<S: Simd>(
    simd: S,
    [above, row, below]: [&[[u8; 4]]; 3],
    lengths: &mut [f32],
    directions: &mut [i32],
) {
    let (count, lanes) = (lengths.len(), S::i32s::LEN);
    for start in (0..count).step_by(lanes) {
        // The last vector overlaps the one before, rather than overrun.
        let at = start.min(count - lanes);
        let ahead = channel_pairs::<S>(load(simd, row, at + 2), load(simd, below, at + 1));
        let behind = channel_pairs::<S>(load(simd, row, at), load(simd, above, at + 1));
        // Each 32-bit lane holds one pixel's (dx, dy).
        let mut strongest: S::i32s = (ahead[0] - behind[0]).bitcast();
        let mut square = dot::<S>(strongest, strongest);
        for channel in 1..3 {
            let gradient: S::i32s = (ahead[channel] - behind[channel]).bitcast();
            let other = dot::<S>(gradient, gradient);
            strongest = square.simd_gt(other).select(strongest, gradient);
            square = square.max(other);
        }
        square.to_float::<S::f32s>().sqrt().store_slice(&mut lengths[at..at + lanes]);
        direction(simd, strongest).store_slice(&mut directions[at..at + lanes]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[[u8; 4]], at: usize) -> S::u32s {
    S::u8s::from_slice(simd, row[at..at + S::u32s::LEN].as_flattened()).bitcast()
}

/// For red, green and blue: the value in `first` and the value in `second`, side by side.
#[inline(always)]
fn channel_pairs<S: Simd>(first: S::u32s, second: S::u32s) -> [S::i16s; 3] {
    let red_green: S::u16s = ((first & 0xffff) | (second << 16)).bitcast();
    let blue_alpha: S::u16s = ((first >> 16) | (second & 0xffff_0000)).bitcast();
    [(red_green & 0xff).bitcast(), (red_green >> 8).bitcast(), (blue_alpha & 0xff).bitcast()]
}

#[inline(always)]
fn dot<S: Simd>(a: S::i32s, b: S::i32s) -> S::i32s {
    a.bitcast::<S::i16s>().pairwise_dot_product(b.bitcast::<S::i16s>())
}

/// Counts the borders passed in the first quadrant, then unfolds that count by the signs.
#[inline(always)]
fn direction<S: Simd>(simd: S, gradient: S::i32s) -> S::i32s {
    let folded: S::i32s = gradient.bitcast::<S::i16s>().abs().bitcast();
    let mut passed = S::i32s::splat(simd, 0);
    for (sine, cosine) in BORDERS {
        passed -= dot::<S>(folded, S::i32s::splat(simd, i32::from(sine) | i32::from(-cosine) << 16)) >> 31;
    }
    // All ones where true. An upward gradient is the opposite of a downward one, nine further on.
    let upward = gradient >> 31;
    let leftward = (((gradient << 16) ^ upward) - upward) >> 31;
    (passed ^ leftward) + (leftward & 10) + (upward & 9)
}
