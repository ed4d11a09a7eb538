//! bump.lua: sweep the box towards its goal, stop at the first rectangle, and slide along it.

mod sweep;

use glam::DVec2;

use self::sweep::{Rectangle, Touch};
use super::cache::Cache;
use super::interface::{Profile, Term};
use super::kinematic::{
    Block, BodyStep, Model, ModelledEngine, Outcome, WideState, box_shape_of, find_blocks, remark_on_boxes,
};
use crate::diagnostic::{Diagnostic, Result, short, short_pair};
use crate::physics::carry::as_typed;
use crate::physics::settings::key;
use crate::physics::{ContactModel, Drawing, Motion, Piece, PlatformResponse, Settings, Sink, Support};

pub(super) static ENGINE: ModelledEngine<BumpWorld> = ModelledEngine::new();

pub(super) struct BumpWorld {
    blocks: Vec<Block>,
    /// Those that have not been hit in this move.
    rectangles: Vec<Rectangle>,
}

impl Model for BumpWorld {
    const PROFILE: &'static Profile = &Profile {
        label: "bump.lua",
        name: "bump.lua",
        own_settings: &[key::gravity_acts, key::filter_slack, key::one_way_sides, key::merge_rects],
        has_hidden_state: false,
        has_probes: true,
        has_fixed_step: false,
        has_whole_pixels: false,
        fidelity_px: 0.0,
        terms: &[
            Term::new(key::gravity, "gravity"),
            Term::new(key::run_speed, "runSpeed"),
            Term::new(key::jump_speed, "jumpVelocity"),
            Term::new(key::filter_slack, "filterSlack"),
        ],
        has_fixtures: false,
        last_resort: None,
        unmended_cause: None,
    };
    const CONTACT_MODEL: &'static ContactModel = &ContactModel {
        slop_px: |_| 0.0,
        tolerance_px: |_| 0.0,
        reach_in_margins: 1.0,
        sink_share: 0.0,
        moves_both_axes_at_once: false,
        is_round: |_, _| false,
        shape_of: box_shape_of,
        support_at_rest: |_, _| Support::None,
        platforms: PlatformResponse::Shoves,
        has_platform_switches: false,
        may_cut_into_slopes: false,
    };
    const CURES: &'static [(&'static str, &'static str)] =
        &[(key::filter_slack, "0.01"), (key::one_way_sides, "false"), (key::merge_rects, "true")];

    fn new(_: &Cache) -> Result<Self> {
        Ok(Self { blocks: Vec::new(), rectangles: Vec::new() })
    }

    fn remark_on(piece: &Piece) -> Option<Diagnostic> {
        remark_on_boxes(piece, "bump.lua")
    }

    fn cause(cure_key: &str, _: &Motion, _: &Settings) -> Option<String> {
        let cause = match cure_key {
            key::dt_cap => {
                "A slide keeps the goal of the whole move, so in a long one a face that is only brushed stops that axis for the rest of it."
            }
            key::merge_rects => {
                "Each cell is a rectangle of its own, and the body met the side of one at the seam between two."
            }
            key::filter_slack => {
                "The filter asks that `y + h <= top` exactly, and rounding left the feet just below the top."
            }
            _ => return None,
        };
        Some(cause.to_owned())
    }

    fn move_body(&mut self, step: &mut BodyStep<'_, impl Sink>) -> Outcome {
        let mut state = step.accelerate_wide();
        let mut goal = state.position + state.intended;
        let mut outcome = Outcome { intended: state.intended.as_vec2(), ..Outcome::default() };
        self.filter(&state, goal, step);
        for number in 1.. {
            let from = state.bounds_at(state.position);
            let cast = Drawing::Cast { from, by: (goal - state.position).as_vec2() };
            let Some((index, touch)) = sweep::first_touch(&self.rectangles, state.position, state.size, goal)
            else {
                let sentence = || format!("Nothing is in the way to {}.", short_pair(goal.as_vec2()));
                step.tell(|| {
                    (
                        format!("Sweep {number}"),
                        sentence(),
                        vec![cast, Drawing::Placed(state.bounds_at(goal))],
                    )
                });
                break;
            };
            let rectangle = self.rectangles.remove(index);
            if rectangle.block.is_one_way && touch.normal.y >= 0.0 && !step.around.settings.one_way_sides {
                continue;
            }
            tell_of(&touch, &rectangle, &state, (number, cast), step);
            if goal != state.position {
                let axis = usize::from(touch.normal.x == 0.0);
                goal[axis] = touch.position[axis];
            }
            state.position = touch.position;
            state.velocity = DVec2::select(
                (state.velocity * touch.normal).cmplt(DVec2::ZERO),
                DVec2::ZERO,
                state.velocity,
            );
            outcome.hit_a_wall |= touch.normal.x != 0.0;
            outcome.hit_a_ceiling |= touch.normal.y > 0.0;
            if touch.normal.y < 0.0 {
                // It may land on the very corner of a ledge, and slide off in the same move.
                let is_covered = |other: &Rectangle| {
                    other.corner.x == rectangle.corner.x
                        && other.corner.y + other.size.y == rectangle.corner.y
                };
                outcome.was_pushed |= shared_px(&touch, &rectangle, &state) < 1e-6
                    && !self.rectangles.iter().any(is_covered)
                    && !self.has_floor_beside(&rectangle);
                outcome.support = outcome.support.max(rectangle.block.obstacle.support());
            }
        }
        state.position = goal;
        state.store_in(step.body);
        outcome
    }
}

