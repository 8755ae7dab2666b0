//! Teaching, for JavaScript.
