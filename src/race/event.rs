use super::Rules;

/// The kind, length and rules of a race.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    /// In a timed race, the laps that follow the one in which the time is up.
    pub laps: u32,
    /// How long a timed race lasts.
    pub duration: Option<f32>,
    /// The damage at which a car is taken out.
    pub damage_limit: Option<f32>,
    pub rules: Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Practice,
    Qualifying,
    Race,
}

impl Event {
    /// How many laps it will have, at least one, when a lap takes `lap_time`.
    pub fn expected_laps(&self, lap_time: f32) -> f32 {
        let timed = self.duration.map_or(0.0, |duration| (duration / lap_time).ceil() + 1.0);
        (timed + self.laps as f32).max(1.0)
    }

    /// A race with the usual limit on damage.
    pub fn race(laps: u32, rules: Rules) -> Event {
        Event { kind: EventKind::Race, laps, rules, duration: None, damage_limit: Some(10_000.0) }
    }
}