impl BumpWorld {
    fn has_floor_beside(&self, rectangle: &Rectangle) -> bool {
        let is_level = |other: &&Rectangle| other.corner.y == rectangle.corner.y;
        self.rectangles
            .iter()
            .filter(is_level)
            .filter(|other| other.block.obstacle.bounds.touches(&rectangle.block.obstacle.bounds))
            .count()
            > 1
    }

    /// A one-way cell is solid all round for this move if the feet begin at or above it, and otherwise is not there.
    fn filter(&mut self, state: &WideState, goal: DVec2, step: &mut BodyStep<'_, impl Sink>) {
        let settings = step.around.settings;
        let swept = state.bounds_at(state.position).union(&state.bounds_at(goal));
        // An overlap can send the body back by as much as its own size.
        find_blocks(
            step.around,
            step.body,
            &swept.grown(swept.size().max_element().min(64.0)),
            &mut self.blocks,
        );
        let feet = state.position.y + state.size.y;
        self.rectangles.clear();
        for block in &self.blocks {
            let rectangle = Rectangle::of(*block);
            let below_px = feet - rectangle.corner.y;
            if !block.is_one_way || below_px <= as_typed(settings.filter_slack) {
                self.rectangles.push(rectangle);
            } else if below_px < 1e-3 && block.obstacle.bounds.touches(&swept) {
                let sentence = || {
                    format!(
                        "The feet are {below_px:.1e} px below the one-way top, so the filter's `y + h <= top` fails, and it is not there."
                    )
                };
                step.tell_fault(|| {
                    (
                        "Filter".to_owned(),
                        sentence(),
                        vec![Drawing::Tested { bounds: block.obstacle.bounds, is_hit: false }],
                    )
                });
            }
        }
        if settings.merge_rects {
            sweep::hide_seams(&mut self.rectangles);
        }
    }
}

/// How much of the face that it touched the body lies against.
fn shared_px(touch: &Touch, rectangle: &Rectangle, state: &WideState) -> f64 {
    let ends = (touch.position + state.size - rectangle.corner)
        .min(rectangle.corner + rectangle.size - touch.position);
    if touch.normal.x == 0.0 { ends.x } else { ends.y }
}

fn tell_of(
    touch: &Touch,
    rectangle: &Rectangle,
    state: &WideState,
    (number, cast): (usize, Drawing),
    step: &mut BodyStep<'_, impl Sink>,
) {
    let terrain = step.around.terrain;
    let obstacle = rectangle.block.obstacle;
    let is_on_a_corner = shared_px(touch, rectangle, state).abs() < 1e-6;
    let is_a_one_way_side = rectangle.block.is_one_way && touch.normal.x != 0.0;
    let told = || {
        let placed = state.bounds_at(touch.position);
        let how = if touch.was_overlapping {
            "It already overlaps".to_owned()
        } else {
            format!("At {} of the way it touches", short(touch.share as f32))
        };
        let remark = match (is_on_a_corner, is_a_one_way_side) {
            (true, _) => " Only their corners meet, and bump takes that for a hit.",
            (false, true) => {
                " The filter makes a one-way cell solid all round while the feet begin above it."
            }
            (false, false) => "",
        };
        let sentence = format!(
            "{how} {}, with normal {}. It slides on from {}.{remark}",
            obstacle.describe(terrain),
            short_pair(touch.normal.as_vec2()),
            short_pair(placed.min),
        );
        let normal = Drawing::Normal {
            at: placed.center().clamp(obstacle.bounds.min, obstacle.bounds.max),
            direction: touch.normal.as_vec2(),
        };
        (
            format!("Sweep {number}"),
            sentence,
            vec![
                cast,
                Drawing::Tested { bounds: obstacle.bounds, is_hit: true },
                Drawing::Placed(placed),
                normal,
            ],
        )
    };
    if is_on_a_corner || is_a_one_way_side || touch.was_overlapping {
        step.tell_fault(told)
    } else {
        step.tell(told)
    }
}
