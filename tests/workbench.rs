//! The program's offline commands, as an author uses them.

#![cfg(feature = "cli")]

mod common;

mod workbench {
    mod check;
    mod circuits;
    pub mod examples;
    mod explain;
    mod faulty;
    mod flags;
    mod manual;
    mod outputs;
    mod plan;
    mod report;
    mod sim;
    mod tune;
}

use workbench::examples;

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A folder to work in, which holds the odd tracks.
fn workshop() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["dirt.xml", "hairpins.xml", "hilly.xml", "narrow.xml"] {
        let source = common::repository("track-data/odd").join(name);
        std::fs::copy(source, folder.path().join(name)).unwrap();
    }
    folder
}

fn unstuck_in(folder: &TempDir, arguments: &str) -> Command {
    let mut command = common::unstuck(arguments);
    command.current_dir(folder);
    command
}

fn read(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap()
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}
