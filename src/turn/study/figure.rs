//! The paper's Fig. 4: success against occlusion, within 5 degrees and within 3.

use super::{OCCLUSIONS, Trials};
use crate::turn::Method;

/// Each method's colour and dashes, so that the lines differ in print too.
const PENS: [(&str, &str); 5] =
    [("#d2451e", "none"), ("#1f6fb5", "none"), ("#1f6fb5", "6 4"), ("#666666", "2 4"), ("#1b8a5a", "10 3 2 3")];

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{text}</text>\n")
}

fn line(points: &[[f64; 2]], (colour, dashes): (&str, &str), width: f64) -> String {
    let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    let pen = format!("fill=\"none\" stroke=\"{colour}\" stroke-dasharray=\"{dashes}\" stroke-width=\"{width}\"");
    format!("<polyline points=\"{}\" {pen}/>\n", points.join(" "))
}

pub(super) fn draw(curves: &[[Trials; 5]]) -> String {
    let mut svg = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 800 380\" font-family=\"system-ui, sans-serif\" font-size=\"13\">\n\
         <title>Success against occlusion, for each method</title>\n<rect width=\"800\" height=\"380\" fill=\"#fff\"/>\n",
    );
    for (left, degrees) in [(50.0, 5.0), (450.0, 3.0)] {
        let place = |hidden: f64, success: f64| [left + 3.25 * hidden, 290.0 - 2.5 * success];
        svg += &label(left + 162.0, 24.0, "middle", &format!("Pairs within {degrees}°"));
        svg += &label(left + 162.0, 330.0, "middle", "Share of the object that is hidden");
        for tick in (0..=100).step_by(20).map(f64::from) {
            svg += &line(&[place(0.0, tick), place(100.0, tick)], ("#dddddd", "none"), 1.0);
            svg += &label(left - 6.0, place(0.0, tick)[1] + 4.0, "end", &format!("{tick}%"));
            svg += &label(place(tick, 0.0)[0], 308.0, "middle", &format!("{tick}%"));
        }
        for (method, pen) in PENS.into_iter().enumerate() {
            let point = |(hidden, level): (&u32, &[Trials; 5])| {
                place(f64::from(*hidden), level[method].within(degrees).percent)
            };
            svg += &line(&OCCLUSIONS.iter().zip(curves).map(point).collect::<Vec<_>>(), pen, 2.2);
        }
    }
    for (at, (method, pen)) in Method::ALL.into_iter().zip(PENS).enumerate() {
        let x = 70.0 + 138.0 * at as f64;
        svg += &(line(&[[x, 358.0], [x + 32.0, 358.0]], pen, 2.2) + &label(x + 38.0, 362.0, "start", method.name()));
    }
    svg + "</svg>\n"
}
