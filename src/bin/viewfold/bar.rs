use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use viewfold::Progress;

/// A progress bar on standard error, if that is a terminal. It is cleared when dropped.
pub struct Bar(pub ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:28} {wide_bar} {percent:>3}%, {eta} left")
            .expect("the template is valid");
        Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, steps: usize) {
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_message(stage.to_owned());
    }

    fn advance(&self) {
        self.0.inc(1);
    }
}
