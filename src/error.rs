use std::fmt;

/// What went wrong. Each message names the cause, and is fit to show to a user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A photo, box, mesh, name or setting that cannot be used.
    Input(String),
    /// Bytes that are not a model that this release reads.
    Model(String),
    /// Training data that cannot be read, or is too little to learn from.
    Data(String),
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(message) | Self::Model(message) | Self::Data(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Error {}

/// Fails with [`Error::Model`] unless `holds`. `fault` says what is wrong with the model.
pub(crate) fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Model(fault.into())) }
}
