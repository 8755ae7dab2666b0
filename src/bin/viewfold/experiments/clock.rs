//! Timing that other work on the machine disturbs little.

use std::time::Instant;

use viewfold::Result;

/// The time that has passed and the processor's, in seconds. The second is known only on Linux.
#[derive(Default)]
pub struct Spent {
    pub elapsed: f64,
    pub processor: Option<f64>,
}

impl Spent {
    pub fn on<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // User and system time are the 14th and 15th fields, in hundredths of a second.
        let used = || {
            let status = std::fs::read_to_string("/proc/self/stat").ok()?;
            let fields = status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
            fields.map(|ticks| ticks.parse().ok().map(|ticks: f64| ticks / 100.0)).sum::<Option<f64>>()
        };
        let (start, before) = (Instant::now(), used());
        let result = work();
        self.elapsed += start.elapsed().as_secs_f64();
        self.processor = used().zip(before).map(|(after, before)| self.processor.unwrap_or(0.0) + after - before);
        result
    }
}

/// The mean time of `work` on `inputs` in milliseconds: the processor's, where that is known.
pub fn mean_ms<T, U>(inputs: &[T], work: impl Fn(&T) -> Result<U>) -> Result<f64> {
    /// Enough for a clock that ticks in hundredths.
    const SECONDS: f64 = 0.2;
    let (mut spent, mut count) = (Spent::default(), 0);
    let seconds = |spent: &Spent| spent.processor.unwrap_or(spent.elapsed);
    while seconds(&spent) < SECONDS && !inputs.is_empty() {
        spent
            .on(|| inputs.iter().try_for_each(|input| work(input).map(|answer| drop(std::hint::black_box(answer)))))?;
        count += inputs.len();
    }
    Ok(1e3 * seconds(&spent) / count.max(1) as f64)
}
