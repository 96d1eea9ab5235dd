use clearcut_metrics::{
    entropy, entropy_after_split, gain_ratio, gini, gini_after_split, information_gain,
};

use crate::assert_close;

/// Yes and no for sunny, overcast and rainy, in Quinlan's weather table.
const OUTLOOK: [[f64; 2]; 3] = [[2.0, 3.0], [4.0, 0.0], [3.0, 2.0]];

#[test]
fn the_weather_table_gives_the_textbook_figures() {
    assert_close(entropy(&[9.0, 5.0]), 0.940, 5e-4);
    assert_close(entropy_after_split(&OUTLOOK), 0.6935, 5e-5);
    assert_close(information_gain(&OUTLOOK), 0.247, 5e-4);
    assert_close(gain_ratio(&OUTLOOK), 0.247 / 1.577, 5e-4);
    assert_close(gini(&[9.0, 5.0]), 45.0 / 98.0, 1e-15);
    assert_close(gini_after_split(&OUTLOOK), 12.0 / 35.0, 1e-15);
}

#[test]
fn pure_empty_and_senseless_counts_give_a_plain_zero() {
    for counts in [
        &[4.0, 0.0][..],
        &[],
        &[0.0],
        &[f64::NAN, -1.0, f64::INFINITY, 2.0],
    ] {
        assert_eq!(entropy(counts).to_bits(), 0);
        assert_eq!(gini(counts).to_bits(), 0);
    }
    assert_eq!(gain_ratio(&[[9.0, 5.0], [0.0, 0.0]]), None);
}
