//! `viewfold add`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("add is not built yet".into())
}
