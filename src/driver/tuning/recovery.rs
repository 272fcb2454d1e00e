//! The constants of recovery that a user may tune.

use crate::params::tunables;

tunables! {
    pub struct RecoveryTuning {
        "Stuck" {
            /// The stuck rule holds only while the car points further than this from the road's direction.
            angle: "angle" = 20.0 "deg", 5.0..=30.0;
            /// And only while it is slower than this.
            speed: "speed" = 5.0 "m/s", 1.0..=10.0;
            /// And only while it is further than this from the centre line.
            offset: "offset" = 3.0 "m", 0.0..=10.0;
            /// And only once all that has lasted this long.
            patience: "patience" = 2.0 "s", 0.1..=10.0;
            /// The car has stalled once it has driven this long without moving.
            stall_time: "stall time" = 1.0 "s", 0.3..=5.0;
            /// It waits this long behind a standing car that faces down the road before it drives round it.
            queue_patience: "queue patience" = 4.0 "s", 0.0..=60.0;
        }
        "Feeler" {
            /// The share of the tyres' grip that it counts on to turn away from a wall. Less turns and brakes sooner.
            wall_effort: "effort" = 58.0 "%", 20.0..=120.0;
            /// The time that it allows for the turn to begin.
            wall_lag: "lag" = 0.2 "s", 0.0..=1.0;
            /// The room that it leaves to the wall.
            wall_margin: "margin" = 0.3 "m", 0.0..=3.0;
        }
        "Manoeuvre" {
            /// The highest speed forwards.
            forward_speed: "forward speed" = 26.0 "m/s", 1.0..=30.0;
            /// The highest speed in reverse.
            reverse_speed: "reverse speed" = 9.0 "m/s", 1.0..=15.0;
            /// The share of the tyres' grip that it counts on. More is quicker, and less exact.
            effort: "effort" = 88.0 "%", 10.0..=90.0;
            /// The room that an escape plan leaves to walls and cars, where there is that much.
            margin: "margin" = 0.2 "m", 0.05..=1.0;
            /// The poses that the search tries in one tick. More plans sooner, in longer ticks; 0 turns the search off.
            search_steps: "search steps" = 200.0 "", 0.0..=5000.0;
            /// It keeps out of the way of a car that would arrive within this time.
            traffic_gap: "traffic gap" = 4.0 "s", 0.0..=15.0;
        }
        "Sensor Left" {
            /// Where it is mounted, from the tail (-100) to the nose (100).
            left_ahead: "ahead" = 60.0 "%", -100.0..=100.0;
            /// Where it is mounted, from the right side (-100) to the left (100).
            left_aside: "aside" = 90.0 "%", -100.0..=100.0;
            /// Where it points, anticlockwise from straight ahead.
            left_direction: "direction" = 60.0 "deg", -180.0..=180.0;
            /// How far it sees.
            left_reach: "reach" = 15.0 "m", 1.0..=100.0;
        }
        "Sensor Front" {
            /// Where it is mounted, from the tail (-100) to the nose (100).
            front_ahead: "ahead" = 95.0 "%", -100.0..=100.0;
            /// Where it is mounted, from the right side (-100) to the left (100).
            front_aside: "aside" = 0.0 "%", -100.0..=100.0;
            /// Where it points, anticlockwise from straight ahead.
            front_direction: "direction" = 0.0 "deg", -180.0..=180.0;
            /// How far it sees.
            front_reach: "reach" = 15.0 "m", 1.0..=100.0;
        }
        "Sensor Right" {
            /// Where it is mounted, from the tail (-100) to the nose (100).
            right_ahead: "ahead" = 60.0 "%", -100.0..=100.0;
            /// Where it is mounted, from the right side (-100) to the left (100).
            right_aside: "aside" = -90.0 "%", -100.0..=100.0;
            /// Where it points, anticlockwise from straight ahead.
            right_direction: "direction" = -60.0 "deg", -180.0..=180.0;
            /// How far it sees.
            right_reach: "reach" = 15.0 "m", 1.0..=100.0;
        }
        "Sensor Rear" {
            /// Where it is mounted, from the tail (-100) to the nose (100).
            rear_ahead: "ahead" = -95.0 "%", -100.0..=100.0;
            /// Where it is mounted, from the right side (-100) to the left (100).
            rear_aside: "aside" = 0.0 "%", -100.0..=100.0;
            /// Where it points, anticlockwise from straight ahead.
            rear_direction: "direction" = 180.0 "deg", -180.0..=180.0;
            /// How far it sees.
            rear_reach: "reach" = 15.0 "m", 1.0..=100.0;
        }
    }
}
