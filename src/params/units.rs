use std::f64::consts::PI;

/// A unit as the games read it: names joined by `.`, dividing after the first `/`, squared by `2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// What one of it is in SI.
    pub in_si: f64,
    /// Where its scale starts in SI, which is 0 for all but degrees Celsius.
    zero: f32,
    /// Its powers of length, mass, time, angle and temperature; none when it holds a name that we do not know,
    /// which the games count as 1.
    pub dimension: Option<Dimension>,
}

type Dimension = [i32; 5];

const NUMBER: Dimension = [0, 0, 0, 0, 0];
const LENGTH: Dimension = [1, 0, 0, 0, 0];
const MASS: Dimension = [0, 1, 0, 0, 0];
const TIME: Dimension = [0, 0, 1, 0, 0];
const ANGLE: Dimension = [0, 0, 0, 1, 0];
const TEMPERATURE: Dimension = [0, 0, 0, 0, 1];
const VOLUME: Dimension = [3, 0, 0, 0, 0];
const SPEED: Dimension = [1, 0, -1, 0, 0];
const FORCE: Dimension = [1, 1, -2, 0, 0];
const PRESSURE: Dimension = [-1, 1, -2, 0, 0];

const ZERO_CELSIUS_K: f32 = 273.15;

fn named(name: &str) -> Option<(f64, Dimension)> {
    Some(match name {
        "" => (1.0, NUMBER),
        "%" | "percent" => (0.01, NUMBER),
        "m" => (1.0, LENGTH),
        "km" => (1e3, LENGTH),
        "cm" => (0.01, LENGTH),
        "mm" => (0.001, LENGTH),
        "in" | "inch" | "inches" => (0.0254, LENGTH),
        "ft" | "feet" => (0.304_801, LENGTH),
        // The games keep fuel in litres.
        "l" | "litre" => (1.0, VOLUME),
        "cc" => (0.001, VOLUME),
        "ci" => (0.016_387_1, VOLUME),
        "kg" => (1.0, MASS),
        "lb" | "lbs" => (0.453_592_37, MASS),
        "slug" | "slugs" => (14.594_845, MASS),
        "s" => (1.0, TIME),
        "h" | "hour" | "hours" => (3600.0, TIME),
        "day" | "days" => (86_400.0, TIME),
        "rad" => (1.0, ANGLE),
        "deg" => (PI / 180.0, ANGLE),
        "rpm" | "RPM" => (PI / 30.0, [0, 0, -1, 1, 0]),
        "mph" | "MPH" => (0.447_04, SPEED),
        "kph" | "KPH" => (1.0 / 3.6, SPEED),
        "kN" => (1e3, FORCE),
        "N" => (1.0, FORCE),
        "lbf" => (4.448_222, FORCE),
        "Pa" => (1.0, PRESSURE),
        "kPa" => (1e3, PRESSURE),
        "MPa" => (1e6, PRESSURE),
        "psi" | "PSI" => (6894.76, PRESSURE),
        "K" | "C" => (1.0, TEMPERATURE),
        _ => return None,
    })
}

impl Unit {
    pub fn parse(text: &str) -> Unit {
        let zero = if text == "C" { ZERO_CELSIUS_K } else { 0.0 };
        let mut unit = Unit { in_si: 1.0, zero, dimension: Some(NUMBER) };
        for (index, group) in text.split('/').enumerate() {
            for factor in group.split('.') {
                let (name, power) = factor.strip_suffix('2').map_or((factor, 1), |name| (name, 2));
                unit.multiply(name, if index == 0 { power } else { -power });
            }
        }
        unit
    }

    /// Rounds as the games do, since a long track adds up thousands of such numbers.
    pub fn to_si(self, value: f32) -> f32 {
        value * self.in_si as f32 + self.zero
    }

    fn multiply(&mut self, name: &str, power: i32) {
        let known = named(name);
        self.in_si *= known.map_or(1.0, |(in_si, _)| in_si.powi(power));
        self.dimension = (self.dimension.zip(known)).map(|(own, (_, other))| {
            std::array::from_fn(|i| own[i].saturating_add(power * other[i]))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compound_units_scale_as_in_the_games() {
        for (text, in_si) in [
            ("lbs/in", 17.858),
            ("lbs/in/s", 17.858),
            ("km/h", 0.27778),
            ("cm2", 1e-4),
            ("kN/m/s", 1000.0),
            ("ch", 1.0),
        ] {
            assert!((Unit::parse(text).in_si / in_si - 1.0).abs() < 1e-4, "{text}");
        }
    }

    #[test]
    fn dimensions_tell_like_units_from_unlike() {
        assert_eq!(Unit::parse("km/h").dimension, Unit::parse("mph").dimension);
        assert_ne!(Unit::parse("m/s").dimension, Unit::parse("m/s2").dimension);
        assert_eq!(Unit::parse("furlong").dimension, None);
    }
}
