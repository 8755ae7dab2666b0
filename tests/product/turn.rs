//! The turn between two photos, through the library and the command line.

use fastrand::Rng;
use viewfold::turn::fit::{Sources, Spin, disturbed, fit, hidden};
use viewfold::turn::study::Study;
use viewfold::turn::{Chain, Method, Options, Reason, Turn, Weights, between};
use viewfold::{Azimuth, Model, Picture, Region};

use crate::{common, sample, sample_path};

/// The page's turning sample, which no weights were fitted on.
fn scooter(azimuth: usize) -> Picture<'static> {
    sample(&format!("scooter-{:03}", azimuth % 360))
}

fn plainly(first: &Picture<'_>, second: &Picture<'_>) -> Turn {
    between(first, second, Options::default()).unwrap()
}

#[track_caller]
fn assert_near(answer: &Turn, expected: f64, degrees: f64) {
    assert!(answer.turn.is_some_and(|turn| (turn - expected).abs() <= degrees), "not {expected}: {answer:?}");
}

/// `object` over a photo, with its top left corner at `left`, 90.
fn pasted(object: &Picture<'_>, backdrop: &Picture<'_>, left: usize) -> Picture<'static> {
    let (object, backdrop) = (object.resized(280, 210), backdrop.resized(640, 480));
    let wall = object.pixels()[0];
    Picture::from_fn(640, 480, |x, y| {
        let (across, down) = (x.wrapping_sub(left), y.wrapping_sub(90));
        let own = (across < 280 && down < 210).then(|| object.pixels()[down * 280 + across]);
        let own = own.filter(|pixel| pixel.iter().zip(wall).any(|(a, b)| a.abs_diff(b) > 24));
        let [red, green, blue, _] = own.unwrap_or(backdrop.pixels()[y * 640 + x]);
        [red, green, blue]
    })
}

#[test]
fn measures_a_turn_clear_and_part_hidden() {
    let mut random = Rng::with_seed(1);
    for from in [30, 120, 210, 300] {
        let (first, second) = (scooter(from), scooter(from + 15));
        assert_near(&plainly(&first, &second), 15.0, 5.0);
        assert_near(&plainly(&first, &hidden(&second, 0.3, &mut random)), 15.0, 10.0);
        assert_near(&plainly(&first.mirrored(), &second.mirrored()), -15.0, 5.0);
    }
}

#[test]
fn every_method_gives_0_for_one_photo_and_negates_for_a_swap() {
    let model = Model::default_model();
    for method in Method::ALL {
        let options = Options { method, model: Some(&model), ..Options::default() };
        let ask = |first: &Picture<'_>, second: &Picture<'_>| between(first, second, options).unwrap();
        for photo in [scooter(45), sample("cat"), sample("cup")] {
            assert_eq!(ask(&photo, &photo).turn.map(f64::to_bits), Some(0), "{method:?}");
        }
        for (first, second) in [(45, 60), (90, 75), (195, 225), (30, 120)].map(|(a, b)| (scooter(a), scooter(b))) {
            let (there, back) = (ask(&first, &second), ask(&second, &first));
            assert_eq!((there.turn.map(|turn| -turn), there.uncertainty), (back.turn, back.uncertainty), "{method:?}");
        }
    }
}

#[test]
fn shift_scale_and_brightness_are_no_turn() {
    let mut random = Rng::with_seed(2);
    for photo in [scooter(0), scooter(75), sample("car"), sample("chair"), sample("cat")] {
        assert_near(&plainly(&photo, &disturbed(&photo, &mut random)), 0.0, 2.0);
        let crop =
            Region::new(0.2 * photo.width() as f64, 0.0, 0.8 * photo.width() as f64, 0.8 * photo.height() as f64);
        assert_near(&plainly(&photo, &photo.resample(crop.unwrap(), photo.width() * 2, photo.height() * 2)), 0.0, 2.0);
    }
}

#[test]
fn a_still_background_does_not_outvote_the_object() {
    let backdrop = sample("sofa");
    let [first, second] = [45, 60].map(|azimuth| pasted(&scooter(azimuth), &backdrop, 200));
    assert_near(&plainly(&first, &second), 15.0, 7.0);

    let regions = [200.0, 40.0].map(|left| Region::new(left + 30.0, 100.0, 220.0, 190.0).ok());
    let elsewhere = pasted(&scooter(60), &sample("bus"), 40);
    assert_near(&between(&first, &elsewhere, Options { regions, ..Options::default() }).unwrap(), 15.0, 7.0);
}

