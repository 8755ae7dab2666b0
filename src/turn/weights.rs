//! Everything that was learned. `models/turn.cbor` holds the shipped copy.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::network::Network;
use super::paper::Regressors;

/// The learned parts of every [`Method`](super::Method).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub(super) network: Network,
    pub(super) regressors: Regressors,
}

impl Weights {
    /// Those built into the library. They are unpacked at the first call.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
            ciborium::from_reader(&include_bytes!("../../models/turn.cbor")[..]).expect("the shipped weights are whole")
        });
        &SHIPPED
    }

    /// The bytes of `models/turn.cbor`.
    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(self, &mut bytes).expect("writing to memory cannot fail");
        bytes
    }
}
