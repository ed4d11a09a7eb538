//! What release 8f075a6 printed, or its correction, which later builds must print too.
//!
//! Each line of a pin file is a case, the exit status, a checksum of all that was printed, and one line of it for a
//! person to read. `PIN_FROM=PROGRAM` writes the files from that program. A line changes only with a corrected result.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rayon::prelude::*;

use crate::real_maps::maps_in;

const KEYS: &str =
    "20 right; 14 right jump; 30 right; 1 dt=0.04; 25 left jump; 10 down jump; 20 up; 40 right jump";

/// `LOG` stands for the output of `run` under other settings. The searches are cut short to suit a debug build.
const CASES: [(&str, &[&str]); 9] = [
    ("info", &["info", "MAP", "--json", "--colliders"]),
    ("info-text", &["info", "MAP"]),
    ("run", &["run", "MAP", "--inputs", KEYS]),
    ("run-robust", &["run", "MAP", "--inputs", KEYS, "--preset", "tight", "--preset", "robust"]),
    ("run-box2d", &["run", "MAP", "--inputs", KEYS, "--set", "solver=box2d"]),
    ("reach", &["reach", "MAP", "--json", "--budget", "1500"]),
    ("hunt", &["hunt", "MAP", "--json", "--trials", "60", "--seed", "3"]),
    ("compare", &["compare", "MAP", "LOG", "--json"]),
    ("export", &["export", "MAP"]),
];

/// A hunt begins with a search of all the ground, which on these takes minutes in a debug build.
const TOO_LARGE_TO_HUNT: u64 = 12_000;

struct Program {
    path: PathBuf,
    folder: PathBuf,
}

impl Program {
    fn run(&self, arguments: &[&str]) -> Output {
        Command::new(&self.path).current_dir(&self.folder).args(arguments).output().expect("the program runs")
    }

    fn pin_lines(&self, map: &str) -> String {
        let scratch = tempfile::tempdir().expect("there is a temporary folder");
        let log = scratch.path().join("log.csv");
        let logged = self.run(&["run", map, "--inputs", KEYS, "--keys", "--set", "run_speed=83"]);
        std::fs::write(&log, logged.stdout).expect("the log is written");
        let is_large = self.folder.join(map).metadata().is_ok_and(|file| file.len() > TOO_LARGE_TO_HUNT);

        let mut lines = String::new();
        for (name, template) in CASES {
            if name == "hunt" && is_large && !map.starts_with("sunnyland") {
                continue;
            }
            let fill = |word: &&'static str| match *word {
                "MAP" => map,
                "LOG" => crate::text(&log),
                other => other,
            };
            let output = self.run(&template.iter().map(fill).collect::<Vec<_>>());
            let portable = |bytes: &[u8]| {
                let text = String::from_utf8_lossy(bytes).replace(crate::text(&log), "LOG");
                text.replace(crate::text(&self.folder), ".")
            };
            let result = without_later_settings(&without_later_fields(portable(&output.stdout)));
            let remarks = portable(&output.stderr);
            let mut checksum = flate2::Crc::new();
            checksum.update(result.as_bytes());
            checksum.update(remarks.as_bytes());
            let status = output.status.code().expect("it is not killed");
            lines +=
                &format!("{map} {name} {status} {:08x} {}\n", checksum.sum(), fact(name, &result, &remarks));
        }
        lines
    }
}

/// The engine models' own settings come last in `info`, and three of the controller's in the middle.
fn without_later_settings(result: &str) -> String {
    let result = match result.split_once(",\n    \"safe_margin\": ") {
        Some((released, later)) => format!("{released}{}", &later[later.find("\n  }").unwrap_or(0)..]),
        None => result.to_owned(),
    };
    let is_later = |line: &str| {
        ["keys_act", "jump_on", "gravity_acts"]
            .iter()
            .any(|key| line.starts_with(&format!("    \"{key}\": ")))
            && result.contains("\n  \"settings_file\": ")
    };
    result.split_inclusive('\n').filter(|line| !is_later(line)).collect()
}

/// The fields that have been added since each come last: the hunt's `causes`, reach's `advice`, compare's `fit`, and
/// info's from `settings_from` on.
fn without_later_fields(result: String) -> String {
    match ["causes", "advice", "fit", "settings_from"]
        .iter()
        .find_map(|field| result.split_once(&format!(",\n  \"{field}\": ")))
    {
        Some((released, _)) => format!("{released}\n}}\n"),
        None => result,
    }
}

fn fact(case: &str, result: &str, remarks: &str) -> String {
    let line_with = |word: &str| result.lines().find(|line| line.contains(word));
    let line = match case {
        "info" => line_with("\"spawn\":"),
        "info-text" => line_with("Cells  "),
        "reach" => line_with("\"states\":"),
        "hunt" | "compare" => remarks.lines().last(),
        "export" => line_with("\"gravity\":"),
        _ => result.lines().last(),
    };
    line.unwrap_or("no result").trim().chars().take(72).collect::<String>().trim_end().to_owned()
}

fn hold_to(pin_file: &str, folder: &Path, maps: &[String]) {
    let pinned_program = std::env::var_os("PIN_FROM");
    let program = Program {
        path: pinned_program.clone().map_or(env!("CARGO_BIN_EXE_tileprobe").into(), PathBuf::from),
        folder: folder.canonicalize().expect("the folder is there"),
    };
    let printed: String = maps.par_iter().map(|map| program.pin_lines(map)).collect();
    if pinned_program.is_some() {
        std::fs::write(pin_file, &printed).expect("the pin file is written");
    }

    let pinned = std::fs::read_to_string(pin_file).expect("the pin file is there");
    let changed: Vec<_> = pinned.lines().zip(printed.lines()).filter(|(then, now)| then != now).collect();
    assert!(changed.is_empty(), "released, then now: {changed:#?}");
    assert_eq!(printed.lines().count(), pinned.lines().count());
}

#[test]
fn the_built_in_levels_print_what_they_did() {
    let maps = ["meadow", "workshop", "corner", "ledge", "thin-floor"].map(|name| format!("demo:{name}"));
    hold_to("tests/data/released-demos.txt", Path::new("."), &maps);
}

#[test]
#[ignore = "needs TILEPROBE_MAPS"]
fn the_public_maps_print_what_they_did() {
    let folder =
        PathBuf::from(std::env::var_os("TILEPROBE_MAPS").expect("TILEPROBE_MAPS names the folder of maps"));
    let relative = |path: PathBuf| crate::text(path.strip_prefix(&folder).expect("it is inside")).to_owned();
    let mut maps: Vec<String> = maps_in(&folder).into_iter().map(relative).collect();
    maps.sort();
    hold_to("tests/data/released-maps.txt", &folder, &maps);
}
