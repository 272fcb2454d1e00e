//! Builds the libraries that the games load. Cargo installs only programs, so the program embeds them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub fn embed(out: &Path) {
    let robot = crate::setting("UNSTUCK_ROBOT");
    let harness = crate::setting("UNSTUCK_HARNESS").or(robot.clone().filter(|it| it.is_empty()));
    for (file, given, features) in [("robot.so", robot, ""), ("harness.so", harness, "harness")] {
        fs::write(out.join(file), library(out, given, features)).expect("OUT_DIR is writable");
    }
}

fn library(out: &Path, given: Option<OsString>, features: &str) -> Vec<u8> {
    let path = match given {
        // With nothing embedded, the program uses the library that Cargo builds beside it.
        Some(path) if path.is_empty() => return Vec::new(),
        Some(path) => {
            println!("cargo::rerun-if-changed={}", path.display());
            path.into()
        }
        None => build(out, features),
    };
    fs::read(&path).unwrap_or_else(|error| panic!("cannot embed {}: {error}", path.display()))
}

fn build(out: &Path, features: &str) -> PathBuf {
    for input in ["src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    let (profile, built) =
        if variable("PROFILE") == "release" { ("robot", "robot") } else { ("dev", "debug") };
    let (target, folder) = (variable("TARGET"), out.join("robot"));
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["rustc", "--locked", "--lib", "--crate-type=cdylib", "--no-default-features"]);
    cargo.args(["--features", features, "--profile", profile, "--target", &target]);
    // The outer build holds the lock on its own folder, wherever the user's settings put it.
    cargo.arg("--target-dir").arg(&folder).env("CARGO_BUILD_BUILD_DIR", &folder);
    cargo.env("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "false");
    // A linter that wraps the outer build has no business in this one.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    // Cargo passes these to build scripts; inherited, they would describe the wrong build.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_FEATURE_")) {
            cargo.env_remove(name);
        }
    }
    let status = cargo.status().expect("Cargo can be run");
    assert!(status.success(), "the robot's library did not build");
    folder.join(target).join(built).join("libunstuck.so")
}
