use glam::{Affine2, Vec2};

/// An axis-aligned box in pixels. It is half-open: the far edges belong to the neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Aabb {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Aabb {
    /// The box with these corners.
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// The box with this top-left corner and size.
    #[inline]
    pub fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Whether the point is inside. The right and bottom edges are outside.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    /// Whether the two share some area. Touching is not overlapping.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(|a, b| a.union(&b))
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    #[inline]
    pub(crate) fn grown(&self, by: f32) -> Self {
        Self::new(self.min - by, self.max + by)
    }

    /// Pulls each side in, but never past the middle.
    #[inline]
    pub(crate) fn shrunk(&self, by: f32) -> Self {
        let center = self.center();
        Self::new((self.min + by).min(center), (self.max - by).max(center))
    }

    #[inline]
    pub(crate) fn translated(&self, by: Vec2) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// Clockwise on screen from the top left.
    pub(crate) fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    pub(crate) fn bottom_center(&self) -> Vec2 {
        Vec2::new(self.center().x, self.max.y)
    }

    /// The bounds of the box once it has been mapped.
    pub(crate) fn transformed(&self, map: &Affine2) -> Self {
        let [a, b, c, d] = self.corners().map(|corner| map.transform_point2(corner));
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// The largest coordinate, which decides how coarse `f32` is here.
    #[inline]
    pub(crate) fn magnitude(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// Whether the segment passes through the open interior.
    pub(crate) fn is_crossed_by(&self, a: Vec2, b: Vec2) -> bool {
        let mut enter = 0.0_f64;
        let mut leave = 1.0_f64;
        for axis in 0..2 {
            let from = f64::from(a[axis]);
            let delta = f64::from(b[axis]) - from;
            let low = f64::from(self.min[axis]);
            let high = f64::from(self.max[axis]);
            if delta == 0.0 {
                if from <= low || from >= high {
                    return false;
                }
            } else {
                let t0 = (low - from) / delta;
                let t1 = (high - from) / delta;
                enter = enter.max(t0.min(t1));
                leave = leave.min(t0.max(t1));
            }
        }
        enter < leave
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    const UNIT: Aabb = Aabb::new(Vec2::ZERO, Vec2::ONE);

    #[test]
    fn far_edges_belong_to_the_neighbour() {
        assert!(UNIT.contains(Vec2::ZERO));
        assert!(!UNIT.contains(vec2(1.0, 0.5)));
        assert!(!UNIT.overlaps(&UNIT.translated(Vec2::X)));
        assert!(UNIT.touches(&UNIT.translated(Vec2::X)));
    }

    #[test]
    fn a_segment_along_an_edge_does_not_cross() {
        assert!(!UNIT.is_crossed_by(vec2(-1.0, 1.0), vec2(2.0, 1.0)));
        assert!(!UNIT.is_crossed_by(vec2(-1.0, 0.5), vec2(0.5, -1.0)));
        assert!(UNIT.is_crossed_by(vec2(-1.0, 0.5), vec2(2.0, 0.6)));
    }
}
