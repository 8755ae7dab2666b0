//! The `viewfold` command line. `docs/command-line.md` is its manual.

mod add;
mod bar;
mod batch;
mod detect;
mod eval;
mod experiments;
mod options;
mod predict;
mod teach;
mod train;
mod turn;

use std::process::ExitCode;

use clap::Parser;

/// A subcommand's exit code, or what stopped it.
type Outcome = Result<ExitCode, Box<dyn std::error::Error>>;

/// Says what the object in a photo is and which way it faces.
#[derive(Parser)]
#[command(name = "viewfold", version)]
enum Command {
    /// Name the main object in each photo, and its azimuth
    Predict(predict::Arguments),
    /// Find every known object in each photo
    Detect(detect::Arguments),
    /// Measure how far an object turned between two photos
    Turn(turn::Arguments),
    /// Learn a model from labelled photos
    Train(train::Arguments),
    /// Score a model on labelled photos
    Eval(eval::Arguments),
    /// Add an object to a model from single photos, without retraining
    Add(add::Arguments),
    /// Teach a model an object from one turn of it, or from a mesh
    Teach(teach::Arguments),
    /// Run the first paper's experiments, and write their tables
    Experiments(experiments::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Predict(arguments) => predict::run(arguments),
        Command::Detect(arguments) => detect::run(arguments),
        Command::Turn(arguments) => turn::run(arguments),
        Command::Train(arguments) => train::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Add(arguments) => add::run(arguments),
        Command::Teach(arguments) => teach::run(arguments),
        Command::Experiments(arguments) => experiments::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no failure.
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("viewfold: {error}");
        ExitCode::FAILURE
    })
}
