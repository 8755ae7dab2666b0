//! `viewfold turn`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("turn is not built yet".into())
}
