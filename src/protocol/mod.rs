//! Front ends: lines to engine calls and back.
