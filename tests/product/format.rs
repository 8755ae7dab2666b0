use ciborium::Value;
use viewfold::{Hints, Model};

use crate::{answer, assert_fails, in_repository, sample};

fn version_1() -> Vec<u8> {
    std::fs::read(in_repository("tests/formats/version-1.vfm")).unwrap()
}

fn decode(bytes: &[u8]) -> Value {
    ciborium::from_reader(bytes).unwrap()
}

fn encode(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

fn entry<'a>(map: &'a mut Value, key: &str) -> &'a mut Value {
    &mut map.as_map_mut().unwrap().iter_mut().find(|entry| entry.0.as_text() == Some(key)).unwrap().1
}

#[test]
fn a_file_of_version_1_opens_and_answers_as_it_did() {
    let model = Model::from_bytes(&version_1()).unwrap();
    assert_eq!(model.categories(), ["motorbike"]);
    for (frame, degrees) in [("scooter-090", 90.0), ("scooter-225", 225.0)] {
        let prediction =
            model.predict(&sample(frame), Hints { category: Some("motorbike"), ..Hints::default() }).unwrap();
        assert!((prediction.azimuth.unwrap().degrees() - degrees).abs() < 10.0, "{prediction:?}");
    }
}

#[test]
fn a_model_survives_saving() {
    for model in [Model::default_model(), Model::lite()] {
        assert!(Model::from_bytes(&model.to_bytes()).unwrap() == model);
    }
}

#[test]
fn a_bad_file_gets_its_own_message() {
    let bytes = version_1();
    assert_fails(Model::from_bytes(b""), &["not a viewfold model"]);
    assert_fails(Model::from_bytes(b"<!doctype html>"), &["not a viewfold model"]);
    for length in [20, 60, bytes.len() / 2, bytes.len() - 1] {
        assert_fails(Model::from_bytes(&bytes[..length]), &["cut short"]);
    }
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    assert_fails(Model::from_bytes(&flipped), &["checksum"]);
    let mut newer = decode(&bytes);
    *entry(&mut newer, "version") = 99.into();
    assert_fails(Model::from_bytes(&encode(&newer)), &["format 99", "upgrade"]);
}

/// Changes one value somewhere in a document.
fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            let at = random.usize(..entries.len());
            spoil(&mut entries[at].1, random);
        }
        Value::Array(items) if !items.is_empty() && random.u8(..4) > 0 => {
            let at = random.usize(..items.len());
            spoil(&mut items[at], random);
        }
        Value::Array(items) => items.truncate(random.usize(..=items.len())),
        Value::Bytes(bytes) => bytes.truncate(bytes.len() / 2),
        Value::Integer(_) => *value = random.choice([0u64, 1, 3, 1 << 40, u64::MAX]).unwrap().into(),
        _ => *value = random.choice([0.0, -1.0, 1e30, f64::NAN]).unwrap().into(),
    }
}

#[test]
fn a_file_with_wrong_contents_is_refused_or_runs() {
    let (mut random, picture) = (fastrand::Rng::with_seed(9), sample("car").resized(64, 48));
    for (bytes, tries) in [(version_1(), 400), (Model::default_model().to_bytes(), 100)] {
        let mut file = decode(&bytes);
        let body = decode(entry(&mut file, "body").as_bytes().unwrap());
        let mut refused = 0;
        for _ in 0..tries {
            let mut spoilt = body.clone();
            spoil(&mut spoilt, &mut random);
            let spoilt = encode(&spoilt);
            *entry(&mut file, "checksum") = crc32fast::hash(&spoilt).into();
            *entry(&mut file, "body") = spoilt.into();
            match Model::from_bytes(&encode(&file)) {
                Ok(model) => assert!(!answer(&model, &picture).categories.is_empty()),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > tries / 4);
    }
}
