//! Sets of rows, a bit for each.

pub(crate) const WORD: usize = u64::BITS as usize;

/// A set of the rows of one sample.
#[derive(Clone, Debug)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub(crate) fn all(rows: usize) -> Self {
        let word = |start: usize| u64::MAX >> (start + WORD).saturating_sub(rows);
        Self((0..rows).step_by(WORD).map(word).collect())
    }

    /// The rows whose cell passes `test`.
    pub(crate) fn of(cells: &[u32], test: impl Fn(u32) -> bool) -> Self {
        let word = |cells: &[u32]| {
            // Bytes first, so that the comparisons vectorise; a product then gathers eight at once.
            const GATHER: u64 = 0x0102_0408_1020_4080;
            let mut passed = [0_u8; WORD];
            for (passed, &cell) in passed.iter_mut().zip(cells) {
                *passed = test(cell).into();
            }
            let gather = |eight: usize| {
                u64::from_le_bytes(passed.as_chunks().0[eight]).wrapping_mul(GATHER) >> 56
            };
            u64::from_le_bytes(std::array::from_fn(|eight| gather(eight) as u8))
        };
        Self(cells.chunks(WORD).map(word).collect())
    }

    pub(crate) fn contains(&self, row: usize) -> bool {
        self.0[row / WORD] >> (row % WORD) & 1 == 1
    }

    pub(crate) fn intersect(&mut self, other: &Self) {
        self.combine(other, |word, other| word & other);
    }

    pub(crate) fn unite(&mut self, other: &Self) {
        self.combine(other, |word, other| word | other);
    }

    pub(crate) fn subtract(&mut self, other: &Self) {
        self.combine(other, |word, other| word & !other);
    }

    fn combine(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        let pairs = self.0.iter_mut().zip(&other.0);
        pairs.for_each(|(word, &other)| *word = combine(*word, other));
    }

    /// Visits the rows in ascending order.
    pub(crate) fn for_each(&self, visit: impl FnMut(usize)) {
        visit_words(self.0.iter().copied(), visit);
    }

    /// Visits the rows that are not in `other`, in ascending order.
    pub(crate) fn for_each_outside(&self, other: &Self, visit: impl FnMut(usize)) {
        visit_words(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(word, other)| word & !other),
            visit,
        );
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.0
    }

    /// The rows that are in all of `sets`, and those that are in all but at most one.
    pub(crate) fn in_all_and_nearly<'a>(
        rows: usize,
        sets: impl IntoIterator<Item = &'a Self>,
    ) -> (Self, Self) {
        let (mut all, mut nearly) = (Self::all(rows), Self::all(rows));
        for set in sets {
            for ((all, nearly), word) in all.0.iter_mut().zip(&mut nearly.0).zip(&set.0) {
                *nearly = *all | (*nearly & word);
                *all &= word;
            }
        }
        (all, nearly)
    }
}

fn visit_words(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (index, word) in words.enumerate() {
        visit_word(index, word, &mut visit);
    }
}

/// Visits the rows of the word at `index`.
pub(crate) fn visit_word(index: usize, mut word: u64, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(index * WORD + word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(bits: &Bits) -> Vec<usize> {
        let mut rows = Vec::new();
        bits.for_each(|row| rows.push(row));
        rows
    }

    #[test]
    fn holds_the_rows_that_pass_at_every_length() {
        for len in [1, 63, 64, 65, 200] {
            let cells: Vec<u32> = (0..len as u32).collect();
            assert_eq!(rows(&Bits::all(len)), Vec::from_iter(0..len));
            assert_eq!(
                rows(&Bits::of(&cells, |cell| cell % 3 == 0)),
                Vec::from_iter((0..len).step_by(3))
            );
        }
    }

    #[test]
    fn finds_the_near_misses() {
        let cells: Vec<u32> = (0..16).collect();
        let multiples = [2, 3, 5].map(|factor| Bits::of(&cells, |cell| cell % factor == 0));
        let (all, nearly) = Bits::in_all_and_nearly(cells.len(), &multiples);
        assert_eq!(rows(&all), [0]);
        assert_eq!(rows(&nearly), [0, 6, 10, 12, 15]);
    }
}
