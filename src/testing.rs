//! Levels made in memory, for tests.

use std::sync::Arc;

use proptest::test_runner::{Config as Cases, RngSeed};
use serde_json::{Value, json};

use crate::files::Memory;
use crate::import::LevelAddress;
use crate::level::rules::Rulebook;
use crate::level::{Demo, Level, MapFile};
use crate::physics::settings::{Overrides, Preset};
use crate::physics::{Body, Input, Keys, Kind};
use crate::sim::{Run, Script, Start, Take, Timeline};
use crate::source::Source;

pub(crate) const FRAME: f32 = 1.0 / 60.0;

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Cases {
    // `PROPTEST_CASES` asks for a longer search.
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Cases { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Cases::default() }
}

/// Each pixel differs from every other in an image of up to 256×256.
pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(width, height, |x, y| image::Rgba([x as u8, y as u8, 200, 255]))
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// These text files, and a 64×64 `t.png`.
pub(crate) fn files(texts: &[(&str, &str)]) -> Memory {
    texts.iter().fold(Memory::default().with("t.png", png(64, 64)), |files, (path, text)| {
        files.with(path, text.as_bytes().to_vec())
    })
}

/// A map of 16 px cells around `body`, with `t.png` as its tileset and `tiles` inside that.
pub(crate) fn tmx(size: [u32; 2], tiles: &str, body: &str) -> String {
    let [width, height] = size;
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="t.png"/>{tiles}</tileset>
{body}</map>"#
    )
}

pub(crate) fn csv_layer(name: &str, cells: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{cells}</data></layer>"#)
}

