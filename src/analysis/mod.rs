//! Reviews and explanations.
