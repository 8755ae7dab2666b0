//! The algebra, on random turns of random objects.

use fastrand::Rng;

use super::algebra::{RunningSvd, Svd, solve};
use super::*;
use crate::Azimuth;
use crate::manifold::{Dense, Pose, dot};

const LENGTH: usize = 150;

fn noise(length: usize, random: &mut Rng) -> Vec<f32> {
    (0..length).map(|_| random.f32() * 2.0 - 1.0).collect()
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// A smooth closed surface in descriptor space, which is mostly its category's.
struct Object(Dense);

impl Object {
    fn new(category: usize, random: &mut Rng) -> Self {
        let shared = noise(6 * LENGTH, &mut Rng::with_seed(1000 + category as u64));
        Self(Dense { columns: LENGTH, values: shared.iter().map(|value| value + 0.8 * (random.f32() - 0.5)).collect() })
    }

    fn at(&self, view: Viewpoint) -> Vec<f32> {
        let (turn, up) = (view.azimuth.radians() as f32, view.elevation.unwrap_or(0.0).to_radians() as f32);
        let mut descriptor =
            self.0.mix(&[1.0, turn.cos(), turn.sin(), 0.5 * (2.0 * turn).cos(), 0.5 * (2.0 * turn).sin(), 2.0 * up]);
        normalise(&mut descriptor);
        descriptor
    }

    /// Its own number of views at each elevation, at its own azimuths.
    fn views(&self, elevations: &[Option<f64>], random: &mut Rng) -> Vec<(Viewpoint, Vec<f32>)> {
        let count = random.usize(20..40);
        let places = elevations.iter().flat_map(|elevation| (0..count).map(move |at| (at, *elevation)));
        let views = places.map(|(at, elevation)| Viewpoint {
            azimuth: Azimuth::nth(at, count).turned(8.0 * random.f64()),
            elevation,
        });
        views.map(|view| (view, self.at(view))).collect()
    }
}

fn anywhere(random: &mut Rng) -> Viewpoint {
    Azimuth::default().turned(360.0 * random.f64()).into()
}

/// Three objects of each of three categories, and what is learned from them.
fn learned(mut settings: Settings, elevations: &[Option<f64>], random: &mut Rng) -> (Vec<Object>, Manifold) {
    (settings.centres, settings.bits, settings.neighbours) = (10, 12, 3);
    let (objects, mut learner): (Vec<_>, _) =
        ((0..9).map(|at| Object::new(at % 3, random)).collect(), Learner::new(settings).unwrap());
    for (at, object) in objects.iter().enumerate() {
        learner.add(&(at % 3).to_string(), Some(&at.to_string()), &object.views(elevations, random)).unwrap();
    }
    (objects, learner.finish().unwrap())
}

fn space(random: &mut Rng) -> (KernelMap, Vec<Mapping>, StyleSpace) {
    let kernel = KernelMap::new(random.usize(8..14), 1.0, None);
    let fit = |at: usize| Mapping::fit(&kernel, &Object::new(at % 3, random).views(&[None], random), 1e-4).unwrap();
    let mappings: Vec<Mapping> = (0..9).map(fit).collect();
    let space = StyleSpace::unsupervised(&mappings, usize::MAX).unwrap();
    (kernel, mappings, space)
}

const SOLVERS: [Solver; 7] = [
    Solver::View,
    Solver::Instance,
    Solver::Category,
    Solver::Grassmann,
    Solver::Intersection,
    Solver::Iterative,
    Solver::Nearest,
];

#[test]
fn a_mapping_fills_in_between_unaligned_views() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20 {
        let (object, kernel) = (Object::new(0, &mut random), KernelMap::new(random.usize(10..18), 1.0, None));
        let mapping = Mapping::fit(&kernel, &object.views(&[None], &mut random), 1e-4).unwrap();
        let view = anywhere(&mut random);
        assert!(distance(&mapping.synthesise(&kernel, view), &object.at(view)) < 0.03);
    }
}

