//! Options that several subcommands share.

use std::path::{Path, PathBuf};

use viewfold::dataset::read_model;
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
            _ => read_model(&self.model),
        }
    }

    /// Loads a model that will be added to and saved as `output`. Fails if that is another model which
    /// has been trained or taught, since all of that would be lost.
    pub fn load_for(&self, output: &Path) -> Result<Model, Box<dyn std::error::Error>> {
        let model = self.load()?;
        if read_model(output).is_ok_and(|old| old != model) {
            let output = output.display();
            let advice = format!("To add to it, give --model {output}. To start afresh, delete it");
            return Err(format!("{output} is another model, and what it knows would be lost. {advice}").into());
        }
        Ok(model)
    }
}

pub fn parse_box(text: &str) -> Result<Region, String> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) => Region::new(x, y, width, height).map_err(|error| error.to_string()),
        _ => Err("a box is four numbers, X,Y,W,H".into()),
    }
}

/// Reads the path of an output that is meant to have this `extension`. Before the work that would fill it,
/// it refuses one that could not be written, or that would replace a file of another kind.
pub fn output(extension: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = Path::new(text);
        let foreign = path.is_file() && !path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            Some(folder) => Err(format!("there is no folder {}", folder.display())),
            None if path.is_dir() => Err("it is a folder".into()),
            None if foreign => Err(format!("it would replace a file that is not a .{extension}")),
            None => Ok(path.into()),
        }
    }
}
