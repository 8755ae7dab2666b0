//! `viewfold teach`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("teach is not built yet".into())
}
