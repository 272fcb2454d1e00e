//! Builds the library that the games load. Cargo installs only programs, so the program embeds it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub fn embed(out: &Path) {
    let library = match crate::setting("UNSTUCK_ROBOT") {
        // With nothing embedded, the program uses the library that Cargo builds beside it.
        Some(path) if path.is_empty() => Vec::new(),
        Some(path) => {
            println!("cargo::rerun-if-changed={}", path.display());
            read(Path::new(&path))
        }
        None if crate::setting("CLIPPY_ARGS").is_some() => Vec::new(),
        None => read(&build(out)),
    };
    fs::write(out.join("robot.so"), library).expect("OUT_DIR is writable");
}

fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("cannot embed {}: {error}", path.display()))
}

fn build(out: &Path) -> PathBuf {
    for input in ["src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let folder = out.join("robot");
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--no-default-features"]);
    cargo.args(["--target", &target]).arg("--target-dir").arg(&folder);
    // The outer build holds the lock on its own folder, wherever the user's settings put it.
    cargo.env("CARGO_BUILD_BUILD_DIR", &folder);
    if profile == "release" {
        cargo.arg("--release");
        // Inlining across the whole library shortens the planning that players wait for.
        // In Cargo.toml it would also slow the build of the much larger program.
        cargo.env("CARGO_PROFILE_RELEASE_LTO", "true");
        cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
    }
    cargo.env("CARGO_PROFILE_DEV_DEBUG_ASSERTIONS", "false");
    cargo.env("CARGO_PROFILE_DEV_OVERFLOW_CHECKS", "false");
    // Cargo passes these to build scripts; inherited, they would describe the wrong build.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_FEATURE_")) {
            cargo.env_remove(name);
        }
    }
    let status = cargo.status().expect("Cargo can be run");
    assert!(status.success(), "the robot's library did not build");
    folder.join(target).join(profile).join("libunstuck.so")
}
