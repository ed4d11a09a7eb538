use crate::geom::Course;

/// How something moves, where its editor says so outright and not through properties.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Travel {
    Known(Course),
    /// With what was assumed, as a clause.
    Guessed(Course, String),
    /// With why it cannot be followed, as a clause.
    Unread(String),
    /// It is drawn moving, and its collision stays where it is.
    Still,
}