#[test]
fn every_solvers_bases_are_orthonormal() {
    let mut random = Rng::with_seed(2);
    for solver in SOLVERS {
        let bank = learned(Settings::new(solver), &[None], &mut random).1.bank;
        for basis in 0..bank.len() {
            let rank = bank.span(basis).len();
            for at in 0..rank {
                let unit: Vec<f32> = (0..rank).map(|other| f32::from(other == at)).collect();
                let back = bank.coordinates(&bank.combine(basis, &unit));
                assert!(distance(&back[bank.span(basis)], &unit) < 3e-3, "{solver:?}");
            }
        }
    }
}

#[test]
fn the_two_forms_of_equation_5_agree() {
    let mut random = Rng::with_seed(3);
    for _ in 0..10 {
        let (kernel, _, space) = space(&mut random);
        let grid = Grid { azimuths: random.usize(4..40), elevations: Vec::new() };
        let owners = vec![Owner { category: 0, instance: None, elevation: None, degenerate: false }; 9];
        let bank =
            banks::by_view(&Settings::new(Solver::View), &space, &kernel, &grid, &owners).unwrap().0.into_bank(12);
        let mut descriptor = Object::new(random.usize(..5), &mut random).at(anywhere(&mut random));
        normalise(&mut descriptor);
        for (view, energy) in bank.energies(&bank.coordinates(&descriptor)).into_iter().enumerate() {
            // `|z - V V^+ z|` by the normal equations, which share nothing with the bank's SVD.
            let spanned = space.at_view(&kernel, grid.view(view));
            let along = Dense { columns: 1, values: spanned.apply(&descriptor) }.wide();
            let style = Dense::from_wide(solve(&spanned.gram::<f64>(), along.as_ref()).unwrap().as_ref()).values;
            let error = distance(&descriptor, &spanned.mix(&style));
            assert!((error * error + energy - 1.0).abs() < 2e-3, "{error} and {energy}");
        }
    }
}

#[test]
fn a_synthesised_view_recovers_its_own_style_and_angle() {
    let mut random = Rng::with_seed(4);
    for (dimensions, supervised, views) in
        [(None, false, 32), (Some(4), false, 7), (Some(5), true, 20), (None, true, 50)]
    {
        let manifold =
            learned(Settings { dimensions, supervised, views, ..Settings::new(Solver::View) }, &[None], &mut random).1;
        for _ in 0..20 {
            let (style, view) = (noise(dimensions.unwrap_or(9), &mut random), random.usize(..views));
            let descriptor = manifold.synthesise(&style, view).unwrap();
            let reading = manifold.read(&descriptor).unwrap();
            assert_eq!(reading.basis, view);
            assert!(reading.viewpoint.azimuth.distance(Azimuth::nth(view, views)) < 60.0 / views as f64);
            assert!(distance(&reading.style.unwrap(), &style) < 0.02);
            assert!(distance(&manifold.inconsistent_views(&descriptor).unwrap()[view], &style) < 0.02);
        }
    }
}

#[test]
fn the_full_style_space_gives_each_mapping_back() {
    let (_, mappings, space) = space(&mut Rng::with_seed(5));
    for space in [space.supervised(&[0, 1, 2, 0, 1, 2, 0, 1, 2], 9).unwrap(), space] {
        for (style, mapping) in space.styles().zip(&mappings) {
            assert!(distance(&space.mapping(style).coefficients.values, &mapping.coefficients.values) < 1e-4);
        }
    }
}

#[test]
fn supervision_draws_together_whatever_is_labelled_alike() {
    // These labels cut across the objects' true kinds, which the unsupervised space follows.
    let (labels, space) = ([0, 0, 0, 1, 1, 1, 2, 2, 2], space(&mut Rng::with_seed(6)).2);
    let supervised = space.supervised(&labels, 3).unwrap();
    let styles: Vec<&[f32]> = supervised.styles().collect();
    assert!(distance(styles[0], styles[1]) < 0.1 * distance(styles[0], styles[3]));
}

