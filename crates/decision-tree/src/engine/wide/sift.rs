//! Renumbering a list and parting it in two.

use std::arch::x86_64::*;

use super::{CASE_LANES, Entry, LANES, first_lanes, load, look_ahead, push, store};
use crate::engine::sift::CASES_A_WORD;

#[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
pub(super) fn sift(
    words: &[u64],
    entries: &mut Vec<Entry>,
    leaving: usize,
    leavers: Option<&mut Vec<Entry>>,
) {
    if words.len() <= 2 * LANES {
        // A small node's words fit in two registers.
        let (low, high) = (load(words), load(&words[words.len().min(LANES)..]));
        sift_by(entries, leaving, leavers, |_, lanes| {
            let indexes = _mm512_srli_epi64::<{ CASES_A_WORD.ilog2() }>(lanes);
            _mm512_permutex2var_epi64(low, indexes, high)
        });
    } else {
        let mut last = [Entry::default(); LANES];
        let (_, rest) = entries.as_chunks::<LANES>();
        last[..rest.len()].copy_from_slice(rest);
        // Eight plain loads are faster than a gather.
        sift_by(entries, leaving, leavers, |rest, _| {
            look_ahead(rest);
            let chunk = rest.first_chunk().unwrap_or(&last);
            let word = |lane: usize| words[chunk[lane].case() / CASES_A_WORD].cast_signed();
            _mm512_setr_epi64(
                word(0),
                word(1),
                word(2),
                word(3),
                word(4),
                word(5),
                word(6),
                word(7),
            )
        });
    }
}

/// `words_of` gets the rest of the list and its first eight entries, and gives their words.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
fn sift_by(
    list: &mut Vec<Entry>,
    leaving: usize,
    mut leavers: Option<&mut Vec<Entry>>,
    words_of: impl Fn(&[Entry], __m512i) -> __m512i,
) {
    let flip = if leaving == 0 { u8::MAX } else { 0 };
    let (entries, mut start, mut stayed) = (&mut list[..], 0, 0);
    while start < entries.len() {
        let rest = &entries[start..];
        let (old, present) = (load(rest), first_lanes(rest.len()));
        let (is_second, new) = renumber(old, words_of(rest, old));
        let leave = (is_second ^ flip) & present;
        let stay = present ^ leave;
        let count = stay.count_ones() as usize;
        store(
            &mut entries[stayed..][..count],
            _mm512_maskz_compress_epi64(stay, new),
        );
        if let Some(leavers) = &mut leavers {
            push(leavers, leave, new);
        }
        (start, stayed) = (start + LANES, stayed + count);
    }
    list.truncate(stayed);
}

/// Which entries take the second branch, and the entries with their cases' new numbers.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn renumber(entries: __m512i, words: __m512i) -> (u8, __m512i) {
    let shifts = _mm512_andnot_si512(entries, _mm512_set1_epi32(CASES_A_WORD as i32 - 1));
    let up_to_case = _mm512_maskz_sllv_epi32(CASE_LANES, words, shifts);
    let is_second = _mm512_test_epi64_mask(up_to_case, _mm512_set1_epi64(1 << (u32::BITS - 1)));
    let in_word = count_ones(_mm512_slli_epi32::<1>(up_to_case));
    let seconds = _mm512_add_epi64(_mm512_srli_epi64::<{ u32::BITS }>(words), in_word);
    let as_first = _mm512_sub_epi64(entries, seconds);
    let as_second = _mm512_mask_blend_epi32(CASE_LANES, entries, seconds);
    (
        is_second,
        _mm512_mask_blend_epi64(is_second, as_first, as_second),
    )
}

/// The set bits of each lane, from a table for each half byte.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn count_ones(lanes: __m512i) -> __m512i {
    let table = _mm512_broadcast_i32x4(_mm_setr_epi8(
        0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
    ));
    let in_low_halves =
        |bytes| _mm512_shuffle_epi8(table, _mm512_and_si512(bytes, _mm512_set1_epi8(0x0f)));
    let in_bytes = _mm512_add_epi8(
        in_low_halves(lanes),
        in_low_halves(_mm512_srli_epi64::<4>(lanes)),
    );
    _mm512_sad_epu8(in_bytes, _mm512_setzero_si512())
}
