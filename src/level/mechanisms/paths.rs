//! The course that a subject travels.

use glam::Vec2;

use super::arcade;
use super::directory::Directory;
use super::givens::{Givens, LARGEST};
use super::workings::Workings;
use crate::diagnostic::{Code, Diagnostic, quoted, short};
use crate::geom::{Aabb, Course, Shape};
use crate::level::rules::Reference;
use crate::level::rules::names::unqualified;
use crate::level::rules::vocabulary::{LEDGE_WORDS, MOVER_WORDS};
use crate::map::{Geometry, Marking, Travel};
use crate::physics::Kind;

/// What games call the property that holds a path.
const PATH_PROPERTIES: [&str; 8] =
    ["path", "line", "route", "track", "polyline", "waypoints", "patrol", "pathid"];
const GUESSED_CELLS_A_SECOND: f32 = 3.0;
/// No platform is as slow in pixels a second, so such a `speed` is in some unit of the game's own.
const SLOWEST_PX_S: f32 = 8.0;
/// With a `line`, as in Journey to the Center of Hawkthorne, a `speed` of 1 goes from end to end in this long.
const LINE_S: f32 = 4.0;

/// Where it goes, measured from where it is drawn.
struct Way {
    offsets: Vec<Vec2>,
    is_a_loop: bool,
    /// It is drawn at this offset, part of the way along.
    begins_at: Option<Vec2>,
}

impl Way {
    fn through(points: &[Vec2]) -> Self {
        let offsets: Vec<Vec2> = [Vec2::ZERO].iter().chain(points).copied().collect();
        Self { is_a_loop: points.len() > 2 && points.last() == Some(&Vec2::ZERO), offsets, begins_at: None }
    }

    fn length_px(&self) -> f32 {
        self.offsets.array_windows().map(|[a, b]| a.distance(*b)).sum()
    }

    fn course(&self, speed_px_s: f32) -> Option<Course> {
        let make = if self.is_a_loop { Course::round } else { Course::there_and_back };
        let is_in_range = self.offsets.iter().all(|offset| offset.abs().cmple(Vec2::splat(LARGEST)).all());
        let course = make(&self.offsets, speed_px_s.abs().into())?;
        if !is_in_range {
            return None;
        }
        Some(match self.begins_at {
            Some(offset) => course.begun_near(offset),
            None => course,
        })
    }
}

pub(super) fn read(
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    arcade_scale: f32,
    workings: &mut Workings,
) {
    let is_a_platform = givens.is_called(LEDGE_WORDS) || givens.is_called(MOVER_WORDS);
    let is_ruled = givens
        .ruled(|rule| (rule.move_x.is_some() || rule.move_y.is_some() || rule.path.is_some()).then_some(()))
        .is_some();
    let of_its_editor =
        match givens.subject.object.and_then(|object| object.parts.as_ref()?.travel.as_deref()) {
            None => givens.layer.travel.as_deref(),
            own => own,
        };
    let mut ground = Kind::Solid;
    let travel = if !is_ruled && let Some(travel) = of_its_editor {
        travel.clone()
    } else if let Some(way) = stated_way(givens, directory, is_ruled, workings) {
        workings.is_course_stated = true;
        let speed_px_s = givens.own_number("speed", |rule| rule.speed, workings);
        at_speed(&way, speed_px_s, givens)
    } else if is_ruled {
        return;
    } else if let Some(travel) = arcade::travel_of(givens, arcade_scale) {
        travel
    } else if let Some((name, way)) = customary_way(givens, directory, is_a_platform, workings) {
        if name == "line" {
            ground = Kind::OneWay;
        }
        at_a_games_own_speed(&way, &name, givens)
    } else {
        return;
    };
    let blocks =
        (workings.is_course_stated || is_a_platform) && !givens.is_a_creature() && givens.may_become_ground();
    workings.ground = blocks.then_some(ground);
    adopt(travel, givens.ruled(|rule| rule.speed), workings);
}

/// A rule's speed holds for a course from any source, and at 0 it holds the thing still.
fn adopt(travel: Travel, ruled_speed_px_s: Option<f32>, workings: &mut Workings) {
    let (course, finding) = match travel {
        Travel::Known(course) => (Some(course), None),
        Travel::Guessed(course, assumed) => {
            (Some(course), Some(Diagnostic::new(Code::GuessedMechanism, assumed)))
        }
        Travel::Still => {
            workings.is_known_to_be_still = true;
            (None, None)
        }
        Travel::Unread(cause) => {
            (None, Some(Diagnostic::new(Code::UnreadMechanism, format!("it is held still, because {cause}"))))
        }
    };
    workings.travel_finding = if ruled_speed_px_s.is_none() { finding } else { None };
    workings.mechanism.course = match ruled_speed_px_s {
        Some(speed_px_s) if !workings.is_course_stated => {
            course.and_then(|course| course.at_mean_speed(speed_px_s.abs().into()))
        }
        _ => course,
    };
}

/// From `move_x` and `move_y`, or from a `path` that names an object.
fn stated_way(
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    is_ruled: bool,
    workings: &mut Workings,
) -> Option<Way> {
    if let Some(reference) = givens.ruled(|rule| rule.path.as_ref()) {
        return match reference {
            Reference::Point(offset) => Some(Way::through(&[*offset])),
            Reference::Points(offsets) => Some(Way::through(offsets)),
            _ => along_or_warn(reference, givens, directory, workings),
        };
    }
    let by = if is_ruled {
        [givens.ruled(|rule| rule.move_x), givens.ruled(|rule| rule.move_y)]
    } else {
        ["move_x", "move_y"].map(|name| givens.own_number(name, |_| None, workings))
    };
    let by = Vec2::from(by.map(Option::unwrap_or_default));
    if by != Vec2::ZERO || is_ruled {
        return (by != Vec2::ZERO).then(|| Way::through(&[by]));
    }
    match Reference::in_property(givens.property("path")?)? {
        Reference::Point(point) => towards(&[point], givens),
        Reference::Points(points) => towards(&points, givens),
        // With no speed beside it, a `path` that names nothing is as likely a file's.
        reference if givens.property("speed").is_none() => along(&reference, givens, directory, workings),
        reference => along_or_warn(&reference, givens, directory, workings),
    }
}

