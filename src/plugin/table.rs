//! The layout tables: those that are built in, and one that may lie beside the library.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::bindings::{ABSENT, Layout};
use super::os;
use crate::input;
use crate::race::Game;

/// The name of the table beside the library.
pub const FILE: &str = "layout.txt";
/// The first line of that file, which goes on with the CRC-32 of the other lines.
const HEADING: &str = "# unstuck layout 1";
const MOST_BYTES: usize = 1 << 20;

/// The row that says how wide a table's pointers are, and by whose rules its fields are aligned.
const ABI_ROW: &str = "abi";
/// That of a table from before there was such a row.
const FIRST_ABI: &str = "lp64";
pub const OWN_ABI: &str = match (cfg!(windows), size_of::<usize>()) {
    (true, 4) => "win32",
    (true, _) => "win64",
    (false, 4) => "ilp32",
    (false, _) => "lp64",
};

/// Tables that earlier releases stored lack these, and the robot can race without them.
const LATER_ROWS: [&str; 3] = ["car_driver", "car_model", "car_driver_kind"];

include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

pub struct Release {
    /// The name of its built-in table, or "measured".
    pub name: &'static str,
    pub layout: Layout,
}

/// A table that was measured for this game comes first.
static RELEASES: LazyLock<Vec<Release>> = LazyLock::new(|| {
    let built_in = BUILT_IN.iter().filter(|(_, rows)| abi_of(rows) == OWN_ABI);
    let built_in = built_in.filter_map(|(name, rows)| Release::parse(name, rows).ok());
    beside_the_library().into_iter().chain(built_in).collect()
});

/// The releases of a game that the robot has a table for.
pub fn known_releases(game: Game) -> impl Iterator<Item = &'static Release> {
    RELEASES.iter().filter(move |release| release.game() == game)
}

/// The probe's rows as a file. Its checksum keeps a damaged or edited table from being trusted.
pub fn seal(rows: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(rows.as_bytes());
    format!("{HEADING} {:08x}\n{rows}", crc.sum())
}

fn beside_the_library() -> Option<Release> {
    let file = Some(os::own_library()?.with_file_name(FILE)).filter(|file| file.exists())?;
    let bytes = input::read(&file, MOST_BYTES).map_err(|error| error.to_string());
    let release = bytes.and_then(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        let (release, abi) = (Release::unseal(&text)?, abi_of(&text));
        (abi == OWN_ABI).then_some(release).ok_or(format!("it is for {abi}, and not {OWN_ABI}"))
    });
    release.inspect_err(|cause| log::warn!("{} is not used: {cause}", file.display())).ok()
}

impl Release {
    pub fn game(&self) -> Game {
        if self.layout.speed_dreams == 0 { Game::Torcs } else { Game::SpeedDreams }
    }

    /// Reads what [`seal`] wrote.
    pub fn unseal(text: &str) -> Result<Release, String> {
        let rows = text.split_once('\n').unwrap_or_default().1;
        if seal(rows) != text {
            return Err("it is not as `unstuck install` measured it".to_owned());
        }
        let stored = rows_of(rows);
        let is_same = |known: &str| {
            let mut known = rows_of(known);
            known.retain(|row, _| stored.contains_key(row) || !LATER_ROWS.contains(row));
            known == stored
        };
        let known = BUILT_IN.iter().find(|(_, known)| is_same(known));
        let (name, rows) = known.copied().unwrap_or(("measured", rows));
        Release::parse(name, rows)
    }

    fn parse(name: &'static str, text: &str) -> Result<Release, String> {
        let rows = rows_of(text);
        let row = |row: &str| {
            let number = rows.get(row).and_then(|number| number.parse().ok());
            let number = number.or(LATER_ROWS.contains(&row).then_some(ABSENT));
            number.ok_or_else(|| format!("it has no row {row}; `unstuck install` measures anew"))
        };
        Ok(Release { name, layout: layout_from(row)? })
    }
}

fn abi_of(text: &str) -> &str {
    rows_of(text)[ABI_ROW]
}

fn rows_of(text: &str) -> HashMap<&str, &str> {
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    [(ABI_ROW, FIRST_ABI)].into_iter().chain(rows.filter_map(|it| it.split_once(' '))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_table_is_whole_and_unlike_the_others() {
        for (name, rows) in BUILT_IN {
            assert_eq!(Release::unseal(&seal(rows)).map(|release| release.name), Ok(*name));
        }
    }
}
