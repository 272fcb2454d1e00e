//! What only the program's own commands load into a game: it times and watches races, records
//! tracks and cars, drives by script or for SCR clients, and stages mishaps. Its library is the
//! robot with these added.

mod bodies;
mod camera;
pub mod clients;
mod hooks;
pub mod job;
mod library;
mod module;
mod monitor;
mod physics_proxy;
mod relay;
pub mod script;
mod staging;
#[cfg(windows)]
mod stand_ins;
pub mod stopwatch;
