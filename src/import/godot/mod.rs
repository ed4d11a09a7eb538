//! Godot 4's scenes and resources, in their text form. What a script would make at run time cannot be known.

mod animations;
mod arithmetic;
mod assembly;
mod atlases;
mod attached;
mod cells;
mod clues;
mod curve;
mod decomposition;
mod devices;
mod drawn_shapes;
mod extract;
mod facts;
mod filters;
mod followers;
mod keyframes;
mod level_scenes;
mod loader;
mod mistakes;
mod movement;
mod node;
mod numbers;
mod parameters;
mod pictures;
mod player;
mod poses;
mod project;
mod record;
mod script;
mod shapes;
mod statements;
#[cfg(test)]
mod tests;
mod text;
mod things;
mod tile_layers;
mod travels;
mod tree;
mod unmodelled;
mod written;

use super::{EditorWords, FilePlace};
use crate::map::Spot;
use glam::Vec2;

pub(crate) use level_scenes::main_scene_of;
pub(crate) use written::{PropertyHolder, PropertyLine, line_of_a_property};

use self::assembly::Assembly;
use self::loader::Loader;
use self::mistakes::SetUp;
use self::tree::Tree;
use super::{Extract, Imported, Importer, LevelAddress};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Files, ScriptFacts, has_extension};
use crate::map::{Color, Map};

/// What Godot clears the window to.
const BACKGROUND: Color = Color([77, 77, 77, 255]);

pub(super) static IMPORTER: Importer = Importer {
    editor: "Godot",
    level_extensions: &["tscn", "scn"],
    other_extensions: &["tres", "res", "import", "uid"],
    index_extensions: &["godot"],
    shared_extensions: &[],
    looks_like_a_level: |_, _| false,
    looks_like_its_own: |_, _| false,
    list: level_scenes::list,
    project_file: |files, path| Some(project::folder_of(files, path)?.join(project::FILE_NAME)),
    // A search finds a project's scenes for itself, and a binary scene is as often a mesh.
    is_passed_over: |files, folder, path| {
        has_extension(path, &["godot", "scn"]) || project::is_set_aside(files, folder, path)
    },
    load,
    extract,
    words: EditorWords { tile: atlases::tile_in_words, layer: |layer| &layer.name, position: "Global pos." },
    locate,
};

fn locate(_: &dyn Files, _: &LevelAddress, map: &Map, spot: Spot) -> Option<FilePlace> {
    let parts = map.object_at(spot).and_then(|object| object.parts.as_deref());
    let own = match spot {
        Spot::Object { shape: Some(shape), .. } => parts?.shape_headings.get(shape),
        _ => parts.and_then(|parts| parts.heading.as_ref()),
    };
    let heading = own.or(map.layers[spot.layer()].heading.as_ref())?;
    Some(FilePlace { file: heading.file.clone(), line: heading.line })
}

fn load(files: &dyn Files, address: &LevelAddress) -> Result<Imported> {
    let mut loader = Loader::new(files, &address.file)?;
    let map = read_level(&mut loader)?;
    Ok(loader.intake.finish(map))
}

/// One reading notes what the scripts say. A second goes by those notes, and so uses only the files that a bundle needs.
fn extract(files: &dyn Files, address: &LevelAddress) -> Result<Extract> {
    let mut whole = Loader::new(files, &address.file)?;
    whole.noted_facts = Some(ScriptFacts::new());
    read_level(&mut whole)?;
    let script_facts = whole.noted_facts.take().unwrap_or_default();

    let mut without_scripts = Loader::new(files, &address.file)?;
    without_scripts.given_facts = Some(&script_facts);
    read_level(&mut without_scripts)?;
    let extract = extract::used_by(&without_scripts, &whole)?;
    Ok(Extract { script_facts, fingerprint: whole.intake.checksum.sum(), ..extract })
}

fn read_level(loader: &mut Loader<'_>) -> Result<Map> {
    let map = read_scene(loader).map_err(|error| error.in_file(&loader.scene.path))?;
    // A script can change without changing a run, so only what was read from it counts.
    for setting in &map.stated_settings {
        loader.intake.checksum.update(format!("{}={}", setting.key, setting.value).as_bytes());
    }
    Ok(map)
}

fn read_scene(loader: &mut Loader<'_>) -> Result<Map> {
    let mut tree = Tree::of(loader)?;
    if tree.nodes.iter().any(|node| node.type_name.ends_with("3D"))
        && !level_scenes::is_a_level(loader, &tree)
    {
        return Err(Diagnostic::new(Code::WrongFileKind, "this is a 3D scene, and only 2D levels are read"));
    }
    let player = player::find_or_add(loader, &mut tree)?;
    let poses = poses::poses_of(loader, &tree)?;
    let assembly = Assembly::of(loader, &tree, &poses, player)?;
    let player_parts =
        player.map(|player| shapes::parts_of(loader, &tree, &poses, player.node)).transpose()?;
    let mut stated_settings =
        parameters::read(loader, &tree, player.map(|player| player.node).zip(player_parts.as_deref()))?;
    let margins = assembly.one_way_margins();
    let margin = parameters::one_way_margin(margins.clone());
    let commonest = margin.as_ref().and_then(|margin| margin.value.parse().ok());
    unmodelled::warn_of_margins(loader, &margins, commonest.unwrap_or(1.0));
    stated_settings.extend(margin);

    let player_node = player.map(|player| player.node);
    unmodelled::warn_of_properties(loader, &tree, player_node);
    unmodelled::warn_of_a_ray(loader, player_parts.as_deref().unwrap_or_default());
    let filters = filters::of(loader, &tree, player_node);
    let mut set_up = SetUp { loader, tree: &tree, poses: &poses, player: player_node };
    set_up.name_the_mistakes();
    // One that was borrowed from the project may be for another scene altogether.
    if player.is_some_and(|player| player.is_placed) {
        set_up.mask_that_misses_the_ground(filters::ground_in(&filters));
    }
    let may_move_its_spawn = set_up.may_move_the_player();
    if player.is_none() {
        let message = "no player was found in the scene or its project, so the body has a default size, and every physics layer blocks it";
        loader.intake.warn(Diagnostic::new(Code::NoPlayer, message).in_file(&loader.scene.path.clone()));
    }
    let window_side = |key: &str, default| {
        loader.project().number(&format!("display/window/size/viewport_{key}"), default).unwrap_or(default)
    };
    let parallax_origin = Vec2::new(window_side("width", 1152.0), window_side("height", 648.0)) / 2.0;
    Ok(Map {
        stated_settings,
        filters: filters::table_of(loader, &tree, filters),
        may_move_its_spawn,
        parallax_origin,
        background: Some(background_of(loader)),
        ..assembly.into_map()
    })
}

fn background_of(loader: &Loader<'_>) -> Color {
    let written =
        loader.project().text("rendering/environment/defaults/default_clear_color").unwrap_or_default();
    let parts = written.trim_start_matches("Color(").trim_end_matches(')').split(',');
    let parts: Vec<u8> = parts
        .filter_map(|part| part.trim().parse::<f32>().ok())
        .map(|part| (part * 255.0).round() as u8)
        .collect();
    parts.try_into().map_or(BACKGROUND, Color)
}
