//! `unstuck._native`: a batch of episodes for the environments to step.

mod action;
mod episode;
mod errors;
mod learner;
mod observation;
mod options;
mod real_car;
mod scenery;
mod simulator;
mod task;
mod verdict;
mod workers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::real_car::RealCar;
    #[pymodule_export]
    use crate::simulator::Simulator;

    #[pyo3::pyfunction]
    fn built_in() -> [Vec<&'static str>; 2] {
        unstuck::unstable::built_in()
    }
}
