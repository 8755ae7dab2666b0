//! What a lesson makes of good views, awkward ones and bad ones.

use viewfold::render::Mesh;
use viewfold::teach::{Direction, Lesson, MAX_VIEWS, Marks, TaughtObject};
use viewfold::{Azimuth, Hints, Model, Picture, Region};

use super::scenes::*;

fn degrees(value: f64) -> Azimuth {
    Azimuth::new(value).unwrap()
}

#[test]
fn an_object_taught_in_clutter_is_known_elsewhere_beside_the_categories() {
    let (frames, mut random) = (scooter(), fastrand::Rng::with_seed(2));
    let (desk, elsewhere) = (sample("cup").resized(400, 300), sample("cat"));
    let mut held = |(picture, azimuth): &Frame| {
        let place = Region::new(30.0 + 20.0 * random.f64(), 20.0 + 20.0 * random.f64(), 320.0, 240.0);
        (paste(picture, &desk, place.unwrap()), *azimuth)
    };
    let film: Vec<Frame> = frames.iter().step_by(2).map(&mut held).collect();
    let model = taught(Model::default_model(), "Vespa", &film);
    let unseen = frames.iter().skip(1).step_by(2);
    let moved =
        |(picture, truth): &Frame| error(&answer(&model, &pasted(picture, &elsewhere, &mut random)), "Vespa", *truth);
    let errors: Vec<f64> = unseen.map(moved).collect();
    assert!(within(&errors, 15.0) >= 75.0, "{errors:?}");

    assert_ne!(answer(&model, &desk).category.as_deref(), Some("Vespa"));
    let (before, after) = (answer(&Model::default_model(), &sample("car")), answer(&model, &sample("car")));
    assert_eq!((&after.category, after.azimuth, after.region), (&before.category, before.azimuth, before.region));
    assert_eq!(after.categories.len(), before.categories.len() + 1);
}

#[test]
fn pauses_and_an_overshoot_do_not_bend_the_angles() {
    let (frames, model) = (scooter(), Model::lite());
    let order: Vec<usize> = [0, 0, 0].into_iter().chain(1..9).chain([8, 8, 8, 8]).chain(9..24).chain(0..4).collect();
    for (direction, step) in [(Direction::Left, 1), (Direction::Right, 23)] {
        let shown: Vec<&Frame> = order.iter().map(|at| &frames[at * step % 24]).collect();
        let (object, course) = model.learn("scooter", &lesson(shown.iter().copied()).0, &Marks::default()).unwrap();
        assert_eq!((course.direction, course.closes), (direction, Some(30)));
        let errors: Vec<f64> =
            course.azimuths.iter().zip(shown).map(|(found, frame)| found.distance(frame.1)).collect();
        assert!(within(&errors, 12.0) == 100.0, "{errors:?}");
        assert_eq!(object.covered().len(), 72);
    }
}

#[test]
fn marks_overrule_the_estimate() {
    let (model, frames) = (Model::lite(), scooter());
    let (whole, _) = lesson(frames.iter().step_by(2));
    let marks = Marks { front: Some(3), direction: Some(Direction::Right), even: true, ..Marks::default() };
    let (_, course) = model.learn("scooter", &whole, &marks).unwrap();
    for (view, azimuth) in course.azimuths.iter().enumerate() {
        assert!(azimuth.distance(degrees(90.0 - 30.0 * view as f64)) < 0.01, "{course:?}");
    }

    let mut azimuths = vec![None; 13];
    (azimuths[0], azimuths[12]) = (Some(degrees(0.0)), Some(degrees(180.0)));
    let (half, _) = lesson(&frames[..13]);
    let (object, course) = model.learn("scooter", &half, &Marks { azimuths, ..Marks::default() }).unwrap();
    assert!(course.azimuths[6].distance(degrees(90.0)) < 15.0, "{course:?}");
    let covers = |value| object.covered().contains(&degrees(value));
    assert!(covers(0.0) && covers(90.0) && covers(180.0) && !covers(270.0));
}

/// A sphere with `bump` added to its radius on one side, as an OBJ file.
fn ball(bump: f64) -> Mesh {
    let mut text = String::new();
    for at in 0..25 * 48 {
        let (down, round) = ((7.5 * f64::from(at / 48)).to_radians(), (7.5 * f64::from(at % 48)).to_radians());
        let radius = 1.0 + bump * (down.sin() * round.cos()).max(0.0).powi(4) * (1.0 + down.cos());
        text +=
            &format!("v {} {} {}\n", radius * down.sin() * round.sin(), down.cos(), radius * down.sin() * round.cos());
        if at >= 48 {
            let next = at - at % 48 + (at + 1) % 48;
            text += &format!("f {} {} {} {}\n", at - 47, at + 1, next + 1, next - 47);
        }
    }
    Mesh::from_obj(text.as_bytes(), |_| None).unwrap()
}

#[test]
fn what_looks_the_same_from_every_side_has_no_azimuth() {
    for (bump, expected) in [(0.0, None), (1.5, Some(90.0))] {
        let (mut model, (lesson, marks)) = (Model::lite(), Lesson::of_mesh(&ball(bump), None).unwrap());
        model.teach("ball", &lesson, &marks).unwrap();
        let found = answer(&model, lesson.pictures().nth(9).unwrap());
        assert_eq!(found.category.as_deref(), Some("ball"));
        assert_eq!(found.azimuth.map(|azimuth| (azimuth.degrees() / 10.0).round() * 10.0), expected);
    }
}

