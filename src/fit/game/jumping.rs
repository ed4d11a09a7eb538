//! A standing jump in the user's own game: measured, and designed by trying that game's own numbers.

use std::sync::OnceLock;

use glam::{DMat2, DVec2, Vec2};
use rayon::prelude::*;

use super::chart::{GroundChart, Shaft};
use crate::diagnostic::{Code, Diagnostic, Result, short};
use crate::jump::JumpFigures;
use crate::physics::{Happening, Input, Keys, LevelState, Surroundings, Tuning};
use crate::sim::{Event, Start, Take};
use crate::source::Source;
use crate::source::{Tunable, TunableKind};
use crate::task::Progress;

const SETTLING_S: f32 = 0.25;
/// Where the game puts the player itself, that may have some way to fall.
const FALLING_S: f32 = 2.0;
const LONGEST_JUMP_S: f32 = 3.0;
const MOST_PLACES_TRIED: usize = 4;
const AMPLE_HEADROOM_CELLS: f32 = 14.0;
/// So that it lands on a ledge of exactly the height that is asked for.
const CLEARANCE_PX: f64 = 0.1;
const MOST_ROUNDS: usize = 12;
/// Shares of the height and of the time: what is aimed for, and what is still given.
const NEAR_ENOUGH: DVec2 = DVec2::new(0.001, 0.01);
const FARTHEST: DVec2 = DVec2::new(0.03, 0.08);
/// A number with less effect than this, share for share, is not one of the jump's.
const LEAST_EFFECT: f64 = 0.1;

pub(crate) struct JumpTrials {
    source: Source,
    /// What a person played before there was a player.
    opening: Take,
    /// To where the player stands with room above it.
    lead_in: OnceLock<Result<Take>>,
    levers: OnceLock<Vec<Lever>>,
}

/// A number that changes the jump.
#[derive(Clone)]
struct Lever {
    tunable: Tunable,
    /// On the logarithms of the height and the time, of its own logarithm.
    effect: DVec2,
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadSetting, message)
}

impl JumpTrials {
    pub(crate) fn new(source: Source, opening: Take) -> Self {
        Self { source, opening, lead_in: OnceLock::new(), levers: OnceLock::new() }
    }

    /// With jump held throughout.
    pub(crate) fn measure(&self, tuning: &Tuning) -> Result<JumpFigures> {
        let lead_in = self.lead_in.get_or_init(|| self.find_a_place()).as_ref().map_err(Clone::clone)?;
        self.jump_after(lead_in, tuning)
    }

    fn find_a_place(&self) -> Result<Take> {
        let is_by_hand = self.source.entrance().is_some_and(|entrance| entrance.is_by_hand);
        let places = if is_by_hand { Vec::new() } else { self.roomy_places() };
        let placed = places.into_iter().map(|at| {
            self.at_rest(
                Take { start: Start { at: Some(at), ..Start::default() }, ..Take::default() },
                SETTLING_S,
            )
        });
        let unplaced = self.at_rest(self.opening.clone(), FALLING_S);
        let works = |take: &Take| self.jump_after(take, &Tuning::new()).map(drop);
        placed
            .into_iter()
            .find(|take| works(take).is_ok())
            .map_or_else(|| works(&unplaced).map(|()| unplaced), Ok)
    }

