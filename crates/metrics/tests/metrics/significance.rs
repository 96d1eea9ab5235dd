use clearcut_metrics::{CorrectedTTest, Interval, McNemar};

use crate::assert_close;

#[test]
fn mcnemar_counts_only_the_disagreements() {
    let test = McNemar::from_labels(b"aaaaaaa", b"aaaaabb", b"abbbbab").unwrap();
    assert_eq!((test.only_first(), test.only_second()), (4.0, 1.0));
    assert_close(test.p_value(), 2.0 * (1.0 + 5.0) / 32.0, 1e-12);
    assert_eq!(McNemar::from_counts(0.0, 0.0).unwrap().p_value(), 1.0);
}

#[test]
fn mcnemar_changes_method_without_a_jump() {
    let exact = McNemar::from_counts(532.0, 468.0).unwrap();
    let approximate = McNemar::from_counts(532.0 + 1e-9, 468.0).unwrap();
    assert_close(approximate.p_value(), exact.p_value(), 1e-4);
    assert!((0.04..0.05).contains(&exact.p_value()));
}

#[test]
fn the_t_test_widens_the_variance() {
    // Mean 2 and variance 1, over a standard error of the root of 1/3 + 1/2.
    let test = CorrectedTTest::new(&[1.0, 2.0, 3.0], 0.5).unwrap();
    assert_close(test.statistic(), 2.0 / (5.0_f64 / 6.0).sqrt(), 1e-12);
}

#[test]
fn nonsense_has_no_answer() {
    for differences in [&[][..], &[0.1], &[0.1; 10], &[0.0; 10], &[f64::NAN, 1.0]] {
        assert_eq!(CorrectedTTest::new(differences, 0.1), None);
    }
    for level in [0.0, 1.0, 95.0, f64::NAN] {
        assert_eq!(Interval::wilson(1.0, 2.0, level), None);
    }
    assert_eq!(Interval::wilson(3.0, 2.0, 0.95), None);
    assert_eq!(Interval::of_mean([(1.0, 1.0)], 0.95), None);
}

#[test]
fn an_interval_at_an_end_stays_within_it() {
    let all = Interval::wilson(10.0, 10.0, 0.95).unwrap();
    assert_eq!(all.high(), 1.0);
    assert_close(all.low(), 10.0 / (10.0 + 1.959964_f64.powi(2)), 1e-7);
    assert_eq!(Interval::wilson(0.0, 10.0, 0.95).unwrap().low(), 0.0);
}
