//! Options that several subcommands share.

use std::path::{Path, PathBuf};

use viewfold::{Model, Region};

#[derive(clap::Args)]
pub struct ModelOption {
    /// A .vfm file, or one of the built-in models: default or lite
    #[arg(long, value_name = "FILE|lite", default_value = "default")]
    model: PathBuf,
}

impl ModelOption {
    pub fn load(&self) -> viewfold::Result<Model> {
        match self.model.to_str() {
            Some("default") => Ok(Model::default_model()),
            Some("lite") => Ok(Model::lite()),
            _ => viewfold::dataset::read_model(&self.model),
        }
    }
}

pub fn parse_box(text: &str) -> Result<Region, String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) => Region::new(x, y, width, height).map_err(|error| error.to_string()),
        _ => Err("a box is four numbers, X,Y,W,H".into()),
    }
}

/// Refuses an output that could not be written, before the work that would fill it.
pub fn parse_output(text: &str) -> Result<PathBuf, String> {
    let path = Path::new(text);
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None if path.is_dir() => Err("it is a folder".into()),
        None => Ok(path.into()),
    }
}
