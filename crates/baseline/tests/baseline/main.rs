//! The baselines, through their public interface.

mod majority;
mod one_r;
