//! Polygons as lists of points, closed implicitly.

use glam::Vec2;

pub(crate) fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Twice the signed area of the triangle, in `f64` so that it keeps its sign far from the origin.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - a.as_dvec2())
}

/// Positive when the points run clockwise on screen.
pub(crate) fn signed_area(points: &[Vec2]) -> f64 {
    points.first().map_or(0.0, |first| edges(points).map(|(a, b)| turn(*first, a, b)).sum::<f64>() / 2.0)
}

pub(crate) fn contains(points: &[Vec2], point: Vec2) -> bool {
    let crosses = |(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && (turn(*a, *b, point) > 0.0) == (b.y > a.y)
    };
    edges(points).filter(crosses).count() % 2 == 1
}

pub(crate) fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = ((point - a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance(a.lerp(b, along))
}

/// Drops points within `gap` of the one before, and of the first when the line is closed.
pub(crate) fn welded(points: &[Vec2], gap: f32, closed: bool) -> Vec<Vec2> {
    let mut kept = points.to_vec();
    kept.dedup_by(|next, last| next.distance(*last) <= gap);
    while closed && kept.len() > 1 && kept[0].distance(kept[kept.len() - 1]) <= gap {
        kept.pop();
    }
    kept
}

/// Drops corners that lie within `gap` of the line between their neighbours.
pub(crate) fn without_straight_corners(points: &[Vec2], gap: f32) -> Vec<Vec2> {
    let mut kept: Vec<Vec2> = Vec::with_capacity(points.len());
    for (index, point) in points.iter().enumerate() {
        let before = kept.last().unwrap_or(&points[points.len() - 1]);
        let after = points.get(index + 1).or(kept.first()).unwrap_or(point);
        if distance_to_segment(*point, *before, *after) > gap {
            kept.push(*point);
        }
    }
    kept
}

/// A point where two edges cross, if any do.
pub(crate) fn self_crossing(points: &[Vec2]) -> Option<Vec2> {
    let mut sorted: Vec<_> = edges(points).map(|(a, b)| if a.x <= b.x { (a, b) } else { (b, a) }).collect();
    sorted.sort_by(|p, q| p.0.x.total_cmp(&q.0.x));
    sorted.iter().enumerate().find_map(|(index, &(a, b))| {
        sorted[index + 1..].iter().take_while(|other| other.0.x <= b.x).find_map(|&(c, d)| {
            let from = turn(c, d, a);
            let to = turn(c, d, b);
            let crosses = from * to < 0.0 && turn(a, b, c) * turn(a, b, d) < 0.0;
            crosses.then(|| a.lerp(b, (from / (from - to)) as f32))
        })
    })
}

/// Splits a simple polygon into convex pieces of at most `max_corners` that use only its own points.
/// The pieces run clockwise on screen.
pub(crate) fn convex_pieces(points: &[Vec2], max_corners: usize) -> Vec<Vec<Vec2>> {
    convex_pieces_with_holes(&[points.to_vec()], max_corners)
}

/// The first ring is the outline, and the rest are holes in it.
pub(crate) fn convex_pieces_with_holes(rings: &[Vec<Vec2>], max_corners: usize) -> Vec<Vec<Vec2>> {
    let points = rings.concat();
    let hole_starts: Vec<usize> =
        (1..rings.len()).map(|hole| rings[..hole].iter().map(Vec::len).sum()).collect();
    let flat: Vec<f64> = points.iter().flat_map(|point| point.as_dvec2().to_array()).collect();
    let triangles = earcutr::earcut(&flat, &hole_starts, 2).unwrap_or_default();
    let clockwise = |corners: &[usize]| {
        if turn(points[corners[0]], points[corners[1]], points[corners[2]]) < 0.0 {
            vec![corners[0], corners[2], corners[1]]
        } else {
            corners.to_vec()
        }
    };
    let mut pieces: Vec<Vec<usize>> = triangles.chunks_exact(3).map(clockwise).collect();

    // Hertel and Mehlhorn's method: remove each diagonal that leaves a convex piece.
    let index_edges = |piece: &[usize]| -> Vec<(usize, usize)> {
        (0..piece.len()).map(|at| (piece[at], piece[(at + 1) % piece.len()])).collect()
    };
    let mut owners = std::collections::BTreeMap::new();
    for (owner, piece) in pieces.iter().enumerate() {
        owners.extend(index_edges(piece).into_iter().map(|edge| (edge, owner)));
    }
    let diagonals: Vec<_> =
        owners.keys().copied().filter(|&(a, b)| a < b && owners.contains_key(&(b, a))).collect();
    for (a, b) in diagonals {
        let first = owners[&(a, b)];
        let second = owners[&(b, a)];
        let starting_at = |piece: &[usize], start: usize| -> Vec<usize> {
            piece
                .iter()
                .copied()
                .cycle()
                .take(2 * piece.len())
                .skip_while(|at| *at != start)
                .take(piece.len() - 1)
                .collect()
        };
        let joined = [starting_at(&pieces[first], b), starting_at(&pieces[second], a)].concat();
        let outline: Vec<Vec2> = joined.iter().map(|at| points[*at]).collect();
        if first != second && joined.len() <= max_corners && is_convex(&outline) {
            owners.extend(index_edges(&joined).into_iter().map(|edge| (edge, first)));
            pieces[first] = joined;
            pieces[second].clear();
        }
    }
    pieces
        .iter()
        .filter(|piece| !piece.is_empty())
        .map(|piece| piece.iter().map(|at| points[*at]).collect())
        .collect()
}

/// The smallest convex outline around them.
pub(crate) fn hull_of(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let side_along = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut side: Vec<Vec2> = Vec::new();
        for point in points {
            while side.last_chunk().is_some_and(|[a, b]| turn(*a, *b, *point) <= 0.0) {
                side.pop();
            }
            side.push(*point);
        }
        side.pop();
        side
    };
    [side_along(&mut sorted.iter()), side_along(&mut sorted.iter().rev())].concat()
}

pub(crate) fn is_convex(points: &[Vec2]) -> bool {
    let side = signed_area(points).signum();
    edges(points).zip(points.iter().cycle().skip(2)).all(|((a, b), c)| turn(a, b, *c) * side >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    #[test]
    fn convex_pieces_cover_a_star_exactly() {
        let star: Vec<Vec2> = (0..40)
            .map(|at| {
                Vec2::from_angle(at as f32 * std::f32::consts::TAU / 40.0) * [90.0, 90.0, 90.0, 40.0][at % 4]
            })
            .collect();
        let pieces = convex_pieces(&star, 8);
        assert!(pieces.iter().all(|piece| piece.len() <= 8 && is_convex(piece) && signed_area(piece) > 0.0));
        let area: f64 = pieces.iter().map(|piece| signed_area(piece)).sum();
        assert!((area - signed_area(&star).abs()).abs() < 1e-6, "{area}");
        assert!(pieces.len() < 38, "triangles were merged");
    }

    #[test]
    fn a_bow_tie_crosses_itself_in_the_middle() {
        let bow_tie = [vec2(0.0, 0.0), vec2(8.0, 8.0), vec2(8.0, 0.0), vec2(0.0, 8.0)];
        assert_eq!(self_crossing(&bow_tie), Some(vec2(4.0, 4.0)));
        assert_eq!(self_crossing(&[bow_tie[0], bow_tie[2], bow_tie[1], bow_tie[3]]), None);
    }
}
