//! The constants of pace, line, control, learning and setup that a user may tune.

use crate::params::tunables;

tunables! {
    pub struct DriverTuning {
        "Driver" {
            /// The share of full cornering and braking effort. A slot's own pace and the game's skill settings multiply it.
            pace: "pace" = 100.0 "%", 50.0..=100.0;
            /// It laps this much slower than it could, on any track: it brakes earlier, corners with more in hand and is later on the throttle.
            slower: "slower" = 0.0 "%", 0.0..=50.0;
            /// The lap that it is to drive, to which `slower` is added. 0 is its best lap, and so is any time below that.
            lap_time: "lap time" = 0.0 "s", 0.0..=3600.0;
            /// It laps this much slower than the driver whom `match` names; below 0, quicker.
            margin: "match margin" = 0.0 "%", -20.0..=20.0;
            /// The share of the section `Character` that applies. 0 makes every driver exact.
            character: "character" = 100.0 "%", 0.0..=100.0;
            /// 1 records every tick of a race, in unstuck-telemetry/ in the user's game folder.
            telemetry: "telemetry" = 0.0 "", 0.0..=1.0;
        }
    }
}

tunables! {
    pub struct LineTuning {
        "Line" {
            /// The room that the line leaves between the body and a wall.
            wall_margin: "wall margin" = 0.7 "m", 0.0..=5.0;
            /// The room that it leaves between the wheels and poor ground.
            edge_margin: "edge margin" = 0.2 "m", -1.0..=5.0;
            /// The room that it leaves before the corner-cutting rule would void the lap.
            cutting_margin: "cutting margin" = 0.4 "m", 0.0..=5.0;
            /// A kerb or run-off is used if it has this share of the road's friction.
            least_verge_grip: "least verge grip" = 85.0 "%", 50.0..=200.0;
            /// A kerb or run-off is used if it is tilted against the road by no more than this.
            steepest_kerb: "steepest kerb" = 11.0 "%", 0.0..=50.0;
            /// How far the wheels may go beyond the edge of the road, however good the ground.
            most_run_off: "most run-off" = 4.0 "m", 0.0..=20.0;
        }
    }
}

tunables! {
    pub struct ControlTuning {
        "Steering" {
            /// The share of its distance from the line that the car closes in a second. More holds the line better, and can weave.
            line_gain: "line gain" = 1.4 "/s", 0.2..=6.0;
            /// How fast it corrects its direction of travel. Keep it about three times the line gain.
            course_gain: "course gain" = 5.0 "/s", 1.0..=15.0;
            /// How fast it corrects its rate of turn. Too much shakes the wheel.
            yaw_gain: "yaw gain" = 16.0 "/s", 2.0..=60.0;
            /// How hard it steers against a sliding tail.
            slide_gain: "slide gain" = 3.0 "/s", 0.0..=20.0;
        }
        "Pedals" {
            /// The slip at which the tyres are to work at the limit, unless their force peaks sooner.
            most_slip: "most slip" = 24.0 "%", 5.0..=50.0;
            /// The slip that traction control holds, as a share of that.
            drive_slip: "drive slip" = 100.0 "%", 20.0..=300.0;
            /// The slip that ABS holds at the front, as a share of that.
            front_brake_slip: "front brake slip" = 143.0 "%", 20.0..=300.0;
            /// The same at the rear. Less keeps the tail steadier under braking.
            rear_brake_slip: "rear brake slip" = 90.0 "%", 20.0..=300.0;
            /// How fast it corrects its speed.
            speed_gain: "speed gain" = 6.0 "/s", 1.0..=20.0;
        }
    }
}

tunables! {
    pub struct LearningTuning {
        "Learning" {
            /// The share of the tyres' modelled grip with which the rehearsal begins.
            boldness: "boldness" = 100.0 "%", 70.0..=120.0;
            /// Straying this far from the line is a near miss.
            most_miss: "most miss" = 1.4 "m", 0.2..=3.0;
            /// So is moving this fast across the line.
            most_drift: "most drift" = 4.0 "m/s", 1.0..=10.0;
            /// So is coming this near to a wall.
            least_wall_gap: "least wall gap" = 0.25 "m", 0.0..=2.0;
            /// So is coming this near to cutting a corner.
            least_cutting_gap: "least cutting gap" = 0.1 "m", 0.0..=2.0;
            /// So is a tail that slides this much, as a share of the slip at the limit.
            most_slide: "most slide" = 150.0 "%", 100.0..=400.0;
            /// In a race it slows for a spot where bottoming would do more damage than this over the whole distance.
            bottoming: "bottoming damage" = 20.0 "", 0.0..=2000.0;
            /// The grip that a stretch gains with each lap on which it had some to spare.
            gain_per_lap: "gain per lap" = 0.7 "%", 0.0..=5.0;
        }
    }
}

tunables! {
    pub struct GarageTuning {
        "Garage" {
            /// Top gear reaches this share of the highest planned speed, for slipstreams and wheelspin.
            top_gear_reach: "top gear reach" = 104.5 "%", 100.0..=130.0;
            /// First gear pulls this share of what the tyres bear. Any more is wasted.
            first_gear_pull: "first gear pull" = 115.0 "%", 70.0..=200.0;
            /// How often in a second the car bounces on the softest springs that it tries.
            supple_frequency: "supple ride frequency" = 2.3 "/s", 1.0..=6.0;
            /// The same on the firmest, which are tried if the car bottoms.
            firm_frequency: "firm ride frequency" = 4.0 "/s", 1.0..=8.0;
            /// The room left under the floor where the lap presses the car down hardest, on the softest springs.
            supple_clearance: "supple clearance" = 0.002 "m", 0.0..=0.2;
            /// The same on the firmest.
            firm_clearance: "firm clearance" = 0.115 "m", 0.0..=0.3;
        }
    }
}
