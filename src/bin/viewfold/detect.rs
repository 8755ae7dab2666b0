//! `viewfold detect`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("detect is not built yet".into())
}
