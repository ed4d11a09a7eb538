//! Bundles, a recording's map, and the views that `render` draws.

use crate::{text, tileprobe};

#[test]
fn a_bundle_opens_wherever_a_recording_does() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("corner.tileprobe-bundle");
    let recording = "assets/gallery/corner.tileprobe";
    let packing =
        tileprobe(&["bundle", recording, "-o", text(&bundle), "--frame", "45", "--note", "here"]).succeeded();
    assert!(packing.err.contains("gallery/corner.tmj"), "{}", packing.err);

    for command in [&["run"][..], &["settings"], &["export"], &["reach", "--json", "--budget", "300"]] {
        let [plain, bundled] =
            [recording, text(&bundle)].map(|file| tileprobe(&[command, &[file]].concat()).succeeded().out);
        assert_eq!(bundled, plain, "{command:?}");
    }
    assert_eq!(tileprobe(&["check", text(folder.path()), "--json"]).json()["files"], 1);

    let refusals = [
        (&["bundle", "demo:meadow", "-o", "x"][..], "made of a recording"),
        (&["bundle", recording, "-o", "x", "--frame", "5000"], "has only 78 frames"),
        (&["bundle", text(&bundle), "-o", text(&bundle)], "being read"),
        (&["run", recording, "--save", text(&bundle)], "this is a bundle"),
    ];
    for (command, cause) in refusals {
        let outcome = tileprobe(command);
        assert!(outcome.status == 2 && outcome.err.contains(cause), "{}", outcome.err);
    }
}

#[test]
fn a_version_1_bundle_opens_whole() {
    let rows = |file| tileprobe(&["run", file]).succeeded().out;
    assert_eq!(rows("tests/data/bundle-v1.tileprobe-bundle"), rows("tests/data/recording-v2.tileprobe"));
}

#[test]
fn a_stored_bundle_of_each_version_has_what_its_scripts_gave() {
    let [old, new] = ["bundle-v1-scripts", "bundle-v2"]
        .map(|name| tileprobe(&["run", &format!("tests/data/{name}.tileprobe-bundle")]).succeeded());
    assert!(!old.err.contains("changed") && !new.err.contains("changed"), "{}{}", old.err, new.err);
    assert!(old.column::<f32>("vx").contains(&111.0));
    assert_eq!(old.out, new.out);
}

#[test]
fn source_code_is_listed_and_is_packed_only_when_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [recording, bundle] = ["run", "bundle"].map(|name| folder.path().join(name));
    tileprobe(&["run", "assets/demo/ridge/levels/summit.tscn", "--save", text(&recording)]).succeeded();
    let pack =
        |more: &[&str]| tileprobe(&[&["bundle", text(&recording), "-o", text(&bundle)], more].concat());

    let plain = pack(&[]).succeeded().err;
    let (held_back, packed) = plain.split_once("Packed").unwrap();
    let script = held_back.lines().find_map(|line| line.trim().strip_suffix(" (source code)")).unwrap();
    assert!(script.ends_with(".gd") && !packed.contains(".gd"), "{plain}");
    let asked = pack(&["--include", script]).succeeded().err;
    assert!(asked.split_once("Packed").unwrap().1.contains(".gd"), "{asked}");
    assert_eq!(pack(&["--include", "Cargo.toml"]).status, 2);
}

#[cfg(unix)]
#[test]
fn a_map_in_the_home_folder_does_not_make_all_of_that_its_project() {
    let home = tempfile::tempdir().unwrap();
    let [map, recording] = ["level.tmj", "run"].map(|name| home.path().join(name));
    let level = std::fs::read_to_string("tests/games/level.tmj").unwrap();
    std::fs::write(&map, level.replace("block.png", "Pictures/block.png")).unwrap();
    std::fs::create_dir(home.path().join("Pictures")).unwrap();
    std::fs::copy("tests/games/block.png", home.path().join("Pictures/block.png")).unwrap();
    tileprobe(&["run", text(&map), "--save", text(&recording)]).succeeded();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_tileprobe"))
        .args(["bundle", "run", "-o", "bundle"])
        .current_dir(home.path())
        .env("HOME", home.path().canonicalize().unwrap())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(
        printed.contains("block.png (a picture from outside") && printed.contains("and 1 file."),
        "{printed}"
    );
}

