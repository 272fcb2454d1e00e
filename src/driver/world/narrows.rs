//! Where cars that lie across the road leave room for only one car at a time.

use glam::Vec2;

use super::{Neighbour, World};
use crate::driver::Situation;

use crate::geometry::Side;

/// Wrecks within this distance along the road close it together.
const TOGETHER_M: f32 = 8.0;
/// A lane is this much wider than the car.
const LANE_SPARE_M: f32 = 1.0;
/// The room that ours would like on either side.
const ROOM_M: f32 = 1.2;
/// For that it uses up to this much of the verge, where no wall stands.
const VERGE_M: f32 = 2.0;

/// A least and a greatest offset.
type Band = [f32; 2];

#[derive(Clone, Copy, Debug)]
pub struct Narrows {
    /// From our centre to that of the first wreck.
    pub gap: f32,
    /// The offset of the middle of the way past; none if the road is closed.
    pub lane: Option<f32>,
    /// Whether all those cars are wrecks. One that is not needs the road to get going again.
    pub is_settled: bool,
}

impl Narrows {
    /// The nearest in sight.
    pub fn ahead(now: &Situation, world: &World) -> Option<Narrows> {
        let mut wrecks = world.ahead().iter().filter(|it| lies_across(it));
        wrecks.find_map(|wreck| Narrows::at(now, world, wreck))
    }

    /// Whether a car is one of those that close the road.
    pub fn is_made_by(self, other: &Neighbour) -> bool {
        lies_across(other) && (other.gap - self.gap).abs() < TOGETHER_M
    }

    /// None if two cars like ours can go by a wreck, and those beside it, abreast.
    fn at(now: &Situation, world: &World, wreck: &Neighbour) -> Option<Narrows> {
        let narrows = Narrows { gap: wreck.gap, lane: None, is_settled: false };
        let place = now.track.place(wreck.car.distance, 0.0);
        let edge = now.track.segment(place).half_width();
        let reach = |side: Side| side.sign() * now.track.to_wall(place, side).min(edge + VERGE_M);
        let cars = world.ahead().iter().filter(|it| narrows.is_made_by(it));
        let is_settled = cars.clone().all(|it| it.is_wreck(now));
        let openings = openings(Side::BOTH.map(reach), cars.map(band));

        let lane_width = now.spec.size.y + LANE_SPARE_M;
        let on_road = |[right, left]: Band| left.min(edge) - right.max(-edge);
        let lanes: u32 = openings.clone().map(|it| (on_road(it) / lane_width) as u32).sum();
        let passable = openings.filter(|[right, left]| left - right >= lane_width);
        let best = passable.max_by(|&a, &b| on_road(a).total_cmp(&on_road(b)));
        let lane = best.map(|[right, left]| {
            // As near the middle of the road as leaves that room.
            let inset = 0.5 * now.spec.size.y + ROOM_M;
            let middle = right.midpoint(left);
            0f32.clamp(middle.min(right + inset), middle.max(left - inset))
        });
        (lanes < 2).then_some(Narrows { lane, is_settled, ..narrows })
    }
}

fn lies_across(other: &Neighbour) -> bool {
    /// A faster car is still sliding, or is on its way.
    const MANOEUVRING_M_S: f32 = 8.0;
    !other.faces_down_the_road() && other.speed() < MANOEUVRING_M_S
}

/// What some closed bands leave of a whole one. One that they cover comes out with a negative width.
fn openings(
    whole: Band,
    closed: impl Iterator<Item = Band> + Clone,
) -> impl Iterator<Item = Band> + Clone {
    // Each begins at the right edge, or at the left end of a closed band.
    let beginnings = closed.clone().map(|[_, left]| left).filter(move |&it| it > whole[0]);
    beginnings.chain([whole[0]]).map(move |right| {
        let further_left = closed.clone().filter(|&[_, its_left]| its_left > right);
        [right, further_left.map(|[its_right, _]| its_right).fold(whole[1], f32::min)]
    })
}

/// What a car takes up.
fn band(other: &Neighbour) -> Band {
    let road_heading = other.car.pose.heading - other.heading;
    let reach = other.body().reach(Vec2::from_angle(road_heading).perp());
    [other.car.offset - reach, other.car.offset + reach]
}

#[test]
fn openings_lie_between_the_closed_bands_and_the_edges() {
    let open = |closed: &[Band]| -> Vec<Band> {
        let found = openings([-7.0, 7.0], closed.iter().copied());
        found.filter(|[right, left]| right < left).collect()
    };
    assert_eq!(open(&[[-2.0, 3.0]]), [[3.0, 7.0], [-7.0, -2.0]]);
    // They overlap each other, and one reaches beyond the edge.
    assert_eq!(open(&[[-4.0, 1.0], [0.0, 4.0], [5.0, 9.0]]), [[4.0, 5.0], [-7.0, -4.0]]);
    assert!(open(&[[-9.0, 0.0], [-1.0, 8.0]]).is_empty());
}
