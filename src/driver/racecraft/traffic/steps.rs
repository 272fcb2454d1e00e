//! The steps of time in which traffic is planned, and sets of them.

use std::ops::Range;

/// The first is now.
pub const STEPS: usize = 20;
pub const LAST_STEP: usize = STEPS - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepSet(u32);

impl StepSet {
    pub fn range(steps: Range<usize>) -> StepSet {
        StepSet((1 << steps.end) - (1 << steps.start))
    }

    /// The steps after the present one for which something holds.
    pub fn later_where(holds: impl Fn(usize) -> bool) -> StepSet {
        StepSet((1..STEPS).filter(|&step| holds(step)).map(|step| 1 << step).sum())
    }

    #[inline]
    pub fn contains(self, step: usize) -> bool {
        self.0 & (1 << step) != 0
    }

    #[must_use]
    pub fn union(self, other: StepSet) -> StepSet {
        StepSet(self.0 | other.0)
    }

    #[must_use]
    pub fn without(self, other: StepSet) -> StepSet {
        StepSet(self.0 & !other.0)
    }

    /// All steps up to the end of its unbroken run that `step` lies in.
    #[must_use]
    pub fn through_the_run_at(self, step: usize) -> StepSet {
        let end = step + (self.0 >> step).trailing_ones() as usize;
        StepSet::range(1..end)
    }

    /// Its steps from `first` on, in order.
    #[inline]
    pub fn from(self, first: usize) -> impl Iterator<Item = usize> {
        let end = (u32::BITS - self.0.leading_zeros()) as usize;
        let first = first.max(self.0.trailing_zeros() as usize);
        (first..end).filter(move |&step| self.contains(step))
    }
}
