/// Hears how long work is going. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins, and the one before it is over.
    fn begin(&self, _stage: &str, _steps: usize) {}
    /// One step is done.
    fn advance(&self) {}
}

impl Progress for () {}
