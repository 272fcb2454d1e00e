//! The commands that the README and the manual show.

/// The program's arguments in each indented command of a text.
pub fn commands(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\\\n", " ");
    let starts = ["    unstuck ", "    cargo run -- "];
    let lines = text.lines().filter_map(|line| starts.iter().find_map(|it| line.strip_prefix(it)));
    lines.map(|line| words(line.split(" #").next().unwrap())).collect()
}

/// As a shell splits them. What is optional, in square brackets, is given.
fn words(line: &str) -> Vec<String> {
    let line = line.replace(['[', ']'], "");
    let pieces = line.split(['\'', '"']).enumerate().flat_map(|(index, piece)| {
        if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
    });
    pieces.map(str::to_owned).collect()
}