#[test]
fn the_running_svd_agrees_with_the_whole_one() {
    let mut random = Rng::with_seed(7);
    let directions = Dense { columns: 120, values: noise(5 * 120, &mut random) };
    let row = |_| {
        directions
            .mix(&noise(5, &mut random))
            .iter()
            .map(|value| value + 0.1 * (random.f32() - 0.5))
            .collect::<Vec<_>>()
    };
    let rows = Dense::from_rows(120, (0..300).map(row));
    let mut running = RunningSvd::new(120, 5);
    rows.rows().for_each(|row| running.push(row).unwrap());
    let (running, whole) = (running.finish().unwrap(), Svd::of(rows, 5).unwrap());
    let [found, expected] = [running, whole].map(|svd| svd.weights.times(&svd.scaled).values);
    assert!(distance(&found, &expected) < 1e-3 * dot(&expected, &expected).sqrt());
}

#[test]
fn every_solver_names_a_new_object_and_its_view() {
    let mut random = Rng::with_seed(8);
    let view = Settings::new(Solver::View);
    let variants = [
        Settings { classifier: Classifier::Knn, ..view.clone() },
        Settings { classifier: Classifier::Subspace, ..view.clone() },
        Settings { supervised: true, dimensions: Some(3), ..view },
        Settings { dimensions: Some(4), ..Settings::new(Solver::Instance) },
        Settings { pose: Pose::Synthesis, ..Settings::new(Solver::Instance) },
        Settings { clusters: 2, ..Settings::new(Solver::Grassmann) },
    ];
    for settings in SOLVERS.map(Settings::new).into_iter().chain(variants) {
        let (objects, manifold) = learned(settings.clone(), &[None], &mut random);
        for (at, known) in objects.iter().enumerate() {
            let view = anywhere(&mut random);
            // Eq. 4 favours the views that shrink the style, unless the object is truly in its category's span.
            let new = Object::new(at % 3, &mut random);
            let reading =
                manifold.read(&if settings.solver == Solver::Intersection { known } else { &new }.at(view)).unwrap();
            assert_eq!(reading.category, at % 3, "{settings:?}");
            let shared = matches!(settings.solver, Solver::Category | Solver::Grassmann);
            if settings.solver != Solver::Intersection {
                assert!(reading.viewpoint.azimuth.distance(view.azimuth) < 15.0, "{settings:?}");
            }
            if settings.dimensions.is_none() && settings.solver != Solver::Intersection {
                assert_eq!(
                    manifold.read(&known.at(view)).unwrap().instance,
                    (!shared).then(|| at.to_string()),
                    "{settings:?}"
                );
            }
        }
    }
}

#[test]
fn the_intersection_finds_a_view_of_a_blend_of_one_category() {
    let manifold = learned(Settings::new(Solver::Intersection), &[None], &mut Rng::with_seed(9)).1;
    let style = manifold.styles().unwrap().styles.mix(&[0.0, 0.5, 0.0, 0.0, -0.2, 0.0, 0.0, 0.7, 0.0]);
    for view in [0, 5, 22] {
        let reading = manifold.read(&manifold.synthesise(&style, view).unwrap()).unwrap();
        assert_eq!((reading.category, reading.basis), (1, view));
    }
}

