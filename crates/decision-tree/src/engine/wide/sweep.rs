//! Scoring eight cuts at once, by the sums of [`GiniOfTwo`] and [`GiniOfMany`].
//!
//! [`GiniOfTwo`]: crate::engine::sweep::GiniOfTwo
//! [`GiniOfMany`]: crate::engine::sweep::GiniOfMany

use std::arch::x86_64::*;

use super::{LANES, Sorted, first_lanes, load};
use crate::engine::tally::FEW_LABELS;

/// For each mask, how many of the lanes before each lane it marks.
static MARKED_BEFORE: [[i32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut at = 0;
    while at < LANES << LANES {
        let (mask, lane) = (at / LANES, at % LANES);
        table[mask][lane] = (mask & ((1 << lane) - 1)).count_ones() as i32;
        at += 1;
    }
    table
};

#[target_feature(enable = "avx512f,bmi2,popcnt")]
pub(super) fn best_gini(sorted: Sorted, side: &[f64], margin: f64) -> (usize, f64) {
    let Sorted { whole, ends, .. } = sorted;
    let (all, lower) = (|number: f64| _mm512_set1_pd(number), side.iter().sum());
    let total: f64 = whole.iter().sum();
    if let (&[_, whole_seconds], &[_, seconds]) = (whole, side) {
        let mut seconds = seconds as i32;
        return best(sorted, lower, margin, |cases, lower| {
            let seconds = running_counts(&mut seconds, !precede(cases, ends[0]));
            let fair = _mm512_mul_pd(lower, all(whole_seconds));
            let excess = _mm512_fmsub_pd(seconds, all(total), fair);
            let square = _mm512_mul_pd(_mm512_add_pd(excess, excess), excess);
            let upper = _mm512_sub_pd(all(total), lower);
            _mm512_div_pd(
                square,
                _mm512_mul_pd(_mm512_mul_pd(all(total), lower), upper),
            )
        });
    }
    let purity = whole.iter().map(|count| count * count).sum::<f64>() / total;
    let mut counts = [0; FEW_LABELS];
    counts
        .iter_mut()
        .zip(side)
        .for_each(|(count, &side)| *count = side as i32);
    best(sorted, lower, margin, |cases, lower| {
        let (mut earlier, mut squares) = (0, [_mm512_setzero_pd(); 2]);
        for ((count, &whole), &end) in counts.iter_mut().zip(whole).zip(ends) {
            let so_far = precede(cases, end);
            let below = running_counts(count, so_far ^ earlier);
            let above = _mm512_sub_pd(all(whole), below);
            squares = [
                _mm512_fmadd_pd(below, below, squares[0]),
                _mm512_fmadd_pd(above, above, squares[1]),
            ];
            earlier = so_far;
        }
        let upper = _mm512_sub_pd(all(total), lower);
        let sum = _mm512_add_pd(
            _mm512_mul_pd(squares[0], upper),
            _mm512_mul_pd(squares[1], lower),
        );
        _mm512_sub_pd(_mm512_div_pd(sum, _mm512_mul_pd(lower, upper)), all(purity))
    })
}

/// Which of these cases, each in the high half of its lane, are before `end`.
#[inline]
#[target_feature(enable = "avx512f")]
fn precede(cases: __m512i, end: u32) -> u8 {
    _mm512_cmplt_epu64_mask(cases, _mm512_set1_epi64(i64::from(end) << u32::BITS))
}

/// For each lane, `count` plus the marks before it. `count` moves on past them all.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
fn running_counts(count: &mut i32, marks: u8) -> __m512d {
    let [a, b, c, d, e, f, g, h] = MARKED_BEFORE[usize::from(marks)];
    let counts = _mm256_add_epi32(
        _mm256_setr_epi32(a, b, c, d, e, f, g, h),
        _mm256_set1_epi32(*count),
    );
    *count += marks.count_ones() as i32;
    _mm512_cvtepi32_pd(counts)
}

/// `gains` gets the cases just above eight positions, and the number of cases below each.
/// Each lane keeps a leader of its own, and the first of those that tie for the best wins.
#[inline]
#[target_feature(enable = "avx512f,bmi2,popcnt")]
fn best(
    sorted: Sorted,
    first: f64,
    margin: f64,
    mut gains: impl FnMut(__m512i, __m512d) -> __m512d,
) -> (usize, f64) {
    let (entries, margins) = (sorted.entries, _mm512_set1_pd(margin));
    let rank_bits = _mm512_set1_epi64(-1 << u32::BITS);
    let steps = _mm512_setr_pd(0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0);
    let mut lower = _mm512_add_pd(_mm512_set1_pd(first), steps);
    let (mut best, mut best_lower, mut rest) = (_mm512_setzero_pd(), lower, entries);
    while let [_, uppers @ ..] = rest
        && !uppers.is_empty()
    {
        let (below, above) = (load(rest), load(uppers));
        let differences = _mm512_xor_si512(below, above);
        let is_cut = _mm512_mask_test_epi64_mask(first_lanes(uppers.len()), differences, rank_bits);
        let gain = gains(_mm512_slli_epi64::<{ u32::BITS }>(above), lower);
        let leads =
            _mm512_mask_cmp_pd_mask::<_CMP_GT_OQ>(is_cut, _mm512_sub_pd(gain, margins), best);
        best = _mm512_mask_blend_pd(leads, best, gain);
        best_lower = _mm512_mask_blend_pd(leads, best_lower, lower);
        lower = _mm512_add_pd(lower, _mm512_set1_pd(LANES as f64));
        rest = rest.get(LANES..).unwrap_or_default();
    }
    let tied =
        _mm512_cmp_pd_mask::<_CMP_GE_OQ>(best, _mm512_set1_pd(_mm512_reduce_max_pd(best) - margin));
    let lowest = _mm512_mask_reduce_min_pd(tied, best_lower);
    let lane = _mm512_cmp_pd_mask::<_CMP_EQ_OQ>(best_lower, _mm512_set1_pd(lowest));
    (
        (lowest - first) as usize,
        _mm512_cvtsd_f64(_mm512_maskz_compress_pd(lane, best)),
    )
}
