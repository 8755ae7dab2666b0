//! The tracker, on made-up films of the page's samples.

use viewfold::track::Tracker;
use viewfold::{Azimuth, Model, Picture, Prediction, Region};

use super::scenes::*;

fn play<'a>(model: &Model, film: impl IntoIterator<Item = &'a Picture<'a>>, interval_ms: f64) -> Vec<Prediction> {
    let mut tracker = Tracker::default();
    let track = |(index, picture)| tracker.track(model, picture, index as f64 * interval_ms).unwrap();
    film.into_iter().enumerate().map(track).collect()
}

fn azimuths(answers: &[Prediction]) -> Vec<Azimuth> {
    answers.iter().map(|answer| answer.azimuth.unwrap()).collect()
}

#[test]
fn a_shaky_film_of_a_still_object_holds_still() {
    let (model, car, mut random) = (Model::default_model(), sample("car"), fastrand::Rng::with_seed(4));
    let shaken = |_| car.resample(Region::new(6.0 * random.f64(), 6.0 * random.f64(), 630.0, 470.0).unwrap(), 320, 240);
    let film: Vec<Picture<'_>> = (0..60).map(shaken).collect();
    let answers = play(&model, &film, 33.0);
    assert!(answers.iter().all(|answer| answer.category.as_deref() == Some("car")));
    let steps: Vec<f64> = azimuths(&answers[10..]).windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    assert!(mean(&steps) < 0.15 && within(&steps, 1.0) == 100.0, "{steps:?}");
    assert!(answers[10..].windows(2).all(|pair| pair[0].region.overlap(pair[1].region) > 0.95));
}

#[test]
fn a_taught_object_is_followed_across_the_frame_and_through_zero() {
    let (frames, background) = (scooter(), sample("cat").resized(480, 300));
    let model = taught(Model::lite(), "scooter", &frames);
    let place = |at: usize| Region::new(10.0 * at as f64, 40.0, 300.0, 225.0).unwrap();
    let film: Vec<_> = (0..16).map(|at| paste(&frames[(16 + at) % 24].0, &background, place(at))).collect();
    for (at, answer) in play(&model, &film, 150.0).iter().enumerate() {
        assert!(error(answer, "scooter", frames[(16 + at) % 24].1) < 10.0, "frame {at}: {:?}", answer.azimuth);
        assert!(answer.region.intersection(place(at)).unwrap().area() > 0.9 * answer.region.area());
    }
}

#[test]
fn a_stray_frame_does_not_flip_it_but_a_lasting_change_does() {
    let frames = scooter();
    let model = taught(Model::lite(), "scooter", &frames);
    let [near, opposite] = [&frames[4], &frames[16]];
    let film = [[near; 10], [opposite, near, opposite, near, near, near, near, near, near, near]].concat();
    let film = film.into_iter().chain([opposite; 30]).map(|frame| &frame.0);
    let seen = azimuths(&play(&model, film, 100.0));
    assert!(seen[..20].iter().all(|azimuth| azimuth.distance(near.1) < 10.0), "{seen:?}");
    assert!(seen[49].distance(opposite.1) < 10.0, "{seen:?}");
    assert!(seen.iter().all(|azimuth| azimuth.distance(near.1).min(azimuth.distance(opposite.1)) < 25.0), "{seen:?}");
}

#[test]
fn it_lets_go_of_what_has_left_and_finds_what_comes() {
    let frames = scooter();
    let model = taught(Model::default_model(), "scooter", frames.iter().step_by(2));
    let (blank, car) = (Picture::from_fn(320, 240, |_, _| [200; 3]), sample("car"));
    let answers = play(&model, [[&frames[6].0; 12], [&blank; 12], [&car; 12], [&frames[3].0; 12]].concat(), 100.0);
    let names = [11, 23, 35, 47].map(|at| answers[at].category.as_deref());
    assert_eq!(names, [Some("scooter"), None, Some("car"), Some("scooter")]);
}

#[test]
fn a_seek_starts_afresh_and_bad_input_is_refused() {
    let (model, car) = (Model::default_model(), sample("car"));
    let (mut tracker, mirrored) = (Tracker::default(), car.clone().mirrored());
    tracker.track(&model, &car, 5000.0).unwrap();
    assert!(tracker.track(&model, &car, f64::NAN).is_err());
    assert_eq!(tracker.track(&model, &mirrored, 0.0), Tracker::default().track(&model, &mirrored, 0.0));
    assert!(Tracker::new(None, Some("unicorn")).track(&model, &car, 0.0).is_err());
    assert!(Tracker::new(Region::new(900.0, 0.0, 9.0, 9.0).ok(), None).track(&model, &car, 0.0).is_err());
}
