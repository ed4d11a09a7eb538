use super::{Hunt, HuntOptions, hunt};
use crate::judge::GlitchLog;
use crate::physics::GlitchKind;
use crate::search::Arena;
use crate::source::Source;
use crate::task::Progress;
use crate::testing::{drawn, on_threads, take, timeline};

const ROOM: [&str; 9] = [
    "############",
    "#..........#",
    "#..........#",
    "#..........#",
    "#....###...#",
    "#..........#",
    "#..........#",
    "############",
    "############",
];

fn hunted(settings: &str, seed: u64, trials: usize) -> (Arena, Hunt) {
    let level = drawn(&ROOM);
    let arena = Arena::new(&Source::model(&level), take(&level, settings, Some([20.0, 98.0]), "")).unwrap();
    let hunt =
        hunt(&arena, HuntOptions { seed, trials: Some(trials), budget: None }, &Progress::default()).unwrap();
    (arena, hunt)
}

#[test]
fn the_classic_rule_is_caught_at_a_corner_and_each_finding_replays() {
    let (arena, hunt) = hunted("", 0, 1000);
    let clip = hunt.catches.iter().find(|catch| catch.slow_frame_s.is_none()).unwrap();
    assert_eq!(
        (clip.kind, clip.diagnosis.cures[0].label.as_str()),
        (GlitchKind::Embed, "axis_order = x-then-y")
    );
    for catch in &hunt.catches {
        let finding = catch.finding(&arena);
        let start = finding.start.unwrap().to_array();
        let inputs = finding.inputs.unwrap();
        let log = GlitchLog::of(&timeline(arena.level(), &take(arena.level(), "", Some(start), &inputs)));
        assert_eq!(
            (log.episodes()[0].first as i64, log.episodes()[0].glitch.kind),
            (finding.frame.unwrap(), catch.kind)
        );
        // A glitch that hangs on the timing of several hitches cannot always lose them.
        assert!(inputs.split(';').count() <= 5 || inputs.matches("dt=").count() > 2, "{inputs}");
    }
    assert!(
        hunt.catches.len() < 20
            && hunt.catches.iter().map(|catch| catch.times).sum::<usize>() > 2 * hunt.catches.len(),
        "they are grouped"
    );
}

#[test]
fn the_robust_preset_gives_it_nothing() {
    assert_eq!(hunted("robust", 0, 1000).1.catches, []);
}

#[test]
fn phaser_is_caught_past_its_tile_bias_and_told_in_its_own_words() {
    let (_, hunt) = hunted("phaser tile_bias=4", 0, 300);
    let diagnosis = &hunt.catches[0].diagnosis;
    assert!(diagnosis.cause.contains("px is more than `tileBias` 4"), "{}", diagnosis.cause);
    assert_eq!(diagnosis.cures[0].label, "tileBias = 16");
}

#[test]
fn a_seed_gives_the_same_findings_at_any_thread_count() {
    for (settings, trials) in
        [("", 300), ("solver=box2d merge_cells=false seam_guard=false", 100), ("phaser tile_bias=4", 100)]
    {
        let [one, three] = [1, 3].map(|threads| on_threads(threads, || hunted(settings, 7, trials).1));
        assert!(!one.catches.is_empty(), "{settings}");
        assert_eq!(one, three);
    }
    assert_ne!(hunted("", 7, 300).1, hunted("", 8, 300).1);
}
