//! The figures that a garage may change, and their names in the games' files.

/// Gearboxes have up to this many forward gears.
pub const MOST_GEARS: i32 = 8;
/// In the order of all arrays of four.
const CORNERS: [&str; 4] = ["Front Right", "Front Left", "Rear Right", "Rear Left"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting(pub Component, pub Adjustment);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Front,
    Rear,
}

/// A section of a car's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Component {
    Car,
    Steer,
    Brakes,
    Tyres,
    CentralDifferential,
    /// -1 is reverse and 0 neutral.
    Gear(i32),
    Wing(End),
    Axle(End),
    AntiRollBar(End),
    HeaveSpring(End),
    Differential(End),
    /// These two go by the wheel's index.
    Wheel(usize),
    Suspension(usize),
}

/// A key within a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Adjustment {
    Fuel,
    SteerLock,
    Ratio,
    Angle,
    RideHeight,
    Camber,
    Toe,
    TyrePressure,
    Spring,
    Course,
    SlowBump,
    SlowRebound,
    FastBump,
    FastRebound,
    Packers,
    Bellcrank,
    BrakePressure,
    BrakeBalance,
    LeastTorqueBias,
    MostTorqueBias,
    SlipBias,
    CoastSlipBias,
    DrivingLock,
    BrakingLock,
    Compound,
}

impl Setting {
    /// None for a figure that no garage could change.
    pub fn named(section: &str, key: &str) -> Option<Setting> {
        Setting::all_in(section).find(|setting| setting.key() == key)
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Setting> {
        Component::all().flat_map(|it| it.adjustments().iter().map(move |&key| Setting(it, key)))
    }

    /// All that a garage may change in a section.
    pub fn all_in(section: &str) -> impl Iterator<Item = Setting> {
        let component = Component::all().find(|component| component.section() == section);
        component
            .into_iter()
            .flat_map(|it| it.adjustments().iter().map(move |&key| Setting(it, key)))
    }

    pub fn section(self) -> String {
        self.0.section()
    }

    pub fn key(self) -> &'static str {
        self.1.key_and_unit().0
    }

    /// The unit in which it is usually written.
    pub fn unit(self) -> &'static str {
        self.1.key_and_unit().1
    }

    /// One of its values in that unit.
    #[cfg(feature = "cli")]
    pub fn in_unit(self, si: f32) -> f64 {
        f64::from(si) / crate::params::Unit::parse(self.unit()).in_si
    }
}

impl End {
    pub const BOTH: [End; 2] = [End::Front, End::Rear];

    /// The indices of its right and left wheel.
    pub fn wheels(self) -> [usize; 2] {
        [2 * self as usize, 2 * self as usize + 1]
    }
}

impl Component {
    pub fn section(self) -> String {
        let at = |end: End, what: &str| format!("{} {what}", ["Front", "Rear"][end as usize]);
        match self {
            Component::Car => "Car".to_owned(),
            Component::Steer => "Steer".to_owned(),
            Component::Brakes => "Brake System".to_owned(),
            Component::Tyres => "Tires Set".to_owned(),
            Component::CentralDifferential => "Central Differential".to_owned(),

            Component::Gear(-1) => "Gearbox/gears/r".to_owned(),
            Component::Gear(0) => "Gearbox/gears/n".to_owned(),
            Component::Gear(number) => format!("Gearbox/gears/{number}"),
            Component::Wing(end) => at(end, "Wing"),
            Component::Axle(end) => at(end, "Axle"),
            Component::AntiRollBar(end) => at(end, "Anti-Roll Bar"),
            Component::HeaveSpring(end) => at(end, "Heave Spring"),
            Component::Differential(end) => at(end, "Differential"),
            Component::Wheel(index) => format!("{} Wheel", CORNERS[index]),
            Component::Suspension(index) => format!("{} Suspension", CORNERS[index]),
        }
    }

    /// The section of a wheel's brake, in which nothing may be changed.
    pub fn brake_section(wheel: usize) -> String {
        format!("{} Brake", CORNERS[wheel])
    }

    fn all() -> impl Iterator<Item = Component> {
        use Component::*;
        let at_end =
            |end| [Wing(end), Axle(end), AntiRollBar(end), HeaveSpring(end), Differential(end)];
        [Car, Steer, Brakes, Tyres, CentralDifferential]
            .into_iter()
            .chain((-1..=MOST_GEARS).map(Gear))
            .chain(End::BOTH.into_iter().flat_map(at_end))
            .chain((0..4).flat_map(|index| [Wheel(index), Suspension(index)]))
    }

    fn adjustments(self) -> &'static [Adjustment] {
        use Adjustment::*;
        match self {
            Component::Car => &[Fuel],
            Component::Steer => &[SteerLock],
            Component::Brakes => &[BrakePressure, BrakeBalance],
            Component::Tyres => &[Compound],
            Component::Gear(_) => &[Ratio],
            Component::Wing(_) => &[Angle],
            Component::Wheel(_) => &[RideHeight, Camber, Toe, TyrePressure],
            Component::AntiRollBar(_) => &[Spring],
            Component::Axle(_) => &[Spring, Course, SlowBump, SlowRebound],
            Component::HeaveSpring(_) => {
                &[Spring, SlowBump, SlowRebound, FastBump, FastRebound, Bellcrank]
            }
            Component::Suspension(_) => {
                &[Spring, Course, SlowBump, SlowRebound, FastBump, FastRebound, Packers, Bellcrank]
            }
            Component::Differential(_) | Component::CentralDifferential => &[
                Ratio,
                LeastTorqueBias,
                MostTorqueBias,
                SlipBias,
                CoastSlipBias,
                DrivingLock,
                BrakingLock,
            ],
        }
    }
}

impl Adjustment {
    fn key_and_unit(self) -> (&'static str, &'static str) {
        match self {
            Adjustment::Fuel => ("initial fuel", "l"),
            Adjustment::SteerLock => ("steer lock", "deg"),
            Adjustment::Ratio => ("ratio", ""),
            Adjustment::Angle => ("angle", "deg"),
            Adjustment::RideHeight => ("ride height", "mm"),
            Adjustment::Camber => ("camber", "deg"),
            Adjustment::Toe => ("toe", "deg"),
            Adjustment::TyrePressure => ("pressure", "kPa"),
            Adjustment::Spring => ("spring", "lbs/in"),
            Adjustment::Course => ("suspension course", "mm"),
            Adjustment::SlowBump => ("slow bump", "lbs/in/s"),
            Adjustment::SlowRebound => ("slow rebound", "lbs/in/s"),
            Adjustment::FastBump => ("fast bump", "lbs/in/s"),
            Adjustment::FastRebound => ("fast rebound", "lbs/in/s"),
            Adjustment::Packers => ("packers", "mm"),
            Adjustment::Bellcrank => ("bellcrank", ""),
            Adjustment::BrakePressure => ("max pressure", "kPa"),
            Adjustment::BrakeBalance => ("front-rear brake repartition", ""),
            Adjustment::LeastTorqueBias => ("min torque bias", ""),
            Adjustment::MostTorqueBias => ("max torque bias", ""),
            Adjustment::SlipBias => ("max slip bias", ""),
            Adjustment::CoastSlipBias => ("coast max slip bias", ""),
            Adjustment::DrivingLock => ("locking input torque", "N.m"),
            Adjustment::BrakingLock => ("locking brake input torque", "N.m"),
            Adjustment::Compound => ("compound set", ""),
        }
    }
}
