//! Matches between engine processes.
