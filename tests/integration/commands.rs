use std::fs;

use serde_json::{Value, json};

use crate::{text, tileprobe};

const MEADOW: &str = "assets/demo/meadow.tmj";

fn room(cells: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1" source="t.tsx"/>
        <layer name="ground"><data encoding="csv">{cells}</data></layer></map>"#
    )
}

#[test]
fn run_prints_a_row_for_each_frame() {
    let run = tileprobe(&[
        "run",
        MEADOW,
        "--at",
        "-40,-8.5",
        "--velocity",
        "-60,0",
        "--set",
        "friction=1",
        "--rate",
        "50",
        "--inputs",
        "1; 1 dt=0.5",
    ]);
    assert_eq!(
        run.succeeded().out,
        "frame,time,dt,x,y,vx,vy,grounded,glitch\n1,0.02,0.02,-41.2,-8.108,-60,19.6,0,\n2,0.52,0.5,-41.2,-8.108,-60,19.6,0,\n"
    );
}

#[test]
fn explain_has_a_page_for_each_code_and_suggests_one_for_a_slip() {
    let list = tileprobe(&["explain"]).succeeded().out;
    assert!(list.lines().any(|line| line.starts_with("embed ")), "{list}");
    let page = tileprobe(&["explain", "no-route"]).succeeded().out;
    assert!(page.starts_with("error[no-route]") && page.contains(r#""silence": ["no-route"]"#), "{page}");
    let slip = tileprobe(&["explain", "embedd"]);
    assert!(slip.status == 2 && slip.err.contains("`embed`"), "{}", slip.err);
}

#[test]
fn run_flags_glitches() {
    assert_eq!(
        tileprobe(&["run", "gallery:long-first-frame"]).succeeded().column::<String>("glitch")[..2],
        ["tunnel", ""]
    );
}

#[test]
fn info_has_the_promised_fields() {
    let info = tileprobe(&["info", MEADOW, "--json", "--colliders"]).json();
    assert_eq!(info["cells"], json!({ "solid": 664, "one_way": 12, "slope": 14, "ladder": 14, "hazard": 6 }));
    assert_eq!(
        json!([info["orientation"], info["tile_size"], info["spawn"], info["body_size"], info["warnings"]]),
        json!(["orthogonal", [16, 16], [66.0, 268.0], [12.0, 20.0], []])
    );
    let first = &info["colliders"][0];
    assert_eq!(
        json!([first["kind"], first["layer"], first["bounds"]]),
        json!(["solid", "main", [1120.0, 64.0, 1136.0, 80.0]])
    );
    assert!(tileprobe(&["info", MEADOW]).succeeded().out.contains("664 solid, 12 one-way"));
}

#[test]
fn set_wins_over_presets_which_win_over_the_file_above_the_map() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("levels/a.tmx");
    fs::create_dir(folder.path().join("levels")).unwrap();
    fs::write(&map, room("0,0,0,0,1,1,1,1")).unwrap();
    fs::write(folder.path().join("tileprobe.json"), r#"{"version": 1, "settings": {"gravity": 111}}"#)
        .unwrap();
    let gravity = |options: &[&str]| {
        tileprobe(&[&["info", text(&map), "--json"], options].concat()).json()["settings"]["gravity"].clone()
    };
    assert_eq!(
        [
            gravity(&[]),
            gravity(&["--preset", "classic"]),
            gravity(&["--set", "gravity=5", "--preset", "classic"])
        ],
        [111.0, 980.0, 5.0]
    );
}

#[test]
fn what_cannot_run_exits_with_2_and_says_why() {
    let cases: [(&[&str], &str); 9] = [
        (&["run", MEADOW, "--inputs", " "], "--inputs: the script is empty"),
        (&["run", "nowhere.tmx"], "nowhere.tmx: no such file"),
        (&["info", "assets/demo/terrain.tsj"], "this is a Tiled tileset"),
        (&["run", MEADOW, "--set", "gravty=1"], "the nearest is `gravity`"),
        (&["run", MEADOW, "--set", "mass=0"], "`mass` must be a number"),
        (&["run", MEADOW, "--set", "gravity=NaN"], "`gravity` must be a number"),
        (&["run", MEADOW, "--size", "-4,8"], "--size: `body_width` must be"),
        (&["run", MEADOW, "--inputs", "3 hop"], "--inputs: step 1 `3 hop`"),
        (&["render", MEADOW, "-o", "x.png", "--layers", "mian"], "the nearest is `main`"),
    ];
    for (arguments, cause) in cases {
        let outcome = tileprobe(arguments);
        assert!(
            outcome.status == 2 && outcome.out.is_empty() && outcome.err.contains(cause),
            "{arguments:?}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_map_that_is_not_orthogonal_is_described_but_not_run() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("a.tmx");
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        fs::write(&map, room("0,0,0,0,1,1,1,1").replace("orthogonal", orientation)).unwrap();
        assert_eq!(tileprobe(&["info", text(&map), "--json"]).json()["orientation"], orientation);
        let run = tileprobe(&["run", text(&map)]);
        assert!(run.status == 2 && run.err.contains("physics needs an orthogonal map"));
    }
}

#[test]
fn a_recording_moves_with_its_map_and_notices_a_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("old/runs")).unwrap();
    fs::write(path("old/a.tmx"), room("0,0,0,0,1,1,1,1")).unwrap();
    let recorded = tileprobe(&[
        "run",
        text(&path("old/a.tmx")),
        "--at",
        "0,2",
        "--inputs",
        "25 right",
        "--save",
        text(&path("old/runs/r.json")),
    ]);
    fs::rename(path("old"), path("new")).unwrap();
    assert_eq!(tileprobe(&["run", text(&path("new/runs/r.json"))]).succeeded().out, recorded.succeeded().out);

    fs::write(path("new/a.tmx"), room("0,0,1,0,1,1,1,1")).unwrap();
    let changed = tileprobe(&["run", text(&path("new/runs/r.json"))]);
    assert!(changed.status == 1 && changed.err.contains("first differs at frame 12"), "{}", changed.err);
    assert_eq!(changed.out.lines().count(), 26);
}

#[test]
fn a_version_1_recording_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let again = folder.path().join("again.tileprobe");
    tileprobe(&["run", "tests/data/recording-v1.tileprobe", "--save", text(&again)]).succeeded();
    let without_map = |path: &str| {
        let mut recording: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
        recording["map"].take();
        recording
    };
    let mut upgraded = without_map(text(&again));
    assert_eq!(upgraded["version"], 4);

    upgraded["version"] = 2.into();
    assert_eq!(upgraded, without_map("tests/data/recording-v2.tileprobe"));

    upgraded["version"] = 1.into();
    upgraded.as_object_mut().unwrap().remove("proposed_rules");
    assert_eq!(upgraded, without_map("tests/data/recording-v1.tileprobe"));
}

