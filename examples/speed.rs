//! Times one piece natively for `npm run bench`, and prints its best time in milliseconds.
//!
//! `speed NAME WIDTH HEIGHT SECONDS < RGBA`

use std::io::Read;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, width, height, seconds] = &arguments[..] else {
        return Err("give the work's name, the picture's width and height, and the seconds to spend".into());
    };
    let mut rgba = Vec::new();
    std::io::stdin().read_to_end(&mut rgba)?;
    let mut work = viewfold::bench::work(name, viewfold::Picture::new(rgba, width.parse()?, height.parse()?)?)?;
    let (seconds, started, mut best) = (seconds.parse()?, Instant::now(), f64::MAX);
    while started.elapsed().as_secs_f64() < seconds {
        let before = Instant::now();
        std::hint::black_box(work());
        best = best.min(before.elapsed().as_secs_f64());
    }
    println!("{}", best * 1000.0);
    Ok(())
}
