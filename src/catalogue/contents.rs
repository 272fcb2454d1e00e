//! The tracks, cars and robots in a game's folders.

use std::path::{Path, PathBuf};

/// A track or a car.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// Its XML file.
    pub file: PathBuf,
}

impl Item {
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Of a track: the name of the folder that holds its own.
    pub fn category(&self) -> String {
        let above = self.folder().parent().and_then(Path::file_name);
        above.unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// The tracks in these data folders, sorted by name. Of two with one name, the first counts.
pub fn tracks_in(roots: &[PathBuf]) -> Vec<Item> {
    let categories = roots.iter().flat_map(|root| {
        let folder = root.join("tracks");
        names_in(&folder).into_iter().map(move |category| folder.join(category))
    });
    items_in(categories)
}

/// Likewise the cars, wherever either game keeps them.
pub fn cars_in(roots: &[PathBuf]) -> Vec<Item> {
    items_in(roots.iter().flat_map(|root| ["cars", "cars/models"].map(|it| root.join(it))))
}

fn items_in(folders: impl Iterator<Item = PathBuf>) -> Vec<Item> {
    let mut items: Vec<Item> = folders.flat_map(|folder| modules_in(&folder, "xml")).collect();
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items.dedup_by(|a, b| a.name == b.name);
    items
}

/// Each `NAME/NAME.extension` that a folder holds.
pub fn modules_in(folder: &Path, extension: &str) -> Vec<Item> {
    let item = |name| Item { file: folder.join(&name).join(format!("{name}.{extension}")), name };
    names_in(folder).into_iter().map(item).filter(|it| it.file.is_file()).collect()
}

/// The sorted names of what a folder holds.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The end of a message about an unknown name, which offers the few that are most like it.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_OFFERED: usize = 4;
    const GOOD_LIKENESS: f64 = 0.5;
    let wrong = wrong.to_lowercase();
    let likeness = |name: &str| {
        let (name, is_telling) = (name.to_lowercase(), wrong.len() > 2);
        let is_part = is_telling && name.contains(&wrong);
        strsim::normalized_damerau_levenshtein(&wrong, &name) + f64::from(is_part) * GOOD_LIKENESS
    };
    let mut ranked: Vec<(f64, &str)> = known.into_iter().map(|it| (likeness(it), it)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.dedup();
    let has_good = ranked.first().is_some_and(|best| best.0 >= GOOD_LIKENESS);
    let offered = ranked.iter().take(MOST_OFFERED).filter(|it| !has_good || it.0 >= GOOD_LIKENESS);
    let offered = offered.map(|it| it.1).collect::<Vec<_>>().join("\" or \"");
    let question =
        if ranked.is_empty() { String::new() } else { format!(" did you mean \"{offered}\"?") };
    format!(";{question} `unstuck list` shows what there is")
}
