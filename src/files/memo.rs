//! What is worked out from a project's files once, however many of its levels are read.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Disk, Files};

type Slot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

/// The disk, for one piece of work. It does not notice a save, so each reload needs a new one.
#[derive(Clone, Debug, Default)]
pub(crate) struct RememberingDisk(Arc<Mutex<BTreeMap<(TypeId, PathBuf), Slot>>>);

/// The value of this type for this path. `work` must not wait for the thread pool, since others there may wait for it.
pub(crate) fn remembered<T: Any + Send + Sync>(
    files: &dyn Files,
    path: &Path,
    work: impl Fn() -> T,
) -> Arc<T> {
    let known = files.memory().and_then(|RememberingDisk(slots)| {
        let key = (TypeId::of::<T>(), path.to_owned());
        let slot = slots.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(|| Arc::new(work())).clone().downcast().ok()
    });
    known.unwrap_or_else(|| Arc::new(work()))
}

impl Files for RememberingDisk {
    fn read(&self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        Disk.read(path)
    }

    fn head(&self, path: &Path) -> String {
        Disk.head(path)
    }

    fn exists(&self, path: &Path) -> bool {
        Disk.exists(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.files_below(folder)
    }

    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        Disk.folders_above(file)
    }

    fn memory(&self) -> Option<&RememberingDisk> {
        Some(self)
    }
}
