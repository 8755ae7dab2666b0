//! Tracking, for JavaScript.
