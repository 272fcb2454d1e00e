//! Small changes to a setup whose worth only a lap in the full physics shows.

use super::Garage;
use crate::car::Adjustment::{
    self, Angle, FastBump, Ratio, RideHeight, SlipBias, SlowBump, Spring,
};
use crate::car::Component::{AntiRollBar, Differential, Suspension, Wheel, Wing};
use crate::car::{End, Setting};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tweak {
    SofterSprings,
    ShorterGears,
    FirmerBump,
    StifferFront,
    TighterDifferential,
    /// In metres, at the front and at the rear.
    Raise([f32; 2]),
    MoreRearWing,
    /// Gives one axle more of the roll, and so less of the grip.
    StifferBar(End),
}

impl Tweak {
    /// Those that most often paid, over both games' cars and tracks, come first.
    pub const ALL: [Tweak; 10] = [
        Tweak::SofterSprings,
        Tweak::ShorterGears,
        Tweak::FirmerBump,
        Tweak::Raise([0.008, -0.008]),
        Tweak::TighterDifferential,
        Tweak::StifferFront,
        Tweak::StifferBar(End::Rear),
        Tweak::Raise([0.012, 0.012]),
        Tweak::MoreRearWing,
        Tweak::StifferBar(End::Front),
    ];
}

impl<'a> Garage<'a> {
    /// None if the car or the user does not allow it.
    pub fn tweaked(&self, tweak: Tweak) -> Option<Garage<'a>> {
        let mut garage = self.clone();
        let mut change = |setting: Setting, factor: f32, term: f32| {
            self.get(setting).inspect(|value| garage.set(setting, value * factor + term));
        };
        let springs = |what: Adjustment| (0..4).map(move |index| Setting(Suspension(index), what));
        let differentials =
            |what: Adjustment| End::BOTH.map(|end| Setting(Differential(end), what));
        match tweak {
            Tweak::SofterSprings => springs(Spring).for_each(|it| change(it, 0.7, 0.0)),
            Tweak::StifferFront => springs(Spring).take(2).for_each(|it| change(it, 1.4, 0.0)),
            Tweak::FirmerBump => {
                springs(SlowBump).chain(springs(FastBump)).for_each(|it| change(it, 1.7, 0.0))
            }
            Tweak::ShorterGears => {
                differentials(Ratio).into_iter().for_each(|it| change(it, 1.03, 0.0))
            }
            Tweak::TighterDifferential => {
                differentials(SlipBias).into_iter().for_each(|it| change(it, 0.4, 0.0))
            }
            Tweak::Raise(metres) => {
                (0..4).for_each(|it| change(Setting(Wheel(it), RideHeight), 1.0, metres[it / 2]))
            }
            Tweak::MoreRearWing => change(Setting(Wing(End::Rear), Angle), 1.2, 0.0),
            Tweak::StifferBar(end) => {
                let spring = self.envelope().ok()?.spec.wheels[end.wheels()[0]].suspension;
                change(
                    Setting(AntiRollBar(end), Spring),
                    1.0,
                    spring.wheel_rate() / spring.bellcrank,
                )
            }
        }
        (garage.setup != self.setup).then_some(garage)
    }
}
