//! The scores as Markdown.

use super::{OCCLUSIONS, Study, Trials};
use crate::Result;
use crate::eval::Share;
use crate::turn::Method;
use crate::turn::fit::Spin;

fn table(title: &str, head: &[String], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.into_iter().map(|row| line(&row)).collect();
    format!("### {title}\n\n{}{}{body}\n", line(head), line(&vec!["---".into(); head.len()]))
}

fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).into()
}

fn with_interval(share: Share) -> String {
    format!("{share} ({:.0} to {:.0})", share.interval[0], share.interval[1])
}

pub(super) fn write(
    study: &Study<'_>,
    curves: &[[Trials; 5]],
    [unseen, products, cars]: [&[Spin]; 3],
) -> Result<String> {
    let mut text = String::new();
    let head: Vec<String> =
        ["hidden".into()].into_iter().chain(OCCLUSIONS.map(|percent| format!("{percent}%"))).collect();
    for degrees in [5.0, 3.0] {
        let row = |(at, method): (usize, Method)| {
            let shares = curves.iter().map(|level| level[at].within(degrees).to_string());
            [format!("`{}`", method.name())].into_iter().chain(shares).collect()
        };
        let title = format!("Unseen objects within {degrees}°, of {} pairs", curves[0][0].0.len());
        text += &table(&title, &head, Method::ALL.into_iter().enumerate().map(row));
    }

    let (taught, views) = study.teach(unseen)?;
    let taught = Study { model: &taught, ..*study };
    let each_product = Study { stride: 1, ..*study };
    let some_cars = Study { stride: 3 * study.stride, ..*study };
    let trials = [
        ("unseen objects", study.turns(unseen, 0.0..=30.0, 0)),
        ("unseen objects, 40% hidden", study.turns(unseen, 0.0..=30.0, 40)),
        ("unseen objects, shifted, rescaled and relit", study.disturbed(unseen, 0.0..=30.0)),
        ("the same with no turn at all", study.disturbed(unseen, 0.0..=0.0)),
        ("taught objects, unseen views", taught.turns(&views, 0.0..=30.0, 0)),
        ("taught objects, unseen views, 40% hidden", taught.turns(&views, 0.0..=30.0, 40)),
        ("taught objects, 35° to 180° apart", taught.turns(&views, 35.0..=180.0, 0)),
        ("`spins`, 10° to 30° apart", each_product.turns(products, 10.0..=30.0, 0)),
        ("`spins`, 35° to 180° apart", each_product.turns(products, 35.0..=180.0, 0)),
        ("`epfl-cars`, 10° to 30° apart", some_cars.turns(cars, 10.0..=30.0, 0)),
        ("`epfl-cars`, 35° to 180° apart", some_cars.turns(cars, 35.0..=180.0, 0)),
    ];
    let row = |(name, trials): (&str, Trials)| {
        let signed =
            Trials(trials.0.iter().filter(|(truth, _)| *truth != 0.0 && truth.abs() < 170.0).cloned().collect())
                .signed();
        let mut row = vec![name.into(), trials.0.len().to_string(), with_interval(trials.within(5.0))];
        row.extend([trials.within(15.0), signed, trials.null(), trials.covered()].map(|share| share.to_string()));
        row
    };
    let head = cells(["", "pairs", "within 5°", "within 15°", "right sign", "null", "within `uncertainty`"]);
    text += &table("The default, with the default model", &head, trials.map(row));

    let strangers = [
        ("unseen objects", study.strangers(unseen)),
        ("taught objects", taught.strangers(&views)),
        ("`spins`", each_product.strangers(products)),
        ("`epfl-cars`", some_cars.strangers(cars)),
    ];
    let row =
        |(name, trials): (&str, Trials)| vec![name.into(), trials.0.len().to_string(), with_interval(trials.null())];
    text += &table("Pairs of different objects", &cells(["", "pairs", "null"]), strangers.map(row));

    let row = |(name, spins): (&str, &[Spin])| {
        let drift = |closing| {
            let errors = study.drift(spins, closing);
            let near = errors.iter().filter(|error| **error < 36.0).count();
            [format!("{:.0}°", errors[errors.len() / 2]), format!("{near} of {}", errors.len())]
        };
        [name.into()].into_iter().chain([false, true].into_iter().flat_map(drift)).collect()
    };
    let head = cells(["", "links alone: median", "under 36°", "closing the loop: median", "under 36°"]);
    Ok(text
        + &table(
            "A chain's drift over a full turn",
            &head,
            [("unseen objects", unseen), ("`spins`", products)].map(row),
        ))
}
