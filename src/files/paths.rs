//! Paths as they are written in files made on another machine.

use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf};

use super::Files;

const WRONG_CASE: &str = "has the wrong letter case";

/// Removes `.` and `..` as text, as editors do, so the folders passed through need not exist.
pub(crate) fn collapse(path: &Path) -> PathBuf {
    path_clean::clean(path)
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
    match pathdiff::diff_paths(&target, absolute(folder)) {
        Some(relative) if relative.is_relative() => {
            relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        // It is on another drive.
        _ => target.to_string_lossy().into_owned(),
    }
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
        let named_parts = written.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).count();
        let has_wrong_case = path.ancestors().take(named_parts).any(|named| is_spelt_otherwise(files, named));
        let flaw = if has_wrong_case {
            Some(WRONG_CASE)
        } else {
            written.contains('\\').then_some("uses backslashes")
        };
        return Found { path, exists: true, flaw };
    }
    match ignoring_case(files, &path) {
        Some(path) => Found { path, exists: true, flaw: Some(WRONG_CASE) },
        None => Found { path, exists: false, flaw: None },
    }
}

/// Whether a disk that ignores case has this file or folder under other letters.
fn is_spelt_otherwise(files: &dyn Files, path: &Path) -> bool {
    let Some((folder, name)) = path.parent().zip(path.file_name().and_then(|name| name.to_str())) else {
        return false;
    };
    // Listing a folder is slow, and is needless on a disk that tells the cases apart.
    let other_case = if name == name.to_lowercase() { name.to_uppercase() } else { name.to_lowercase() };
    if !files.exists(&folder.join(other_case)) {
        return false;
    }
    let names = files.list(folder);
    let is_listed = names.iter().any(|listed| listed == name);
    !is_listed && names.iter().any(|listed| listed.to_lowercase() == name.to_lowercase())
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

/// `level 2` comes before `level 10`, whatever the letter case.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase())
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;
    use crate::files::Memory;

    /// As the usual disks of Windows and macOS. All its names are in small letters.
    struct CaseBlind(Memory);

    fn small(path: &Path) -> PathBuf {
        path.to_string_lossy().to_lowercase().into()
    }

    impl Files for CaseBlind {
        fn read(&self, path: &Path) -> std::io::Result<Cow<'static, [u8]>> {
            self.0.read(&small(path))
        }

        fn exists(&self, path: &Path) -> bool {
            self.0.exists(&small(path))
        }

        fn list(&self, folder: &Path) -> Vec<String> {
            self.0.list(&small(folder))
        }

        fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
            self.0.files_below(&small(folder))
        }

        fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
            self.0.folders_above(file)
        }
    }

    #[test]
    fn the_wrong_case_is_noticed_on_either_kind_of_disk() {
        let memory = Memory::default().with("game/art/tiles.png", Vec::new());
        for disk in [&memory.clone() as &dyn Files, &CaseBlind(memory)] {
            let flaw = |written| find(disk, Path::new("game/maps/level.tmx"), written).flaw;
            assert_eq!(flaw("../art/tiles.png"), None);
            assert_eq!(flaw("../art/Tiles.png"), Some(WRONG_CASE));
            assert_eq!(flaw("../ART/tiles.png"), Some(WRONG_CASE));
        }
    }

    #[test]
    fn the_case_in_which_the_level_itself_was_opened_is_no_flaw() {
        let disk = CaseBlind(Memory::default().with("game/art/tiles.png", Vec::new()));
        assert_eq!(find(&disk, Path::new("GAME/level.tmx"), "art/tiles.png").flaw, None);
    }

    #[test]
    fn levels_are_in_the_order_of_their_numbers() {
        let mut names = ["b/1", "Level10", "level2", "level1b", "Level1a", "a/10", "a/9"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a/9", "a/10", "b/1", "Level1a", "level1b", "level2", "Level10"]);
    }

    #[test]
    fn a_relative_path_has_forward_slashes_and_no_detour() {
        let relative = |target: &str, folder: &str| relative_to(Path::new(target), Path::new(folder));
        assert_eq!(relative("game/x/../maps/./a.tmx", "game/runs/old"), "../../maps/a.tmx");
        assert_eq!(relative("game/a.tmx", "game"), "a.tmx");
    }

    #[cfg(windows)]
    #[test]
    fn a_drive_is_the_same_in_either_case() {
        assert_eq!(relative_to(Path::new(r"c:\game\level.tmx"), Path::new(r"C:\game\runs")), "../level.tmx");
    }
}
