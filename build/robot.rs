//! Builds the libraries that the games load. Cargo installs only programs, so the program embeds them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub fn embed(out: &Path) {
    let robot = crate::setting("UNSTUCK_ROBOT");
    let harness = crate::setting("UNSTUCK_HARNESS").or(robot.clone().filter(|it| it.is_empty()));
    for (file, given, features) in [("robot.bin", robot, ""), ("harness.bin", harness, "harness")] {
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
        None => match build(out, features) {
            Ok(path) => path,
            // The offline commands do without.
            Err(cause) => {
                println!("cargo::rustc-env=UNSTUCK_NO_ROBOT={cause}");
                return Vec::new();
            }
        },
    };
    fs::read(&path).unwrap_or_else(|error| panic!("cannot embed {}: {error}", path.display()))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

/// The target that the games are built for, and the name of the library there.
fn games_target() -> Result<(String, &'static str), String> {
    let own = variable("TARGET");
    match variable("CARGO_CFG_TARGET_OS").as_str() {
        "linux" => Ok((own, "libunstuck.so")),
        // The games are 32-bit there, whatever the program is.
        "windows" => Ok((format!("i686{}", &own[own.find('-').unwrap_or(0)..]), "unstuck.dll")),
        _ => Err("it runs in a game only on Linux and Windows".to_owned()),
    }
}

/// Has the build run again once rustup has added a target.
fn watch_targets() {
    let sysroot = Command::new(variable("RUSTC")).args(["--print", "sysroot"]).output();
    let sysroot = sysroot.expect("rustc can be run").stdout;
    let list = Path::new(String::from_utf8_lossy(&sysroot).trim()).join("lib/rustlib/components");
    if list.exists() {
        println!("cargo::rerun-if-changed={}", list.display());
    }
}

fn build(out: &Path, features: &str) -> Result<PathBuf, String> {
    let ((target, file), folder) = (games_target()?, out.join("robot"));
    for input in ["src", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let (profile, built) =
        if variable("PROFILE") == "release" { ("robot", "robot") } else { ("dev", "debug") };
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
    if target.ends_with("msvc") {
        // Players may lack the 32-bit Visual C++ runtime.
        cargo.args(["--", "-Ctarget-feature=+crt-static"]);
    }
    let status = cargo.status().expect("Cargo can be run");
    if !status.success() && target != variable("TARGET") {
        watch_targets();
        return Err(format!(
            "the games are 32-bit, so run `rustup target add {target}`, and build the program again"
        ));
    }
    assert!(status.success(), "the robot's library did not build");
    Ok(folder.join(target).join(built).join(file))
}
