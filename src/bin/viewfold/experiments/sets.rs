//! The solvers on each turntable set.

use std::path::Path;

use viewfold::dataset::{Manifest, Split, Turn, read_photo};
use viewfold::eval::turntable::Scores;
use viewfold::fit::manifold::{Channels, Recipe};
use viewfold::manifold::{Classifier, Elevations, Pose, Solver};
use viewfold::{Hints, Result};

use super::Text;
use super::table::{Bench, Table, errors, figure, percent};
use crate::train::turns::flags;

fn halves(data: &Path, set: &str) -> Result<[Vec<Turn>; 2]> {
    let manifest = Manifest::read(data.join(set).join("labels.csv"))?;
    Ok([Split::Train, Split::Test].map(|split| manifest.turns(Some(split))))
}

/// A row's name, its solver, and how else it differs from the table's settings.
type Variant = (&'static str, Solver, fn(&mut Recipe));

const OTHERS: [Variant; 5] = [
    ("instance", Solver::Instance, |_| ()),
    ("category, stacked SVD", Solver::Category, |_| ()),
    ("category, Grassmann k-means", Solver::Grassmann, |_| ()),
    ("iterative (baseline)", Solver::Iterative, |_| ()),
    ("nearest photo (baseline)", Solver::Nearest, |_| ()),
];
const INTERSECTION: Variant = ("intersection", Solver::Intersection, |_| ());

/// The variants of the paper's method under a set's `common` settings, then the chosen recipe,
/// and a sentence that gives the options of both.
fn recipes(
    variants: &[&[Variant]],
    common: impl Fn(&mut Recipe),
    train: &[Turn],
) -> (Vec<(&'static str, Recipe)>, String) {
    let make = |&(name, solver, change): &Variant| {
        let mut recipe = Recipe::paper(solver);
        common(&mut recipe);
        change(&mut recipe);
        (name, recipe)
    };
    let (base, chosen) = (make(&("", Solver::View, |_| ())).1, Recipe::suited(train, None));
    let options = format!("The rows vary `{}`. The chosen settings are\n`{}`.", flags(&base), flags(&chosen));
    (variants.concat().iter().map(make).chain([("**chosen**", chosen)]).collect(), options)
}

fn photos(turns: &[Turn]) -> usize {
    turns.iter().map(|turn| turn.views.len()).sum()
}

pub fn epfl_cars(data: &Path) -> Text {
    let [train, test] = halves(data, "epfl-cars")?;
    let views: [Variant; 3] = [
        ("view, 16 views", Solver::View, |recipe| recipe.manifold.views = 16),
        ("view, 20 views", Solver::View, |recipe| recipe.manifold.views = 20),
        ("view, 32 views", Solver::View, |_| ()),
    ];
    let (recipes, options) = recipes(&[&views, &OTHERS], |_| (), &train);
    let columns = ["solver", "mean", "median", "within 22.5°", "within 45°", "paper"];
    let (mut by_halves, mut one_out) =
        (Table::new(&[&columns[..], &["photo", "search"]].concat()), Table::new(&columns));
    let (mut bench, all) = (Bench::new(), [&train[..], &test].concat());
    let paper = [["93.94, 94.13", "-"], ["94.64, 94.73", "-"], ["94.84, 94.84", "95.38, 95.38"]];
    for (index, (name, recipe)) in recipes.iter().enumerate() {
        let [halved, left_out] = paper.get(index).unwrap_or(&["-"; 2]).map(String::from);
        let (scores, times) = bench.run(&train, &test, recipe)?;
        by_halves.row(name, errors(&scores).into_iter().chain([halved]).chain(times));
        let mut outcomes = Vec::new();
        for car in 0..all.len() {
            let model = bench.fit(&[&all[..car], &all[car + 1..]].concat(), recipe)?;
            outcomes.extend(bench.outcomes(&model, &all[car..=car])?);
        }
        one_out.row(name, errors(&Scores::of(&outcomes)?).into_iter().chain([left_out]));
    }
    Ok(format!(
        "{} cars turning at a motor show (Ozuysal, Lepetit and Fua). {options}\n\n\
         By halves, with {} photos of the first ten cars to train and {} of the others to test:\n\n{}\n\
         Leaving one car out, over all {} photos:\n\n{}\n\
         The *paper* column is its Table 4-II. It does not define its \"16 views\" and \"8 views\" percentages, and we read\n\
         them as the shares within 22.5° and 45°. Our photos are a detector's crops and not the original boxes, so the\n\
         protocols differ. The paper averages over splits, where we use one. The rules behind the chosen settings were set\n\
         by cross-validation among the first ten cars, which are half of those left out in turn. Misses come in runs from\n\
         one car, so a score by halves is uncertain by several points. With one category, Eq. 4 has nothing to intersect.\n",
        all.len(),
        photos(&train),
        photos(&test),
        by_halves.0,
        photos(&all),
        one_out.0
    ))
}

pub fn eth_80(data: &Path) -> Text {
    let mut sets = halves(data, "eth-80")?;
    sets.iter_mut()
        .flatten()
        .for_each(|turn| turn.views.retain(|view| view.elevation.is_some_and(|degrees| degrees <= 55.0)));
    let [train, test] = sets;
    let own: [Variant; 10] = [
        ("view, SVM", Solver::View, |_| ()),
        ("view, 5 neighbours", Solver::View, |recipe| recipe.manifold.classifier = Classifier::Knn),
        ("view, subspace distance", Solver::View, |recipe| recipe.manifold.classifier = Classifier::Subspace),
        ("view, 16 style dimensions", Solver::View, |recipe| recipe.manifold.dimensions = Some(16)),
        ("view, 16 supervised dimensions", Solver::View, |recipe| {
            (recipe.manifold.dimensions, recipe.manifold.supervised) = (Some(16), true)
        }),
        ("view, height-mean", Solver::View, |recipe| recipe.manifold.elevations = Elevations::HeightMean),
        ("view, sphere, 16 views", Solver::View, |recipe| {
            (recipe.manifold.elevations, recipe.manifold.views) = (Elevations::Sphere, 16)
        }),
        INTERSECTION,
        ("instance, height-mean", Solver::Instance, |recipe| recipe.manifold.elevations = Elevations::HeightMean),
        ("instance, sphere", Solver::Instance, |recipe| recipe.manifold.elevations = Elevations::Sphere),
    ];
    let (recipes, options) =
        recipes(&[&own, &OTHERS], |recipe| (recipe.manifold.centres, recipe.margin) = (8, 0.08), &train);
    let columns = [
        "solver",
        "category",
        "azimuths scored",
        "mean",
        "median",
        "within 22.5°",
        "within 45°",
        "elevation error",
        "photo",
        "search",
    ];
    let (mut table, mut bench) = (Table::new(&columns), Bench::new());
    for (name, recipe) in &recipes {
        let (scores, times) = bench.run(&train, &test, recipe)?;
        let scored = scores.azimuth.as_ref().map_or(0, |errors| errors.photos).to_string();
        let cells = [percent(scores.category), scored].into_iter().chain(errors(&scores));
        table.row(name, cells.chain([figure(scores.elevation_error)]).chain(times));
    }
    let (mut unranked, mut fronted) = (recipes[0].1.clone(), test.clone());
    unranked.degeneracy = 0.0;
    fronted.retain(|turn| !["apple", "pear", "tomato"].contains(&turn.category.as_str()));
    let model = bench.fit(&train, &unranked)?;
    let [_, _, never_null, _] = errors(&Scores::of(&bench.outcomes(&model, &fronted)?)?);
    Ok(format!(
        "8 categories of 10 objects (Leibe and Schiele), on three circles up to 55° of elevation, given the box. 7 objects\n\
         of each train ({} photos) and 3 test ({}). {options}\n\n{}\n\
         Azimuths are scored on the categories that rank analysis finds to have a front: all but apple, pear and tomato. A\n\
         photo of one that is named as a fruit gets a null azimuth, which counts as an error of 180°. With\n\
         `--degeneracy 0` none is null, and the first row has {never_null}% of the same photos within 22.5°.\n\n\
         The paper's 3DObjects set could not be had. It is of the same shape (8 categories, 7 objects to train and 3 to test,\n\
         three circles, 8 centres), but of other objects, in clutter, at three scales and 8 azimuths. There the paper gives\n\
         these, so they are a guide to the solvers' order and no more:\n\n\
         | solver | category | azimuth, in 8 bins |\n| --- | --- | --- |\n\
         | view, SVM, 20 views | 90.53 | 80.34 |\n| instance | 89.65 | 70.08 |\n| category | 90.01 | - |\n\
         | intersection, 8 views | 76.46 | 63.83 |\n",
        photos(&train),
        photos(&test),
        table.0
    ))
}

pub fn coil_100(data: &Path) -> Text {
    let [train, test] = halves(data, "coil-100")?;
    let own: [Variant; 3] = [
        ("view, SVM", Solver::View, |_| ()),
        INTERSECTION,
        ("instance, view by synthesis", Solver::Instance, |recipe| recipe.manifold.pose = Pose::Synthesis),
    ];
    let common = |recipe: &mut Recipe| (recipe.cells, recipe.manifold.centres) = (16, 18);
    let (recipes, options) = recipes(&[&own, &OTHERS[..1], &OTHERS[3..]], common, &train);
    let columns =
        ["solver", "instance", "azimuths scored", "mean", "within 3°", "within 5°", "within 22.5°", "photo", "search"];
    let (mut table, mut bench) = (Table::new(&columns), Bench::new());
    for (name, recipe) in &recipes {
        let (scores, times) = bench.run(&train, &test, recipe)?;
        let errors = scores.azimuth.ok_or("coil-100 has no azimuths")?;
        let shares = [errors.within_3, errors.within_5, errors.within_22_5].map(percent);
        table.row(
            name,
            [percent(scores.instance), errors.photos.to_string(), figure(errors.mean)]
                .into_iter()
                .chain(shares)
                .chain(times),
        );
    }
    Ok(format!(
        "100 objects on a turntable (Nene, Nayar and Murase). Every 20° trains ({} photos) and the views between test ({}).\n\
         Each object is its own category, so the category solvers would be the instance one. The paper does not use this\n\
         set. {options}\n\n{}\n{}",
        photos(&train),
        photos(&test),
        table.0,
        added(&mut bench, &train, &test, &recipes[0].1)?
    ))
}

/// Every tenth object is left out of training, and then added by the style of its first photo.
fn added(bench: &mut Bench, train: &[Turn], test: &[Turn], recipe: &Recipe) -> Text {
    let part = |turns: &[Turn], new: bool| -> Vec<Turn> {
        turns.iter().zip(1..).filter(|(_, at)| (at % 10 == 0) == new).map(|(turn, _)| turn.clone()).collect()
    };
    let mut model = bench.fit(&part(train, false), recipe)?;
    for turn in part(train, true) {
        model.add_by_style(&read_photo(&turn.views[0].image)?, Hints::default(), &turn.category, None)?;
    }
    let (all, mut near) = (part(test, true), part(test, true));
    near.iter_mut()
        .for_each(|turn| turn.views.retain(|view| view.viewpoint().azimuth.distance(Default::default()) <= 45.0));
    let named =
        |turns: &[Turn]| Ok::<_, viewfold::Error>(percent(Scores::of(&bench.outcomes(&model, turns)?)?.category));
    Ok(format!(
        "Adding by style: the first row's model is trained without every tenth object, and each of those is added from its\n\
         photo at 0° alone. They are then named rightly in {}% of their test photos within 45° of that one, and in {}% from\n\
         all sides.\n",
        named(&near)?,
        named(&all)?
    ))
}

pub fn rgbd(data: &Path) -> Text {
    let [train, test] = halves(data, "rgbd")?;
    let own: [Variant; 4] = [
        ("view, SVM", Solver::View, |_| ()),
        ("view, subspace distance", Solver::View, |recipe| recipe.manifold.classifier = Classifier::Subspace),
        INTERSECTION,
        ("instance, height-mean", Solver::Instance, |recipe| recipe.manifold.elevations = Elevations::HeightMean),
    ];
    let (recipes, options) = recipes(&[&own, &OTHERS], |recipe| recipe.manifold.centres = 11, &train);
    let (mut table, mut bench) =
        (Table::new(&["solver", "RGB", "depth", "RGB and depth", "photo", "search"]), Bench::new());
    for (name, mut recipe) in recipes {
        let (mut cells, mut last) = (Vec::new(), Default::default());
        for channels in [Channels::Rgb, Channels::Depth, Channels::Rgbd] {
            recipe.channels = channels;
            let scores;
            (scores, last) = bench.run(&train, &test, &recipe)?;
            cells.push(format!("{}, {}", percent(scores.category), percent(scores.instance)));
        }
        table.row(name, cells.into_iter().chain::<[String; 2]>(last));
    }
    table.row(
        "paper: instance, height-mean",
        ["94.84, 80.10", "76.04, 38.86", "96.01, 79.73", "-", "9.2"].map(String::from),
    );
    Ok(format!(
        "{} apples and balls of the Washington RGB-D set (Lai, Bo, Ren and Fox). The 30° and 60° videos train ({} photos)\n\
         and the 45° ones test ({}). {options}\n\n\
         Each cell is the category, then the instance. The times are with RGB and depth.\n\n{}\n\
         The paper's row is from its Table 3, on all 300 objects of 51 categories, so it is of a far harder problem, and its\n\
         time is MATLAB's on another machine. No angles came with this sample: each video is taken as one even turn, and\n\
         no azimuth is scored.\n",
        train.len(),
        photos(&train),
        photos(&test),
        table.0
    ))
}
