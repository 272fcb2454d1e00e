//! What the tests of the built program share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program, with arguments that hold no spaces.
pub fn unstuck(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_unstuck"));
    command.args(arguments.split_whitespace()).env_remove("UNSTUCK_LOG");
    command
}

/// What a command wrote to its standard output and error.
pub struct Said {
    pub out: String,
    pub err: String,
}

pub trait Run {
    /// Runs it, and panics unless it ends with that status.
    fn exits(&mut self, status: i32) -> Said;
}

impl Run for Command {
    #[track_caller]
    fn exits(&mut self, expected: i32) -> Said {
        let Output { status, stdout, stderr } = self.output().expect("the command starts");
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(status.code(), Some(expected), "{self:?}\n{out}\n{err}");
        Said { out, err }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no \"{part}\" in:\n{text}");
}

/// Writes a file, and the folders that it lies in.
pub fn put(path: &Path, contents: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

/// A file in the games' dialect that holds one number.
pub fn one_number(section: &str, key: &str, unit: &str, value: &str) -> String {
    format!(
        "<params name=\"test\">\n<section name=\"{section}\">\n\
         <attnum name=\"{key}\" unit=\"{unit}\" val=\"{value}\"/>\n</section>\n</params>\n"
    )
}
