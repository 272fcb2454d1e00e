//! `unstuck serve`, as SCR clients see it. Every server listens on a free port of the loopback.

#![cfg(feature = "cli")]

mod client;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../games/common.rs"]
mod common;
mod faults;
mod original;
mod racing;
