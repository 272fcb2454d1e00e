//! What tells our CSV files apart. Other programs read them, so they can carry no seal, and a
//! person's notes show only by breaking their pattern.

use std::path::Path;

use csv::StringRecord;

/// Telemetry's texts that change in a race.
const CHANGING: [&str; 3] = ["mode", "segment", "limited_by"];

/// The lines of a trace or a racing line that are no row of numbers: its headings, and any notes.
pub fn all_but_numbers(contents: &[u8]) -> Vec<u8> {
    let is_numbers = |line: &[u8]| line.iter().all(|byte| b"0123456789.,;e-+ \n".contains(byte));
    let lines = contents.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !is_numbers(line)).flatten().copied().collect()
}

/// What runs have in common that may replace each other: their columns, and either that one of our
/// drivers drove, or the same other driver. None for any other file, and for a run with notes in it.
pub fn telemetry_kind(file: &Path) -> Option<(StringRecord, Option<String>)> {
    let mut reader = csv::Reader::from_path(file).ok()?;
    let columns = reader.headers().ok()?.clone();
    let mut rows = reader.records();
    let first = rows.next()?.ok()?;
    let cell = |name: &str| first.get(columns.iter().position(|it| it == name)?);
    let other_driver = cell("mode")?.is_empty().then_some(cell("driver")?.to_owned());
    let is_number = |cell: &str| cell.parse::<f32>().is_ok();
    for row in rows {
        let row = row.ok()?;
        let mut cells = columns.iter().zip(first.iter().zip(&row));
        let keeps_pattern = cells.all(|(column, (first, cell))| {
            first == cell || CHANGING.contains(&column) || (is_number(first) && is_number(cell))
        });
        if !keeps_pattern {
            return None;
        }
    }
    Some((columns, other_driver))
}