#[test]
fn null_comes_with_its_reason() {
    let blank = Picture::from_fn(200, 150, |_, _| [90, 120, 200]);
    assert_eq!(plainly(&blank, &blank).reason, Some(Reason::NothingToFollow));
    assert_eq!(plainly(&scooter(0), &blank).reason, Some(Reason::NothingToFollow));
    let model = Model::default_model();
    let photos = ["bus", "cat", "chair", "cup", "motorcycle", "scooter-090"].map(sample);
    for (at, first) in photos.iter().enumerate() {
        for second in &photos[..at] {
            let answer = between(first, second, Options { model: Some(&model), ..Options::default() }).unwrap();
            assert_eq!((answer.turn, answer.reason), (None, Some(Reason::TooLittleInCommon)), "{at}");
            assert!(answer.message.unwrap().contains("too little in common"));
        }
    }
}

#[test]
fn any_size_of_picture_or_box_gets_an_answer_or_an_error() {
    let mut random = Rng::with_seed(3);
    for round in 0..80 {
        let [first, second] = [(); 2].map(|()| {
            let [width, height] = [(); 2].map(|()| 2f64.powf(random.f64() * 9.5) as usize);
            let grain = random.usize(1..9);
            Picture::from_fn(width / grain, height / grain, |_, _| [random.u8(..); 3]).resized(width, height)
        });
        let region = Region::new(random.f64() * 4.0 - 2.0, 0.0, 10f64.powf(random.f64() * 9.0 - 5.0), 40.0).ok();
        let regions = [region.filter(|_| round % 4 == 0), None];
        let options = Options { method: Method::ALL[round % 5], regions, drawing: true, ..Options::default() };
        match between(&first, if round % 3 == 0 { &first } else { &second }, options) {
            Ok(answer) => assert_eq!(answer.turn.is_some_and(f64::is_finite), answer.reason.is_none()),
            Err(error) => assert!(error.to_string().contains("outside the picture")),
        }
    }
}

#[test]
fn the_drawing_is_in_each_photos_own_pixels() {
    let first = sample("car");
    let second = first.resized(first.width() * 3, first.height() * 3);
    for (first, second, zoom) in [(&first, &second, 3.0), (&second, &first, 1.0 / 3.0)] {
        let drawing = between(first, second, Options { drawing: true, ..Options::default() }).unwrap().drawing.unwrap();
        assert!(drawing.matches.len() > 30 && drawing.flow.len() > 30 && drawing.clusters.len() == 6);
        assert!(drawing.matches.iter().all(|link| link.cluster.is_some_and(|index| index < 6)));
        for link in [drawing.matches, drawing.clusters, drawing.flow].concat() {
            let off = (0..2).map(|axis| (link.first[axis] * zoom - link.second[axis]).abs()).fold(0.0, f64::max);
            assert!(off < 0.03 * second.width() as f64, "{link:?}");
        }
    }
}

#[test]
fn a_taught_object_is_followed_all_the_way_round() {
    let mut lesson = viewfold::teach::Lesson::default();
    (0..12).for_each(|step| lesson.show(&scooter(30 * step), None).unwrap());
    let azimuths = (0..12).map(|step| Some(Azimuth::nth(step, 12))).collect();
    let mut model = Model::lite();
    model.teach("scooter", &lesson, &viewfold::teach::Marks { azimuths, ..Default::default() }).unwrap();
    for (from, turn) in [(15, 90), (105, 150), (315, 60)] {
        let answer =
            between(&scooter(from), &scooter(from + turn), Options { model: Some(&model), ..Options::default() });
        assert_near(answer.as_ref().unwrap(), turn as f64, 10.0);
        assert_eq!(answer.unwrap().category.as_deref(), Some("scooter"));
    }
    let ask = |first: &Picture<'_>, second: &Picture<'_>| {
        between(first, second, Options { model: Some(&model), ..Options::default() }).unwrap()
    };
    let (first, second) = (scooter(75), hidden(&scooter(105), 0.4, &mut Rng::with_seed(4)));
    assert_near(&ask(&first, &second), 30.0, 10.0);
    assert_eq!(ask(&first, &second).turn.map(|turn| -turn), ask(&second, &first).turn);
    assert_eq!(ask(&first, &first).turn, Some(0.0));
    assert_eq!(ask(&first, &sample("cat")).reason, Some(Reason::TooLittleInCommon));
}

#[test]
fn a_known_category_is_followed_past_the_flows_reach() {
    let model = Model::default_model();
    let options = Options { model: Some(&model), category: Some("motorbike"), ..Options::default() };
    let right = (0..8).filter(|step| {
        let answer = between(&scooter(45 * step), &scooter(45 * step + 90), options).unwrap();
        assert_eq!(answer.category.as_deref(), Some("motorbike"));
        (answer.turn.unwrap() - 90.0).abs() < 40.0
    });
    assert!(right.count() >= 4);
}

