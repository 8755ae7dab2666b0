use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Case, Evaluation, Kind};

/// How many of some cases were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Share {
    /// The cases that were right.
    pub right: usize,
    /// All the cases.
    pub total: usize,
    /// From 0 to 100. Not a number when there are no cases.
    pub percent: f64,
    /// Wilson's 95% interval round `percent`.
    pub interval: [f64; 2],
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        const Z: f64 = 1.96;
        let (right, total) =
            cases.into_iter().fold((0, 0), |(right, total), case| (right + usize::from(case), total + 1));
        let (hits, count) = (right as f64, total as f64);
        let spread = Z * (hits * (count - hits) / count + Z * Z / 4.0).sqrt();
        let tenths = |share: f64| (share * 1000.0).round() / 10.0;
        let interval = [-spread, spread].map(|offset| tenths((hits + Z * Z / 2.0 + offset) / (count + Z * Z)));
        Self { right, total, percent: tenths(hits / count), interval }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&if self.total == 0 { "-".into() } else { format!("{:.1}", self.percent) })
    }
}

/// The scores of some known objects.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    /// The category is right. With a box that is the top-ranked one; without, null is wrong.
    pub category: Share,
    /// The azimuth is within the tolerance, given the category.
    pub azimuth: Share,
    /// The two together.
    pub both: Share,
    /// The two together, taking the top-ranked category even where the answer was null.
    pub both_top_ranked: Share,
    /// In degrees, given the category.
    pub median_azimuth_error: Option<f64>,
    /// In degrees, given the category.
    pub median_elevation_error: Option<f64>,
}

/// Every score, over all categories and by category.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Objects, given their boxes.
    pub boxed: Scores,
    /// Whole photos of known objects.
    pub whole: Scores,
    /// Whole photos whose found box overlaps the true one by half.
    pub located: Share,
    /// Photos of nothing known that were answered null.
    pub unknown: Share,
    /// The weighted mean gap between confidence and accuracy in ten bins, over whole and unknown photos.
    pub calibration_error: Option<f64>,
    /// `boxed` for each category.
    pub boxed_by_category: BTreeMap<String, Scores>,
    /// `whole` for each category.
    pub whole_by_category: BTreeMap<String, Scores>,
    /// `unknown` by the category of each photo's largest object.
    pub unknown_by_category: BTreeMap<String, Share>,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.map(f64::abs).collect();
    values.sort_by(f64::total_cmp);
    let middle = (values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0;
    Some((middle * 10.0).round() / 10.0)
}

/// One bin of the reliability diagram.
#[derive(Clone, Copy, Default)]
pub(super) struct Bin {
    pub(super) count: f64,
    /// Sums over the bin's cases.
    pub(super) confidence: f64,
    pub(super) right: f64,
}

impl Evaluation {
    pub(super) fn of_kind(&self, kind: Kind) -> Vec<&Case> {
        self.cases.iter().filter(|case| case.kind == kind).collect()
    }

    fn scores(&self, cases: &[&Case]) -> Scores {
        let ranked = |case: &Case| case.top_ranked() == case.truth.category;
        let named = |case: &Case| ranked(case) && (case.kind == Kind::Boxed || case.answer.category.is_some());
        let faced = |case: &Case| case.turn().is_some_and(|turn| turn.abs() <= self.tolerance);
        let measured = || cases.iter().filter(|case| case.truth.azimuth.is_some() && !case.truth.coarse);
        Scores {
            category: cases.iter().map(|case| named(case)).collect(),
            azimuth: measured().map(|case| faced(case)).collect(),
            both: measured().map(|case| named(case) && faced(case)).collect(),
            both_top_ranked: measured().map(|case| ranked(case) && faced(case)).collect(),
            median_azimuth_error: median(cases.iter().filter_map(|case| case.turn())),
            median_elevation_error: median(
                cases.iter().filter_map(|case| Some(case.told.elevation? - case.truth.elevation?)),
            ),
        }
    }

    fn by_category<T>(&self, kind: Kind, score: impl Fn(&[&Case]) -> T) -> BTreeMap<String, T> {
        let mut groups = BTreeMap::<&str, Vec<&Case>>::new();
        self.of_kind(kind).into_iter().for_each(|case| groups.entry(&case.truth.category).or_default().push(case));
        groups.into_iter().map(|(name, cases)| (name.into(), score(&cases))).collect()
    }

