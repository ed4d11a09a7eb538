//! Paths as they are written in files made on another machine.

use std::path::{Component, Path, PathBuf};

use super::Files;

/// Removes `.` and `..` as text, as editors do, so the folders passed through need not exist.
pub(crate) fn collapse(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for part in path.components() {
        match (part, collapsed.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                collapsed.pop();
            }
            _ => collapsed.push(part),
        }
    }
    collapsed
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    collapse(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(Path::to_owned).unwrap_or_default()
}

/// How a file in `folder` would name `target`, with forward slashes.
pub(crate) fn relative_to(target: &Path, folder: &Path) -> String {
    let target = absolute(target);
    let folder = absolute(folder);
    let shared = target.iter().zip(&folder).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target.to_string_lossy().into_owned();
    }
    let up = folder.iter().skip(shared).map(|_| "..".into());
    up.chain(target.iter().skip(shared).map(|part| part.to_string_lossy())).collect::<Vec<_>>().join("/")
}

#[derive(Clone)]
pub(crate) struct Found {
    /// Where the file is, or where it should have been.
    pub path: PathBuf,
    pub exists: bool,
    /// What is wrong with the written path, if it was found in spite of that.
    pub flaw: Option<&'static str>,
}

/// Resolves a path against the file that it is written in.
pub(crate) fn find(files: &dyn Files, written_in: &Path, written: &str) -> Found {
    let folder = written_in.parent().unwrap_or(Path::new(""));
    let path = collapse(&folder.join(written.replace('\\', "/")));
    if files.exists(&path) {
        return Found { path, exists: true, flaw: written.contains('\\').then_some("uses backslashes") };
    }
    match ignoring_case(files, &path) {
        Some(path) => Found { path, exists: true, flaw: Some("has the wrong letter case") },
        None => Found { path, exists: false, flaw: None },
    }
}

fn ignoring_case(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        if matches!(part, Component::Normal(_)) && !files.exists(&found.join(part)) {
            let wanted = part.as_os_str().to_str()?.to_lowercase();
            found.push(files.list(&found).into_iter().find(|name| name.to_lowercase() == wanted)?);
        } else {
            found.push(part);
        }
    }
    Some(found)
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// A key under which `level 2` comes before `level 10`, whatever the letter case.
pub(crate) fn natural_order(name: &str) -> Vec<(usize, String)> {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    let key = |run: String| match run.trim_start_matches('0') {
        digits if run.starts_with(|c: char| c.is_ascii_digit()) => (digits.len(), digits.to_owned()),
        _ => (usize::MAX, run),
    };
    runs.map(key).collect()
}
