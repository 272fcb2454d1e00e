//! `unstuck serve` and `race --clients`, as SCR clients see them. Every server listens on a free
//! port of the loopback.

#![cfg(feature = "cli")]

mod client;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../games/common.rs"]
mod common;
mod faults;
mod in_game;
mod original;
mod racing;