pub(crate) fn marked(id: u32, name: &str, value: &str) -> String {
    format!(r#"<tile id="{id}"><properties><property name="{name}" value="{value}"/></properties></tile>"#)
}

pub(crate) fn level_with(text: &str, rulebook: Rulebook) -> Arc<Level> {
    Arc::new(
        Level::new(
            Arc::new(MapFile::load(&files(&[("map", text)]), LevelAddress::of("map")).unwrap()),
            rulebook,
        )
        .unwrap(),
    )
}

/// `address` may be `FILE#LEVEL`.
pub(crate) fn level_among(files: &Memory, address: &str) -> crate::diagnostic::Result<Arc<Level>> {
    let (file, name) =
        address.split_once('#').map_or((address, None), |(file, name)| (file, Some(name.to_owned())));
    let file = MapFile::load(files, LevelAddress { name, ..LevelAddress::of(file) })?;
    Level::new(Arc::new(file), Rulebook::default()).map(Arc::new)
}

/// The bounds of each collider and trigger of this kind, sorted.
pub(crate) fn bounds_of(level: &Level, kind: Kind) -> Vec<[f32; 4]> {
    let rounded = |bounds: crate::geom::Aabb| {
        [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|edge| (edge * 100.0).round() / 100.0)
    };
    let mut all: Vec<_> = level.colliders(kind.into()).map(|entry| rounded(entry.bounds)).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

/// The message of its finding with this code.
pub(crate) fn told(level: &Level, code: &str) -> Option<String> {
    level.diagnostics.iter().find(|finding| finding.code == code).map(ToString::to_string)
}

pub(crate) fn level(text: &str) -> Arc<Level> {
    level_with(text, Rulebook::default())
}

pub(crate) fn demo(name: &str) -> Arc<Level> {
    Arc::new(
        Level::new(Arc::new(MapFile::of_demo(Demo::named(name).unwrap()).unwrap()), Rulebook::default())
            .unwrap(),
    )
}

/// A level drawn in text: `#` solid, `-` one-way, `H` ladder, `^` hazard, `/` and `\` slopes, and `a b c d` the
/// four half slopes from rising to falling. `7` and `F` are the ceiling ramps that fill a top right and a top
/// left corner. `origin` is the first cell, and `objects` go on a layer named `collision`.
pub(crate) fn drawn_at(
    rows: &[impl AsRef<str>],
    tile: [u32; 2],
    origin: [i32; 2],
    objects: Value,
) -> Arc<Level> {
    const MARKS: &str = "#-H^/\\abcd";
    const UPSIDE_DOWN: usize = 1 << 30;
    let id_of = |mark| MARKS.find(mark).map_or(0, |at| at + 1);
    let flags = ["solid", "unisolid", "ladder", "hazard"].map(|name| json!({ "name": name, "value": true }));
    let slopes = ["0_1", "1_0", "0_2", "2_1", "1_2", "2_0"]
        .map(|heights| json!({ "name": "slope", "value": heights }));
    let tiles: Vec<Value> = (0..)
        .zip(flags.iter().chain(&slopes))
        .map(|(id, property)| json!({ "id": id, "properties": [property] }))
        .collect();
    let data: Vec<usize> = rows
        .iter()
        .flat_map(|row| row.as_ref().chars())
        .map(|mark| match mark {
            '7' => UPSIDE_DOWN + id_of('/'),
            'F' => UPSIDE_DOWN + id_of('\\'),
            _ => id_of(mark),
        })
        .collect();
    let chunk = json!({ "x": origin[0], "y": origin[1], "width": data.len() / rows.len(), "height": rows.len(), "data": data });
    let map = json!({
        "orientation": "orthogonal", "infinite": true, "tilewidth": tile[0], "tileheight": tile[1],
        "tilesets": [{ "firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 8, "tileheight": 8, "tiles": tiles }],
        "layers": [{ "name": "main", "chunks": [chunk] }, { "name": "collision", "objects": objects }],
    });
    level(&map.to_string())
}

/// A rectangle of a map in JSON, with these properties. `name`, `class`, `id` and `polyline` are the object's own.
pub(crate) fn thing([x, y, width, height]: [f32; 4], values: Value) -> Value {
    let mut object = json!({ "x": x, "y": y, "width": width, "height": height, "properties": [] });
    for (name, value) in values.as_object().unwrap() {
        match name.as_str() {
            "name" | "class" | "id" => object[name] = value.clone(),
            "polyline" | "polygon" => {
                object[name] = value
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|point| json!({ "x": point[0], "y": point[1] }))
                    .collect()
            }
            _ => object["properties"].as_array_mut().unwrap().push(json!({ "name": name, "value": value })),
        }
    }
    object
}

/// A map of 640×320 px, with the things on a layer of no telling name, and a floor at y = 0 if `floor` gives its ends.
pub(crate) fn yard_text(floor: [f32; 2], things: &[Value]) -> String {
    let floor = thing([floor[0], 0.0, floor[1] - floor[0], 32.0], json!({}));
    let layers =
        json!([{ "name": "collision", "objects": [floor] }, { "name": "things", "objects": things }]);
    json!({ "orientation": "orthogonal", "width": 40, "height": 20, "tilewidth": 16, "tileheight": 16, "layers": layers }).to_string()
}

pub(crate) fn yard(things: &[Value]) -> Arc<Level> {
    level(&yard_text([-400.0, 400.0], things))
}

/// What each mechanism does, after its kinds.
pub(crate) fn deeds_of(level: &Level) -> Vec<String> {
    level
        .terrain
        .devices()
        .iter()
        .map(|device| format!("{}: {}", device.piece.kinds.words(), device.mechanism.deeds().join("; ")))
        .collect()
}

/// How far the first thing that moves is from where it was drawn, at each time.
pub(crate) fn offsets_at<const COUNT: usize>(level: &Level, times_s: [f64; COUNT]) -> [[f32; 2]; COUNT] {
    let course = level.terrain.mechanisms().find_map(|(_, piece, _)| piece.course()).unwrap();
    times_s.map(|time_s| ((course.offset_at(time_s) * 100.0).round() / 100.0).to_array())
}

pub(crate) fn drawn(rows: &[&str]) -> Arc<Level> {
    drawn_at(rows, [16, 16], [0, 0], json!([]))
}

/// `settings` is presets and `key=value` pairs with spaces between.
pub(crate) fn overrides(settings: &str) -> Overrides {
    let mut overrides = Overrides::default();
    for word in settings.split_whitespace() {
        match word.split_once('=') {
            Some((key, value)) => overrides.parse(key, value).unwrap(),
            None => overrides.extend(&Preset::named(word).unwrap().overrides()),
        }
    }
    overrides
}

pub(crate) fn take(level: &Level, settings: &str, at: Option<[f32; 2]>, inputs: &str) -> Take {
    let overrides = overrides(settings);
    let script = Script::parse(inputs, level.settings_with(&overrides).frame_time()).unwrap();
    Take {
        overrides,
        start: Start { at: at.map(Into::into), ..Start::default() },
        script,
        events: Vec::new(),
    }
}

pub(crate) fn timeline(level: &Arc<Level>, take: &Take) -> Timeline {
    let (timeline, outcome) = Timeline::new(&Source::model(level), take, &Default::default());
    outcome.unwrap();
    timeline
}

/// The player after each frame.
pub(crate) fn path_of(timeline: &Run) -> Vec<Body> {
    (1..=timeline.last()).map(|frame| timeline.bodies(frame)[0]).collect()
}

pub(crate) fn play(level: &Arc<Level>, settings: &str, at: [f32; 2], inputs: &str) -> Vec<Body> {
    path_of(&timeline(level, &take(level, settings, Some(at), inputs)))
}

pub(crate) fn end_of(path: &[Body]) -> [f32; 2] {
    path.last().unwrap().position.to_array()
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A script of ordinary play, the same for the same seed.
pub(crate) fn wandering(seed: u32, steps: usize) -> String {
    let mut state = u64::from(seed) * 2 + 1;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let step = |_| {
        format!(
            "{} {} {};",
            4 + below(40),
            ["right", "right", "right", "left", ""][below(5)],
            ["", "", "jump", "jump", "up", "down", "down jump"][below(7)]
        )
    };
    (0..steps).map(step).collect()
}

/// One of the reference trajectories, which an independent implementation of the classic rule produced.
pub(crate) struct Vector {
    pub name: String,
    pub timeline: Timeline,
    pub frames: Vec<[f32; 4]>,
    /// For a named case, the glitch that it must be flagged with, or `null`.
    pub glitch: Option<Value>,
}

pub(crate) fn vectors() -> Vec<Vector> {
    let case = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |key: &str| case[key].to_string();
        let rows: Vec<String> = serde_json::from_str(&field("rows")).unwrap();
        let level = drawn_at(&rows, serde_json::from_str(&field("tile")).unwrap(), [0, 0], json!([]));
        let settings: String = case["settings"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!(" {key}={value}"))
            .collect();
        let settings =
            format!("classic body_width={} body_height={}{settings}", case["size"][0], case["size"][1]);
        let mut take = take(
            &level,
            &settings,
            serde_json::from_str(&field("at")).unwrap(),
            case["inputs"].as_str().unwrap(),
        );
        take.start.velocity = serde_json::from_str(&field("velocity")).unwrap();
        let frames = serde_json::from_str(&field("frames")).unwrap();
        Vector {
            name: field("name"),
            timeline: timeline(&level, &take),
            frames,
            glitch: case.get("glitch").cloned(),
        }
    };
    include_str!("../tests/data/corner-probes.jsonl").lines().map(case).collect()
}

/// A run that was recorded from a real engine, with the level and the take that should follow it.
pub(crate) struct Recorded {
    pub name: String,
    pub level: Arc<Level>,
    pub take: Take,
    /// The corner and the velocity after each frame.
    pub frames: Vec<[f64; 4]>,
    /// The first and last frame, the kind and the size, as a separate geometric check found them.
    pub faults: Vec<(usize, usize, String, f32)>,
}

impl Recorded {
    /// As the game would log it, with positions and keys alone.
    pub(crate) fn log(&self) -> String {
        let row = |(frame, input): (&[f64; 4], Input)| {
            let held = Keys::NAMED.map(|(_, key)| u8::from(input.keys.holds(key)).to_string()).join(",");
            format!("{},{},{},{held}\n", input.dt, frame[0], frame[1])
        };
        let rows: String = self.frames.iter().zip(self.take.script.inputs()).map(row).collect();
        format!("dt,x,y,left,right,up,down,jump,dash\n{rows}")
    }
}

/// The cases in a file of `tests/data`, whose name begins with that of their preset.
pub(crate) fn recorded(file: &str) -> Vec<Recorded> {
    let text = std::fs::read_to_string(std::path::Path::new("tests/data").join(file)).unwrap();
    let preset = file.rsplit('/').next().unwrap().split(['-', '.']).next().unwrap();
    text.lines().map(|line| recorded_case(&serde_json::from_str(line).unwrap(), preset)).collect()
}

fn recorded_case(case: &Value, preset: &str) -> Recorded {
    fn field<T: serde::de::DeserializeOwned + Default>(case: &Value, key: &str) -> T {
        case.get(key).map_or_else(T::default, |value| serde_json::from_value(value.clone()).unwrap())
    }
    let rect = |[x, y, width, height]: [f32; 4]| json!({ "x": x, "y": y, "width": width, "height": height });
    let polygon = |points: Vec<[f32; 2]>| json!({ "x": 0, "y": 0, "polygon": points.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect::<Value>() });
    let rects = field::<Vec<_>>(case, "rects").into_iter().map(rect);
    let objects: Value = rects.chain(field::<Vec<_>>(case, "polygons").into_iter().map(polygon)).collect();
    let level = drawn_at(&field::<Vec<String>>(case, "rows"), field(case, "tile"), [0, 0], objects);

    let mut settings = format!(
        "{preset} body_width={} body_height={} rate={}",
        case["size"][0], case["size"][1], case["rate"]
    );
    if let Some(shape) = case["shape"].as_str() {
        settings += &format!(" body_shape={shape}");
    }
    for (name, value) in case["params"].as_object().unwrap() {
        let keys: &[&str] = match name.as_str() {
            "gravity.y" => &["gravity"],
            "SPEED" | "velocityX" | "runSpeed" => &["run_speed"],
            "JUMP_VELOCITY" | "jumpVelocityY" | "jumpVelocity" => &["jump_speed"],
            "tileBias" => &["tile_bias"],
            "zero_vy_when_blocked" => &["stop_when_blocked"],
            "acceleration" => &["ground_acceleration", "air_acceleration"],
            "braking" => &["ground_braking", "air_braking"],
            "controller" => {
                settings += if value == "preupdate" { " keys_act=same-frame" } else { "" };
                &[]
            }
            other => &[other],
        };
        for key in keys.iter().filter(|key| crate::physics::settings::Setting::named(key).is_ok()) {
            settings += &format!(" {key}={}", value.to_string().trim_start_matches('-'));
        }
    }
    let take = take(&level, &settings, Some(field(case, "at")), case["inputs"].as_str().unwrap());
    Recorded {
        name: field(case, "name"),
        level,
        take,
        frames: field(case, "frames"),
        faults: field(case, "faults"),
    }
}

/// The command of the stand-in game, which `cargo test` builds as an example beside the tests.
pub(crate) fn stand_in_game(oddities: &str) -> String {
    let tests = std::env::current_exe().unwrap();
    let examples = tests.parent().unwrap().with_file_name("examples");
    format!("{} {oddities}", examples.join("stand_in_game").display())
}

/// In place of the developer's own cache and preferences.
pub(crate) fn user_folder() -> Option<std::path::PathBuf> {
    Some(std::env::current_exe().ok()?.with_extension("user"))
}

/// For a test that edits a project.
pub(crate) fn copy_of(folder: &str) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(Result::unwrap) {
        let target = copy.path().join(entry.path().strip_prefix(folder).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir(target).unwrap();
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
    copy
}

/// Holds the end of a page of the manual, from its marker on, to this text. With `UPDATE_DOCS` set, it rewrites it.
pub(crate) fn hold_page_to(path: &str, text: &str) {
    const MARKER: &str = "<!-- The rest is made from the code. -->\n\n";
    let page = std::fs::read_to_string(path).unwrap();
    let (written, made) = page.split_once(MARKER).unwrap();
    let text = format!("{}\n", text.trim_end());
    match std::env::var_os("UPDATE_DOCS") {
        Some(_) => std::fs::write(path, [written, MARKER, &text].concat()).unwrap(),
        None => assert_eq!(made, text, "run with UPDATE_DOCS=1"),
    }
}
