//! A search as it stands, which is also what is stored to resume it.

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::strategy::Strategy;
use crate::recording::Recorded;

/// How many of the best candidates are kept, to be tried in the game.
const LEADERS: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct Search {
    /// Everything that the costs depend on. A search goes on only with the same.
    pub task: String,
    /// The tuning file as it was last written, to tell whether the user has changed it since.
    pub written: Option<String>,
    pub evaluations: u64,
    /// The best first. The starting point, which is empty, stays until enough others beat it.
    pub leaders: Vec<Candidate>,
    strategy: Strategy,
    /// Of this generation's points, as far as they are known.
    costs: Vec<Option<f64>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub point: Vec<f64>,
    pub cost: f64,
}

/// A candidate's cost, and what is added to it to steer the search back into the knobs' ranges.
pub struct Verdict {
    pub cost: f64,
    pub penalty: f64,
}

impl Recorded for Search {
    const FORMAT: &str = "unstuck search";
    const VERSION: u32 = 1;
}

impl Search {
    pub fn new(task: String, dimensions: usize, seed: u64, starting_cost: f64) -> Search {
        Search {
            task,
            written: None,
            evaluations: 0,
            leaders: vec![Candidate { point: Vec::new(), cost: starting_cost }],
            strategy: Strategy::new(dimensions, seed),
            costs: Vec::new(),
        }
    }

    /// Whether a stored search is whole, and over this many knobs.
    pub fn is_sound(&self, dimensions: usize) -> bool {
        self.strategy.has_dimensions(dimensions) && !self.leaders.is_empty()
    }

    /// Takes the search over to a task with another starting point, where its costs no longer hold.
    pub fn move_to(
        &mut self,
        task: String,
        cost: impl Fn(&[f64]) -> Result<f64> + Sync,
    ) -> Result<()> {
        let mut points: Vec<_> = self.leaders.drain(..).map(|leader| leader.point).collect();
        points.retain(|point| !point.is_empty());
        points.insert(0, Vec::new());
        let judged =
            points.into_par_iter().map(|point| Ok(Candidate { cost: cost(&point)?, point }));
        self.leaders = judged.collect::<Result<_>>()?;
        self.leaders.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        (self.task, self.costs) = (task, Vec::new());
        Ok(())
    }

    /// Judges up to `most` more points of this generation, on all cores. Those for which `judge`
    /// has no verdict wait for a later call, so where a search pauses has no bearing on its course.
    pub fn advance(
        &mut self,
        most: usize,
        judge: impl Fn(&[f64]) -> Result<Option<Verdict>> + Sync,
    ) -> Result<()> {
        let points = self.strategy.ask();
        self.costs.resize(points.len(), None);
        let waiting: Vec<usize> =
            (0..points.len()).filter(|&it| self.costs[it].is_none()).take(most).collect();
        let verdicts = waiting.par_iter().with_max_len(1).map(|&index| judge(&points[index]));
        for (&index, verdict) in waiting.iter().zip(verdicts.collect::<Result<Vec<_>>>()?) {
            let Some(Verdict { cost, penalty }) = verdict else { continue };
            self.costs[index] = Some(cost + penalty);
            self.evaluations = self.evaluations.saturating_add(1);
            let rank = self.leaders.partition_point(|leader| leader.cost <= cost);
            self.leaders.insert(rank, Candidate { point: points[index].clone(), cost });
            self.leaders.truncate(LEADERS);
        }
        if let Some(costs) = self.costs.iter().copied().collect::<Option<Vec<f64>>>() {
            self.strategy.tell(&costs);
            self.costs.clear();
        }
        Ok(())
    }
}
