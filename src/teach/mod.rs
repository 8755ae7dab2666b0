//! Learning an object from one turn of it.
