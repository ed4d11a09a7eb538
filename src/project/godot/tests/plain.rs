//! A game as it plays in plain Godot, held against the same game under us.

use std::fs;
use std::path::Path;
use std::process::Command;

use glam::Vec2;
use walkdir::WalkDir;

use crate::diagnostic::Result;
use crate::geom::Aabb;
use crate::live::LiveWorld;
use crate::project::godot::{GameChoices, godot_project_of};
use crate::project::{GameCommand, GameRequest, Options, USUAL_PATIENCE, open};
use crate::sim::{Run, Script};

/// A curve is kept as short edges, so a point this near an outline may be on either side of it.
const EDGE_PX: f32 = 0.25;

pub(super) fn godot() -> String {
    std::env::var("TILEPROBE_GODOT").expect("TILEPROBE_GODOT names a Godot 4")
}

pub(super) fn played(level: &Path, inputs: &str) -> Result<Run> {
    let mut opened = open(level, &Options::default())?;
    let choices = GameChoices { program: Some(godot()), ..GameChoices::default() };
    let request = GameRequest::new(GameCommand::Engine(choices), 6 * USUAL_PATIENCE, Default::default());
    opened.start_game(&request, &Default::default())?;
    let settings = opened.source().settings_with(&opened.take.overrides);
    opened.take.script = Script::parse(inputs, settings.frame_time())?;
    let (run, outcome) = opened.play(&Default::default());
    outcome.map(|()| run)
}

#[derive(Debug)]
pub(super) struct Likeness {
    pub first_other_frame: Option<usize>,
    pub places_visited: usize,
    pub solid_points: usize,
    /// Where the server and our world disagree after the last frame.
    pub other_points: Vec<Vec2>,
}

impl Likeness {
    pub(super) fn is_whole(&self) -> bool {
        self.first_other_frame.is_none() && self.other_points.is_empty()
    }
}

/// `steps` has Godot's names for keys, as in `10; 30 Right Space`.
pub(super) fn likeness_to_plain_godot(level: &Path, player: &str, steps: &str) -> Result<Likeness> {
    let is_a_key = |word: &str| word.starts_with(char::is_alphabetic);
    let ours = |word: &str| if is_a_key(word) { format!("key:{word}") } else { word.to_owned() };
    let run = played(level, &steps.split(' ').map(ours).collect::<Vec<_>>().join(" "))?;
    let likeness_by = |entry| likeness_of(&run, &printed_by_plain_godot(&run, player, steps, entry));
    let direct = likeness_by(Entry::Direct);
    Ok(if direct.is_whole() { direct } else { likeness_by(Entry::ByAChangeOfScene) })
}

/// Where Godot starts on a level, its tiles do not yet collide in the first frame. Under us they do, as after a change of scene.
/// That can turn an enemy round which feels for the ground, so the path and the world must be those of one entry.
#[derive(PartialEq)]
enum Entry {
    Direct,
    ByAChangeOfScene,
}

fn likeness_of(run: &Run, printed: &str) -> Likeness {
    let after = |word: &'static str| printed.lines().filter_map(move |line| line.strip_prefix(word));
    let mut corners: Vec<Option<Vec2>> = after("corner ").map(parsed).collect();
    assert_eq!(corners.len(), run.last(), "{printed}");
    let differs = |frame: &usize| {
        corners[frame - 1].is_some_and(|corner| !corner.abs_diff_eq(run.bodies(*frame)[0].position, 0.001))
    };
    let first_other_frame = (1..=run.last()).find(differs);
    corners.dedup();

    let world = &run.facts(run.last()).unwrap().world;
    let points: Vec<(f32, f32, bool)> = after("point ").map(parsed).collect();
    let is_other = |(x, y, is_solid): &&(f32, f32, bool)| {
        let around = Aabb::around([Vec2::new(*x, *y)]).unwrap().grown(EDGE_PX);
        // The point itself may be in a crack that is narrower than that.
        let mut points = around.corners().into_iter().chain([around.center()]);
        points.all(|point| stops_the_player_at(world, point) != *is_solid)
    };
    Likeness {
        first_other_frame,
        places_visited: corners.len(),
        solid_points: points.iter().filter(|(.., is_solid)| *is_solid).count(),
        other_points: points.iter().filter(is_other).map(|(x, y, _)| Vec2::new(*x, *y)).collect(),
    }
}

fn parsed<T: serde::de::DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap()
}

fn stops_the_player_at(world: &LiveWorld, point: Vec2) -> bool {
    let area = Aabb::new(point, point).grown(0.01);
    let mut solids = world.things_near(area).filter(|thing| world.stops_the_player(thing));
    solids.any(|thing| thing.shapes_near(area).any(|(_, shape)| shape.is_filled() && shape.overlaps(&area)))
}

/// The game is started as its developer would start it, with one more autoload that presses the keys.
fn printed_by_plain_godot(run: &Run, player: &str, steps: &str, entry: Entry) -> String {
    let file = &run.level().drawn().file;
    let project = godot_project_of(file).unwrap();
    let home = tempfile::tempdir().unwrap();
    let copy = home.path().join("project");
    for entry in WalkDir::new(&project).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let target = copy.join(entry.path().strip_prefix(&project).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(entry.path(), target).unwrap();
    }
    fs::copy("tests/recorders/plain.gd", copy.join("plain.gd")).unwrap();
    let run_godot = |arguments: &[&str]| {
        let mut godot = Command::new(godot());
        godot.env("HOME", home.path()).current_dir(&copy).arg("--headless").args(arguments);
        String::from_utf8_lossy(&godot.output().unwrap().stdout).into_owned()
    };
    if !copy.join(".godot").exists() {
        run_godot(&["--import"]);
    }
    fs::write(copy.join("override.cfg"), "[autoload]\nPlainRecorder=\"*res://plain.gd\"\n").unwrap();
    let rate = run.level().defaults.rate.to_string();
    let scene = crate::files::relative_to(file.path(), &project);
    let spacing_px = (run.bodies(0)[0].collider.size().y / 3.0).to_string();
    let options = ["--fixed-fps", &rate, "--quit-after", "5000"];
    let own = ["--", player, steps, &spacing_px];
    if entry == Entry::Direct {
        return run_godot(&[&options[..], &[&scene], &own].concat());
    }
    fs::write(copy.join("empty.tscn"), "[gd_scene format=3]\n[node name=\"Empty\" type=\"Node\"]\n").unwrap();
    run_godot(&[&options[..], &["empty.tscn"], &own, &[&format!("res://{scene}")]].concat())
}
