//! Turns of objects in plain folders.
