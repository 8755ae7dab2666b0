//! Average precision of detections.
