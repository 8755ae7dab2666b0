//! `viewfold experiments`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("experiments is not built yet".into())
}
