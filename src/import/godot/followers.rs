//! A `PathFollow2D`, which rides the curve of the `Path2D` above it.

use std::sync::LazyLock;

use glam::{Affine2, Vec2};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::loader::Loader;
use super::numbers::ScriptNumbers;
use super::poses::Pose;
use super::tree::Tree;
use crate::diagnostic::Result;
use crate::geom::{Course, Waypoint};
use crate::map::Travel;

static ADVANCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bprogress(?<ratio>_ratio)?\s*\+=\s*(?<step>.+)").expect("a test uses it"));

#[derive(PartialEq, Serialize, Deserialize)]
struct PathAdvance {
    /// `None` unless it is made of plain numbers.
    per_tick: Option<f32>,
    /// Otherwise it is in pixels.
    is_a_ratio: bool,
}

pub(super) struct PathFollower {
    pub curve: Curve,
    world_from_path: Affine2,
    drawn_at: Vec2,
    /// It turns to face along the curve, and the curve makes it turn.
    pub turns: bool,
    loops: bool,
}

impl PathFollower {
    /// `None` unless the node is one, on a curve of some length.
    pub(super) fn at(
        loader: &mut Loader<'_>,
        tree: &Tree,
        poses: &[Pose],
        node: usize,
    ) -> Result<Option<Self>> {
        let own = &tree.nodes[node];
        if own.type_name != "PathFollow2D" {
            return Ok(None);
        }
        let Some(path) = own.parent else { return Ok(None) };
        let Some(stored) = tree.nodes[path].record.get("curve") else { return Ok(None) };
        let Some(curve) = Curve::of(&loader.resource(stored)?.record)? else { return Ok(None) };
        Ok(Some(Self {
            turns: own.record.flag("rotates", true)? && !curve.only_runs_right(),
            loops: own.record.flag("loop", true)?,
            curve,
            world_from_path: poses[path].world_from_node,
            drawn_at: poses[node].world_from_node.translation,
        }))
    }

    /// From where it is drawn, in the world.
    pub(super) fn offset_at(&self, distance: f32) -> Vec2 {
        let length = self.curve.length();
        let is_past_an_end = !(0.0..=length).contains(&distance);
        let distance = if self.loops && is_past_an_end { distance.rem_euclid(length) } else { distance };
        self.world_from_path.transform_point2(self.curve.point_at(distance)) - self.drawn_at
    }

    /// From a line such as `progress += speed * delta`, in its own script or its path's.
    pub(super) fn scripted_travel(
        &self,
        loader: &mut Loader<'_>,
        tree: &Tree,
        node: usize,
        rate_hz: f32,
    ) -> Option<Travel> {
        let advance = tree.lineage(node).take(2).find_map(|owner| {
            let record = &tree.nodes[owner].record;
            loader.script_fact(record, "advance along a path", |loader| {
                let numbers = ScriptNumbers::of_node(loader, record);
                let parts = numbers.lines().find_map(|line| ADVANCE.captures(line))?;
                let per_tick = numbers.value_of(&parts["step"], 1.0 / rate_hz);
                Some(PathAdvance { per_tick, is_a_ratio: parts.name("ratio").is_some() })
            })
        })?;
        let unit_px = if advance.is_a_ratio { self.curve.length() } else { 1.0 };
        let speed_px_s = advance.per_tick.map(|step| step * rate_hz * unit_px);
        let Some(course) =
            speed_px_s.filter(|speed| *speed > 0.0).and_then(|speed| self.at_speed(speed, tree, node))
        else {
            return Some(Travel::Unread("only its script knows how fast it goes along its path".to_owned()));
        };
        let is_plain = self.curve.is_closed() && !self.turns;
        Some(if is_plain {
            Travel::Known(course)
        } else {
            Travel::Guessed(
                course,
                "it is taken to run steadily to the end of its path, without turning round".to_owned(),
            )
        })
    }

    fn at_speed(&self, speed_px_s: f32, tree: &Tree, node: usize) -> Option<Course> {
        let waypoint = |distance: f32| Waypoint {
            time_s: f64::from(distance) / f64::from(speed_px_s),
            offset: self.offset_at(distance),
        };
        let mut course = Course::new(self.curve.distances().map(waypoint).collect(), self.loops)?;
        course.head_start_s = f64::from(tree.nodes[node].record.number("progress", 0.0).ok()? / speed_px_s);
        Some(course)
    }
}
