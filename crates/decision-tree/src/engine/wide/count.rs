//! Counting entries by label. Cases are in order of label, so comparing takes the place of look-ups.

use std::arch::x86_64::*;

use super::{Entry, LANES, load, look_ahead};

/// Entries that stay in the fastest cache while they are gone through once for each label.
const CHUNK: usize = 1 << 10;

#[target_feature(enable = "avx512f,bmi2")]
pub(super) fn count(entries: &[Entry], ends: &[u32], counts: &mut [f64]) {
    for chunk in entries.chunks(CHUNK) {
        let mut uncounted = chunk.len() as u32;
        for (label, (count, &end)) in counts.iter_mut().zip(ends).enumerate() {
            let later = if label + 1 < ends.len() {
                count_from(chunk, end)
            } else {
                0
            };
            *count += f64::from(uncounted - later);
            uncounted = later;
        }
    }
}

/// The number of entries whose case is `first` or later. `first` is not 0.
#[inline]
#[target_feature(enable = "avx512f,bmi2")]
fn count_from(entries: &[Entry], first: u32) -> u32 {
    let (first, one) = (_mm512_set1_epi32(first.cast_signed()), _mm512_set1_epi32(1));
    let add = |sums, chunk: &[Entry]| {
        look_ahead(chunk);
        _mm512_mask_add_epi32(sums, _mm512_cmpge_epu32_mask(load(chunk), first), sums, one)
    };
    let (chunks, rest) = entries.as_chunks::<LANES>();
    let sums = chunks
        .iter()
        .fold(_mm512_setzero_si512(), |sums, chunk| add(sums, chunk));
    // The lanes of ranks have counted too, and fall away here.
    _mm512_reduce_add_epi64(add(sums, rest)) as u32
}
