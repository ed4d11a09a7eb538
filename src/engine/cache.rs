//! What engines work out from one terrain, kept for as long as it fits the settings.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Result;

/// It holds one value of each type.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Cache {
    pub(super) fn get_or_build<T: Any + Send + Sync>(
        &self,
        fits: impl FnOnce(&T) -> bool,
        build: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().find_map(|value| value.clone().downcast::<T>().ok());
        if let Some(value) = known.filter(|value| fits(value)) {
            return Ok(value);
        }

        let value = Arc::new(build()?);
        kept.retain(|old| !old.is::<T>());
        kept.push(value.clone());
        Ok(value)
    }
}
