//! Builds what the program carries: layout tables, recordings and the robot itself.

mod build {
    #[cfg(feature = "bindgen")]
    pub mod bindings;
    pub mod layouts;
    pub mod recordings;
    pub mod robot;
}

use std::env;
use std::path::PathBuf;

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    // The harness has entry points of its own, and no place in a library that players get.
    if cfg!(all(feature = "robot", feature = "harness")) {
        return println!("cargo::error=the feature `robot` needs `default-features = false`");
    }
    // Without a manifest, Windows would quietly divert a 32-bit program's writes to Program Files.
    if cfg!(feature = "cli") && env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let manifest = embed_manifest::new_manifest("unstuck");
        embed_manifest::embed_manifest(manifest).expect("OUT_DIR is writable");
    }
    #[cfg(feature = "bindgen")]
    build::bindings::regenerate();
    build::layouts::collect(&out);
    build::recordings::list(&out);
    // The tests in the real Speed Dreams are ignored unless this names an installation.
    println!("cargo::rustc-check-cfg=cfg(speed_dreams)");
    if setting("UNSTUCK_SPEED_DREAMS").is_some() {
        println!("cargo::rustc-cfg=speed_dreams");
    }
    println!("cargo::rustc-check-cfg=cfg(embedded_robot)");
    if setting("UNSTUCK_ROBOT").is_none_or(|it| !it.is_empty()) {
        println!("cargo::rustc-cfg=embedded_robot");
    }
    // The nested build leaves this feature out, which ends the recursion.
    if cfg!(feature = "cli") {
        build::robot::embed(&out);
    }
}

/// The files of a folder whose names end in `suffix`, sorted by the rest of the name.
fn files_in(folder: &str, suffix: &str) -> Vec<(String, PathBuf)> {
    println!("cargo::rerun-if-changed={folder}");
    let root = env::current_dir().expect("the package's folder exists");
    let entries = root.join(folder).read_dir().unwrap_or_else(|error| panic!("{folder}: {error}"));
    let named = entries.flatten().filter_map(|entry| {
        Some((entry.file_name().to_str()?.strip_suffix(suffix)?.to_owned(), entry.path()))
    });
    let mut files: Vec<_> = named.collect();
    files.sort();
    files
}

/// An environment variable that the build depends on.
fn setting(name: &str) -> Option<std::ffi::OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name)
}
