//! The stored form of users' own objects.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::Features;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Taught {}

impl Taught {
    pub(super) fn categories(&self) -> Vec<&str> {
        Vec::new()
    }

    pub(super) fn check(&self, _: &Features) -> Result<()> {
        Ok(())
    }
}
