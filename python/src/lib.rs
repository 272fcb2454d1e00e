//! `unstuck._native`: a batch of episodes for the Gymnasium environments to step.

mod episode;
mod observation;
mod options;
mod scenery;
mod simulator;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::simulator::Simulator;
}
