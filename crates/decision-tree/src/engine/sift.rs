//! The partitioner's inner loop: renumbering a list, and moving one child's entries out of it.

use std::cell::Cell;

use super::cases::Entry;

/// The bit of a case's place that says that it leaves the list.
pub(super) const LEAVES: u32 = 1 << 31;

/// Gives each entry's case its number in `places`, closes up the entries that stay, and adds those
/// that leave to `leavers`, if they are wanted. Both keep their order.
#[inline]
pub(super) fn sift(entries: &mut Vec<Entry>, places: &[u32], leavers: Option<&mut Vec<Entry>>) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt") {
        #[expect(unsafe_code, reason = "chooses instructions at run time")]
        // SAFETY: the processor has just been seen to have both features.
        return unsafe { eight_at_a_time(entries, places, leavers) };
    }
    one_at_a_time(entries, places, leavers);
}

/// Which side an entry takes cannot be predicted, so each is written to both, and only one
/// position advances.
fn one_at_a_time(entries: &mut Vec<Entry>, places: &[u32], mut leavers: Option<&mut Vec<Entry>>) {
    const CHUNK: usize = 64;
    let slots = Cell::from_mut(&mut entries[..]).as_slice_of_cells();
    let (mut stayed, mut leaving) = (0, [Entry::default(); CHUNK]);
    for chunk in slots.chunks(CHUNK) {
        let mut left = 0;
        for slot in chunk {
            let place = places[slot.get().case()];
            let entry = Entry::new(slot.get().rank(), place & !LEAVES);
            slots[stayed].set(entry);
            leaving[left % CHUNK] = entry;
            let leaves = (place / LEAVES) as usize;
            (stayed, left) = (stayed + 1 - leaves, left + leaves);
        }
        if let Some(leavers) = &mut leavers {
            leavers.extend_from_slice(&leaving[..left]);
        }
    }
    entries.truncate(stayed);
}

/// About twice as fast, by AVX-512's gather and compress.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
#[expect(unsafe_code, reason = "vector loads and stores take pointers")]
fn eight_at_a_time(entries: &mut Vec<Entry>, places: &[u32], mut leavers: Option<&mut Vec<Entry>>) {
    use std::arch::x86_64::*;

    /// An entry is two 32-bit lanes, of which the first is its case.
    const CASE_LANES: u16 = 0x5555;
    let first = |lanes: usize| ((1_u32 << lanes) - 1) as u8;
    let cases = _mm512_set1_epi32(places.len().min(i32::MAX as usize) as i32);
    let flag = _mm512_set1_epi64(LEAVES.into());
    let (len, slots) = (entries.len(), entries.as_mut_ptr().cast::<i64>());
    let mut stayed = 0;
    for start in (0..len).step_by(8) {
        let present = first((len - start).min(8));
        // SAFETY: an entry is a `u64`, and the mask covers only those from `start` up to `len`.
        let old = unsafe { _mm512_maskz_loadu_epi64(present, slots.add(start)) };
        let in_range = _mm512_mask_cmplt_epu32_mask(CASE_LANES, old, cases);
        // SAFETY: the mask covers only indexes that are not negative, and are within `places`.
        let new =
            unsafe { _mm512_mask_i32gather_epi32::<4>(old, in_range, old, places.as_ptr().cast()) };
        let leave = _mm512_mask_test_epi64_mask(present, new, flag);
        let (stay, new) = (present & !leave, _mm512_andnot_si512(flag, new));

        let (count, packed) = (
            stay.count_ones() as usize,
            _mm512_maskz_compress_epi64(stay, new),
        );
        // SAFETY: no more entries have stayed than have been read, so these slots are in the list.
        unsafe { _mm512_mask_storeu_epi64(slots.add(stayed), first(count), packed) };
        stayed += count;
        if let Some(leavers) = &mut leavers {
            let (count, packed) = (
                leave.count_ones() as usize,
                _mm512_maskz_compress_epi64(leave, new),
            );
            leavers.reserve(count);
            // SAFETY: there is room for `count` more entries, and the store fills just that many.
            unsafe {
                _mm512_mask_storeu_epi64(
                    leavers.spare_capacity_mut().as_mut_ptr().cast(),
                    first(count),
                    packed,
                );
                leavers.set_len(leavers.len() + count);
            }
        }
    }
    entries.truncate(stayed);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_loop_agrees_with_a_plain_filter() {
        for len in 0..150 {
            let places: Vec<u32> = (0..len)
                .map(|case| (len - case) | (u32::from(case * case % 7 < 2) * LEAVES))
                .collect();
            let entries: Vec<Entry> = (0..len)
                .map(|at| Entry::new(u32::MAX - at / 3, at * 151 % len))
                .collect();
            let side = |flag: u32| -> Vec<Entry> {
                let on_side = entries
                    .iter()
                    .filter(|it| places[it.case()] & LEAVES == flag);
                on_side
                    .map(|it| Entry::new(it.rank(), places[it.case()] - flag))
                    .collect()
            };
            for sift in [sift, one_at_a_time] {
                let (mut stayers, mut leavers) = (entries.clone(), Vec::new());
                sift(&mut stayers, &places, Some(&mut leavers));
                assert_eq!((stayers, leavers), (side(0), side(LEAVES)));
            }
        }
    }
}
