//! Compiles `include/probe.cpp` against a game's headers, and runs it. The build script uses this
//! file too, so it needs nothing but the standard library.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: [(&str, &str); 3] = [
    ("probe.cpp", include_str!("../../../include/probe.cpp")),
    ("host.h", include_str!("../../../include/host.h")),
    ("layout.h", include_str!("../../../include/layout.h")),
];
/// One header from each folder that the games' `raceman.h` draws on, in an installed game or in
/// its source tree.
const HEADERS: [&str; 6] =
    ["raceman.h", "linalg_t.h", "tgf.h", "osspec.h", "portability.h", "sgcompat.h"];
const OTHER_SYSTEM: &str = if cfg!(windows) { "linux" } else { "windows" };
/// How far below the folder that is named they may lie.
const MOST_DEPTH: usize = 6;

/// The table that the probe prints. `compiler` is for C++, and `work` a folder to build in.
pub fn measure(headers: &Path, mut compiler: Command, work: &Path) -> Result<String, String> {
    let mut folders = Vec::new();
    find_folders(headers, MOST_DEPTH, &mut folders);
    let holding = |header| folders.iter().find(|folder| folder.join(header).exists());
    if holding(HEADERS[0]).is_none() {
        return Err(format!(
            "{} is no game's headers or source: it has no raceman.h",
            headers.display()
        ));
    }
    lay_out(work, holding(HEADERS[1])).map_err(|error| format!("{}: {error}", work.display()))?;
    for folder in folders.iter().map(PathBuf::as_path).chain([work]) {
        compiler.arg("-I").arg(folder);
    }
    let probe = work.join("probe").with_extension(std::env::consts::EXE_EXTENSION);
    compiler.args(["-std=gnu++17", "-w", "-O0"]).arg(work.join(SOURCES[0].0)).arg("-o").arg(&probe);
    output_of(&mut compiler).map_err(|cause| {
        format!(
            "measuring {} takes a C++ compiler and PLIB's headers (g++ and libplib-dev): {cause}",
            headers.display()
        )
    })?;
    output_of(&mut Command::new(probe))
}

fn lay_out(work: &Path, maths: Option<&PathBuf>) -> std::io::Result<()> {
    // The headers ask for `tmath/`, which in a source tree has another name.
    fs::create_dir_all(work.join("tmath"))?;
    for entry in maths.into_iter().flat_map(fs::read_dir).flatten().flatten() {
        let forward = format!("#include \"{}\"\n", std::path::absolute(entry.path())?.display());
        fs::write(work.join("tmath").join(entry.file_name()), forward)?;
    }
    SOURCES.iter().try_for_each(|(name, text)| fs::write(work.join(name), text))
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let complaint = err.lines().find(|line| line.contains("error")).or(err.lines().next());
    let failure = || format!("{program} failed: {}", complaint.unwrap_or_default());
    output.status.success().then(|| out.replace('\r', "")).ok_or_else(failure)
}

fn find_folders(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    if HEADERS.iter().any(|header| folder.join(header).exists()) {
        found.push(folder.to_owned());
    }
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|_| depth > 0);
    let mut children: Vec<_> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        // The source trees hold other versions of the same headers for the other system, and TORCS's links to
        // them, which an archive may have turned into plain files.
        .filter(|entry| entry.file_name() != OTHER_SYSTEM && entry.file_name() != "export")
        .map(|entry| entry.path())
        .collect();
    children.sort();
    children.iter().for_each(|child| find_folders(child, depth - 1, found));
}
