//! Defending a place with one move: before a braking zone the car covers the inside of the corner,
//! and keeps to that side until it turns in. The outside stays open.

use super::ego::Ego;
use super::forecast::Forecast;
use crate::driver::Situation;
use crate::geometry::Side;

/// It decides between so many seconds before it turns in. A later move would be one on the brakes.
const NOTICE: [f32; 2] = [2.0, 3.2];
/// A turn begins where it takes this share of the car's grip.
const TURNING: f32 = 0.5;
/// A corner has a braking zone if so many seconds into it the car has slowed to this share.
const TO_APEX: f32 = 1.0;
const SLOWED: f32 = 0.9;
/// A car that is nearer than so many lengths, centre to centre, has made its own move.
const COMMITTED: f32 = 1.5;

/// The side to keep to, up to a point along the frame.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    pub side: Side,
    pub until: f32,
}

impl Cover {
    /// Against a car that would have its nose alongside by the next corner.
    pub fn choose(now: &Situation, ego: &Ego, forecasts: &[Forecast]) -> Option<Cover> {
        let within = now.briefing.tuning.racecraft.defend_within * ego.speed;
        let is_attacking = |other: &Forecast| {
            let (behind, closing) = (-other.steps[0].ahead, other.steps[0].speed - ego.speed);
            other.is_rival
                && (COMMITTED * other.reach.x..within).contains(&behind)
                && closing * NOTICE[1] > behind - other.reach.x
        };
        let is_abreast = |other: &Forecast| other.steps[0].ahead.abs() < COMMITTED * other.reach.x;
        if !forecasts.iter().any(is_attacking) || forecasts.iter().any(is_abreast) {
            return None;
        }
        Cover::of_next_corner(ego)
    }

    fn of_next_corner(ego: &Ego) -> Option<Cover> {
        let (line, profile) = (&ego.route.line, &ego.route.profile);
        let (mut index, mut seconds, mut metres, mut fastest) = (ego.mark.index, 0.0, 0.0, 0f32);
        while seconds < NOTICE[1] {
            let (station, speed) = (&line.stations[index], profile.expected[index]);
            fastest = fastest.max(speed);
            if station.point.curvature.abs() * speed * speed > TURNING * ego.braking {
                let cover =
                    Cover { side: Side::of(station.point.curvature), until: ego.along + metres };
                let in_turn = profile.expected[ego.route.station_after(index, TO_APEX)];
                return (seconds > NOTICE[0] && speed.min(in_turn) < SLOWED * fastest)
                    .then_some(cover);
            }
            (index, seconds, metres) =
                (line.next(index), seconds + station.length / speed, metres + station.length);
        }
        None
    }

    /// The metres to go; none once the car has turned in.
    pub fn ahead(&self, ego: &Ego) -> Option<f32> {
        Some(ego.frenet.gap(ego.along, self.until)).filter(|&metres| metres > 0.0)
    }
}
