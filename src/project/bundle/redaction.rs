//! Taking the sender's paths out of the files that are sent.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::{Captures, Regex};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files;

/// A value or a key in quotes, as each format that is read writes a path. Godot's `NodePath("…")` is not one.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)([=:,\[{]\s*)(?:"([^"<>\n]*)"|'([^'"<>\n]*)')"#));
static FULL_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(file:|[A-Za-z]:/|//?[^/]+/)"));
/// Tile data may begin with a slash too.
static BASE64: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z0-9+/]*=*$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

pub(super) struct Redaction {
    project_folder: PathBuf,
    /// Each file's name in the bundle, by its full path.
    names: BTreeMap<PathBuf, String>,
    /// The project's folder and the user's home, wherever they are spelt out. `None` if neither tells anything.
    own_folders: Option<Regex>,
}

impl Redaction {
    pub(super) fn new<'a>(project_folder: &Path, paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let name_of = |(number, path): (usize, &PathBuf)| {
            if path.starts_with(project_folder) {
                return (path.clone(), files::relative_to(path, project_folder));
            }
            (path.clone(), format!("outside/{number}/{}", path.file_name().unwrap_or_default().display()))
        };
        let spellings = |folder: &PathBuf| {
            let text = folder.to_string_lossy();
            text.split(['/', '\\']).map(regex::escape).collect::<Vec<_>>().join(r"(?:\\?/|\\{1,2})")
        };
        let folders = [Some(project_folder.to_owned()), std::env::home_dir()].into_iter().flatten();
        // A name at the top of the disk, such as `/root`, is also the start of many a Godot node's path.
        let folders: Vec<String> =
            folders.filter(|folder| folder.iter().count() > 2).map(|folder| spellings(&folder)).collect();
        let own_folders = match folders[..] {
            [] => None,
            _ => Regex::new(&folders.join("|")).ok(),
        };
        Self {
            project_folder: project_folder.to_owned(),
            names: paths.enumerate().map(name_of).collect(),
            own_folders,
        }
    }

    pub(super) fn name_of(&self, path: &Path) -> Option<&str> {
        self.names.get(&files::absolute(path)).map(String::as_str)
    }

    /// For the recording and the manifest.
    pub(super) fn of_our_own(&self, text: &str) -> Vec<u8> {
        self.of_a_text(&self.project_folder.join("bundle"), text.as_bytes())
    }

    /// Each path that leads out of the bundle is written again. The rest keeps its bytes, whatever its encoding.
    pub(super) fn of_a_text(&self, file: &Path, bytes: &[u8]) -> Vec<u8> {
        if Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8) {
            let in_utf8 = format!("\u{feff}{}", files::decode_text(bytes, UTF_8).0);
            return self.of_a_text(file, in_utf8.as_bytes());
        }
        let is_xml = bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'<');
        let text = QUOTED.replace_all(bytes, |parts: &Captures<'_>| {
            let escaped = parts.get(2).or(parts.get(3)).map_or(&[][..], |inner| inner.as_bytes());
            let escaped = String::from_utf8_lossy(escaped);
            let written = if is_xml {
                quick_xml::escape::unescape(&escaped).ok().map(String::from)
            } else {
                serde_json::from_str(&format!("\"{escaped}\"")).ok()
            };
            let Some(path) = self.rewritten(file, written.as_deref().unwrap_or(&escaped)) else {
                return parts[0].to_vec();
            };
            let in_quotes = if is_xml {
                format!("\"{}\"", quick_xml::escape::escape(&path))
            } else {
                serde_json::json!(path).to_string()
            };
            [&parts[1], in_quotes.as_bytes()].concat()
        });
        let Some(own_folders) = &self.own_folders else { return text.into_owned() };
        let hide = |parts: &Captures<'_>| {
            // The middle of `../data/maps` or of `res://data/maps` is not the folder `/data/maps`.
            let before = text[..parts.get_match().start()].last();
            let is_within_a_path =
                before.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"./".contains(byte));
            if is_within_a_path { parts[0].to_vec() } else { b"~".to_vec() }
        };
        own_folders.replace_all(&text, hide).into_owned()
    }

    /// `None` for what is no path, or is right as it stands.
    fn rewritten(&self, file: &Path, written: &str) -> Option<String> {
        let written = written.replace('\\', "/");
        let own_name = Path::new(self.names.get(file).map_or("", String::as_str));
        let own_folder = own_name.parent().unwrap_or(Path::new(""));
        let is_moved = !file.starts_with(&self.project_folder);
        let is_full = FULL_PATH.is_match(written.as_bytes()) && !BASE64.is_match(written.as_bytes());
        let climbs = written.contains("../")
            && (is_moved || files::collapse(&own_folder.join(&written)).starts_with(".."));
        if !is_full && !climbs && !is_moved {
            return None;
        }
        let target = files::collapse(&files::folder_of(file).join(&written));
        let in_any_case = || {
            let is_it = |path: &PathBuf| path.as_os_str().eq_ignore_ascii_case(&target);
            self.names.iter().find(|(path, _)| is_it(path)).map(|(_, name)| name)
        };
        match self.names.get(&target).or_else(|| target.extension().and_then(|_| in_any_case())) {
            Some(name) => Some(files::relative_to(Path::new(name), &own_folder.join("."))),
            None if !is_full && !climbs => None,
            // A door may name its level by a path, so a file keeps its name. That of a folder may be the user's.
            None if target.extension().is_some() => {
                Some(format!("left-out/{}", target.file_name()?.display()))
            }
            None => Some("left-out".to_owned()),
        }
    }

    /// A paint program may have noted where the picture was kept. Then only its pixels are sent.
    pub(super) fn of_a_picture(&self, file: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
        if !self.own_folders.as_ref().is_some_and(|folders| folders.is_match(bytes)) {
            return Ok(bytes.to_vec());
        }
        let format = image::guess_format(bytes).unwrap_or(image::ImageFormat::Tga);
        let mut png = Cursor::new(Vec::new());
        image::load_from_memory_with_format(bytes, format)
            .and_then(|picture| picture.write_to(&mut png, image::ImageFormat::Png))
            .map_err(|error| {
                Diagnostic::new(Code::BadBundle, format!("cannot pack it: {error}")).in_file(file)
            })?;
        Ok(png.into_inner())
    }
}
