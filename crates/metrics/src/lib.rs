#![doc = include_str!("../README.md")]

mod impurity;
mod interval;

pub use impurity::{
    entropy, entropy_after_split, gain_ratio, gini, gini_after_split, information_gain,
};
pub use interval::{Interval, normal_quantile};
