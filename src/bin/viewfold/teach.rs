//! `viewfold teach`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;
use viewfold::dataset::{photos_in, read_mesh, read_photo, write_whole};
use viewfold::teach::{Course, Direction, Lesson, Marks, TaughtObject};
use viewfold::{Azimuth, Error, Region};

use crate::options::{ModelOption, output, parse_box};

#[derive(clap::Args)]
pub struct Arguments {
    /// One full turn: photos in order, a folder of them, or one OBJ, glTF or GLB file
    #[arg(value_name = "IMAGE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOption,
    /// The name to answer with. Objects of one name make a category
    #[arg(long, value_name = "NAME")]
    category: String,
    /// A box that holds the object in every photo
    #[arg(long = "box", value_name = "X,Y,W,H", value_parser = parse_box, allow_hyphen_values = true)]
    region: Option<Region>,
    /// Which photo shows the front, counting from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    front: Option<u16>,
    /// The photos' azimuths in degrees, with commas between. Those left empty are estimated
    #[arg(long, value_name = "A,B,...", value_parser = parse_azimuth, value_delimiter = ',', allow_hyphen_values = true)]
    azimuths: Vec<Given>,
    /// Which photo is back where the first was, counting from 1 [default: estimated]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    closes: Option<u16>,
    /// Which way the side nearest the camera moves [default: estimated]
    #[arg(long, value_parser = ["left", "right"])]
    direction: Option<String>,
    /// The photos are evenly spaced, as from a turntable
    #[arg(long)]
    even: bool,
    /// Degrees above a mesh to render it from [default: 15]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    elevation: Option<f64>,
    /// Print each view's azimuth, and what was learned, as JSON
    #[arg(long)]
    json: bool,
    /// The model to write. It may be the one that was read
    #[arg(short, long, value_name = "FILE.vfm", value_parser = output("vfm"))]
    output: PathBuf,
}

#[derive(Clone)]
struct Given(Option<Azimuth>);

fn parse_azimuth(text: &str) -> Result<Given, String> {
    let parse = |text: &str| Azimuth::new(text.parse().ok()?).ok();
    match text.trim() {
        "" => Ok(Given(None)),
        text => parse(text).map(|azimuth| Given(Some(azimuth))).ok_or("an azimuth is a number of degrees".into()),
    }
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let mut model = arguments.model.load_for(&arguments.output)?;
    let (lesson, marks) = match &arguments.paths[..] {
        [path] if is_mesh(path) => rendered(path, &arguments)?,
        _ => photographed(&arguments)?,
    };
    let (object, course) = model.learn(&arguments.category, &lesson, &marks)?;
    model.attach(object.clone())?;
    write_whole(&arguments.output, &model.to_bytes())?;
    if arguments.json {
        let report = serde_json::json!({
            "category": model.category_named(object.name())?,
            "azimuths": course.azimuths.iter().map(|azimuth| azimuth.rounded()).collect::<Vec<_>>(),
            "closes": course.closes.map(|view| view + 1),
            "direction": course.direction,
            "hasAzimuth": object.has_azimuth(),
            "covered": object.covered(),
        });
        writeln!(io::stdout(), "{report}")?;
    }
    eprintln!("{} Wrote {}.", summary(&object, &course, &marks), arguments.output.display());
    Ok(ExitCode::SUCCESS)
}

fn is_mesh(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["obj", "gltf", "glb"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn rendered(path: &Path, arguments: &Arguments) -> viewfold::Result<(Lesson, Marks)> {
    if arguments.region.is_some() || marks(arguments) != (Marks { front: marks(arguments).front, ..Marks::default() }) {
        return Err(Error::Input("a mesh takes only --elevation and --front".into()));
    }
    let (lesson, rendered) = Lesson::of_mesh(&read_mesh(path)?, arguments.elevation)?;
    Ok((lesson, Marks { front: marks(arguments).front, ..rendered }))
}

fn photographed(arguments: &Arguments) -> viewfold::Result<(Lesson, Marks)> {
    if arguments.elevation.is_some() {
        return Err(Error::Input("--elevation is for a mesh".into()));
    }
    let photos = photos(&arguments.paths)?;
    Lesson::check_count(photos.len())?;
    let view = |path: &PathBuf| {
        let mut view = Lesson::default();
        let shown = view.show(&read_photo(path)?, arguments.region);
        shown.map(|()| view).map_err(|error| Error::Input(format!("{}: {error}", path.display())))
    };
    let lesson =
        photos.par_iter().map(view).try_reduce(Lesson::default, |mut all, more| all.append(more).map(|()| all))?;
    Ok((lesson, marks(arguments)))
}

fn marks(arguments: &Arguments) -> Marks {
    let direction = |name: &String| if name == "left" { Direction::Left } else { Direction::Right };
    Marks {
        front: arguments.front.map(|number| usize::from(number) - 1),
        azimuths: arguments.azimuths.iter().map(|given| given.0).collect(),
        closes: arguments.closes.map(|number| usize::from(number) - 1),
        direction: arguments.direction.as_ref().map(direction),
        even: arguments.even,
    }
}

/// The photos among `paths`, which may be folders. There is at least one.
pub fn photos(paths: &[PathBuf]) -> viewfold::Result<Vec<PathBuf>> {
    let mut photos = Vec::new();
    for path in paths {
        photos.extend(if path.is_dir() { photos_in(path)? } else { vec![path.clone()] });
    }
    if photos.is_empty() { Err(Error::Input("there are no photos in that folder".into())) } else { Ok(photos) }
}

fn summary(object: &TaughtObject, course: &Course, marks: &Marks) -> String {
    let learned = format!("Learned {} from {} views", object.name(), course.azimuths.len());
    if !object.has_azimuth() {
        return format!("{learned}. It looks the same from every side, so it has no azimuth.");
    }
    let way = if course.direction == Direction::Left { "left" } else { "right" };
    let closing = match course.closes {
        Some(view) if view < course.azimuths.len() => format!(" The turn closes at photo {}.", view + 1),
        None if marks.azimuths.is_empty() => {
            " No view came back near the first: if this is not a full turn, give --azimuths.".into()
        }
        Some(_) if marks.azimuths.is_empty() => " They were taken for one full turn: if not, give --azimuths.".into(),
        _ => String::new(),
    };
    format!("{learned}, turning {way} and covering {}°.{closing}", 5 * object.covered().len())
}
