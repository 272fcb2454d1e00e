//! The built program and library, with the real games and with stand-ins for them.

#![cfg(all(feature = "cli", target_os = "linux"))]

mod as_played;
mod common;
mod endings;
mod host;
mod install;
mod machine;
mod packages;
mod racing;
mod setups;
mod speed_dreams;
mod torcs;
mod wine;
