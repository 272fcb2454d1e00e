//! Lists the layout tables, and measures one more if `UNSTUCK_HEADERS` is set.

use std::fs;
use std::path::{Path, PathBuf};

#[path = "../src/cli/layout/probe.rs"]
mod probe;

pub fn collect(out: &Path) {
    let mut tables = crate::files_in("include/layouts", ".txt");
    if let Some(headers) = crate::setting("UNSTUCK_HEADERS").filter(|path| !path.is_empty()) {
        tables.insert(0, ("measured".to_owned(), measure(Path::new(&headers), out)));
    }
    let list: String = tables
        .iter()
        .map(|(name, path)| format!("({name:?}, include_str!({path:?})),\n"))
        .collect();
    // Every table has every row, and the compiler holds these names against the bindings.
    let first = fs::read_to_string(&tables[0].1).expect("a table is readable");
    let rows = first.lines().filter(|line| !line.starts_with('#') && !line.starts_with("abi "));
    let fields: String = rows
        .filter_map(|line| line.split_once(' '))
        .map(|(field, _)| format!("{field}: From::from(row({field:?})?),\n"))
        .collect();
    let code = format!(
        "const BUILT_IN: &[(&str, &str)] = &[\n{list}];\n\n\
         #[expect(clippy::useless_conversion, reason = \"some rows are plain sizes\")]\n\
         fn layout_from(row: impl Fn(&str) -> Result<i32, String>) -> Result<Layout, String> {{\n\
         Ok(Layout {{\n{fields}}})\n}}\n"
    );
    fs::write(out.join("layouts.rs"), code).expect("OUT_DIR is writable");
}

fn measure(headers: &Path, out: &Path) -> PathBuf {
    let compiler = cc::Build::new().cpp(true).get_compiler().to_command();
    let rows = probe::measure(headers, compiler, &out.join("probe"));
    let rows = rows.unwrap_or_else(|cause| panic!("UNSTUCK_HEADERS: {cause}"));
    let table = out.join("measured.txt");
    fs::write(&table, rows).expect("OUT_DIR is writable");
    if cfg!(feature = "cli") {
        println!("cargo::warning=measured the game's layout into {}", table.display());
    }
    table
}
