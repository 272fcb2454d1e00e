//! Turns the layout tables into Rust, and measures one more if `UNSTUCK_HEADERS` is set.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// One header from each folder that the games' `raceman.h` draws on, in an installed game or in
/// its source tree.
const HEADERS: [&str; 5] = ["raceman.h", "linalg_t.h", "tgf.h", "osspec.h", "portability.h"];

pub fn collect(out: &Path) {
    let mut tables = crate::files_in("include/layouts", ".txt");
    if let Some(headers) = crate::setting("UNSTUCK_HEADERS").filter(|path| !path.is_empty()) {
        tables.insert(0, ("measured".to_owned(), measure(Path::new(&headers), out)));
    }
    let rows: String = tables.iter().map(|(name, path)| to_rust(name, path)).collect();
    fs::write(out.join("layouts.rs"), format!("vec![\n{rows}]\n")).expect("OUT_DIR is writable");
}

fn to_rust(name: &str, table: &Path) -> String {
    let text = fs::read_to_string(table).unwrap_or_else(|e| panic!("{}: {e}", table.display()));
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let fields: String = rows
        .filter_map(|line| line.split_once(' '))
        .map(|(field, bytes)| format!("    {field}: From::from({bytes}),\n"))
        .collect();
    format!("Release {{ name: {name:?}, layout: Layout {{\n{fields}}} }},\n")
}

/// Compiles the probe against a game's headers, runs it and returns the table that it printed.
fn measure(headers: &Path, out: &Path) -> PathBuf {
    println!("cargo::rerun-if-changed=include");
    let mut folders = Vec::new();
    find_header_folders(headers, &mut folders);
    assert!(
        headers.is_absolute() && folders.iter().any(|folder| folder.join(HEADERS[0]).exists()),
        "UNSTUCK_HEADERS must be the absolute path of a game's source or installed headers, \
         but there is no raceman.h under {}",
        headers.display()
    );
    // The headers ask for `tmath/`, which in a source tree has another name.
    if let Some(maths) = folders.iter().find(|folder| folder.join(HEADERS[1]).exists()) {
        let _ = fs::remove_file(out.join("tmath"));
        symlink(maths, out.join("tmath")).expect("OUT_DIR is writable");
        folders.push(out.to_owned());
    }
    let (probe, table) = (out.join("probe"), out.join("measured.txt"));
    let mut build = cc::Build::new();
    build.cpp(true).std("gnu++17").opt_level(0).warnings(false).includes(&folders);
    let mut compiler = build.get_compiler().to_command();
    let compiled = compiler.arg("include/probe.cpp").arg("-o").arg(&probe).status();
    assert!(
        compiled.is_ok_and(|status| status.success()),
        "the layout probe did not compile; it needs a C++ compiler and PLIB's headers (libplib-dev)"
    );
    let printed = Command::new(&probe).output().expect("the probe can be run");
    assert!(printed.status.success(), "the layout probe failed");
    fs::write(&table, printed.stdout).expect("OUT_DIR is writable");
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        println!("cargo::warning=measured the game's layout into {}", table.display());
    }
    table
}

fn find_header_folders(folder: &Path, found: &mut Vec<PathBuf>) {
    if HEADERS.iter().any(|header| folder.join(header).exists()) {
        found.push(folder.to_owned());
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut children: Vec<_> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        // The source trees hold other versions of the same headers for Windows.
        .filter(|entry| entry.file_name() != "windows")
        .map(|entry| entry.path())
        .collect();
    children.sort();
    children.iter().for_each(|child| find_header_folders(child, found));
}
