//! The stored form of the paper's solvers.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::Features;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ManifoldHead {}

impl ManifoldHead {
    pub(super) fn categories(&self) -> Vec<&str> {
        match *self {}
    }

    pub(super) fn check(&self, _: &Features) -> Result<()> {
        match *self {}
    }
}
