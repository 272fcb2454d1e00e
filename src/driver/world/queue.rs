//! Who waits for whom. Of slow cars that are close together, the one further down the road goes
//! first. Every car can see that order, so a knot is undone from its front.

use super::Neighbour;

/// Cars that follow each other within this distance, centre to centre, are one queue.
const LINK_M: f32 = 16.0;
/// A faster car has left the queue.
const AWAY_M_S: f32 = 8.0;

/// The slow cars ahead of ours, up to the first gap.
#[derive(Clone, Copy, Debug)]
pub struct Queue {
    /// How many of them may be waiting their turn: all that face down the road, but for the head.
    pub waiting: u32,
    /// The seconds since any of them moved; infinite where there is none.
    pub at_rest_for: f32,
}

impl Queue {
    /// `ahead` has the nearest car first.
    pub(super) fn of(ahead: &[Neighbour]) -> Queue {
        let mut queue = Queue { waiting: 0, at_rest_for: f32::INFINITY };
        let mut last: Option<&Neighbour> = None;
        for car in ahead.iter().filter(|car| car.speed() < AWAY_M_S) {
            if car.gap > last.map_or(0.0, |last| last.gap) + LINK_M {
                break;
            }
            if last.is_some_and(Neighbour::faces_down_the_road) {
                queue.waiting += 1;
            }
            queue.at_rest_for = queue.at_rest_for.min(car.at_rest_for);
            last = Some(car);
        }
        queue
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::driver::world::excursion::Excursion;
    use crate::fixtures;

    /// Cars ahead, each with its gap, its heading from the road's, and how long it has been at rest.
    fn queue_of(cars: &[(f32, f32, f32)]) -> Queue {
        let track = fixtures::track("forza");
        let excursion = Excursion::new(&track, track.place(0.0, 0.0), Vec2::ZERO, 0.0);
        let neighbour = |&(gap, heading, at_rest_for): &(f32, f32, f32)| Neighbour {
            car: Default::default(),
            gap,
            velocity: Vec2::ZERO,
            heading,
            acceleration: Vec2::ZERO,
            at_rest_for,
            excursion,
            has_right_of_way: false,
        };
        Queue::of(&cars.iter().map(neighbour).collect::<Vec<_>>())
    }

    #[test]
    fn a_queue_is_alive_while_its_head_moves() {
        let queue = queue_of(&[(9.0, 0.0, 20.0), (18.0, 0.0, 21.0), (27.0, 2.0, 0.0)]);
        assert_eq!((queue.waiting, queue.at_rest_for), (2, 0.0));
    }

    #[test]
    fn a_car_beyond_a_gap_is_no_part_of_it_and_wrecks_wait_for_nobody() {
        let queue = queue_of(&[(9.0, 1.5, 20.0), (12.0, 1.5, 30.0), (60.0, 0.0, 0.0)]);
        assert_eq!((queue.waiting, queue.at_rest_for), (0, 20.0));
    }
}