#[test]
fn elevations_make_circles_a_mean_or_a_sphere() {
    let mut random = Rng::with_seed(10);
    let (heights, view) = ([0.0, 30.0, 60.0].map(Some), Viewpoint { elevation: Some(33.0), ..anywhere(&mut random) });
    let cases =
        [(Elevations::Circles, 27, Some(30.0)), (Elevations::HeightMean, 9, None), (Elevations::Sphere, 9, Some(33.0))];
    for solver in [Solver::View, Solver::Instance] {
        for (elevations, owners, expected) in cases {
            let settings =
                Settings { elevations, elevation_range: [0.0, 60.0], pose: Pose::Synthesis, ..Settings::new(solver) };
            let (objects, manifold) = learned(settings, &heights, &mut random);
            let Viewpoint { azimuth, elevation } = manifold.read(&objects[4].at(view)).unwrap().viewpoint;
            assert_eq!((manifold.owners.len(), elevation.is_some()), (owners, expected.is_some()));
            assert!(azimuth.distance(view.azimuth) < 4.0, "{solver:?} {elevations:?}");
            // Three circles of one object span its whole surface, so its style need not be the middle one's.
            if (solver, elevations) != (Solver::View, Elevations::Circles) {
                // A quarter of the way from one circle to the next.
                assert!((elevation.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 7.5, "{solver:?} {elevation:?}");
            }
        }
    }
}

#[test]
fn k_means_parts_two_families_of_subspaces() {
    let mut random = Rng::with_seed(11);
    let bases: Vec<Dense> =
        (0..8).map(|at| Svd::of(Object::new(at / 5, &mut random).0, 6).unwrap().factored().0).collect();
    let groups = grassmann::k_means(&bases.iter().collect::<Vec<_>>(), 2, 6).unwrap();
    assert_eq!(groups.iter().map(|group| &group.0[..]).collect::<Vec<_>>(), [&[0, 1, 2, 3, 4][..], &[5, 6, 7]]);
}

#[test]
fn rank_analysis_finds_what_does_not_turn() {
    let mut random = Rng::with_seed(12);
    let mut ranks = RankAnalysis::new(RankAnalysis::THRESHOLD);
    // Plain, each with blemishes of its own, each with as much relief that they share, and each strongly its own.
    for (name, relief, alike, count) in
        [("ball", 0.05, true, 1), ("apple", 0.3, false, 6), ("mug", 0.3, true, 6), ("toy", 1.0, false, 12)]
    {
        for at in 0..count {
            let mut object = Object::new(if alike { 0 } else { 1 + at }, &mut random);
            object.0.values.iter_mut().for_each(|value| *value *= relief);
            object.0.values[..LENGTH].fill(0.6);
            ranks.add(name, &at.to_string(), &object.views(&[None], &mut random)).unwrap();
        }
        assert_eq!(ranks.is_degenerate(name), ["ball", "apple"].contains(&name), "{name}");
    }
}

#[test]
fn an_object_added_from_one_view_is_known_from_others() {
    let mut random = Rng::with_seed(13);
    for classifier in [Classifier::Svm, Classifier::Knn, Classifier::Subspace] {
        let (objects, mut manifold) =
            learned(Settings { classifier, ..Settings::new(Solver::View) }, &[None], &mut random);
        if let ReadOut::Styles(space) = &mut manifold.read_out
            && classifier == Classifier::Knn
        {
            space.classifier = crate::manifold::classifier::StyleClassifier::Neighbours(1);
        }
        let blend =
            objects[0].0.values.iter().zip(&objects[1].0.values).map(|(a, b)| a + b + 0.5 * (random.f32() - 0.5));
        let new = Object(Dense { columns: LENGTH, values: blend.collect() });
        manifold.add(&new.at(anywhere(&mut random)), "hybrid", Some("first")).unwrap();
        manifold.check().unwrap();
        for _ in 0..10 {
            let view = anywhere(&mut random);
            let reading = manifold.read(&new.at(view)).unwrap();
            assert_eq!((reading.category, reading.instance.as_deref()), (3, Some("first")), "{classifier:?}");
            assert!(reading.viewpoint.azimuth.distance(view.azimuth) < 8.0);
            assert_eq!(manifold.read(&objects[1].at(view)).unwrap().category, 1);
        }
    }
}

#[test]
fn nonsense_is_refused() {
    let fault = |result: Result<()>| result.unwrap_err().to_string();
    let (mut learner, view) = (Learner::new(Settings::new(Solver::Intersection)).unwrap(), Viewpoint::default());
    assert!(fault(learner.add("a", None, &[(view, [f32::NAN])])).contains("finite"));
    learner.add("a", None, &[(view, [1.0, 2.0])]).unwrap();
    assert!(fault(learner.add("b", None, &[(view, [1.0])])).contains("had 2"));
    assert!(fault(learner.check_size(10_000, 12_400)).contains("past the limit"));
    assert!(fault(learner.finish().map(drop)).contains("two or more categories"));
    assert!(fault(Learner::new(Settings { views: 0, ..Settings::new(Solver::View) }).map(drop)).contains("views is 0"));
}
