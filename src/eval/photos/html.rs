//! An evaluation as one self-contained page.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Case, Evaluation, Kind};
use crate::dataset::{encode_jpeg, read_photo};
use crate::{Azimuth, Region, Result};

const STYLE: &str = "body{font:15px system-ui;max-width:72rem;margin:2rem auto;padding:0 1rem;color-scheme:light dark}\
    pre{overflow:auto}td,th{padding:.2em .5em;text-align:right}thead th{writing-mode:vertical-rl}\
    svg{width:16rem;height:16rem;font-size:9px;fill:currentColor}.guide{fill:none;stroke:#888;stroke-width:.5}\
    .data{fill:#e8590c}.truth{fill:none;stroke:#2f9e44;stroke-width:2}.found{fill:none;stroke:#e8590c;stroke-width:2}\
    .row{display:flex;flex-wrap:wrap;gap:1rem}figure{margin:0;width:16rem;overflow-wrap:anywhere}";
const MISSES: usize = 48;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Evaluation {
    /// The scores, confusion matrices, error rose, reliability diagram and worst misses. The page
    /// holds small copies of those photos, so it is as private as they are.
    pub fn html(&self) -> Result<String> {
        let photos: Vec<&Case> = self.cases.iter().filter(|case| case.kind != Kind::Boxed).collect();
        Ok(format!(
            "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
             <title>viewfold evaluation</title><style>{STYLE}</style><h1>Evaluation</h1><pre>{}</pre>\
             <h2>Confusion</h2><p>Rows are the truth, and columns the answer.<div class=row>{}{}</div>\
             <h2>Errors and confidence</h2><div class=row>{}{}</div>\
             <h2>Worst misses</h2><p>The true box is green, and the answer's orange.<div class=row>{}</div></html>",
            escape(&self.report().to_string()),
            self.confusion("Whole photos", &photos),
            self.confusion("Given the box", &self.of_kind(Kind::Boxed)),
            self.rose(),
            self.reliability_diagram(),
            self.misses()?,
        ))
    }

    fn confusion(&self, title: &str, cases: &[&Case]) -> String {
        let classes = || self.categories.iter().map(|name| Some(name.as_str())).chain([None]);
        let heading = |class: Option<&str>| format!("<th>{}", class.map_or("<i>none</i>".into(), escape));
        let rows = classes().filter_map(|truth| {
            let own = |case: &&&Case| (case.kind != Kind::Unknown).then_some(case.truth.category.as_str()) == truth;
            let answers: Vec<_> = cases.iter().filter(own).map(|case| case.answer.category.as_deref()).collect();
            let cell = |answer| {
                let count = answers.iter().filter(|given| **given == answer).count();
                format!(
                    "<td style='background:rgb(232 89 12/{:.2})'>{count}",
                    0.7 * count as f64 / answers.len() as f64
                )
            };
            (!answers.is_empty()).then(|| format!("<tr>{}{}", heading(truth), classes().map(cell).collect::<String>()))
        });
        let (head, body) = (classes().map(heading).collect::<String>(), rows.collect::<String>());
        if cases.is_empty() {
            String::new()
        } else {
            format!("<table><caption>{title}</caption><thead><tr><td>{head}<tbody>{body}</table>")
        }
    }

    fn rose(&self) -> String {
        const PETALS: usize = 24;
        let mut counts = [0.0f64; PETALS];
        for turn in self.cases.iter().filter_map(Case::turn) {
            counts[(Azimuth::default().turned(turn).degrees() / 360.0 * PETALS as f64).round() as usize % PETALS] +=
                1.0;
        }
        let most = counts.iter().copied().fold(1.0, f64::max);
        let petal = |(index, count): (usize, &f64)| {
            let (length, degrees) = (85.0 * (count / most).sqrt(), Azimuth::nth(index, PETALS).degrees());
            format!(
                "<path class=data transform='rotate({degrees})' d='M0 0L{0:.1} -{length:.1}H-{0:.1}Z'><title>{count}</title></path>",
                length * 0.125
            )
        };
        format!(
            "<figure><svg viewBox='-100 -100 200 200' role=img><circle class=guide r=85 />{}<text y=-89 text-anchor=middle>0°</text>\
             <text y=96 text-anchor=middle>180°</text></svg><figcaption>Azimuth errors, given the category. A petal's area is its count.</figure>",
            counts.iter().enumerate().map(petal).collect::<String>()
        )
    }

    fn reliability_diagram(&self) -> String {
        let bins = self.reliability();
        let dots = bins.iter().filter(|bin| bin.count > 0.0).map(|bin| {
            let [x, y] = [bin.confidence, bin.count - bin.right].map(|sum| 180.0 * sum / bin.count);
            format!(
                "<circle class=data cx={x:.1} cy={y:.1} r={:.1}><title>{} photos</title></circle>",
                (1.5 + bin.count.sqrt() / 2.0).min(9.0),
                bin.count
            )
        });
        format!(
            "<figure><svg viewBox='-10 -10 200 200' role=img><path class=guide d='M0 0H180V180H0ZM0 180L180 0'/>{}</svg>\
             <figcaption>The share right (up) against the confidence (across), each from 0 to 1.</figure>",
            dots.collect::<String>()
        )
    }

    /// The most confident wrong categories first, then the largest errors of azimuth.
    fn misses(&self) -> Result<String> {
        let badness = |case: &Case| match (&case.answer.category, case.kind) {
            (None, Kind::Unknown) => 0.0,
            (None, _) => 1.5 - case.answer.confidence,
            (Some(name), _) if *name != case.truth.category => 1.0 + case.answer.confidence,
            _ => case.turn().map(f64::abs).filter(|error| *error > self.tolerance).map_or(0.0, |error| error / 120.0),
        };
        let mut misses: Vec<&Case> = self.cases.iter().filter(|case| badness(case) > 0.0).collect();
        misses.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
        misses.into_iter().take(MISSES).map(figure).collect()
    }
}

fn figure(Case { truth, answer, kind, .. }: &Case) -> Result<String> {
    let photo = read_photo(&truth.image)?;
    let scale = 256.0 / photo.width().max(photo.height()) as f64;
    let small = photo.resized((photo.width() as f64 * scale) as usize, (photo.height() as f64 * scale) as usize);
    let outline = |class: &str, region: Region| {
        let region = region.carried(photo.frame(), small.frame());
        format!(
            "<rect class={class} x={:.0} y={:.0} width={:.0} height={:.0} />",
            region.x(),
            region.y(),
            region.width(),
            region.height()
        )
    };
    let facing = |azimuth: Option<Azimuth>| {
        azimuth.map_or(String::new(), |azimuth| format!(" at {}°", azimuth.degrees().round() % 360.0))
    };
    Ok(format!(
        "<figure><svg viewBox='0 0 {} {}' role=img><image href='data:image/jpeg;base64,{}'/>{}{}</svg>\
         <figcaption>{}{}: {}{}, answered {}{} ({:.0}%)</figure>",
        small.width(),
        small.height(),
        BASE64_STANDARD.encode(encode_jpeg(&small, 80)?),
        truth.region.map_or(String::new(), |region| outline("truth", region)),
        outline("found", answer.region),
        escape(&truth.image.file_name().unwrap_or_default().to_string_lossy()),
        if *kind == Kind::Boxed { ", boxed" } else { "" },
        escape(&truth.category),
        facing(truth.azimuth),
        answer.category.as_deref().map_or("none of these".into(), escape),
        facing(answer.azimuth),
        answer.confidence * 100.0,
    ))
}