    fn roomy_places(&self) -> Vec<Vec2> {
        let settings = self.source.settings_with(&self.opening.overrides);
        let around =
            Surroundings { state: &LevelState::WITH_NOTHING_MOVING, ..self.source.surroundings(&settings) };
        let cell = self.source.level.file.map.cell_size();
        let spawn = self.source.spawn(&settings);
        let worth = |shaft: &Shaft| {
            let room = (shaft.depth_px / cell.y).min(AMPLE_HEADROOM_CELLS);
            room / (1.0 + shaft.foot().distance(spawn) / (60.0 * cell.x))
        };
        let chart = GroundChart::of(&self.source.level, around);
        let mut best: Vec<&Shaft> = chart
            .floors
            .iter()
            .filter_map(|floor| floor.shafts.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))))
            .collect();
        best.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        best.into_iter().take(MOST_PLACES_TRIED).map(Shaft::foot).collect()
    }

    fn hold(&self, take: &mut Take, keys: Keys, seconds: f32) {
        let dt = self.source.settings_with(&take.overrides).frame_time();
        take.script.push((seconds / dt).ceil() as usize, Input { dt, keys });
    }

    fn at_rest(&self, mut take: Take, seconds: f32) -> Take {
        take.drop_tunings(|_| true);
        self.hold(&mut take, Keys::NONE, seconds);
        take
    }

    fn jump_after(&self, lead_in: &Take, tuning: &Tuning) -> Result<JumpFigures> {
        let mut take = lead_in.clone();
        take.insert_event(0, Event::Tune(tuning.clone()));
        self.hold(&mut take, Keys::JUMP, LONGEST_JUMP_S);
        let pressed_at = lead_in.script.frames();
        let mut feet: Vec<f32> = Vec::new();
        let mut has_landed = false;
        let end = take.play(&self.source, |simulation, _| {
            let body = simulation.player();
            if simulation.frame < pressed_at {
                return Ok(true);
            } else if simulation.frame == pressed_at && !body.is_grounded() {
                return Err(refusal("the player does not come to stand where the jump is tried"));
            } else if body.happened(Happening::HitCeiling) || body.happened(Happening::Ended) {
                return Err(refusal("the jump meets a ceiling or a hazard where it is tried"));
            }
            let y = body.bounds().max.y;
            // A game may wind up before it takes off.
            if feet.len() == 1 && y > feet[0] - 0.01 {
                feet.clear();
            }
            feet.push(y);
            has_landed = feet.len() > 2 && (body.is_grounded() || y >= feet[0]);
            Ok(!has_landed)
        })?;
        if !has_landed {
            return Err(refusal("with jump held, the player does not go up and come down"));
        }
        Ok(figures_of(&feet, end.world().settings.frame_time()))
    }

    fn logarithms(&self, tuning: &Tuning) -> Result<DVec2> {
        let JumpFigures { height_px, apex_time_s, .. } = self.measure(tuning)?;
        Ok(DVec2::from([height_px, apex_time_s].map(|figure| libm::log(figure.unwrap_or_default().into()))))
    }

    /// Each number is changed by a tenth, alone.
    fn levers(&self, progress: &Progress) -> Result<&[Lever]> {
        if let Some(known) = self.levers.get() {
            return Ok(known);
        }
        let plain = self.logarithms(&Tuning::new())?;
        let is_a_candidate = |own: &&Tunable| own.value() != 0.0 && own.told.kind != TunableKind::Property;
        let candidates: Vec<&Tunable> = self.source.tunables().iter().filter(is_a_candidate).collect();
        progress.begin("Trying each of the game's numbers", Some(candidates.len()));
        let lever_of = |tunable: &&Tunable| {
            progress.advance(1).ok()?;
            [0.9, 1.1].into_iter().find_map(|factor| {
                let value =
                    Some(rounded(tunable, tunable.value() * factor)).filter(|new| *new != tunable.value())?;
                let changed = self.logarithms(&[(tunable.name().to_owned(), value)].into()).ok()?;
                Some(Lever {
                    tunable: (*tunable).clone(),
                    effect: (changed - plain) / libm::log(value / tunable.value()),
                })
            })
        };
        let mut levers: Vec<Lever> = candidates.par_iter().filter_map(lever_of).collect();
        progress.advance(0)?;
        levers.retain(|lever| lever.effect.abs().max_element() >= LEAST_EFFECT);
        Ok(self.levers.get_or_init(|| levers))
    }

    /// The changes to `tuning` that give this jump, as the game itself has shown. With one number to change, only
    /// the height is met.
    pub(crate) fn design(&self, tuning: &Tuning, wish: [f32; 2], progress: &Progress) -> Result<Tuning> {
        let levers = best_of(self.levers(progress)?);
        let (mut effects, weights) = match levers[..] {
            [first, second] => (DMat2::from_cols(first.effect, second.effect), DVec2::ONE),
            [only] => (DMat2::from_diagonal(DVec2::new(only.effect.x, 1.0)), DVec2::X),
            _ => {
                return Err(refusal(
                    "none of the game's numbers that can be tuned changes the height of its jump",
                ));
            }
        };
        progress.begin("Trying the jump in your game", None);
        let aim = DVec2::new(libm::log(f64::from(wish[0]) + CLEARANCE_PX), libm::log(wish[1].into()));
        let present = |lever: &&Lever| *tuning.get(lever.tunable.name()).unwrap_or(&lever.tunable.value());
        let mut values: Vec<f64> = levers.iter().map(present).collect();
        let changes = |values: &[f64]| -> Tuning {
            levers
                .iter()
                .zip(values)
                .map(|(lever, value)| (lever.tunable.name().to_owned(), *value))
                .collect()
        };
        let miss_with = |values: &[f64]| {
            let tried: Tuning = tuning.clone().into_iter().chain(changes(values)).collect();
            Ok::<_, Diagnostic>((self.logarithms(&tried)? - aim) * weights)
        };
        let badness = |miss: DVec2| (miss / NEAR_ENOUGH).abs().max_element();
        let mut miss = miss_with(&values)?;
        let mut best = (miss, values.clone());
        for _ in 0..MOST_ROUNDS {
            progress.advance(1)?;
            let wanted = (effects.inverse() * -miss).clamp_length_max(1.0);
            let scaled = |at: usize| rounded(&levers[at].tunable, values[at] * libm::exp(wanted[at]));
            let next: Vec<f64> = (0..levers.len()).map(scaled).collect();
            let share = |at: usize| next.get(at).map_or(0.0, |value| libm::log(value / values[at]));
            let step = DVec2::new(share(0), share(1));
            if badness(miss) <= 1.0 || step == DVec2::ZERO || !step.is_finite() {
                break;
            }
            let next_miss = miss_with(&next)?;
            // Broyden's rule: the effects are put right along the step that was taken. A short one shows only noise.
            if step.length() > 0.03 {
                let surprise = (next_miss - miss - effects * step) / step.length_squared();
                effects += DMat2::from_cols(surprise * step.x, surprise * step.y);
            }
            (miss, values) = (next_miss, next);
            if badness(miss) < badness(best.0) {
                best = (miss, values.clone());
            }
        }
        if best.0.abs().cmple(FARTHEST).all() {
            return Ok(changes(&best.1));
        }
        let [height_px, time_s] = (aim + best.0).to_array().map(|own| short(libm::exp(own) as f32));
        Err(refusal(format!("the nearest that your game came to that jump is {height_px} px in {time_s} s")))
    }
}

