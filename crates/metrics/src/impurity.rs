//! How mixed a set of classes is, and how much a split unmixes it.
//!
//! A split is given as its branches, each a list of class counts in one order of classes.
//! A count that is not a positive, finite number is taken as 0.

/// The entropy of these class counts, in bits. It is 0 if there are none.
///
/// ```
/// assert_eq!(clearcut_metrics::entropy(&[3.0, 3.0]), 1.0);
/// ```
pub fn entropy(counts: &[f64]) -> f64 {
    shares(counts).fold(0.0, |bits, share| bits - share * share.log2())
}

/// The Gini impurity of these class counts: the chance that two rows drawn with replacement
/// differ in class. It is 0 if there are none.
pub fn gini(counts: &[f64]) -> f64 {
    shares(counts).fold(0.0, |impurity, share| impurity + share * (1.0 - share))
}

/// The mean entropy of a split's branches, weighted by their sizes. Each branch is a list of
/// class counts.
pub fn entropy_after_split(branches: &[impl AsRef<[f64]>]) -> f64 {
    weighted_mean(branches, entropy)
}

/// The mean Gini impurity of a split's branches, weighted by their sizes. Each branch is a list
/// of class counts.
pub fn gini_after_split(branches: &[impl AsRef<[f64]>]) -> f64 {
    weighted_mean(branches, gini)
}

/// The bits of entropy that a split removes. Each branch is a list of class counts.
///
/// ```
/// let outlook = [[2.0, 3.0], [4.0, 0.0], [3.0, 2.0]];
/// assert!((clearcut_metrics::information_gain(&outlook) - 0.247).abs() < 5e-4);
/// ```
pub fn information_gain(branches: &[impl AsRef<[f64]>]) -> f64 {
    let mut whole = Vec::new();
    for branch in branches.iter().map(AsRef::as_ref) {
        whole.resize(whole.len().max(branch.len()), 0.0);
        for (sum, &count) in whole.iter_mut().zip(branch) {
            *sum += usable(count);
        }
    }
    (entropy(&whole) - entropy_after_split(branches)).max(0.0)
}

/// The information gain over the entropy of the branches' sizes. Undefined if one branch holds
/// every row.
pub fn gain_ratio(branches: &[impl AsRef<[f64]>]) -> Option<f64> {
    let split_information = entropy(&sizes(branches));
    (split_information > 0.0).then(|| information_gain(branches) / split_information)
}

fn weighted_mean(branches: &[impl AsRef<[f64]>], impurity: fn(&[f64]) -> f64) -> f64 {
    let sizes = sizes(branches);
    let whole = total(&sizes);
    let filled = branches.iter().zip(sizes).filter(|(_, size)| *size > 0.0);
    filled.fold(0.0, |mean, (branch, size)| {
        mean + size / whole * impurity(branch.as_ref())
    })
}

fn sizes(branches: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let size = |branch| usable(total(branch));
    branches.iter().map(AsRef::as_ref).map(size).collect()
}

fn shares(counts: &[f64]) -> impl Iterator<Item = f64> {
    let whole = total(counts);
    let shares = counts.iter().map(move |&count| usable(count) / whole);
    shares.filter(|&share| share > 0.0)
}

fn total(counts: &[f64]) -> f64 {
    counts.iter().copied().map(usable).sum()
}

fn usable(count: f64) -> f64 {
    if count > 0.0 && count.is_finite() {
        count
    } else {
        0.0
    }
}