#[test]
fn a_chain_counts_past_a_full_turn_and_holds_while_the_object_is_gone() {
    let mut chain = Chain::new();
    let turned: Vec<f64> = (0..=26).map(|step| chain.push(&scooter(15 * step), None).unwrap().turned).collect();
    assert_eq!(turned[0], 0.0);
    assert!((turned[6] - 90.0).abs() < 20.0 && (turned[24] - 360.0).abs() < 5.0, "{turned:?}");
    for _ in 0..3 {
        let lost = chain.push(&sample("cat"), None).unwrap();
        assert_eq!((lost.turned, lost.reason, lost.gaps), (turned[26], Some(Reason::TooLittleInCommon), 0));
    }
    let back = chain.push(&scooter(15), None).unwrap();
    assert!(back.reason.is_none() && (back.turned - turned[25]).abs() < 3.0, "{back:?}");

    let cat = sample("cat");
    let last = (0..17).map(|_| chain.push(&cat, None).unwrap()).last().unwrap();
    assert_eq!((last.turned, last.reason, last.gaps), (back.turned, None, 1));
}

#[test]
fn the_command_line_prints_words_json_and_errors() {
    let run = |second: &str, flags: &[&str]| {
        let photos = ["scooter-045", second].map(|name| sample_path(name).into_os_string());
        common::viewfold(["turn".into()].into_iter().chain(photos).chain(flags.iter().map(Into::into)))
    };
    let json = |second, flags| serde_json::from_str::<Turn>(&run(second, flags).unwrap()).unwrap();
    assert_eq!(json("scooter-060", &["--json"]), plainly(&scooter(45), &scooter(60)));
    assert!(json("scooter-060", &["--json", "--drawing", "--method", "paper"]).drawing.unwrap().matches.len() >= 4);
    assert!(run("cat", &["--json"]).unwrap().starts_with(r#"{"turn":null,"#));
    assert!(run("scooter-030", &[]).unwrap().contains("anticlockwise"));
    assert!(run("cat", &[]).unwrap().contains("too little in common"));
    assert!(run("missing", &[]).unwrap_err().contains("missing.jpg"));
    assert!(run("cat", &["--method", "magic"]).unwrap_err().contains("flow, paper"));
    assert!(run("cat", &["--category", "dragon"]).unwrap_err().contains("no category"));
    assert!(run("cat", &["--second-box", "9000,0,5,5"]).unwrap_err().contains("outside"));
}

#[test]
fn fitting_learns_the_sign_of_a_turn() {
    let spin = |mirrored: bool| Spin {
        name: mirrored.to_string(),
        frames: (0..24)
            .map(|step| {
                let frame = scooter(15 * if mirrored { 24 - step } else { step }).resized(128, 96);
                (Azimuth::nth(step, 24), if mirrored { frame.mirrored() } else { frame })
            })
            .collect(),
    };
    let mut sources =
        Sources { turntable: vec![spin(false), spin(true)], others: vec![], meshes: vec![], photos: vec![] };
    let weights = fit(&sources, 0.02, &());
    assert!(weights.unwrap_err().to_string().contains("too few pairs"));
    sources.turntable = std::iter::repeat_n(sources.turntable, 10).flatten().collect();
    let weights = fit(&sources, 0.015, &()).unwrap();
    for (first, second, turn) in [(45, 60, 15.0), (240, 210, -30.0)] {
        assert_near(&weights.between(&scooter(first), &scooter(second), Options::default()).unwrap(), turn, 12.0);
    }
}

#[test]
fn reaches_its_scores_on_unseen_objects() {
    let Some(data) = common::data() else { return };
    let model = Model::default_model();
    let study = Study { weights: Weights::shipped(), model: &model, stride: 9, progress: &() };
    let unseen = Spin::read(&data.join("coil-100"), |label| label.category.ends_with(['0', '5'])).unwrap();
    let scores =
        study.methods(&unseen, &[0, 40]).into_iter().map(|level| level.map(|trials| trials.within(5.0).percent));
    for (scores, target) in scores.zip([70.0, 58.0]) {
        assert!(scores[0] >= target && scores[1..].iter().all(|other| *other < scores[0]), "{scores:?}");
    }
    assert!(study.strangers(&unseen).null().percent >= 95.0);

    let (taught, views) = study.teach(&unseen).unwrap();
    for (percent, least) in [(0, 90.0), (40, 80.0)] {
        let score = Study { model: &taught, stride: 14, ..study }.turns(&views, 0.0..=30.0, percent).within(5.0);
        assert!(score.percent >= least, "{score} with {percent}% hidden");
    }

    let products = Spin::read(&data.join("spins"), |_| true).unwrap();
    assert!(Study { stride: 2, ..study }.turns(&products, 10.0..=30.0, 0).signed().percent >= 90.0);
}
