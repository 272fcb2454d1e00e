//! The program for Windows, which `UNSTUCK_EXE` names, under a Wine of the tests' own.

mod install;
mod real;
mod serve;

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::common::{Run, repository};

/// It has letters that the games, in Wine's western code page, cannot spell.
const TEMPORARY: &str = "Пётр";

static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine");
    fs::create_dir_all(&home).unwrap();
    let stand_in = home.join(".wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !stand_in.exists() {
        wine_in(&home).args(["wineboot", "--init"]).exits(0);
        fs::create_dir_all(home.join(".wine/drive_c").join(TEMPORARY)).unwrap();
        let source = repository("tests/games/wine/bcryptprimitives.c");
        compile(&stand_in).args(["-shared", "-Wl,--kill-at"]).arg(source).exits(0);
        let set = ["reg", "add", r"HKCU\Environment", "/f", "/v", "TMP", "/d"];
        wine_in(&home).args(set).arg(format!(r"C:\{TEMPORARY}")).exits(0);
    }
    home
});

fn wine_in(home: &Path) -> Command {
    let is_root = home.metadata().unwrap().uid() == 0;
    let mut wine = Command::new("setpriv");
    // Root would write to any folder.
    wine.args(is_root.then_some("--bounding-set=-dac_override")).arg("wine");
    wine.env("HOME", home).env("WINEPREFIX", home.join(".wine")).env("WINEARCH", "win32");
    wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    wine.env("LC_ALL", "C.UTF-8").env_remove("DISPLAY").env_remove("UNSTUCK_LOG");
    wine
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut wine = wine_in(&HOME);
    wine.arg(program);
    wine
}

fn program() -> PathBuf {
    env::var_os("UNSTUCK_EXE").expect("UNSTUCK_EXE names unstuck.exe").into()
}

/// The program, with arguments that hold no spaces.
pub fn unstuck(arguments: &str) -> Command {
    let mut wine = command(program());
    wine.args(arguments.split_whitespace());
    wine
}

pub fn compile(output: &Path) -> Command {
    let mut cc = Command::new("i686-w64-mingw32-gcc");
    cc.args(["-Wall", "-o"]).arg(output);
    cc
}

fn drive_c(within: &str) -> PathBuf {
    HOME.join(".wine/drive_c").join(within)
}

/// Every file and folder within one, with each file's size and time.
fn inventory(folder: &Path) -> Vec<String> {
    let mut find = Command::new("find");
    find.arg(folder).args(["-type", "f", "-printf", r"%p %s %T@\n", "-o", "-print"]);
    let mut lines: Vec<_> = find.exits(0).out.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}