#[test]
fn a_recording_with_a_sketch_opens_whole() {
    const STORED: &str = "tests/data/recording-v4-sketch.tileprobe";
    let folder = tempfile::tempdir().unwrap();
    let again = folder.path().join("again.tileprobe");
    let run = tileprobe(&["run", STORED, "--save", text(&again)]).succeeded();
    assert_eq!(run.column::<f32>("x").last(), Some(&100.0), "a sketched wall stops it");
    let sketch_in = |path: &str| {
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap()["sketch"].take()
    };
    assert_eq!(sketch_in(text(&again)), sketch_in(STORED));
}

#[test]
fn a_version_2_recording_opens_whole() {
    let rows =
        |version| tileprobe(&["run", &format!("tests/data/recording-v{version}.tileprobe")]).succeeded().out;
    assert_eq!(rows(2), rows(1));
}

#[test]
fn no_command_writes_over_a_tiled_file_or_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let files = [
        ("a.tmx", room("0,0,0,0,1,1,1,1")),
        ("t.tsx", "<tileset/>".to_owned()),
        ("tileprobe.json", "{}".to_owned()),
        ("other.json", r#"{"type": "map"}"#.to_owned()),
    ];
    for (name, contents) in &files {
        fs::write(path(name), contents).unwrap();
    }
    for (name, contents) in &files {
        for (command, flag) in [("run", "--save"), ("render", "-o"), ("export", "-o")] {
            assert_eq!(tileprobe(&[command, text(&path("a.tmx")), flag, text(&path(name))]).status, 2);
            assert_eq!(&fs::read_to_string(path(name)).unwrap(), contents);
        }
    }
}

#[test]
fn render_writes_the_whole_map() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    tileprobe(&["render", MEADOW, "-o", text(&out), "--scale", "0.5", "--overlay", "collision"]).succeeded();
    assert_eq!(image::open(out).unwrap().into_rgba8().dimensions(), (576, 208));
}
