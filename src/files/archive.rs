//! Zip archives, packed and unpacked in memory.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Component, Path};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::MAX_FILE_BYTES;
use crate::diagnostic::{Code, Diagnostic, Result, quoted};

const MOST_ENTRIES: usize = 20_000;
const SIGNATURE: [u8; 4] = *b"PK\x03\x04";

/// Each file's bytes, by its path with forward slashes.
pub(crate) type Entries = BTreeMap<String, Vec<u8>>;

pub(crate) fn is_at(path: &Path) -> bool {
    let mut head = [0; 4];
    // Only a file is opened, since opening a pipe can block for ever.
    let was_read =
        path.is_file() && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    was_read && head == SIGNATURE
}

pub(crate) fn holds(bytes: &[u8], name: &str) -> bool {
    bytes.starts_with(&SIGNATURE)
        && ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| archive.index_for_name(name).is_some())
}

/// The same entries give the same bytes.
pub(crate) fn pack(entries: &Entries) -> Result<Vec<u8>> {
    let total: usize = entries.values().map(Vec::len).sum();
    if entries.len() > MOST_ENTRIES || total as u64 > MAX_FILE_BYTES {
        return Err(over_the_limit());
    }
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            writer.start_file(name, SimpleFileOptions::default())?;
            writer.write_all(bytes)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    write().map_err(|error| Diagnostic::new(Code::UnwritableFile, format!("cannot pack the files: {error}")))
}

/// The sizes that it declares are checked before anything is unpacked, and held to while it is.
pub(crate) fn unpack(bytes: &[u8], code: Code) -> Result<Entries> {
    let damaged = |error: &dyn std::fmt::Display| {
        Diagnostic::new(code, format!("the archive is damaged or cut short: {error}"))
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    if archive.len() > MOST_ENTRIES {
        return Err(over_the_limit());
    }
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(|error| damaged(&error))?.size());
    }
    if total > MAX_FILE_BYTES {
        return Err(over_the_limit());
    }

    let mut entries = Entries::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let name = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        let stays_inside = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
        if !stays_inside || entry.is_symlink() {
            return Err(Diagnostic::new(code, "this entry leads outside the archive").in_place(quoted(&name)));
        }
        if entry.is_dir() {
            continue;
        }
        let size = entry.size();
        let mut content = Vec::new();
        entry
            .take(size + 1)
            .read_to_end(&mut content)
            .map_err(|error| damaged(&error).in_place(quoted(&name)))?;
        if content.len() as u64 != size {
            return Err(damaged(&"an entry is not the size that it declares").in_place(quoted(&name)));
        }
        entries.insert(name, content);
    }
    Ok(entries)
}

fn over_the_limit() -> Diagnostic {
    let message =
        format!("an archive may hold up to {MOST_ENTRIES} files, and {} MiB in all", MAX_FILE_BYTES >> 20);
    Diagnostic::new(Code::OverLimit, message)
}
