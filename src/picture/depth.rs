use super::check_size;
use crate::{Error, Result};

/// Distances from the camera in millimetres, row by row, with 0 where there is no reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depth {
    millimetres: Vec<u16>,
    width: usize,
    height: usize,
}

impl Depth {
    /// Takes one value a pixel.
    pub fn new(millimetres: Vec<u16>, width: usize, height: usize) -> Result<Self> {
        check_size(width, height)?;
        if millimetres.len() != width * height {
            let found = millimetres.len();
            return Err(Error::Input(format!("a depth map of {width} by {height} pixels has {found} values")));
        }
        Ok(Self { millimetres, width, height })
    }
}
