//! What must hold for every registered engine.

use crate::engine;
use crate::physics::settings::{Preset, Setting, Solver};
use crate::physics::{Choice, GlitchKind};
use crate::sim::{Event, Simulation};
use crate::source::Instance;
use crate::source::Source;
use crate::testing::{demo, path_of, take, timeline, wandering};

#[test]
fn an_engine_names_only_settings_and_presets_that_exist() {
    for solver in Solver::ALL {
        let engine = engine::of(*solver);
        for key in engine.profile().own_settings {
            Setting::named(key).unwrap();
        }
        for (key, value) in
            [GlitchKind::Embed, GlitchKind::Tunnel].into_iter().flat_map(|kind| engine.cures(kind))
        {
            Setting::named(key).unwrap().parse(value).unwrap();
            assert!(engine::uses(*solver, key), "{solver:?} offers {key} as a cure");
        }
        if let Some((preset, _)) = engine.profile().last_resort {
            Preset::named(preset).unwrap();
        }
    }
}

#[test]
fn a_search_and_a_run_step_the_same_engine() {
    let level = demo("meadow");
    let mut paths = Vec::new();
    for solver in Solver::ALL {
        let take = take(&level, &format!("solver={}", solver.word()), None, &wandering(3, 12));
        let mut instance =
            Instance::for_trials(&Source::model(&level), take.beginning(&Source::model(&level)).world)
                .unwrap();
        let path: Vec<_> = take.script.inputs().map(|input| *instance.step(input).unwrap()).collect();
        assert!(path == path_of(&timeline(&level, &take)), "{solver:?}");
        assert!(!paths.contains(&path), "{solver:?} runs as another engine");
        paths.push(path);
    }
}

#[test]
fn going_back_is_exact_even_across_a_change_of_engine() {
    let level = demo("workshop");
    for first in Solver::ALL {
        for second in Solver::ALL {
            let mut take =
                take(&level, &format!("solver={}", first.word()), None, "60; 120 right; 20 right jump");
            let later = crate::testing::overrides(&format!("solver={} body_width=9", second.word()));
            take.events.push((150, Event::Settings(later)));
            let inputs: Vec<_> = take.script.inputs().collect();
            let play_on = |simulation: &mut Simulation, until: usize| {
                while simulation.frame < until {
                    simulation.step(inputs[simulation.frame]).unwrap();
                }
                (*simulation.player(), simulation.world().dynamics.clone())
            };

            let mut simulation = take.simulation(&Source::model(&level));
            play_on(&mut simulation, 125);
            let checkpoint = simulation.checkpoint().unwrap();
            let unbroken = play_on(&mut simulation, 200);
            simulation.go_back_to(&checkpoint).unwrap();
            assert_eq!(play_on(&mut simulation, 200), unbroken, "{first:?}, then {second:?}");
            assert_eq!(unbroken.0.collider.size().x, 9.0, "the event was applied");
        }
    }
}
