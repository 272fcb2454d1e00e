use super::Part;

/// Faster than this, in m/s, a damper pushes no harder.
const FASTEST_STROKE: f32 = 10.0;

/// A spring and damper. Lengths are at the spring, which moves `bellcrank` times as far as the wheel.
#[derive(Clone, Copy, Debug)]
pub struct Suspension {
    pub stiffness: f32,
    pub bellcrank: f32,
    /// The ride height at which the car bottoms.
    pub packers: f32,
    /// Its course, which each game measures in its own way, and the ride height at which the wheel hangs.
    pub longest: f32,
    pub highest: f32,
    /// Its length, and its force, with the car at rest.
    pub rest_length: f32,
    rest_force: f32,
    bump: Damper,
    rebound: Damper,
}

#[derive(Clone, Copy, Debug)]
struct Damper {
    slow: f32,
    fast: f32,
    /// The speed from which `fast` holds.
    knee: f32,
}

impl Suspension {
    /// `knee_key` names the speed at which a stroke's damper turns fast, and `fast_share` is the
    /// share of the slow rate that holds beyond it unless the car says otherwise.
    pub fn read(
        part: Part,
        ride_height: f32,
        static_load: f32,
        knee_key: fn(&str) -> String,
        fast_share: f32,
    ) -> Suspension {
        let bellcrank = part.number("bellcrank", 1.0);
        let longest = part.number("suspension course", 0.5);
        let damper = |stroke: &str| {
            let slow = part.number(&format!("slow {stroke}"), 0.0);
            let fast = part.number(&format!("fast {stroke}"), fast_share * slow);
            Damper { slow, fast, knee: part.number(&knee_key(stroke), 0.5) }
        };
        Suspension {
            stiffness: part.number("spring", 175_000.0),
            bellcrank,
            packers: part.number("packers", 0.0),
            longest,
            highest: longest / bellcrank,
            rest_length: bellcrank * ride_height,
            rest_force: static_load / bellcrank,
            bump: damper("bump"),
            rebound: damper("rebound"),
        }
    }

    /// The force at the wheel, which a damper can make negative. `closing` is how fast the spring shortens.
    #[inline]
    pub fn force(&self, length: f32, closing: f32) -> f32 {
        self.worn_force(length, closing, 1.0)
    }

    /// The same with a share of its damping left.
    #[inline]
    pub fn worn_force(&self, length: f32, closing: f32, damping_share: f32) -> f32 {
        let spring = (self.rest_force + self.stiffness * (self.rest_length - length)).max(0.0);
        let damper = if closing < 0.0 { &self.rebound } else { &self.bump };
        let speed = closing.abs().min(FASTEST_STROKE);
        let slow_part = speed.min(damper.knee);
        let damping = damper.slow * slow_part + damper.fast * (speed - slow_part);
        (spring + damping_share * damping.copysign(closing)) * self.bellcrank
    }

    /// From the ground to the floor, with the car at rest.
    pub fn ride_height(&self) -> f32 {
        self.rest_length / self.bellcrank
    }

    /// Newtons per metre that the wheel moves.
    pub fn wheel_rate(&self) -> f32 {
        self.stiffness * self.bellcrank * self.bellcrank
    }
}
