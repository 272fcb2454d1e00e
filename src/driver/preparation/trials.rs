//! Trial laps in the full physics, which choose among a few setups and lines.

use super::garage::Garage;
use super::rehearsal::Rehearsal;
use crate::car::End;
use crate::driver::plan::{Line, LineSearch};

/// The suspensions to try, from the one that grips best to the one that lands best.
const FIRMNESSES: [f32; 4] = [0.0, 0.25, 0.55, 1.0];
/// A point of damage in a one-lap race counts as this many seconds.
const SECONDS_PER_DAMAGE: f32 = 0.003;
/// Further variations are tried while all trials stay within this many ticks.
const TICKS_TO_SPARE: u32 = 20_000;
/// A wider line is the quickest for this share of the grip, after so many rounds.
const WARY_GRIP: f32 = 0.8;
const WARY_ROUNDS: usize = 25;
/// A lap is flat out if this share of it is below the speed limit.
const FLAT_OUT: f32 = 0.8;

pub struct Trial<'a> {
    pub garage: Garage<'a>,
    pub rehearsal: Rehearsal<'a>,
}

#[derive(Clone, Copy)]
enum Variation {
    /// Near their limit tyres drag much more than on a smooth road, so on an oval a longer way can pay.
    WiderLine,
    /// Against understeer at the rear, and against oversteer at the front.
    StifferBar(End),
}

pub fn best<'a>(
    garage: &Garage<'a>,
    search: &LineSearch<'a>,
    line: &Line,
) -> Result<Trial<'a>, String> {
    let mut best = Trial::new(garage.sprung(FIRMNESSES[0], line)?, search.clone())?;
    let (mut has_bottomed, mut ticks) = (best.rehearsal.has_bottomed, best.rehearsal.ticks);
    for &firmness in &FIRMNESSES[1..] {
        if has_bottomed {
            let next = Trial::new(garage.sprung(firmness, line)?, search.clone())?;
            (has_bottomed, ticks) = (next.rehearsal.has_bottomed, ticks + next.rehearsal.ticks);
            best = best.or(next);
        }
    }
    for variation in
        [Variation::WiderLine, Variation::StifferBar(End::Rear), Variation::StifferBar(End::Front)]
    {
        let is_promising = match variation {
            Variation::WiderLine => best.is_flat_out(),
            Variation::StifferBar(end) => best.garage.can_stiffen_bar(end),
        };
        if is_promising && ticks + best.rehearsal.ticks < TICKS_TO_SPARE {
            let next = best.varied(variation)?;
            ticks += next.rehearsal.ticks;
            best = best.or(next);
        }
    }
    Ok(best)
}

impl<'a> Trial<'a> {
    fn new(garage: Garage<'a>, search: LineSearch<'a>) -> Result<Trial<'a>, String> {
        let rehearsal = Rehearsal::drive(garage.briefing, &garage.envelope()?, search, 1.0);
        Ok(Trial { garage, rehearsal })
    }

    fn varied(&self, variation: Variation) -> Result<Trial<'a>, String> {
        let (mut garage, mut search) = (self.garage.clone(), self.rehearsal.search.clone());
        match variation {
            Variation::WiderLine => {
                let mut wary = garage.envelope()?;
                wary.grip = [WARY_GRIP; 2];
                search.start_afresh();
                search.refine(&wary, WARY_ROUNDS);
            }
            Variation::StifferBar(end) => garage.stiffen_bar(end)?,
        }
        Trial::new(garage, search)
    }

    fn is_flat_out(&self) -> bool {
        let profile = &self.rehearsal.route.profile;
        let speeds = profile.expected.iter().zip(&profile.speed_limit);
        speeds.filter(|(speed, limit)| speed < limit).count() as f32
            > FLAT_OUT * profile.expected.len() as f32
    }

    /// The better of two.
    fn or(self, other: Trial<'a>) -> Trial<'a> {
        if other.cost() < self.cost() { other } else { self }
    }

    fn cost(&self) -> f32 {
        let Rehearsal { lap_time, damage_per_lap, .. } = self.rehearsal;
        let laps = self.garage.briefing.event.expected_laps(lap_time);
        lap_time + SECONDS_PER_DAMAGE * damage_per_lap * laps.sqrt()
    }
}
