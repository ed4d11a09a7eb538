//! Moves that come near a ramp.
//!
//! The body stands on the highest point under its bottom edge. Sideways comes first, whatever the axis order,
//! and the body is raised *before* each stretch is probed: that is why it does not snag where a ramp meets flat ground.

use glam::Vec2;

use super::probe::{Prober, Stop};
use super::resolved::Resolved;
use crate::geom::{Aabb, just_before};
use crate::physics::{
    Axis, Body, Kind, Obstacle, Operation, Ramp, Sink, Site, Support, Surroundings, TileForm, rounding_slack,
};

/// Each stretch crosses a ramp or shortens the move, so only an absurd speed comes near this.
const MOST_STRETCHES: usize = 4096;

pub(super) fn any_near(around: Surroundings<'_>, area: &Aabb) -> bool {
    let mut found = false;
    for (_, layer) in around.layers_near(area, Kind::Slope.into()) {
        around.pieces_near(layer, area, Kind::Slope.into(), |_, piece| {
            found |= matches!(piece.tile_form, TileForm::Ramp(_))
        });
    }
    found
}

pub(super) fn resolve(prober: &mut Prober<'_, impl Sink>, body: &Body, intended: Vec2) -> Resolved {
    let from = body.position;
    let size = prober.size;
    let (mut at, wall) = if intended.x == 0.0 { (from, None) } else { go_sideways(prober, from, intended.x) };
    let mut support = Support::None;
    if at.y != from.y {
        prober.note(|| Operation::Followed { by: at.y - from.y, bounds: Aabb::from_min_size(at, size) });
    }

    // A ramp's lift and a jump do not add up, nor do a ceiling's push and a fall: the greater of the two counts.
    let is_rising = intended.y < 0.0;
    let was_pressed_down = at.y > from.y;
    let target = match (is_rising, was_pressed_down) {
        (true, _) => from.y + intended.y,
        (false, true) => at.y.max(from.y + intended.y),
        (false, false) => at.y + intended.y,
    };
    let mut stop = None;
    if is_rising && at.y < target {
        support = Support::Solid;
    } else if intended.y != 0.0 {
        stop = prober.travel(Axis::Y, at, target, !is_rising);
        at.y = stop.map_or(target, |stop| stop.position);
    }

    let is_walking = body.is_grounded() && !is_rising && !body.is_climbing && body.dropping_from.is_none();
    if stop.is_none() && is_walking {
        stop = downhill_reach(prober.around, &body.bounds(), at.x - from.x)
            .and_then(|reach| prober.look(at, at.y + reach, true));
        if let Some(floor) = stop {
            let by = floor.position - at.y;
            at.y = floor.position;
            prober.note(|| Operation::Followed { by, bounds: Aabb::from_min_size(at, size) });
        }
    }
    if !is_rising && let Some(floor) = stop {
        support = floor.obstacle.support();
    }
    Resolved { position: at, is_stopped: [wall.is_some(), stop.is_some()], support }
}

/// Walks, and ducks under each ceiling ramp in the way that leaves room to.
fn go_sideways(prober: &mut Prober<'_, impl Sink>, from: Vec2, by: f32) -> (Vec2, Option<Stop>) {
    let target = from.x + by;
    let (mut at, mut wall) = walk(prober, from, by);
    for _ in 0..MOST_STRETCHES {
        let Some(ceiling) = wall.and_then(|wall| slant_overhead(prober.around, wall, at.y)) else { break };
        let lowered = at.with_y(ceiling.lowest_between(target, target + prober.size.x));
        if lowered.y <= at.y || prober.look(at, lowered.y, true).is_some() {
            break;
        }
        let (further, next_wall) = walk(prober, lowered, target - at.x);
        if further.x == at.x {
            break;
        }
        at = further;
        wall = next_wall;
    }
    (at, wall)
}

/// The ceiling ramp that made this stop, if its slant did and not its upright side.
fn slant_overhead(around: Surroundings<'_>, stop: Stop, head: f32) -> Option<Ramp> {
    let piece = around.placed(around.terrain.piece(stop.obstacle.piece_id()?))?;
    let TileForm::Ramp(ramp) = piece.tile_form else {
        return None;
    };
    (ramp.is_ceiling && ramp.surface_at(stop.face) <= head + ramp.lip()).then_some(ramp)
}

