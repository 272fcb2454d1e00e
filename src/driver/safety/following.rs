//! The rule for following a car, after Responsibility-Sensitive Safety (arXiv 1708.06374): if that
//! car brakes as hard as it can from now on, ours reacts, brakes, and stops short of it.
//!
//! ```text
//! v·reaction + v² / (2·our braking) ≤ gap − margin + u² / (2·its braking)
//! ```

/// One tick to see the other car brake, and two for our own brakes to bite.
pub const REACTION_S: f32 = 0.06;
/// What is left between the two cars once both stand.
pub const MARGIN_M: f32 = 1.0;
/// At speed the rule mends a gap that is too short only slowly. So for each metre that is lacking,
/// ours is also this much slower than that car.
const DROP_BACK_PER_S: f32 = 2.0;
/// No car keeps up its hardest braking for long, so ours counts on outbraking it by this much.
const LEAST_OUTBRAKING_M_S2: f32 = 4.0;

/// The car ahead, and what both can do. All are in metres and seconds, along our path.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    /// From our nose to its tail; negative while the two overlap.
    pub gap: f32,
    /// Negative if it comes towards us, in which case it is not expected to stop.
    pub speed: f32,
    pub acceleration: f32,
    /// No less than `our_braking`.
    pub its_braking: f32,
    pub our_braking: f32,
    /// Until our brakes bite.
    pub reaction: f32,
}

impl Lead {
    /// The highest speed that keeps the rule, and how fast that changes for a car at `own_speed`.
    pub fn safe_speed(&self, own_speed: f32) -> (f32, f32) {
        let free = self.gap - MARGIN_M;
        let (onwards, towards) = (self.speed.max(0.0), (-self.speed).max(0.0));
        let its_stop = onwards * onwards / (2.0 * self.its_braking);
        let room = (free + its_stop - towards * self.reaction).max(0.0);
        // The positive root of v² + 2·lag·v = 2·braking·room.
        let lag = self.our_braking * self.reaction + towards;
        let mut speed = (lag * lag + 2.0 * self.our_braking * room).sqrt() - lag;

        let room_growth = self.speed - own_speed + onwards * self.acceleration / self.its_braking;
        let mut acceleration = self.our_braking * room_growth / (speed + lag);
        let dropping_back = onwards + DROP_BACK_PER_S * free;
        if free < 0.0 && dropping_back < speed {
            speed = dropping_back.max(0.0);
            acceleration = self.acceleration;
        }
        (speed, acceleration.clamp(-self.its_braking, 0.0))
    }

    /// Whether ours, which is beside that car's lane, gets clear of it sooner by going on than by
    /// braking. `length` lies between the centres when nose meets tail.
    pub fn is_sooner_passed(&self, own_speed: f32, length: f32) -> bool {
        let closing = own_speed - self.speed;
        // Ours falls back only by what it outbrakes that car with.
        let outbraking = (self.our_braking + self.acceleration.min(0.0)).max(LEAST_OUTBRAKING_M_S2);
        let discriminant = closing * closing - 2.0 * outbraking * self.gap;
        if closing <= 0.0 || discriminant <= 0.0 {
            // Braking keeps it behind.
            return false;
        }
        let falling_back_s = (closing + discriminant.sqrt()) / outbraking;
        let going_on_s = (self.gap + 2.0 * length) / closing;
        going_on_s < falling_back_s
    }
}

/// The seconds until a gap is gone, if the car ahead brakes and ours does not.
pub fn soonest_contact(gap: f32, closing: f32, its_braking: f32) -> f32 {
    if gap <= 0.0 {
        return 0.0;
    }
    ((closing * closing + 2.0 * its_braking * gap).sqrt() - closing) / its_braking
}