#[test]
fn a_recording_that_was_moved_is_given_its_map() {
    let folder = tempfile::tempdir().unwrap();
    let moved = folder.path().join("corner.tileprobe");
    std::fs::copy("assets/gallery/corner.tileprobe", &moved).unwrap();
    let lost = tileprobe(&["run", text(&moved)]);
    assert!(lost.status == 2 && lost.err.contains("--map FILE"), "{}", lost.err);

    let found =
        tileprobe(&["run", text(&moved), "--map", "assets/gallery/corner.tmj", "--save", text(&moved)])
            .succeeded();
    assert_eq!(tileprobe(&["run", text(&moved)]).succeeded().out, found.out);
    assert!(
        tileprobe(&["run", text(&moved), "--map", "assets/gallery/room.tmj"])
            .err
            .contains("the map has changed")
    );
}

#[test]
fn render_dims_the_art_or_leaves_it_out() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |view: &str, scale: &str| {
        let path = folder.path().join("picture.png");
        tileprobe(&["render", "demo:corner", "-o", text(&path), "--view", view, "--scale", scale])
            .succeeded();
        image::open(path).unwrap().into_rgba8()
    };
    let colors_in_a_solid_cell = |picture: &image::RgbaImage, side: u32| {
        let inside =
            (4 * side + 3..5 * side - 3).flat_map(|y| (5 * side + 3..6 * side - 3).map(move |x| (x, y)));
        inside.map(|(x, y)| picture.get_pixel(x, y).0).collect::<std::collections::BTreeSet<_>>().len()
    };
    let [art, dimmed, collision] = ["art", "dimmed", "collision"].map(|view| picture(view, "1"));
    // The top of the block whose corner is cell (4, 4).
    assert_ne!(art.get_pixel(88, 65).0, [86, 180, 255, 255]);
    assert_eq!([&dimmed, &collision].map(|picture| picture.get_pixel(88, 65).0), [[86, 180, 255, 255]; 2]);
    assert!(colors_in_a_solid_cell(&dimmed, 16) > 2, "the art shows through");
    assert_eq!(colors_in_a_solid_cell(&collision, 16), 2, "only the pattern");
    assert!(colors_in_a_solid_cell(&picture("collision", "3"), 48) > 2, "the cell's number");
}

#[test]
fn a_hunt_lists_its_findings_by_cause_and_each_cure_removes_its_own() {
    let hunt = |more: &[&str]| {
        tileprobe(&[&["hunt", "demo:meadow", "--preset", "classic", "--trials", "1500"], more].concat())
    };
    let json = |more: &[&str]| {
        serde_json::from_str::<serde_json::Value>(&hunt(&[more, &["--json"]].concat()).out).unwrap()
    };
    let found = json(&[]);
    let causes = found["causes"].as_array().unwrap();
    let mut members = Vec::new();
    for cause in causes {
        for index in
            cause["findings"].as_array().unwrap().iter().map(|index| index.as_u64().unwrap() as usize)
        {
            assert_eq!(found["findings"][index]["remedy"], cause["remedy"]);
            members.push(index);
        }
    }
    members.sort();
    assert_eq!(members, (0..found["findings"].as_array().unwrap().len()).collect::<Vec<_>>());
    assert!(causes.len() > 1 && causes.len() < members.len());
    assert!(causes.is_sorted_by_key(|cause| cause["needs_slow_frame"] == true));

    let printed = hunt(&[]).out;
    let headings: Vec<&str> = printed.lines().filter(|line| line.starts_with("Cause ")).collect();
    assert_eq!((headings.len(), printed.matches("  replay: ").count()), (causes.len(), members.len()));
    let flags: Vec<&str> = headings[0].split_once("Hunt again with ").unwrap().1.split(' ').collect();
    assert!(
        json(&flags)["causes"].as_array().unwrap().iter().all(|cause| cause["remedy"] != causes[0]["remedy"])
    );
}
