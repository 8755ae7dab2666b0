//! The object-view manifold of Bakry and Elgammal: mappings, the style space and its solvers.
