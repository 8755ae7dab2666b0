//! Detection and explanations, for JavaScript.
