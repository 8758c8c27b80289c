//! Positions and games as text or bytes.