/// From a property by another name, which is given too, or from a line that has the platform's own name.
fn customary_way(
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    is_a_platform: bool,
    workings: &mut Workings,
) -> Option<(String, Way)> {
    let has_typed_fields = givens.subject.map.marking == Marking::Values;
    let in_a_property = givens.subject.properties.iter().find_map(|(name, value)| {
        let name = unqualified(name);
        let is_telling = PATH_PROPERTIES.contains(&name.as_str());
        if !is_telling && !is_a_platform {
            return None;
        }
        let way = match Reference::in_property(value)? {
            Reference::Point(point) if is_telling || has_typed_fields => towards(&[point], givens),
            Reference::Points(points) => towards(&points, givens),
            Reference::Id(_) if !is_telling => None,
            reference => along(&reference, givens, directory, workings),
        };
        Some((name, way?))
    });
    let own_name = Some(givens.subject.name).filter(|name| is_a_platform && !name.is_empty());
    let is_drawn_as_a_line = givens.subject.object.is_some_and(|object| !object.shape().is_filled());
    in_a_property.or_else(|| {
        let name = own_name.filter(|name| !is_drawn_as_a_line && directory.has_a_line_named(name))?;
        let namesake = Reference::Name(name.to_owned());
        Some((String::new(), along(&namesake, givens, directory, workings)?))
    })
}

/// To places in the world, one after another.
fn towards(points: &[Vec2], givens: &Givens<'_>) -> Option<Way> {
    let object = givens.subject.object?;
    let handle = object.parts.as_ref().and_then(|parts| parts.handle);
    let from =
        handle.map_or(givens.bounds()?.center(), |handle| givens.layer.offset + object.position + handle);
    Some(Way::through(&points.iter().map(|point| *point - from).collect::<Vec<_>>()))
}

fn along_or_warn(
    reference: &Reference,
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    workings: &mut Workings,
) -> Option<Way> {
    let way = along(reference, givens, directory, workings);
    if way.is_none() {
        workings.warn(
            Code::BrokenLink,
            format!("its path is {reference}, and there is no such polyline or polygon, so it is held still"),
        );
    }
    way
}

/// Along a polyline or round a polygon. It begins at the first point, unless it is drawn on some later part.
fn along(
    reference: &Reference,
    givens: &Givens<'_>,
    directory: &Directory<'_>,
    workings: &mut Workings,
) -> Option<Way> {
    let drawn_path = |place| {
        let (layer, object) = directory.object(place);
        let is_itself = givens.subject.object.is_some_and(|own| std::ptr::eq(own, object));
        let is_a_path = matches!(object.geometry, Geometry::Polyline(_) | Geometry::Polygon(_)) && !is_itself;
        is_a_path.then(|| (place, givens.subject.map.object_outline(layer, object)))
    };
    let (place, shape): (_, Shape) = directory.find(reference, givens.layer.room).find_map(drawn_path)?;
    let points = shape.outline();
    let first = *points.first()?;
    let bounds = givens.bounds().map(|bounds| bounds.grown(1.0));
    let is_crossed = |bounds: &Aabb| shape.edges().iter().any(|(a, b)| bounds.is_crossed_by(*a, *b));
    let begins_at = bounds
        .filter(|bounds| !bounds.contains(first) && is_crossed(bounds))
        .map(|bounds| bounds.center() - first);
    workings.path_object = Some(place);
    Some(Way {
        offsets: points.iter().map(|point| *point - first).collect(),
        is_a_loop: !shape.is_open_line(),
        begins_at,
    })
}

fn at_speed(way: &Way, speed_px_s: Option<f32>, givens: &Givens<'_>) -> Travel {
    let guessed_px_s = GUESSED_CELLS_A_SECOND * givens.subject.map.cell_size().x;
    match (way.course(speed_px_s.unwrap_or(guessed_px_s)), speed_px_s) {
        (Some(course), Some(_)) => Travel::Known(course),
        (Some(course), None) => Travel::Guessed(
            course,
            format!("it has no `speed` in px/s, so {} is assumed", short(guessed_px_s)),
        ),
        (None, Some(0.0)) => Travel::Unread("its `speed` is 0".to_owned()),
        (None, _) => Travel::Unread("its path takes next to no time, or is out of range".to_owned()),
    }
}

fn at_a_games_own_speed(way: &Way, property: &str, givens: &Givens<'_>) -> Travel {
    let speed = givens.number("speed").map(f32::abs);
    if property != "line" || speed.is_some_and(|speed| speed >= SLOWEST_PX_S) {
        return at_speed(way, speed.filter(|speed| *speed >= SLOWEST_PX_S), givens);
    }
    let crossing_s = LINE_S / speed.unwrap_or(1.0);
    match at_speed(way, Some(way.length_px() / crossing_s), givens) {
        Travel::Known(course) => {
            let assumed = format!(
                "it is taken to go along its {} in {} s, from where it is drawn",
                quoted(property),
                short(crossing_s)
            );
            Travel::Guessed(course, assumed)
        }
        other => other,
    }
}
