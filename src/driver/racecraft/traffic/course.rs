//! The path that the car means to drive, as other parts of the driver see it.

use glam::Vec2;

use super::frenet::Way;
use super::path::{Offset, Path};
use crate::driver::Situation;
use crate::driver::plan::Mark;
use crate::driver::safety::Bearing;
use crate::geometry::stretch;

pub struct Course<'a> {
    way: Way<'a>,
    path: Option<Path>,
    /// Where our car is.
    mark: Mark,
}

impl<'a> Course<'a> {
    pub(super) fn new(now: &Situation, way: Way<'a>, path: Option<Path>) -> Course<'a> {
        let (mark, _) = way.route.line.nearest(now.car.pose.position, now.car.distance);
        Course { way, path, mark }
    }

    /// Where it is some metres ahead.
    pub fn point(&self, metres: f32) -> Vec2 {
        let line = &self.way.route.line;
        let mark = line.advance(self.mark, metres);
        let (from, to) = (&line.stations[mark.index], &line.stations[line.next(mark.index)]);
        let left = Vec2::from_angle(line.heading(mark)).perp();
        from.position.lerp(to.position, mark.share) + self.offset(mark).lateral * left
    }

    /// Where a point lies that is about `distance` from the start line.
    pub fn bearing(&self, point: Vec2, distance: f32) -> Bearing {
        let (line, frenet) = (&self.way.route.line, self.way.frenet);
        let (mark, lateral) = line.nearest(point, distance);
        let offset = self.offset(mark);
        let [here, there] = [self.mark, mark].map(|mark| {
            stretch(line.stations[mark.index].point.curvature, self.offset(mark).lateral)
        });
        let along = frenet.gap(frenet.along(line, self.mark), frenet.along(line, mark));
        let tangent = offset.slope / there;
        Bearing {
            ahead: along * here.midpoint(there),
            lateral: (lateral - offset.lateral) / tangent.hypot(1.0),
            heading: line.heading(mark) + tangent.atan(),
            point: line.stations[mark.index].point,
        }
    }

    fn offset(&self, mark: Mark) -> Offset {
        let Some(path) = self.path else { return Offset::default() };
        let along = self.way.frenet.along(&self.way.route.line, mark);
        path.at(self.way.frenet.gap(path.from, along))
    }
}