/// `feet` begin with the last frame on the ground.
fn figures_of(feet: &[f32], dt: f32) -> JumpFigures {
    let rises: Vec<f32> = feet.array_windows().map(|[before, after]| before - after).collect();
    let top = rises.iter().position(|rise| *rise <= 0.0).unwrap_or(rises.len() - 1).max(1);
    // Between two frames, so that the time moves smoothly with the numbers.
    let share = rises[top - 1] / (rises[top - 1] - rises[top]).max(1e-6);
    JumpFigures {
        height_px: Some(feet.iter().map(|y| feet[0] - y).fold(0.0, f32::max)),
        apex_time_s: Some((top as f32 - 0.5 + share.min(1.0)) * dt),
        air_time_s: Some(rises.len() as f32 * dt),
        ..JumpFigures::default()
    }
}

/// The two that set the height and the time most independently, or else the one that sets the height most.
fn best_of(levers: &[Lever]) -> Vec<&Lever> {
    let pairs = levers.iter().enumerate().flat_map(|(at, a)| levers[at + 1..].iter().map(move |b| [a, b]));
    // The project's gravity is that of everything else too, so a number of the player's own comes first.
    let fitness = |lever: &Lever| if lever.tunable.told.kind == TunableKind::Setting { 0.7 } else { 1.0 };
    let spread = |[a, b]: &[&Lever; 2]| a.effect.perp_dot(b.effect).abs() * fitness(a) * fitness(b);
    let pair = pairs
        .filter(|pair| spread(pair) >= 2.0 * LEAST_EFFECT)
        .max_by(|a, b| spread(a).total_cmp(&spread(b)));
    let lifting = levers.iter().filter(|lever| lever.effect.x.abs() >= LEAST_EFFECT);
    let strongest = lifting.max_by(|a, b| a.effect.x.abs().total_cmp(&b.effect.x.abs()));
    pair.map_or_else(|| Vec::from_iter(strongest), Vec::from)
}

/// As a person would write it.
fn rounded(tunable: &Tunable, value: f64) -> f64 {
    if tunable.told.is_whole { value.round() } else { format!("{value:.3e}").parse().unwrap_or(value) }
}
