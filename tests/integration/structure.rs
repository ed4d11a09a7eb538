//! What must stay true of the source tree.

#![expect(clippy::unwrap_used, reason = "a helper of a test may panic as the test does")]

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::Visit;

/// A module may import only from the rows above its own.
const LAYERS: [&[&str]; 19] = [
    &["geom"],
    &["diagnostic"],
    &["files", "process", "task"],
    &["map", "live"],
    &["import"],
    &["physics"],
    &["engine"],
    &["level", "frame"],
    &["source"],
    &["sim"],
    &["finding"],
    &["judge", "jump"],
    &["lint", "fit"],
    &["search"],
    &["project"],
    &["session"],
    &["scene"],
    &["cli", "ui", "library"],
    &["fuzzing", "testing", "workloads"],
];

/// From the crate's root.
type ItemPath = Vec<String>;

/// One file of the product, without its tests.
#[derive(Default)]
struct Module {
    path: ItemPath,
    /// By the name that each is imported under.
    imports: BTreeMap<String, ItemPath>,
    /// Paths that its code spells out.
    mentions: Vec<ItemPath>,
    types: Vec<String>,
    /// Without its comments.
    code: String,
}

impl Module {
    fn absolute(&self, written: &[String]) -> Option<ItemPath> {
        let ups = written.iter().take_while(|part| *part == "super").count();
        match written.first()?.as_str() {
            "crate" => Some(written[1..].to_vec()),
            "self" => Some([&self.path, &written[1..]].concat()),
            "super" => Some([&self.path[..self.path.len() - ups], &written[ups..]].concat()),
            _ => Some([&self.path, written].concat()),
        }
    }

    fn add_imports(&mut self, tree: &syn::UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, written) = match tree {
            syn::UseTree::Path(path) => return self.add_imports(&path.tree, &with(&path.ident)),
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_imports(tree, prefix);
                }
                return;
            }
            syn::UseTree::Name(last) if last.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            syn::UseTree::Name(last) => (last.ident.to_string(), with(&last.ident)),
            syn::UseTree::Rename(last) => (last.rename.to_string(), with(&last.ident)),
            syn::UseTree::Glob(_) => return,
        };
        self.imports.extend(self.absolute(&written).map(|path| (name, path)));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let written: Vec<String> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        if written.len() > 1 && ["crate", "super"].contains(&written[0].as_str()) {
            self.mentions.extend(self.absolute(&written));
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(module) if module.ident == "tests" => return,
            syn::Item::Struct(item) => self.types.push(item.ident.to_string()),
            syn::Item::Enum(item) => self.types.push(item.ident.to_string()),
            syn::Item::Trait(item) => self.types.push(item.ident.to_string()),
            _ => {}
        }
        syn::visit::visit_item(self, item);
    }
}

fn modules() -> BTreeMap<ItemPath, Module> {
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new("src").into_iter().map(Result::unwrap) {
        let without_extension = entry.path().with_extension("");
        let parts = without_extension.iter().skip(1).map(|part| part.to_str().unwrap().to_owned());
        let path: ItemPath = parts.filter(|part| part != "mod").collect();
        let is_product =
            !path.iter().any(|part| ["tests", "testing", "lib", "main"].contains(&part.as_str()));
        if entry.path().extension().is_some_and(|end| end == "rs") && is_product {
            let source = std::fs::read_to_string(entry.path()).unwrap();
            let before_tests = source.split("\nmod tests {").next().unwrap();
            let code = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            let mut module = Module { path: path.clone(), code, ..Module::default() };
            module.visit_file(&syn::parse_file(&source).unwrap());
            modules.insert(path, module);
        }
    }
    modules
}

/// The module that defines an item, through any re-exports.
fn home_of<'a>(item: &[String], modules: &'a BTreeMap<ItemPath, Module>) -> Option<&'a Module> {
    let module = (1..=item.len()).rev().find_map(|length| modules.get(&item[..length]))?;
    let reexported = item.get(module.path.len()).and_then(|name| module.imports.get(name));
    let further = reexported.filter(|path| !item.starts_with(path)).and_then(|path| home_of(path, modules));
    further.or(Some(module))
}

/// Each module with one whose items it uses.
fn dependencies(modules: &BTreeMap<ItemPath, Module>) -> BTreeSet<(&ItemPath, &ItemPath)> {
    let mut found = BTreeSet::new();
    for module in modules.values() {
        let homes = module.imports.values().chain(&module.mentions).filter_map(|item| home_of(item, modules));
        found.extend(homes.map(|home| (&module.path, &home.path)));
    }
    found
}

#[test]
fn modules_import_only_from_those_above_them() {
    let modules = modules();
    let row_of = |path: &ItemPath| {
        LAYERS.iter().position(|row| row.contains(&path[0].as_str())).expect("every module has a row")
    };
    let dependencies = dependencies(&modules);
    assert!(dependencies.iter().any(|(user, used)| user[0] == "sim" && used[0] == "level"));
    for (user, used) in dependencies {
        assert!(user[0] == used[0] || row_of(used) < row_of(user), "{user:?} imports {used:?}");
    }
}

#[test]
fn modules_of_one_folder_make_no_circle() {
    let modules = modules();
    let mut edges = BTreeSet::new();
    for (user, used) in dependencies(&modules) {
        if let Some(fork) = user.iter().zip(used).position(|(own, other)| own != other) {
            edges.insert((&user[..=fork], &used[..=fork]));
        }
    }
    // What is left once every end is taken away is in a circle.
    loop {
        let users: BTreeSet<_> = edges.iter().map(|(user, _)| *user).collect();
        let used: BTreeSet<_> = edges.iter().map(|(_, used)| *used).collect();
        let count = edges.len();
        edges.retain(|(from, to)| used.contains(from) && users.contains(to));
        if edges.len() == count {
            break;
        }
    }
    let circles: Vec<String> =
        edges.iter().map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::"))).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for module in modules().into_values() {
        // Only one of the gamepad's two back ends is ever built.
        if module.path.ends_with(&["gamepad".to_owned(), "portable".to_owned()]) {
            continue;
        }
        for name in module.types {
            homes.entry(name).or_default().push(module.path.join("::"));
        }
    }
    homes.retain(|_, homes| homes.len() > 1);
    assert!(homes.is_empty(), "{homes:?}");
}

#[test]
fn each_outside_name_stays_in_its_own_folder() {
    let allowed: [(&str, &[&str]); 7] = [
        ("egui", &["ui"]),
        ("eframe", &["ui"]),
        ("Tiled", &["import", "cli::args"]),
        ("tiled::", &["import"]),
        (".tmx", &["import", "cli::args", "level::demo", "workloads", "fuzzing"]),
        // The library's `World` and the classic against robust comparison are the tile solver's by definition.
        ("Solver::Tiles", &["engine", "physics::settings", "library", "session::companions"]),
        ("Solver::Box2d", &["engine", "physics::settings"]),
    ];
    let mut strays = Vec::new();
    for module in modules().into_values() {
        let path = module.path.join("::");
        for (name, homes) in allowed {
            if module.code.contains(name) && !homes.iter().any(|home| path.starts_with(home)) {
                strays.push(format!("{path} names {name}"));
            }
        }
    }
    assert!(strays.is_empty(), "{strays:#?}");
}