#[test]
fn objects_of_one_name_make_a_category_and_fit_any_model() {
    let frames = scooter();
    let mut model = taught(Model::lite(), "Mine", frames.iter().step_by(2));
    model.add(" mine ", &sample("chair"), Hints::default()).unwrap();
    assert_eq!(model.categories().len(), Model::lite().categories().len() + 1);
    assert_eq!(Model::from_bytes(&model.to_bytes()).as_ref(), Ok(&model));

    let mut other = Model::default_model();
    for object in model.taught().iter().chain(model.taught()) {
        other.attach(TaughtObject::from_bytes(&object.to_bytes()).unwrap()).unwrap();
    }
    assert_eq!(other.taught(), model.taught());
    for (picture, instance, faces) in [(&frames[5].0, "Mine 1", true), (&sample("chair"), "Mine 2", false)] {
        let (first, second) = (answer(&model, picture), answer(&other, picture));
        assert_eq!((first.instance.as_deref(), first.azimuth.is_some()), (Some(instance), faces));
        assert_eq!((first.instance, first.azimuth, first.region), (second.instance, second.azimuth, second.region));
    }
}

#[test]
fn hints_hold_for_a_taught_object() {
    let frames = scooter();
    let model = taught(Model::lite(), "scooter", frames.iter().step_by(2));
    let ask = |picture, region, category| model.predict(picture, Hints { region, category, depth: None }).unwrap();
    let region = answer(&model, &frames[5].0).region;
    let boxed = ask(&frames[5].0, Some(region), None);
    assert!(boxed.region == region && error(&boxed, "scooter", frames[5].1) < 10.0);
    assert_eq!(ask(&frames[5].0, None, Some("car")).category.as_deref(), Some("car"));
    let (cat, speck) = (sample("cat"), Picture::from_fn(1, 900, |_, y| [y as u8; 3]));
    for picture in [&cat, &speck] {
        let forced = ask(picture, None, Some("scooter"));
        assert!(forced.category.as_deref() == Some("scooter") && forced.confidence < 0.5);
    }
}

#[test]
fn bad_lessons_are_refused_and_change_nothing() {
    let (mut model, frames) = (Model::lite(), scooter());
    let (good, none) = (lesson(&frames[..6]).0, Marks::default());
    let blank = vec![(Picture::from_fn(16, 16, |_, _| [9; 3]), Azimuth::default()); MAX_VIEWS];
    let cases = [
        (" ", &good, none.clone(), "name"),
        ("two\nlines", &good, none.clone(), "name"),
        ("x", &lesson(&frames[..3]).0, none.clone(), "at least 4 views"),
        ("x", &lesson(&blank).0, none.clone(), "one colour"),
        ("x", &good, Marks { front: Some(6), ..none.clone() }, "front"),
        ("x", &good, Marks { closes: Some(7), ..none.clone() }, "close"),
        ("x", &good, Marks { azimuths: vec![None; 7], ..none.clone() }, "too many"),
    ];
    for (name, lesson, marks, words) in cases {
        assert!(model.teach(name, lesson, &marks).unwrap_err().to_string().contains(words), "{words}");
    }
    assert_eq!(model, Model::lite());
    assert!(lesson(&blank).0.show(&frames[0].0, None).unwrap_err().to_string().contains("at most 360"));

    let mut bytes = model.glance("chair", &sample("chair"), None).unwrap().to_bytes();
    assert!(TaughtObject::from_bytes(&bytes[..9]).is_err());
    bytes[900] ^= 1;
    assert!(TaughtObject::from_bytes(&bytes).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn photos_of_different_things_are_no_turn() {
    let frames = ["cat", "bus", "cup", "bicycle", "sofa", "motorcycle"].map(|name| (sample(name), Azimuth::default()));
    let refusal = Model::default_model().teach("x", &lesson(&frames).0, &Marks::default()).unwrap_err();
    assert!(refusal.to_string().contains("do not show one object"));
}

#[test]
fn any_views_and_marks_make_a_model_that_loads() {
    let (mut random, base) = (fastrand::Rng::with_seed(3), Model::lite());
    for _ in 0..25 {
        let (mut lesson, count, mut model) = (Lesson::default(), random.usize(4..9), base.clone());
        let mut picture = Picture::from_fn(1, 1, |_, _| [0; 3]);
        for view in 0..count {
            if view == 0 || random.bool() {
                let (width, height, grain) = (16 << random.usize(..5), 16 << random.usize(..5), random.usize(3..15));
                picture =
                    Picture::from_fn(width, height, |x, y| [(x / grain * y / grain * 77) as u8, 0, (x * 9) as u8]);
            }
            lesson.show(&picture, None).unwrap();
        }
        let azimuths = (0..count).map(|_| (random.u8(..3) == 0).then(|| Azimuth::nth(random.usize(..4), 4))).collect();
        let closes = random.bool().then(|| random.usize(3..=count));
        model.teach("thing", &lesson, &Marks { azimuths, closes, even: random.bool(), ..Marks::default() }).unwrap();
        let found = answer(&Model::from_bytes(&model.to_bytes()).unwrap(), &picture);
        assert!((0.0..=1.0).contains(&found.confidence), "{found:?}");
    }
}