/// Goes sideways one stretch at a time: level up to the next ramp in the way, then up that ramp.
fn walk(prober: &mut Prober<'_, impl Sink>, from: Vec2, by: f32) -> (Vec2, Option<Stop>) {
    let size = prober.size;
    let is_right = by > 0.0;
    let is_short_of = |a: f32, b: f32| if is_right { a < b } else { a > b };
    let corner_at = |lead: f32| if is_right { just_before(lead, size.x) } else { lead };
    let mut at = from;
    let mut target = from.x + by;
    let mut wall = None;

    for _ in 0..MOST_STRETCHES {
        let next = next_ramp(prober.around, Aabb::from_min_size(at, size), size, target, is_right);
        let level_to = next.as_ref().map_or(target, |next| corner_at(next.entry));
        if is_short_of(at.x, level_to) || (next.is_none() && at == from) {
            if let Some(stop) = prober.travel(Axis::X, at, level_to, is_right) {
                return (at.with_x(stop.position), Some(stop));
            }
            at.x = level_to;
        }
        let Some(next) = next else { break };
        let end = if next.holds_target { target } else { corner_at(next.exit) };
        let roof = || prober.look(at, next.raised_y, false).map(|roof| roof.obstacle);
        let passage =
            Aabb::from_min_size(at, size).union(&Aabb::from_min_size(Vec2::new(end, next.raised_y), size));
        let blocker = if next.is_wall {
            Some(next.obstacle)
        } else {
            roof().or_else(|| ramp_overhead(prober.around, &passage, at.y))
        };
        let halt = |obstacle| Stop { position: at.x, face: next.entry, obstacle };
        if let Some(stop) = blocker.map(halt) {
            prober.note_stop(Axis::X, at, is_right, stop);
            return (at, Some(stop));
        }

        match prober.travel(Axis::X, at.with_y(next.raised_y), end, is_right) {
            Some(stop) if !is_short_of(at.x, stop.position) => {
                return (at, Some(Stop { position: at.x, ..stop }));
            }
            // A shorter move needs less lift, so work this stretch out again.
            Some(stop) if is_short_of(stop.position, end) => {
                target = stop.position;
                wall = Some(stop);
            }
            Some(stop) => return (Vec2::new(end, next.raised_y), Some(stop)),
            None => at = Vec2::new(end, next.raised_y),
        }
    }
    (at, wall)
}

/// A ramp that is above the head now, and that the body would rise into anywhere along `passage`.
fn ramp_overhead(around: Surroundings<'_>, passage: &Aabb, head: f32) -> Option<Obstacle> {
    let inner = passage.shrunk(rounding_slack(passage));
    let mut found = None;
    for (layer, contents) in around.layers_near(&inner, Kind::Slope.into()) {
        around.ramps_near(contents, &inner, |index, ramp| {
            if ramp.cell.max.y <= head && ramp.cell.overlaps(&inner) {
                found = Some(obstacle_of(layer, index, ramp));
            }
        });
    }
    found
}

fn obstacle_of(layer: usize, index: usize, ramp: Ramp) -> Obstacle {
    Obstacle { layer, site: Site::Piece(index), kinds: Kind::Slope.into(), bounds: ramp.cell }
}

struct RampAhead {
    obstacle: Obstacle,
    /// Where the leading edge meets it, and where it leaves it or stops.
    entry: f32,
    exit: f32,
    holds_target: bool,
    /// The body's y once it has climbed that far.
    raised_y: f32,
    is_wall: bool,
}

/// The first ramp that stands higher than the feet somewhere between here and `target`.
fn next_ramp(
    around: Surroundings<'_>,
    bounds: Aabb,
    size: Vec2,
    target: f32,
    is_right: bool,
) -> Option<RampAhead> {
    let (lead, target_lead) = if is_right { (bounds.max.x, target + size.x) } else { (bounds.min.x, target) };
    let ahead = Aabb::new(
        Vec2::new(lead.min(target_lead), bounds.min.y),
        Vec2::new(lead.max(target_lead), bounds.max.y),
    );
    let slack = rounding_slack(&bounds);
    let mut first: Option<RampAhead> = None;
    for (layer, contents) in around.layers_near(&ahead, Kind::Slope.into()) {
        around.ramps_near(contents, &ahead, |index, ramp| {
            let within = |x: f32| x.clamp(ramp.cell.min.x, ramp.cell.max.x);
            let entry = within(lead);
            let exit = within(target_lead);
            let raised_y = just_before(ramp.highest_between(entry, exit), size.y);
            let is_wall = ramp.surface_at(entry) < bounds.max.y - ramp.lip() - slack;
            let is_past_its_side =
                if is_right { lead > ramp.cell.min.x + slack } else { lead < ramp.cell.max.x - slack };
            let is_overhead = ramp.cell.max.y <= bounds.min.y;
            if !ramp.cell.touches(&ahead)
                || raised_y >= bounds.min.y
                || is_overhead
                || (is_wall && is_past_its_side)
            {
                return;
            }
            let rank = |entry: f32, is_wall: bool| ((entry - lead).abs(), !is_wall);
            if first.as_ref().is_none_or(|first| rank(entry, is_wall) < rank(first.entry, first.is_wall)) {
                let obstacle = obstacle_of(layer, index, ramp);
                first = Some(RampAhead {
                    obstacle,
                    entry,
                    exit,
                    holds_target: exit == target_lead,
                    raised_y,
                    is_wall,
                });
            }
        });
    }
    first
}

/// How far down a walking body may be pulled to stay on a ramp that falls away under this move.
fn downhill_reach(around: Surroundings<'_>, start: &Aabb, by: f32) -> Option<f32> {
    let slack = rounding_slack(start);
    let underfoot = Aabb::new(
        Vec2::new(start.min.x + by.min(0.0), start.max.y - slack),
        Vec2::new(start.max.x + by.max(0.0), start.max.y + by.abs() + slack),
    );
    let mut reach = 0.0_f32;
    let mut starts_at_the_feet = false;
    let mut consider = |_, ramp: Ramp| {
        reach = reach.max((ramp.slope() * by).max(0.0) + ramp.lip() + slack);
        starts_at_the_feet |= ramp.cell.min.y <= start.max.y + ramp.lip();
    };
    for (_, layer) in around.layers_near(&underfoot, Kind::Slope.into()) {
        around.ramps_near(layer, &underfoot, &mut consider);
    }
    starts_at_the_feet.then_some(reach)
}
