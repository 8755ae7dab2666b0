//! Teaching and tracking, through the library and the command line.

mod accuracy;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod format;
mod lessons;
mod scenes;
mod tracking;
