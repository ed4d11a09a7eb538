//! What a reading used of a project's files, for a bundle.

use std::path::PathBuf;

use tscn::Document;

use super::loader::Loader;
use super::project::{self, uid_in};
use crate::diagnostic::Result;
use crate::files::has_extension;
use crate::import::Extract;

/// Each type of resource that holds source code, with the property that it is in.
const CODE_KEYS: [(&str, &str); 2] = [("GDScript", "script/source"), ("Shader", "code")];

/// `loader` has read the level without its scripts, and `whole` with them.
pub(super) fn used_by(loader: &Loader<'_>, whole: &Loader<'_>) -> Result<Extract> {
    let files = loader.intake.files;
    let is_a_script = |path: &&PathBuf| has_extension(path, &["gd", "cs"]) && files.exists(path);
    let has_text = |path: &&PathBuf| files.read(path).is_ok_and(|bytes| !bytes.is_empty());
    let mut extract = Extract {
        project_folder: loader.is_root_known.then(|| loader.root.join(".")),
        source_code: whole.intake.sources.iter().filter(is_a_script).filter(has_text).cloned().collect(),
        named_scripts: loader.intake.sources.iter().filter(is_a_script).cloned().collect(),
        ..Extract::default()
    };
    for image in &loader.intake.images {
        extract.pictures.extend(image.path.clone().zip(image.file.as_ref().map(|(_, bytes)| bytes.to_vec())));
    }
    for file in loader.texts.values().flatten() {
        let text = files.read_text(&file.path, &mut Vec::new())?;
        let cut_down = without_code(&text);
        if cut_down.is_some() {
            extract.source_code.insert(file.path.clone());
        }
        extract.texts.insert(file.path.clone(), cut_down.unwrap_or(text).into_bytes());
    }
    for path in &loader.intake.sources {
        let is_the_override = path.ends_with(project::OVERRIDE_NAME);
        if is_the_override || path.ends_with(project::FILE_NAME) {
            let text = files.read_text(path, &mut Vec::new())?;
            extract
                .texts
                .insert(path.clone(), loader.project().what_was_read_of(&text, is_the_override).into_bytes());
        } else if has_extension(path, &["import", "uid"])
            && let Some(uid) = uid_in(files, path)
        {
            extract.texts.insert(path.clone(), format!("uid=\"{uid}\"\n").into_bytes());
        }
    }
    Ok(extract)
}

/// `None` if it holds no code. Every other line keeps its number.
fn without_code(text: &str) -> Option<String> {
    let mut document = Document::parse(text).ok()?;
    for section in &mut document.sections {
        let code_key = CODE_KEYS.iter().find(|(type_name, _)| section.field_str("type") == Some(type_name));
        let Some((_, code_key)) = code_key else { continue };
        for property in section.props.iter_mut().filter(|property| property.key == *code_key) {
            property.value_raw = format!("\"{}\"", "\n".repeat(property.value_raw.matches('\n').count()));
        }
    }
    Some(document.to_source()).filter(|cut_down| cut_down != text)
}