    pub(super) fn reliability(&self) -> [Bin; 10] {
        let mut bins = [Bin::default(); 10];
        for case in self.cases.iter().filter(|case| case.kind != Kind::Boxed) {
            let bin = &mut bins[((case.answer.confidence * 10.0) as usize).min(9)];
            bin.count += 1.0;
            bin.confidence += case.answer.confidence;
            bin.right += f64::from(case.top_ranked() == case.truth.category);
        }
        bins
    }

    /// The scores.
    pub fn report(&self) -> Report {
        let nulls = |cases: &[&Case]| cases.iter().map(|case| case.answer.category.is_none()).collect();
        let (bins, whole) = (self.reliability(), self.of_kind(Kind::Whole));
        let count: f64 = bins.iter().map(|bin| bin.count).sum();
        let gap: f64 = bins.iter().map(|bin| (bin.confidence - bin.right).abs()).sum();
        Report {
            boxed: self.scores(&self.of_kind(Kind::Boxed)),
            whole: self.scores(&whole),
            located: whole
                .iter()
                .filter_map(|case| Some(case.truth.region?.overlap(case.answer.region) >= 0.5))
                .collect(),
            unknown: nulls(&self.of_kind(Kind::Unknown)),
            calibration_error: (count > 0.0).then(|| (gap / count * 1000.0).round() / 1000.0),
            boxed_by_category: self.by_category(Kind::Boxed, |cases| self.scores(cases)),
            whole_by_category: self.by_category(Kind::Whole, |cases| self.scores(cases)),
            unknown_by_category: self.by_category(Kind::Unknown, nulls),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let degrees = |error: Option<f64>| error.map_or("-".into(), |error| format!("{error:.1}°"));
        let interval = |share: Share| {
            if share.total == 0 { "-".into() } else { format!("{:.0}-{:.0}", share.interval[0], share.interval[1]) }
        };
        let tables = [
            ("Given the box", &self.boxed, &self.boxed_by_category),
            ("Whole photo", &self.whole, &self.whole_by_category),
        ];
        for (title, all, each) in tables.into_iter().filter(|table| !table.2.is_empty()) {
            writeln!(
                out,
                "{title:<18} count  category  azimuth   both  top-ranked both  median error: azimuth  elevation"
            )?;
            for (name, scores) in each.iter().map(|(name, scores)| (name.as_str(), scores)).chain([("all", all)]) {
                let Scores { category, azimuth, both, both_top_ranked: ranked, .. } = scores;
                let errors = [scores.median_azimuth_error, scores.median_elevation_error].map(degrees);
                writeln!(
                    out,
                    "  {name:<16}{:>6}{category:>10}{azimuth:>9}{both:>7}{ranked:>17}{:>23}{:>11}",
                    category.total, errors[0], errors[1]
                )?;
            }
            let [category, azimuth, both, ranked] =
                [all.category, all.azimuth, all.both, all.both_top_ranked].map(interval);
            writeln!(out, "  {:<22}{category:>10}{azimuth:>9}{both:>7}{ranked:>17}\n", "95% interval")?;
        }
        if self.unknown.total > 0 {
            writeln!(out, "{:<18} count      null", "Nothing known")?;
            for (name, share) in self
                .unknown_by_category
                .iter()
                .map(|(name, share)| (name.as_str(), share))
                .chain([("all", &self.unknown)])
            {
                writeln!(out, "  {name:<16}{:>6}{share:>10}", share.total)?;
            }
            writeln!(out, "  {:<22}{:>10}\n", "95% interval", interval(self.unknown))?;
        }
        if self.located.total > 0 {
            writeln!(out, "Found boxes that overlap the true one by half: {}%", self.located)?;
        }
        self.calibration_error.map_or(Ok(()), |error| writeln!(out, "Calibration error of the confidence: {error:.3}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let share: Share = (0..100).map(|case| case < 90).collect();
        assert_eq!((share.percent, share.interval), (90.0, [82.6, 94.5]));
    }
}
