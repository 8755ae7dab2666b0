//! Average precision of detections, as in the PASCAL VOC challenge from 2010.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::Protocol;
use crate::dataset::{Label, Manifest, read_depth, read_photo};
use crate::{Depth, Error, Model, Picture, Prediction, Progress, Region, Result};

/// A detection is of an object if their boxes overlap by this much.
const OVERLAP: f64 = 0.5;

/// One category's average precisions, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Precision {
    /// How many objects there were to find.
    pub objects: usize,
    /// With the box right.
    pub average_precision: f64,
    /// With the azimuth right too, over the objects that have a measured one, if any has.
    pub with_viewpoint: Option<f64>,
}

/// A model's detection scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// How many photos were searched.
    pub photos: usize,
    /// The means over the categories, and all their objects.
    pub mean: Precision,
    /// Each of the model's categories that the photos hold.
    pub categories: BTreeMap<String, Precision>,
}

/// Detects in every photo of the protocol's split, on all cores. `hard` rows count neither way.
pub fn evaluate(model: &Model, manifest: &Manifest, protocol: &Protocol, progress: &dyn Progress) -> Result<Report> {
    evaluate_with(&model.categories(), manifest, protocol, progress, |picture, depth| {
        model.detect(picture, Some(0.001), depth)
    })
}

/// As [`evaluate`], for any way to `detect` these `categories` that gives the surest first.
pub fn evaluate_with(
    categories: &[&str],
    manifest: &Manifest,
    protocol: &Protocol,
    progress: &dyn Progress,
    detect: impl Fn(&Picture<'_>, Option<&Depth>) -> Result<Vec<Prediction>> + Sync,
) -> Result<Report> {
    let ignored = |label: &&Label| protocol.ignore.iter().any(|name| name.eq_ignore_ascii_case(&label.category));
    let mut photos = manifest.photos(protocol.split);
    photos.retain(|labels| !labels.iter().any(ignored));
    progress.begin("Detecting", photos.len());
    let searched = photos.into_par_iter().map(|labels| {
        let (picture, depth) = (read_photo(&labels[0].image)?, labels[0].depth.as_ref().map(read_depth).transpose()?);
        let found = detect(&picture, depth.as_ref())?;
        progress.advance();
        Ok(Searched {
            objects: labels.into_iter().map(|label| (label, label.region.unwrap_or(picture.frame()))).collect(),
            found,
        })
    });
    let searched = searched.collect::<Result<Vec<_>>>()?;
    let score = |name: &str| {
        let (objects, average_precision) = average_precision(&searched, name, None)?;
        let with_viewpoint = self::average_precision(&searched, name, Some(protocol.tolerance)).map(|score| score.1);
        Some((name.to_owned(), Precision { objects, average_precision, with_viewpoint }))
    };
    let categories: BTreeMap<_, _> = categories.iter().copied().filter_map(score).collect();
    let mean = |of: fn(&Precision) -> Option<f64>| super::turntable::mean(categories.values().filter_map(of));
    let nothing =
        || Error::Data(format!("{}: that split has no object of the model's categories", manifest.path.display()));
    let mean = Precision {
        objects: categories.values().map(|category| category.objects).sum(),
        average_precision: mean(|category| Some(category.average_precision)).ok_or_else(nothing)?,
        with_viewpoint: mean(|category| category.with_viewpoint),
    };
    Ok(Report { photos: searched.len(), mean, categories })
}

/// One photo's objects, and its detections, surest first.
struct Searched<'a> {
    objects: Vec<(&'a Label, Region)>,
    found: Vec<Prediction>,
}

/// How many objects count, and the area under the precision envelope, unless none does. With a
/// `tolerance`, the azimuth must be within it, and objects without a measured one count neither way.
fn average_precision(photos: &[Searched<'_>], category: &str, tolerance: Option<f64>) -> Option<(usize, f64)> {
    let counts = |label: &Label| !label.hard && (tolerance.is_none() || (label.azimuth.is_some() && !label.coarse));
    let (mut total, mut verdicts) = (0, Vec::new());
    for Searched { objects, found } in photos {
        let own = objects.iter().filter(|object| object.0.category.eq_ignore_ascii_case(category));
        let mut objects: Vec<_> = own.map(|&(label, region)| (label, region, false)).collect();
        total += objects.iter().filter(|object| counts(object.0)).count();
        for detection in found.iter().filter(|detection| detection.category.as_deref() == Some(category)) {
            let overlap = |region: Region| region.overlap(detection.region);
            let nearest = objects.iter_mut().max_by(|a, b| overlap(a.1).total_cmp(&overlap(b.1)));
            let right = match nearest.filter(|object| overlap(object.1) >= OVERLAP) {
                Some((label, ..)) if !counts(label) => continue,
                Some((label, _, taken)) => {
                    let error =
                        label.azimuth.zip(detection.azimuth).map_or(180.0, |(truth, found)| truth.distance(found));
                    !std::mem::replace(taken, true) && tolerance.is_none_or(|tolerance| error <= tolerance)
                }
                None => false,
            };
            verdicts.push((detection.confidence, right));
        }
    }
    // Among equals the wrong come first, so that a tie earns nothing.
    verdicts.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let ranks = verdicts.iter().zip(1..).filter(|(verdict, _)| verdict.1).map(|(_, rank)| f64::from(rank));
    let precisions: Vec<f64> = ranks.zip(1..).map(|(rank, right)| f64::from(right) / rank).collect();
    let (_, area) = precisions.iter().rfold((0f64, 0.0), |(top, area), here| (top.max(*here), area + top.max(*here)));
    (total > 0).then(|| (total, area / total as f64))
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:16}{:>8}{:>8}{:>16}", format!("{} photos", self.photos), "objects", "AP", "with viewpoint")?;
        let rows = self.categories.iter().map(|(name, scores)| (name.as_str(), scores)).chain([("mean", &self.mean)]);
        for (name, Precision { objects, average_precision, with_viewpoint }) in rows {
            let viewpoint = with_viewpoint.map_or("-".into(), |share| format!("{:.1}", 100.0 * share));
            writeln!(
                out,
                "{:16}{objects:8}{:8.1}{viewpoint:>16}",
                name.replace(char::is_control, " "),
                100.0 * average_precision
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Azimuth;

    #[test]
    fn a_worked_example() {
        let region = |x: f64| Region::new(x, 0.0, 10.0, 10.0).unwrap();
        let car = Label { category: "car".into(), azimuth: Some(Azimuth::default()), ..Label::default() };
        let hard = Label { hard: true, ..car.clone() };
        let detection = |(x, confidence, degrees): (f64, f32, f64)| {
            let mut prediction = Prediction::unknown(region(x), [("car", confidence)]);
            prediction.name("car");
            Prediction { azimuth: Azimuth::new(degrees).ok(), ..prediction }
        };
        // Right but facing away, on a hard object, the first again, and right. One car is never found.
        let found = [(1.0, 0.9, 180.0), (60.0, 0.8, 0.0), (0.0, 0.7, 0.0), (20.0, 0.6, 350.0)].map(detection).to_vec();
        let objects = vec![(&car, region(0.0)), (&car, region(20.0)), (&car, region(40.0)), (&hard, region(60.0))];
        let photos = [Searched { objects, found }];
        assert_eq!(average_precision(&photos, "car", None), Some((3, (1.0 + 2.0 / 3.0) / 3.0)));
        assert_eq!(average_precision(&photos, "car", Some(30.0)), Some((3, 1.0 / 3.0 / 3.0)));
        assert_eq!(average_precision(&photos, "bus", None), None);
    }
}
