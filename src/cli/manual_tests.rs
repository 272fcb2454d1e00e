//! Every command in the README and the manual is one that the program takes. `tests/workbench` runs
//! the examples.

#[path = "../../tests/workbench/examples.rs"]
mod examples;

use std::path::Path;

use clap::Parser;

use super::Cli;

#[test]
fn every_command_that_is_shown_is_understood() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        root.join("docs").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|it| it == "md"));
    pages.push(root.join("README.md"));
    let texts = pages.iter().map(|page| std::fs::read_to_string(page).unwrap());
    let commands: Vec<_> = texts.flat_map(|text| examples::commands(&text)).collect();
    assert!(commands.len() > 30, "{commands:?}");
    for words in commands {
        let parsed = Cli::try_parse_from(["unstuck".to_owned()].iter().chain(&words));
        parsed.unwrap_or_else(|mistake| panic!("{}\n{mistake}", words.join(" ")));
    }
}
