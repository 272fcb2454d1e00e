//! Lists the built-in tracks and cars.

use std::fs;
use std::path::Path;

pub fn list(out: &Path) {
    let code = [
        ("TRACKS", "track-data/tracks"),
        ("CARS", "track-data/cars"),
        ("SPEED_DREAMS_TRACKS", "track-data/speed-dreams/tracks"),
        ("SPEED_DREAMS_CARS", "track-data/speed-dreams/cars"),
    ]
    .map(|(constant, folder)| table(constant, folder))
    .concat();
    fs::write(out.join("builtin.rs"), code).expect("OUT_DIR is writable");
}

fn table(constant: &str, folder: &str) -> String {
    let rows: String = crate::files_in(folder, ".json.gz")
        .iter()
        .map(|(name, path)| format!("    ({name:?}, include_bytes!({path:?})),\n"))
        .collect();
    format!(
        "/// The recordings in `{folder}`, sorted by name.\n\
         pub static {constant}: &[(&str, &[u8])] = &[\n{rows}];\n"
    )
}
