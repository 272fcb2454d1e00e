//! Speed Dreams' tyres: their compounds, and their heat and wear in motion.

use std::f32::consts::PI;

use glam::Vec2;

use crate::car::{
    Car, Compound, Conditions, Level, Tyre, TyreHeat, TyreLaw, TyreWork, ZERO_CELSIUS,
};

/// By skill level.
const SLIDE_GRIPS: [f32; 6] = [0.4, 0.3, 0.2, 0.1, 0.0, 0.0];
/// The compounds' sections, in the order of their numbers. The two for rain have their own default
/// for how fast the tread drains, and grip better in the wet unless the car says otherwise.
const COMPOUNDS: [(&str, Option<f32>); 5] = [
    ("soft", None),
    ("medium", None),
    ("hard", None),
    ("wet", Some(1.5)),
    ("extrem wet", Some(3.0)),
];
const RAIN_TYRES_GAIN: f32 = 1.05;
/// What is left of a burst tyre's grip.
const BURST: f32 = 0.25;

/// The tyre of the wheel in a section.
pub fn read(car: &Car, section: &str, static_load: f32, conditions: &Conditions) -> Tyre {
    let wheel = car.part(section);
    let slide_grip = SLIDE_GRIPS[conditions.level as usize];
    let law = TyreLaw { slide_grip, most_slip: 150.0, least_unloaded: 1.1, most_overloaded: 0.9 };
    let on_offer = if car.has_feature("tire compounds") { &COMPOUNDS[..] } else { &[] };
    let compounds: Vec<Compound> =
        on_offer.iter().map(|&kind| compound(car, section, Some(kind), conditions)).collect();
    let number = car.part("Tires Set").number("compound set", 5.0) as usize;
    let fitted = compounds.get(number.wrapping_sub(1)).copied();
    let mut tyre = Tyre::read(
        wheel,
        static_load,
        &law,
        fitted.unwrap_or_else(|| compound(car, section, None, conditions)),
    );
    tyre.ahead_share =
        wheel.number("longitudinal mu factor", 1.0) / wheel.number("lateral mu factor", 1.0);
    tyre.compounds = compounds;
    tyre
}

/// One of [`COMPOUNDS`], or else the wheel's only rubber.
fn compound(
    car: &Car,
    wheel: &str,
    kind: Option<(&str, Option<f32>)>,
    conditions: &Conditions,
) -> Compound {
    let (name, rain_drain) = kind.unzip();
    let section = name.map_or(wheel.to_owned(), |name| format!("{wheel}/Compounds/{name}"));
    let (own, wheel, rain_drain) = (car.part(&section), car.part(wheel), rain_drain.flatten());
    let figure = |key: &str, default: f32| own.number(key, wheel.number(key, default));
    let (mu, sideways) = (figure("mu", 1.0), wheel.number("lateral mu factor", 1.0));
    let wet = own.number("mu wet", if rain_drain.is_some() { RAIN_TYRES_GAIN * mu } else { mu });
    let rain = conditions.weather.rain;
    let drain = own.number(
        "tread water drain speed",
        rain_drain.unwrap_or(wheel.number("tread water drain speed", 0.0)),
    );
    let has_heat =
        conditions.level >= Level::SemiPro && car.has_feature("tire temperature and degradation");
    let air = conditions.weather.air_temperature + ZERO_CELSIUS;
    Compound {
        mu: mu * sideways,
        wet_bonus: if kind.is_some() { rain * (wet - mu) * sideways } else { 0.0 },
        heat: has_heat.then(|| heat(figure, air, 12.0 * rain / (drain + 1.0))),
    }
}

/// `rain_cooling` is what rain adds to the air's cooling, as a multiple of it.
fn heat(figure: impl Fn(&str, f32) -> f32, air: f32, rain_cooling: f32) -> TyreHeat {
    /// In kg/m³; and nitrogen's heat capacity at constant volume over its gas constant.
    const RUBBER_DENSITY: f32 = 930.0;
    const NITROGEN: f32 = 744.2 / 296.8;
    let (rim, width) = (0.5 * figure("rim diameter", 0.33), figure("tire width", 0.145));
    let radius = rim + figure("tire height", width * figure("tire height-width ratio", 0.75));
    let (tread, pressure) = (figure("tread thickness", 0.005), figure("pressure", 138_000.0));
    let tread_mass = (2.0 * radius - tread) * PI * width * tread * RUBBER_DENSITY;
    let carcass_mass = figure("mass", 20.0) - tread_mass - figure("rim mass", 7.0);
    let side = PI * (radius * radius - rim * rim);
    TyreHeat {
        air,
        when_new: figure("initial temperature", air),
        best: figure("optimal temperature", 350.0),
        pressure,
        hysteresis: figure("hysteresis", 1.0),
        force_heating: 2e-4
            * Vec2::new(
                figure("longitudinal mu heat factor", 0.0),
                figure("lateral mu heat factor", 0.0),
            ),
        cooled_area: 2.0
            * (PI * width * radius + side)
            * (1.0 + 1.5 * figure("tire speed cooling factor", 0.0) + rain_cooling),
        cooling: figure("tire cooling factor", 0.0),
        wear: figure("wear", 1.0),
        tread_mass,
        carcass_mass: if carcass_mass < 0.0 { 3.0 } else { carcass_mass },
        gas_capacity: NITROGEN * pressure * side * width / air,
    }
}

/// The state of one tyre's rubber.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rubber {
    /// In kelvin.
    pub temperature: f32,
    /// From 0 to 1: the tread that is gone, and the roughening of a tyre that wears while cold.
    pub worn: f32,
    graining: f32,
    /// What all three leave of the grip.
    pub condition: f32,
}

impl Rubber {
    pub fn new(tyre: &Tyre) -> Rubber {
        let heat = tyre.compound.heat;
        Rubber {
            temperature: heat.map_or(0.0, |heat| heat.when_new),
            condition: heat.map_or(1.0, |heat| heat.grip_when(heat.when_new)),
            ..Rubber::default()
        }
    }

    pub fn work(&mut self, heat: &TyreHeat, work: &TyreWork, seconds: f32) {
        let (warming, wearing) = heat.rates(self.temperature, self.worn, work);
        self.temperature = (self.temperature + warming * seconds).min(TyreHeat::BURSTING);
        self.worn += wearing * seconds;
        let graining = 0.75 * (heat.best - self.temperature) * wearing * seconds;
        let graining = if graining > 0.0 { graining * self.worn } else { graining };
        self.graining = (self.graining + graining).clamp(0.0, 1.0);
        if self.worn >= 1.0 || self.temperature >= TyreHeat::BURSTING {
            (self.worn, self.condition) = (1.0, BURST);
        } else {
            self.condition = heat.grip_when(self.temperature)
                * (1.0 - 0.1 * self.graining)
                * TyreHeat::grip_when_worn(self.worn);
        }
    }
}
