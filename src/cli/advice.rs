//! What `reach` says about the targets that it missed.

use glam::Vec2;
use serde::Serialize;
use serde_json::json;

use crate::physics::settings::Overrides;
use crate::search::reach::{Advice, FinishingJump, GroundChange, Miss, ProvedEasing, ProvedRetuning, Reach};

#[derive(Serialize)]
pub(super) struct AdviceJson<'a> {
    default_movement: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    finishing_jump: Option<FinishingJumpJson<'a>>,
    complete: bool,
    missed: Vec<MissJson<'a>>,
}

#[derive(Serialize)]
struct FinishingJumpJson<'a> {
    height: f32,
    settings: &'a Overrides,
    reached: usize,
}

#[derive(Serialize)]
struct MissJson<'a> {
    name: &'a str,
    at: Vec2,
    closest: Option<Vec2>,
    gap: Option<Vec2>,
    changes: Vec<EasingJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ground: Option<GroundJson<'a>>,
}

#[derive(Serialize)]
struct GroundJson<'a> {
    change: String,
    steps: &'a [String],
    inputs: String,
}

#[derive(Serialize)]
struct EasingJson {
    change: String,
    settings: serde_json::Value,
    hazards: Vec<[f32; 4]>,
    inputs: String,
}

impl<'a> AdviceJson<'a> {
    pub(super) fn new(advice: &'a Advice, reach: &Reach) -> Self {
        let easing = |proved: &'a ProvedEasing| EasingJson {
            change: proved.in_words(),
            settings: json!(proved.settings),
            hazards: proved
                .hazards
                .iter()
                .map(|area| [area.min.x, area.min.y, area.max.x, area.max.y])
                .collect(),
            inputs: proved.route.take.script.to_text(reach.arena.settings().frame_time()),
        };
        let retuning = |proved: &ProvedRetuning| EasingJson {
            change: proved.in_words(),
            settings: json!({ format!("game.{}", proved.name): proved.new }),
            hazards: Vec::new(),
            inputs: proved.route.take.script.to_text(reach.arena.settings().frame_time()),
        };
        let ground = |change: &'a GroundChange| GroundJson {
            change: change.in_words(),
            steps: &change.steps,
            inputs: change.route.take.script.to_text(reach.arena.settings().frame_time()),
        };
        let miss = |miss: &'a Miss| {
            let changes = miss.easings.iter().map(easing).chain(miss.retuning.iter().map(retuning)).collect();
            MissJson {
                name: &miss.goal.name,
                at: miss.goal.bounds().center(),
                closest: miss.closest.map(|closest| closest.body.min),
                gap: miss.closest.map(|closest| closest.gap),
                changes,
                ground: miss.ground.as_ref().map(ground),
            }
        };
        let jump = |jump: &'a FinishingJump| FinishingJumpJson {
            height: jump.height_px,
            settings: &jump.settings,
            reached: jump.reached,
        };
        Self {
            default_movement: reach.has_default_movement(),
            finishing_jump: advice.finishing_jump.as_ref().map(jump),
            complete: !advice.ran_out_of_budget,
            missed: advice.misses.iter().map(miss).collect(),
        }
    }
}

/// What comes before the verdicts, since it may undo them.
pub(super) fn opening_lines(reach: &Reach, advice: Option<&Advice>) -> Vec<String> {
    let jump = advice.and_then(|advice| advice.finishing_jump.as_ref());
    let offer = jump
        .map(|jump| format!("With all else as it is, {}: {}", jump.in_words(), flags(&jump.settings, false)));
    [format!("Basis: {}", reach.basis().in_words())].into_iter().chain(offer).collect()
}

pub(super) fn miss_lines(miss: &Miss, advice: &Advice, reach: &Reach) -> Vec<String> {
    // A game's verdict has it already.
    let closest = if reach.arena.is_played() { None } else { miss.closest };
    let mut lines = Vec::from_iter(closest.map(|closest| format!("closest: {}", closest.in_words())));
    if let Some(proved) = &miss.retuning {
        lines.push(format!("works: {} (--set game.{}={})", proved.in_words(), proved.name, proved.new));
    }
    for (at, proved) in miss.easings.iter().enumerate() {
        let lead = if at == 0 { "works" } else { "or" };
        lines.push(format!(
            "{lead}: {} ({})",
            proved.in_words(),
            flags(&proved.settings, proved.easing.through_hazards)
        ));
    }
    if let Some(change) = &miss.ground {
        let lead = if miss.easings.is_empty() { "works" } else { "or" };
        lines.push(format!("{lead}: {} ({})", change.in_words(), change.steps.join("; ")));
    }
    if !miss.has_a_remedy() && !advice.ran_out_of_budget {
        lines.push(Miss::nothing_helps_in(reach).to_owned());
    }
    lines
}

pub(super) fn closing_line(advice: Option<&Advice>) -> Option<String> {
    let is_cut_short = advice.is_some_and(|advice| advice.ran_out_of_budget);
    is_cut_short.then(|| {
        "The search for changes ran out of budget, so there may be smaller ones; --budget raises it."
            .to_owned()
    })
}

fn flags(settings: &Overrides, ignores_hazards: bool) -> String {
    let mut flags: Vec<String> =
        settings.iter().map(|(setting, value)| format!("--set {}={value}", setting.key)).collect();
    if ignores_hazards {
        flags.push("--ignore-hazards".to_owned());
    }
    flags.join(" ")
}
