//! Following an object from frame to frame.
