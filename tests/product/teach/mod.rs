//! Teaching and tracking, through the library and the command line.

mod accuracy;
mod command;
mod format;
mod lessons;
mod scenes;
mod tracking;
