//! The traits that set one driver apart from another at the same pace.

use crate::params::tunables;

tunables! {
    pub struct CharacterTuning {
        "Character" {
            /// How much of the road it leaves unused where the best line runs along an edge.
            unused_road: "unused road" = 0.0 "m", 0.0..=3.0;
            /// How much wider it is on the way into a corner, and tighter on the way out. Below 0 it turns in early.
            late_apex: "late apex" = 0.0 "m", -2.0..=2.0;
            /// Above 0 it is strong on the brakes, and loses its time elsewhere. Below 0 it brakes early.
            braking: "braking" = 0.0 "%", -100.0..=100.0;
            /// Above 0 it is strong on the way out of a corner. Below 0 it is gentle with the throttle.
            exits: "exits" = 0.0 "%", -100.0..=100.0;
            /// Above 0 it is strong in fast corners and weak in slow ones. Below 0 it is the other way round.
            fast_corners: "fast corners" = 0.0 "%", -100.0..=100.0;
            /// The standard deviation of its laps within a race, apart from its mistakes.
            lap_scatter: "lap scatter" = 0.0 "%", 0.0..=3.0;
            /// The standard deviation of its pace from race to race.
            form_scatter: "form scatter" = 0.0 "%", 0.0..=3.0;
            /// How long it takes to move off at the start, on average.
            reaction: "reaction" = 0.0 "s", 0.0..=1.0;
            /// How much quicker it laps for a while, when a rival is just ahead. With any, it also races its team-mate.
            attack: "attack" = 0.0 "%", 0.0..=10.0;
            /// How much is added to `defend within`. At -100 it never defends.
            defence: "defence" = 0.0 "%", -100.0..=200.0;
            /// How many mistakes it makes in ten minutes alone. With a rival on its tail it makes three times as many.
            mistakes: "mistakes" = 0.0 "", 0.0..=30.0;
        }
    }
}

impl CharacterTuning {
    /// With a share of each trait.
    #[must_use]
    pub fn scaled(&self, share: f32) -> CharacterTuning {
        let mut scaled = self.clone();
        scaled.entries().into_iter().for_each(|(_, value)| *value *= share);
        scaled
    }
}
