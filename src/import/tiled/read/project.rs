//! Classes and enums, which live only in the `.tiled-project` beside or above the map.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::custom_types::{ClassType, CustomTypes, EnumType};
use super::properties::{own_properties, read_properties};
use super::{FileKind, Reader, parse_file};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Files, decode_text, remembered, versioned};
use crate::import::tiled::raw::Field;

const WITHOUT_IT: &str = "its class defaults are not applied";

struct ProjectNames(Vec<String>);

impl ProjectNames {
    fn in_folder(files: &dyn Files, folder: &Path) -> Self {
        let mut names = files.list(folder);
        names.retain(|name| name.ends_with(".tiled-project") && !name.starts_with("._"));
        Self(names)
    }
}

impl Reader<'_> {
    /// A project that was asked for must be readable; one that was merely found need not be.
    pub(super) fn read_project(&mut self, given: Option<&Path>) -> Result<()> {
        let Some(path) = given.map(Path::to_owned).or_else(|| self.nearest_project()) else { return Ok(()) };
        if given.is_some() {
            parse_file(self.files, &path, FileKind::Project, &mut Vec::new(), &mut flate2::Crc::new())?;
        }
        self.sources.insert(path.clone());
        self.read_other(&path, FileKind::Project, WITHOUT_IT, Self::read_classes);
        Ok(())
    }

    fn nearest_project(&mut self) -> Option<PathBuf> {
        self.files.folders_above(&self.file).into_iter().find_map(|folder| {
            let files = self.files;
            let names = &remembered(files, &folder, || ProjectNames::in_folder(files, &folder)).0;
            let first = names.first()?;
            if names.len() > 1 {
                let message = format!("{} holds several Tiled projects; using {first}", folder.display());
                self.warn(Diagnostic::new(Code::SeveralProjects, message + " (choose with --project)"));
            }
            Some(folder.join(first))
        })
    }

    fn read_classes(&mut self, project: &Field<'_>) -> Result<()> {
        let old_types = project.get("objectTypesFile");
        if !old_types.text()?.is_empty() {
            let path = self.find(&old_types)?.path;
            self.read_other(&path, FileKind::ObjectTypes, WITHOUT_IT, Self::read_object_types);
        }
        for custom in project.get("propertyTypes").tables()? {
            let name = custom.get("name").text()?;
            if custom.get("type").text()? == "class" {
                self.types.classes.insert(name, read_class(&custom)?);
            } else {
                let names = texts_in(&custom.get("values"))?;
                let is_flags = custom.get("valuesAsFlags").flag()?.unwrap_or(false);
                self.types.enums.insert(name, EnumType { names, is_flags });
            }
        }
        Ok(())
    }

    fn read_object_types(&mut self, root: &Field<'_>) -> Result<()> {
        let types = if root.is_table() { root.get("items") } else { *root };
        for class in types.tables()? {
            let used_as = vec!["object".to_owned(), "tile".to_owned()];
            let members = own_properties(&class, &self.types)?;
            let class_type = ClassType { members, member_types: BTreeMap::new(), used_as };
            self.types.classes.insert(class.get("name").text()?, class_type);
        }
        Ok(())
    }
}

/// A project without what is never read, such as its commands and its folders.
pub(in crate::import::tiled) fn only_the_types(project: &[u8]) -> Vec<u8> {
    let text = decode_text(project, encoding_rs::UTF_8).0;
    let mut keys: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap_or_default();
    keys.retain(|key, _| key == "objectTypesFile" || key == "propertyTypes");
    versioned::to_text(&keys).into_bytes()
}

fn read_class(class: &Field<'_>) -> Result<ClassType> {
    let members = class.get("members");
    let mut member_types = BTreeMap::new();
    for member in members.tables()? {
        member_types.insert(member.get("name").text()?, member.get("propertyType").text()?);
    }
    Ok(ClassType {
        // A member's own type may be declared further on, so it is completed when it is used.
        members: read_properties(&members, &class.get("propertytypes"), &CustomTypes::default())?,
        member_types,
        used_as: texts_in(&class.get("useAs"))?,
    })
}

fn texts_in(list: &Field<'_>) -> Result<Vec<String>> {
    list.items()?.map(|item| item.text()).collect()
}
