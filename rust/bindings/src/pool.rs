use std::sync::{Mutex, PoisonError};

use pyo3::Python;

/// Workers that no thread is using. They are taken and returned with the GIL held, so a fork never
/// finds the lock taken.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T: Send> Pool<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Runs `work` without the GIL, on an idle worker or else on a new one.
    pub fn run<R: Send>(
        &self,
        py: Python<'_>,
        new: impl FnOnce() -> T,
        work: impl FnOnce(&mut T) -> R + Send,
    ) -> R {
        self.with(new, |worker| py.detach(|| work(worker)))
    }

    /// The same with the GIL held. A worker that panics is not returned.
    pub fn with<R>(&self, new: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut worker = taken.unwrap_or_else(new);
        let result = work(&mut worker);
        idle().push(worker);
        result
    }
}
