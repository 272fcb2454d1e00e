//! Speed Dreams' rain, for the offline model. The game itself hands over a track that is wet already.

use crate::car::Weather;
use crate::track::Track;

/// What heavy rain leaves of every surface's friction.
const WET_FRICTION: f32 = 0.65;

/// Only Speed Dreams has weather.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Rain {
    #[default]
    None,
    Little,
    Medium,
    Heavy,
}

impl Rain {
    /// The weather of the program's own races in Speed Dreams, on a track that names no climate.
    pub fn on_a_summer_afternoon(self) -> Weather {
        Weather { rain: self.strength(), air_temperature: 32.9 }
    }

    /// To a [`Weather::rain`].
    #[cfg(feature = "cli")]
    pub fn nearest(strength: f32) -> Rain {
        let all = [Rain::None, Rain::Little, Rain::Medium, Rain::Heavy];
        all[(strength.clamp(0.0, 1.0) * Rain::Heavy as u8 as f32).round() as usize]
    }

    fn strength(self) -> f32 {
        self as u8 as f32 / Rain::Heavy as u8 as f32
    }

    /// A dry track after this rain.
    pub fn soak(self, track: &Track) -> Result<Track, String> {
        let mut layout = track.layout().clone();
        for surface in &mut layout.surfaces {
            surface.friction *= 1.0 - (1.0 - WET_FRICTION) * self.strength();
        }
        Track::try_from(layout)
    }
}
