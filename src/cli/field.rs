//! The options that start several of our drivers, each so much slower than our best.

use super::pace::{Pace, Spread, per_cent};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Field {
    /// Start one of our drivers for each figure, in that order, lapping just that many per cent slower
    #[arg(long, value_name = "PER_CENT,…", value_delimiter = ',', conflicts_with = "cars", value_parser = per_cent)]
    slower: Vec<f32>,
    /// Spread our drivers over so many per cent slower, such as 8..11, each with its character.
    /// Ten start, unless --cars says otherwise
    #[arg(long, value_name = "FROM..TO", conflicts_with = "slower")]
    field: Option<Spread>,
}

impl Field {
    /// How many of our drivers start, given what `--cars` says and how many cars `--car` names. Each
    /// of those starts, unless there are none of our drivers at all.
    pub fn size(&self, cars: usize, classes: usize) -> anyhow::Result<usize> {
        let figures = self.slower.len();
        if figures == 0 {
            return Ok(if cars == 0 { 0 } else { cars.max(classes) });
        }
        anyhow::ensure!(
            figures >= classes,
            "--car names {classes} cars, and --slower starts only {figures}"
        );
        Ok(figures)
    }

    /// One for each driver of a field of that size, or none at all if neither option is given.
    pub fn paces(&self, size: usize) -> Vec<Pace> {
        match self.field {
            Some(spread) => spread.paces(size),
            None => self.slower.iter().copied().map(Pace::exact).collect(),
        }
    }
}
