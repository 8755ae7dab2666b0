use viewfold::{Azimuth, Hints, Model, Picture, Region};

use crate::{answer, assert_fails, sample};

#[test]
fn names_the_samples_and_their_directions() {
    let model = Model::default_model();
    let rendered = [("car", 320.0), ("bicycle", 60.0), ("chair", 325.0), ("sofa", 25.0), ("bus", 35.0)];
    for (name, degrees) in rendered {
        let prediction = answer(&model, &sample(name));
        assert_eq!(prediction.category.as_deref(), Some(name));
        assert!(prediction.azimuth.unwrap().distance(Azimuth::new(degrees).unwrap()) < 30.0, "{name}");
        assert!((prediction.azimuths.iter().map(|step| step.probability).sum::<f64>() - 1.0).abs() < 0.01);
        assert!(prediction.categories.is_sorted_by(|a, b| a.probability >= b.probability));
    }
}

#[test]
fn a_cat_is_none_of_these_unless_a_category_is_given() {
    let (model, cat) = (Model::default_model(), sample("cat"));
    let prediction = answer(&model, &cat);
    assert_eq!((prediction.category, prediction.azimuth, prediction.categories.len()), (None, None, 12));
    let told = model.predict(&cat, Hints { category: Some("Sofa"), ..Hints::default() }).unwrap();
    assert_eq!((told.category.as_deref(), told.azimuth.is_some()), (Some("sofa"), true));
    assert_fails(model.predict(&cat, Hints { category: Some("cat"), ..Hints::default() }), &["\"cat\"", "aeroplane"]);
}

#[test]
fn a_mirrored_photo_gives_the_mirrored_angle() {
    for model in [Model::default_model(), Model::lite()] {
        for (name, category) in
            [("motorcycle", "motorbike"), ("car", "car"), ("cup", "mug"), ("scooter-030", "motorbike")]
        {
            let (picture, hints) = (sample(name), Hints { category: Some(category), ..Hints::default() });
            let plain = model.predict(&picture, hints).unwrap().azimuth.unwrap();
            let mirrored = model.predict(&picture.mirrored(), hints).unwrap().azimuth.unwrap();
            assert!(plain.mirrored().distance(mirrored) < 5.0, "{name}: {plain:?} and {mirrored:?}");
        }
    }
}

#[test]
fn blank_noise_and_tiny_pictures_are_null() {
    let mut random = fastrand::Rng::with_seed(10);
    for model in [Model::default_model(), Model::lite()] {
        for (width, height) in [(1, 1), (2, 3), (5000, 1), (1, 900), (64, 64), (640, 480)] {
            for colour in [[0; 3], [255; 3], [128; 3], [200, 30, 30]] {
                assert_eq!(answer(&model, &Picture::from_fn(width, height, |_, _| colour)).category, None);
            }
            let noise = Picture::from_fn(width, height, |_, _| [(); 3].map(|()| random.u8(..)));
            assert_eq!(answer(&model, &noise).category, None, "{width} by {height}");
        }
    }
}

#[test]
fn a_box_is_clipped_to_the_picture_or_refused() {
    let (model, car) = (Model::lite(), sample("car"));
    let boxed = |x, y, width, height| {
        model.predict(&car, Hints { region: Region::new(x, y, width, height).ok(), ..Hints::default() })
    };
    assert_eq!(boxed(-50.0, -50.0, 5000.0, 5000.0).unwrap().region, car.frame());
    assert!(boxed(639.9, 479.9, 1e-6, 1e9).is_ok());
    assert_fails(boxed(0.1, 0.1, 0.8, 0.8), &["in pixels"]);
    assert_fails(boxed(640.0, 0.0, 10.0, 10.0), &["outside", "640 by 480"]);
}
