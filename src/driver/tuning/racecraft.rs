//! The constants of traffic and pit stops that a user may tune.

use crate::params::tunables;

tunables! {
    pub struct RacecraftTuning {
        "Traffic" {
            /// The room that it wants between its side and any place where another car may be. Less passes sooner, and touches more often.
            side_room: "side room" = 0.5 "m", 0.2..=3.0;
            /// How far it stays behind another car, as a time. It keeps 1.8 m beyond that.
            headway: "headway" = 0.05 "s", 0.0..=2.0;
            /// The share of the racing line's grip that it counts on away from that line.
            off_line_grip: "off-line grip" = 94.0 "%", 60.0..=100.0;
            /// It makes way for a lapping car, or a quicker team-mate, that is this close behind. 0 never does.
            make_way_within: "make way within" = 0.8 "s", 0.0..=3.0;
            /// It covers the inside of the next corner, with one move, against a rival that closes from this near behind. 0 never does.
            defend_within: "defend within" = 0.5 "s", 0.0..=2.0;
        }
        "Fuel" {
            /// The fuel to have left at the flag, and on reaching the pit box.
            reserve: "reserve" = 1.0 "l", 0.0..=20.0;
            /// How much more it takes on than the measured use calls for.
            fuel_margin: "margin" = 4.0 "%", 0.0..=50.0;
        }
        "Pit" {
            /// How far below the pit lane's speed limit it stays.
            below_limit: "below speed limit" = 0.6 "m/s", 0.1..=10.0;
            /// At this share of the damage that ends a race it stops for repairs, whether or not they save time.
            most_damage: "most damage" = 65.0 "%", 10.0..=100.0;
            /// It changes tyres before the tread is down to this. At none they burst.
            least_tread: "least tread" = 15.0 "%", 2.0..=80.0;
        }
    }
}
