//! What was taught with an earlier release.

use viewfold::teach::TaughtObject;
use viewfold::{Model, Region};

use super::scenes::*;

/// A small model that was taught the scooter every 30 degrees, and the cat from its photo.
const VERSION_1: &[u8] = include_bytes!("../../formats/taught-1.vfm");

#[test]
fn a_file_of_version_1_answers_as_it_did() {
    let model = Model::from_bytes(VERSION_1).unwrap();
    for (photo, instance, azimuth, [x, y, width, height]) in [
        ("scooter-135", "Vespa 1", Some(134.8), [108.0, 40.0, 261.0, 281.0]),
        ("scooter-255", "Vespa 1", Some(254.7), [59.0, 41.0, 370.0, 285.0]),
        ("cat", "Tom 1", None, [22.0, 15.0, 395.0, 264.0]),
    ] {
        let found = answer(&model, &sample(photo));
        assert_eq!((found.instance.as_deref(), found.azimuth.is_some()), (Some(instance), azimuth.is_some()));
        assert!(found.azimuth.zip(azimuth).is_none_or(|(now, then)| (now.degrees() - then).abs() < 1.0), "{found:?}");
        assert!(found.region.overlap(Region::new(x, y, width, height).unwrap()) > 0.95, "{found:?}");
    }
}

#[test]
fn an_object_that_a_browser_kept_in_version_1_opens() {
    let kept = TaughtObject::from_bytes(include_bytes!("../../formats/object-1.bin")).unwrap();
    assert_eq!(kept, Model::from_bytes(VERSION_1).unwrap().taught()[1]);
    let mut model = Model::lite();
    model.attach(kept).unwrap();
    assert_eq!(answer(&model, &sample("cat")).category.as_deref(), Some("Tom"));
}
