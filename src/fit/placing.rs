//! How a log is to be read: which point of the body it gives, which way its y runs, and whether its frame times are exact.

use glam::Vec2;

use super::matching::HeldLog;
use super::read::Row;
use super::recognise::{self, Fit};
use super::{GameTrace, TraceOptions};
use crate::diagnostic::Result;
use crate::engine;
use crate::geom::Aabb;
use crate::physics::settings::{Overrides, key};
use crate::physics::{Anchor, Choice, Kinds, Surroundings};

/// Many games step by whole milliseconds. Taken for rounded ones, those would allow pixels of difference.
pub(super) fn recognise_however_read(log: HeldLog<'_>, given: &Overrides) -> Result<(Fit, TraceOptions)> {
    let settings = log.level.settings_with(given);
    let exact = TraceOptions { is_dt_exact: true, ..*log.options };
    if 2.0 * log.trace.epsilon_px(&exact, &settings) < log.trace.epsilon_px(log.options, &settings) {
        let (fit, options) = recognise_at_any_point(HeldLog { options: &exact, ..log }, given)?;
        if fit.is_recognised {
            return Ok((fit, options));
        }
    }
    recognise_at_any_point(log, given)
}

/// Where nobody has said which point is logged, and no engine follows all of the log, the other usual points are tried.
fn recognise_at_any_point(log: HeldLog<'_>, given: &Overrides) -> Result<(Fit, TraceOptions)> {
    let mut fit = recognise::recognise(log, given)?;
    let known = log.level.known_with(given);
    if log.options.is_point_given {
        return Ok((fit, *log.options));
    }
    if fit.is_whole {
        let is_open =
            log.options.point == Anchor::TopLeft && !known.has_any(&[key::body_width, key::body_height]);
        fit.may_be_centred = is_open && recognise::fits_at_the_centre_too(log, given, &fit)?;
        return Ok((fit, *log.options));
    }
    for point in [Anchor::Center, Anchor::Bottom] {
        let options = TraceOptions { point, ..*log.options };
        let moved = HeldLog { options: &options, ..log };
        if point != log.options.point && could_be_logged(moved, given) {
            let other = recognise::recognise(moved, given)?;
            let size = [key::body_width, key::body_height];
            let overrules_the_size = known.has_any(&size) && other.changes.has_any(&size);
            if other.is_recognised
                && !overrules_the_size
                && (!fit.is_recognised || other.matched_frames > fit.matched_frames)
            {
                return Ok((other, options));
            }
        }
    }
    Ok((fit, *log.options))
}

/// A body's centre stays clear of walls. So does the middle of its soles, but that is often on the ground.
fn could_be_logged(log: HeldLog<'_>, given: &Overrides) -> bool {
    let settings = log.level.settings_with(given);
    let around = engine::surroundings(&log.level.terrain, &settings);
    let map = log.level.file.map.bounds();
    let rows_near = |offset: Vec2, kinds: Kinds| {
        let is_near = |row: &&Row| {
            let point = log.options.corner(row, map, Vec2::ZERO) + offset;
            around.first_overlap(&Aabb::new(point, point).grown(1.0), kinds).is_some()
        };
        log.trace.rows.iter().filter(is_near).count()
    };
    let few_rows = 2 + log.trace.rows.len() / 300;
    match log.options.point {
        Anchor::Bottom => {
            rows_near(Vec2::NEG_Y * 3.0, Kinds::WALLS) < few_rows
                && rows_near(Vec2::ZERO, Kinds::GROUND) > 4 * few_rows
        }
        _ => rows_near(Vec2::ZERO, Kinds::WALLS) < few_rows,
    }
}

/// Tries the other usual points and the other y direction on some of the rows.
pub(super) fn likelier_options(
    trace: &GameTrace,
    given: TraceOptions,
    map: Aabb,
    around: Surroundings<'_>,
) -> Option<TraceOptions> {
    let rows = || trace.rows.iter().step_by(trace.rows.len().div_ceil(400));
    let size = around.settings.body_size();
    let margin = trace.rounding_px(&given) + 0.25;
    // A row that stands counts for an option, and one inside a wall against it.
    let score = |options: &TraceOptions| -> i32 {
        let row_score = |row| {
            let inner = Aabb::from_min_size(options.corner(row, map, size), size).shrunk(margin);
            let soles = Aabb::new(inner.min.with_y(inner.max.y), inner.max + glam::Vec2::Y * 2.0 * margin);
            match around.first_overlap(&inner, Kinds::WALLS) {
                Some(_) => -1,
                None => i32::from(around.first_overlap(&soles, Kinds::GROUND).is_some()),
            }
        };
        rows().map(row_score).sum()
    };
    let usual = [Anchor::BottomLeft, Anchor::Bottom, Anchor::Center, Anchor::TopLeft];
    let others =
        usual.into_iter().flat_map(|point| [true, false].map(|y_up| TraceOptions { point, y_up, ..given }));
    let best = others.max_by_key(score)?;
    (score(&best) > 3 * score(&given).max(0) + rows().count() as i32 / 8).then_some(best)
}

impl TraceOptions {
    /// As the command line gives them.
    pub(crate) fn flags(&self) -> String {
        format!("--point {}{}", self.point.word(), if self.y_up { " --y-up" } else { "" })
    }
}
