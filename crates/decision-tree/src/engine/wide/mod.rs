//! Instructions chosen at run time: the three hottest loops again, eight entries at a time, for
//! processors with AVX-512, and a one-instruction bit count for most others.
//!
//! Each loop gives the very bits of its plain twin. Only a processor with AVX-512 tests them, through
//! the exhaustive search and the stored answers. All of the crate's `unsafe` code is in this file.

#![expect(
    unsafe_code,
    reason = "chooses instructions at run time, and loads and stores vectors"
)]

mod count;
mod sift;
mod sweep;

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::cases::Entry;
use super::sweep::Sorted;

const LANES: usize = 8;
/// An entry is two 32-bit lanes, of which the first is its case.
const CASE_LANES: u16 = 0x5555;

/// Proof that the processor has every feature that this module enables.
#[derive(Clone, Copy)]
pub(super) struct Wide(());

impl Wide {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        static FOUND: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt")
        });
        FOUND.then_some(Self(()))
    }

    /// See [`Sides::sift`](super::sift::Sides::sift).
    pub(super) fn sift(
        self,
        words: &[u64],
        entries: &mut Vec<Entry>,
        leaving: usize,
        leavers: Option<&mut Vec<Entry>>,
    ) {
        // SAFETY: `self` proves the features.
        unsafe { sift::sift(words, entries, leaving, leavers) }
    }

    /// Adds the entries to `counts`, given the case at which each label ends.
    pub(super) fn count(self, entries: &[Entry], ends: &[u32], counts: &mut [f64]) {
        // SAFETY: `self` proves the features.
        unsafe { count::count(entries, ends, counts) }
    }

    /// The best cut by Gini, as the number of entries past the first that are below it, with its
    /// gain. `side` holds the counts up to the first entry.
    pub(super) fn best_gini(self, sorted: Sorted, side: &[f64], margin: f64) -> (usize, f64) {
        // SAFETY: `self` proves the features.
        unsafe { sweep::best_gini(sorted, side, margin) }
    }
}

/// Runs `work`, which must be inlined, counting bits in one instruction if the processor can.
/// Without AVX-512, this takes 15 to 20% off the fit of a tree of full depth.
#[inline]
pub(super) fn counting_bits(work: impl FnOnce()) {
    #[target_feature(enable = "bmi2,popcnt")]
    fn in_one_instruction(work: impl FnOnce()) {
        work();
    }
    if is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: both features were just detected.
        unsafe { in_one_instruction(work) }
    } else {
        work();
    }
}

/// The mask of the first `count` lanes, or of all.
#[inline]
#[target_feature(enable = "bmi2")]
fn first_lanes(count: usize) -> u8 {
    _bzhi_u32(u32::MAX, count.min(LANES) as u32) as u8
}

/// A type that is a `u64` in memory.
trait Word {}
impl Word for u64 {}
impl Word for Entry {}

/// The first eight words, with zeros in place of those that are not there.
#[inline]
#[target_feature(enable = "avx512f,bmi2")]
fn load(words: &[impl Word]) -> __m512i {
    // SAFETY: the mask covers only words that are in the slice.
    unsafe { _mm512_maskz_loadu_epi64(first_lanes(words.len()), words.as_ptr().cast()) }
}

/// Fills up to eight entries from the first lanes.
#[inline]
#[target_feature(enable = "avx512f,bmi2")]
fn store(entries: &mut [Entry], lanes: __m512i) {
    // SAFETY: the mask covers only entries that are in the slice, and any bits are an entry.
    unsafe {
        _mm512_mask_storeu_epi64(
            entries.as_mut_ptr().cast(),
            first_lanes(entries.len()),
            lanes,
        )
    }
}

/// Adds the lanes that `chosen` marks to the end of a list.
#[inline]
#[target_feature(enable = "avx512f,bmi2,popcnt")]
fn push(entries: &mut Vec<Entry>, chosen: u8, lanes: __m512i) {
    let (count, packed) = (
        chosen.count_ones() as usize,
        _mm512_maskz_compress_epi64(chosen, lanes),
    );
    entries.reserve(count);
    // SAFETY: there is room for `count` more entries, and the store fills just that many.
    unsafe {
        _mm512_mask_storeu_epi64(
            entries.spare_capacity_mut().as_mut_ptr().cast(),
            first_lanes(count),
            packed,
        );
        entries.set_len(entries.len() + count);
    }
}

/// Asks for the memory a page further on, since the processor's own guessing stops at each page.
#[inline]
#[target_feature(enable = "avx512f")]
fn look_ahead(entries: &[Entry]) {
    const ENTRIES_A_PAGE: usize = 512;
    _mm_prefetch::<_MM_HINT_T1>(entries.as_ptr().wrapping_add(ENTRIES_A_PAGE).cast());
}
