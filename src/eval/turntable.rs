//! Scores on turns of objects.
