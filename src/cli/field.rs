//! The option that starts several of our drivers, each so much slower than our best.

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Field {
    /// Start one of our drivers for each figure, in that order, lapping that many per cent slower
    #[arg(long, value_name = "PER_CENT,…", value_delimiter = ',', conflicts_with = "cars", value_parser = per_cent)]
    pub slower: Vec<f32>,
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
}

pub fn per_cent(text: &str) -> Result<f32, String> {
    let figure = text.trim().trim_end_matches('%').trim_end().parse().ok();
    figure
        .filter(|it| (0.0..=50.0).contains(it))
        .ok_or_else(|| "it must be from 0 to 50".to_owned())
}
