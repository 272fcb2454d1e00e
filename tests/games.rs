//! The built program and library, with the real games and with stand-ins for them.

#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

mod games {
    mod as_played;
    mod endings;
    mod field;
    mod host;
    mod install;
    pub mod machine;
    mod own_robot;
    mod packages;
    mod racing;
    mod setups;
    mod speed_dreams;
    mod torcs;
    pub mod wine;
}

use games::{machine, wine};
