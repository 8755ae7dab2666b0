//! The paper's largest case in size, generated and streamed object by object.

use fastrand::Rng;
use viewfold::manifold::{Learner, Settings, Solver, Viewpoint};
use viewfold::{Azimuth, Result};

use super::Text;
use super::clock::{Spent, mean_ms};
use super::table::{Table, figure, percent};

const LENGTH: usize = 12_400;
const VIEWS: usize = 250;
const CATEGORIES: usize = 51;

/// Descriptors that turn with the view, are mostly their category's, and have noise of their own.
struct Generator {
    /// Any stretch of it is a random vector.
    pool: Vec<f32>,
}

impl Generator {
    fn vector(&self, seed: usize) -> &[f32] {
        &self.pool[Rng::with_seed(seed as u64).usize(..self.pool.len() - LENGTH)..][..LENGTH]
    }

    /// Writes the object's descriptors at the viewpoints of `views`.
    fn fill(&self, object: usize, views: &mut [(Viewpoint, Vec<f32>)]) {
        let [still, across, along] = [0, 1, 2].map(|part| {
            let (shared, own) =
                (self.vector(object % CATEGORIES * 3 + part), self.vector((CATEGORIES + object) * 3 + part));
            shared.iter().zip(own).map(|(shared, own)| shared + 0.5 * own).collect::<Vec<_>>()
        });
        for (index, (view, descriptor)) in views.iter_mut().enumerate() {
            let (sin, cos) = (view.azimuth.radians() as f32).sin_cos();
            let parts = still.iter().zip(&across).zip(&along).zip(self.vector(!(object * 2 * VIEWS + index)));
            descriptor.clear();
            descriptor
                .extend(parts.map(|(((still, across), along), noise)| still + cos * across + sin * along + noise));
        }
    }
}

/// The two times to learn, the peak memory, the milliseconds to search, and the share of new objects named rightly.
fn case(generator: &Generator, solver: Solver, objects: usize, dimensions: Option<usize>) -> Result<[String; 5]> {
    // On Linux this resets the process's peak memory. Where it fails, none is reported.
    let counted = std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let mut settings = Settings::new(solver);
    (settings.centres, settings.dimensions) = (20, dimensions);
    let view = |at| Viewpoint {
        azimuth: Azimuth::nth(at % VIEWS, VIEWS),
        elevation: Some(if at < VIEWS { 30.0 } else { 60.0 }),
    };
    let mut views: Vec<_> = (0..2 * VIEWS).map(|at| (view(at), Vec::new())).collect();
    let (mut learner, mut spent) = (Learner::new(settings)?, Spent::default());
    for object in 0..objects {
        generator.fill(object, &mut views);
        spent.on(|| learner.add(&(object % CATEGORIES).to_string(), Some(&object.to_string()), &views))?;
    }
    let manifold = spent.on(|| learner.finish())?;
    let peak = super::system_field("/proc/self/status", "VmHWM").filter(|_| counted);
    let gigabytes =
        peak.and_then(|peak| peak.trim_end_matches(" kB").parse().ok()).map(|kibibytes: f64| kibibytes * 1024e-9);

    let (mut probes, mut right) = (Vec::new(), 0);
    for object in objects..objects + CATEGORIES {
        generator.fill(object, &mut views[..1]);
        right += u32::from(manifold.read(&views[0].1)?.category == object % CATEGORIES);
        probes.push(views[0].1.clone());
    }
    let search = mean_ms(&probes, |probe| manifold.read(probe))?;
    let memory = gigabytes.map_or("-".into(), |gigabytes| format!("{gigabytes:.2}"));
    Ok([
        figure(spent.elapsed),
        figure(spent.processor),
        memory,
        figure(search),
        percent(f64::from(right) / CATEGORIES as f64),
    ])
}

pub fn measure() -> Text {
    let mut random = Rng::with_seed(0);
    let generator = Generator { pool: (0..1 << 22).map(|_| (random.f32() - 0.5) / 64.0).collect() };
    let mut table = Table::new(&[
        "solver",
        "objects",
        "style dimensions",
        "seconds",
        "processor seconds",
        "peak GB",
        "search",
        "category",
    ]);
    let cases = [
        (Solver::View, 300, Some(64)),
        (Solver::View, 3000, Some(64)),
        (Solver::View, 300, None),
        (Solver::Instance, 300, None),
    ];
    for (solver, objects, dimensions) in cases {
        let size = [objects, dimensions.unwrap_or(2 * objects)].map(|count| count.to_string());
        table.row(
            &format!("{solver:?}").to_lowercase(),
            size.into_iter().chain(case(&generator, solver, objects, dimensions)?),
        );
    }
    Ok(format!(
        "The paper's largest case is 300 objects of {CATEGORIES} categories, each with 2 circles of {VIEWS} views in 12,400 dimensions,\n\
         with 20 centres and 32 view projectors. Descriptors of that size are generated and given to the `Learner` object by\n\
         object. The seconds leave out generating them, and exceed the processor's if the machine has other work.\n\
         The last column, on one new object a category, only shows that the\n\
         result works.\n\n{}",
        table.0
    ))
}
