//! The baselines, through their public interface.

mod majority;
