//! The `.vfm` format: a CBOR envelope round a CBOR body. `docs/format.md` describes it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Head, Model, Taught};
use crate::error::require;
use crate::features::Features;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// How every version starts: a map of four entries, the first of them `"format": "viewfold"`.
const SIGNATURE: &[u8] = b"\xa4\x66format\x68viewfold";

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    /// The CRC-32 of `body`.
    checksum: u32,
    body: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct Body<F, H, T> {
    features: F,
    head: H,
    #[serde(default)]
    taught: T,
}

impl Model {
    /// Reads a `.vfm` file's bytes. Fails, saying why, on one that is foreign, cut short, damaged or newer.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        require(bytes.starts_with(SIGNATURE), "this is not a viewfold model (.vfm) file")?;
        let Envelope { version, checksum, body, .. } = decode(bytes)?;
        if version > VERSION {
            return Err(Error::Model(format!(
                "the model is in format {version}, and this release reads up to format {VERSION}: upgrade viewfold"
            )));
        }
        require(crc32fast::hash(&body) == checksum, "the model file is damaged: its checksum does not match")?;
        let body: Body<Features, Head, Taught> = decode(&body)?;
        Self::new(body.features, body.head, body.taught).map_err(|fault| damaged(&fault.to_string()))
    }

    /// The bytes of a `.vfm` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(&Body { features: &self.features, head: &self.head, taught: &self.taught });
        let checksum = crc32fast::hash(&body);
        encode(&Envelope { format: "viewfold".into(), version: VERSION, checksum, body: body.into() })
    }
}

fn damaged(fault: &str) -> Error {
    Error::Model(format!("the model file is damaged: {fault}"))
}

fn decode<T: for<'a> Deserialize<'a>>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes).map_err(|error| match error {
        ciborium::de::Error::Io(_) => Error::Model("the model file is cut short".into()),
        ciborium::de::Error::Semantic(_, fault) => damaged(&fault),
        _ => damaged("it is not valid CBOR"),
    })
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("writing to memory cannot fail");
    bytes
}
