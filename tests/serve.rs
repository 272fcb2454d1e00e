//! `unstuck serve` and `race --clients`, as SCR clients see them. Every server listens on a free
//! port of the loopback.

#![cfg(feature = "cli")]

#[expect(dead_code, reason = "other tests use the rest")]
mod common;

mod serve {
    pub mod client;
    mod faults;
    mod in_game;
    mod original;
    mod racing;
}

use serve::client;
