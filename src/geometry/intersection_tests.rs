//! The intersection tests, held against slow and obvious ways to the same answers.

use std::f32::consts::PI;

use glam::Vec2;
use proptest::prelude::*;

use super::{Circle, Edge, Pose, Rectangle};

/// Cases nearer than this to touching may fall either way.
const DOUBT: f32 = 0.05;

fn point() -> impl Strategy<Value = Vec2> {
    (-10f32..10.0, -10f32..10.0).prop_map(Vec2::from)
}

fn edge() -> impl Strategy<Value = Edge> {
    (point(), point()).prop_map(|(from, to)| Edge { from, to })
}

fn circle() -> impl Strategy<Value = Circle> {
    (point(), 0.1f32..10.0).prop_map(|(centre, radius)| Circle { centre, radius })
}

fn samples(edge: Edge) -> impl Iterator<Item = Vec2> {
    (0..=1000).map(move |step| edge.at(step as f32 / 1000.0))
}

fn least(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::INFINITY, f32::min)
}

proptest! {
    #![proptest_config(crate::fixtures::seeded())]

    #[test]
    fn circles_meet_when_a_point_between_their_centres_lies_in_both(a in circle(), b in circle()) {
        let outside = |at: Vec2| (at.distance(a.centre) - a.radius).max(at.distance(b.centre) - b.radius);
        let best = least(samples(Edge { from: a.centre, to: b.centre }).map(outside));
        prop_assert!(best.abs() < DOUBT || a.meets(b) == (best < 0.0));
        prop_assert_eq!(a.meets(b), b.meets(a));
    }

    #[test]
    fn edges_cross_when_each_parts_the_ends_of_the_other(a in edge(), b in edge()) {
        let sides = |a: Edge, b: Edge| [b.from, b.to].map(|end| a.span().perp_dot(end - a.from));
        let sides = [sides(a, b), sides(b, a)];
        if sides.as_flattened().iter().all(|side| side.abs() > DOUBT) {
            prop_assert_eq!(a.crossing(b).is_some(), sides.iter().all(|[p, q]| p * q < 0.0));
        }
        if let Some(at) = a.crossing(b).map(|share| a.at(share)) {
            prop_assert!(b.nearest(at).distance(at) < DOUBT);
        }
    }

    #[test]
    fn an_edge_crosses_a_circle_where_it_first_changes_sides(circle in circle(), edge in edge()) {
        let outside = |at: Vec2| at.distance(circle.centre) - circle.radius;
        let start = outside(edge.from);
        let first = samples(edge).position(|at| outside(at) * start.signum() < -DOUBT);
        match circle.crossing(edge) {
            Some(share) => {
                prop_assert!(outside(edge.at(share)).abs() < DOUBT);
                prop_assert!(first.is_none_or(|step| share <= step as f32 / 1000.0));
            }
            None => prop_assert!(first.is_none()),
        }
    }

    #[test]
    fn the_gap_to_a_rectangle_never_overstates_the_distance(
        position in point(), heading in -PI..PI, edge in edge(),
    ) {
        let car = Rectangle::new(Pose { position, heading }, Vec2::new(4.5, 2.0));
        let distance = least(samples(edge).map(|at| car.nearest(at).distance(at)));
        let gap = car.gap_to(&edge.outline());
        prop_assert!(gap <= distance + 1e-3);
        prop_assert!(gap >= 0.7 * distance - DOUBT || distance < DOUBT);
    }
}

#[test]
fn parallel_edges_and_points_cross_nothing() {
    let (edge, dot) = (Edge::ray(Vec2::ZERO, 0.0, 2.0), Edge { from: Vec2::Y, to: Vec2::Y });
    assert_eq!(edge.crossing(Edge::ray(Vec2::Y, 0.0, 2.0)), None);
    assert_eq!(edge.crossing(dot), None);
    assert_eq!(Circle { centre: Vec2::ZERO, radius: 3.0 }.crossing(dot), None);
}
