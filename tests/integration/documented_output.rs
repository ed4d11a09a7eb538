//! What the commands print, by the fields that the manual names.

use serde_json::{Value, json};

use crate::{text, tileprobe};

const KEYS: &str =
    "20 right; 14 right jump; 30 right; 1 dt=0.04; 25 left jump; 10 down jump; 20 up; 40 right jump";

fn printed(arguments: &[&str]) -> Value {
    serde_json::from_str(&tileprobe(arguments).out).expect("it prints JSON")
}

#[track_caller]
fn assert_has(object: &Value, fields: &str) {
    let missing: Vec<&str> = fields.split(' ').filter(|field| object.get(field).is_none()).collect();
    assert_eq!(missing, [""; 0], "in {object}");
}

/// Recordings hold checksums of these numbers, so a change in the last bit would break every one that was saved.
#[test]
fn a_run_ends_on_the_same_bits() {
    let classic: &[&str] = &[];
    let robust: &[&str] = &["--preset", "tight", "--preset", "robust"];
    let box2d: &[&str] = &["--set", "solver=box2d"];
    for (demo, settings, ending) in [
        ("meadow", classic, "186.40889,249.16667,100,326.6667,0,"),
        ("meadow", robust, "260.41556,236,150,0,1,"),
        ("meadow", box2d, "187.58319,250.55698,100,338.91675,0,"),
        ("workshop", robust, "251.01273,254.27896,150,320,0,"),
        ("workshop", box2d, "194.66138,268.0032,80.34146,3.9115548e-8,1,"),
        ("corner", classic, "122.40876,55.716667,100,98.00001,0,"),
        ("corner", robust, "164,55.33332,0,80,0,"),
        ("ledge", classic, "164,54.965286,0,265.41672,0,"),
        ("ledge", box2d, "164.00128,56.004074,0,0,1,"),
        ("thin-floor", classic, "168,206.5556,0,253.33337,0,"),
        ("thin-floor", robust, "168,226.00015,0,80,0,"),
    ] {
        let run = tileprobe(&[&["run", &format!("demo:{demo}"), "--inputs", KEYS], settings].concat());
        let last_row = format!("160,2.69,0.016666668,{ending}");
        assert_eq!(run.succeeded().out.lines().last(), Some(last_row.as_str()), "{demo} {settings:?}");
    }
}

#[test]
fn info_sorts_its_diagnostics_into_warnings_and_notes() {
    let info = printed(&["info", "demo:workshop", "--json", "--colliders", "--set", "solver=tiles"]);
    assert_has(
        &info,
        "world_from orientation tile_size size infinite cells shapes spawn spawn_from body_size solver",
    );
    assert_has(
        &info,
        "scale settings settings_file layers tilesets rules settings_from levels rooms triggers",
    );
    assert_has(&info["colliders"][0], "kind kinds layer bounds shape source");
    let messages = |severity: &str| -> Value {
        let all = info["diagnostics"].as_array().expect("it is a list").iter();
        all.filter(|said| said["severity"] == severity).map(|said| said["message"].clone()).collect()
    };
    assert_ne!(messages("warning"), json!([]));
    assert_eq!((&info["warnings"], &info["notes"]), (&messages("warning"), &messages("note")));
}

#[test]
fn a_search_is_a_guess_until_the_engine_and_the_numbers_are_chosen() {
    let searches: [&[&str]; 3] = [
        &["reach", "demo:corner", "--json"],
        &["reach", "demo:corner", "--json", "--to", "60,100"],
        &["hunt", "demo:corner", "--json", "--trials", "600", "--seed", "3"],
    ];
    for search in searches {
        assert_eq!(printed(search)["basis"], "guess", "{search:?}");
        let chosen = printed(&[search, &["--preset", "classic", "--size", "12,14"]].concat());
        assert_eq!(chosen["basis"], "settings", "{search:?}");
    }
    assert_has(
        &printed(searches[0]),
        "assumptions exhausted states cell_px stride_frames targets traps stands",
    );
    assert_has(&printed(searches[1]), "found inputs frames needs_glitch");
    let hunted = printed(searches[2]);
    assert_has(&hunted, "assumptions seed trials complete causes");
    assert_has(&hunted["findings"][0], "code severity message basis file at frame start inputs");
}

#[test]
fn the_best_match_is_the_fit() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let log = folder.path().join("log.csv");
    let run = tileprobe(&["run", "demo:meadow", "--inputs", KEYS, "--keys", "--set", "run_speed=83"]);
    std::fs::write(&log, run.out).expect("the log is written");
    let compared = printed(&["compare", "demo:meadow", text(&log), "--json", "--set", "run_speed=90"]);
    assert_has(&compared, "findings frames epsilon simulated");
    assert_has(
        &compared["fit"],
        "preset mean_error closest point may_be_centred rough also_fits unpinned measured",
    );
    let (best, fit) = (&compared["best_match"], &compared["fit"]);
    assert_eq!(
        (&best["changes"], &fit["settings"]["run_speed"]),
        (&json!({ "run_speed": 83.0 }), &json!(83.0))
    );
    assert_eq!((&best["matched_frames"], &fit["matched_frames"]), (&json!(160), &json!(160)));
    assert_eq!((&best["switches"]["sweep"], &compared["first_difference"]), (&json!(false), &json!(2)));
}
