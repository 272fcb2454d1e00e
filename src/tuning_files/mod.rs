//! Tuning on disk: which files apply, and the `default.xml` that is made from the declarations.

use std::path::{Path, PathBuf};

use crate::car::Car;
use crate::driver::Tuning;
use crate::params::{Document, Problem, Section};

/// The file that holds what `install`'s options have set. Users edit the others.
#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
pub const INSTALLED: &str = "installed.xml";

/// One file that applies to a race.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub file: PathBuf,
    /// A slot's pace, `slower` and margin come on top of those below, where any other's replace them.
    pub is_slot: bool,
}

/// The files that exist for a car, track and slot, lowest layer first. `folders` are the robot's
/// folders, the installed one before the user's; `slot` is the name of the slot's folder in them.
#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
pub fn layers(folders: &[PathBuf], car: &str, track: &str, slot: &str) -> Vec<Layer> {
    let names = [
        (PathBuf::from("default.xml"), false),
        (PathBuf::from(INSTALLED), false),
        (Path::new(car).join("default.xml"), false),
        (Path::new(car).join(format!("{track}.xml")), false),
        (Path::new(slot).join("default.xml"), true),
    ];
    let mut found: Vec<Layer> = Vec::new();
    for (name, is_slot) in names {
        let mut files: Vec<PathBuf> =
            folders.iter().map(|folder| folder.join(&name)).filter(|file| file.exists()).collect();
        // One folder is often a link to the other.
        files.dedup_by_key(|file| file.canonicalize().unwrap_or_else(|_| file.clone()));
        found.extend(files.into_iter().map(|file| Layer { file, is_slot }));
    }
    found
}

/// The built-in tuning with the layers laid over it, and all that was wrong with them.
#[cfg(feature = "sim")]
pub fn load(layers: &[Layer], car: &Car) -> (Tuning, Vec<Problem>) {
    let (tuning, _, problems) = load_apart(layers, car, None);
    (tuning, problems)
}

/// The same, where the sections of one name are someone else's to read. It gives those too.
pub fn load_apart(
    layers: &[Layer],
    car: &Car,
    apart: Option<&str>,
) -> (Tuning, Vec<Section>, Vec<Problem>) {
    let mut tuning = Tuning::default();
    let (mut sections, mut problems) = (Vec::new(), Vec::new());
    let mut lay = |tuning: &mut Tuning, is_slot: bool| {
        let character_below = tuning.character.clone();
        for Layer { file, .. } in layers.iter().filter(|layer| layer.is_slot == is_slot) {
            log::info!("reading {}", file.display());
            match Document::read(file) {
                Ok(mut document) => {
                    let is_apart = |section: &mut Section| Some(section.name.as_str()) == apart;
                    sections.extend(document.root.sections.extract_if(.., is_apart));
                    if is_slot && sets_speed(&document) {
                        (tuning.driver.pace, tuning.driver.slower) = (1.0, 0.0);
                        tuning.character = character_below.clone();
                    }
                    problems.extend(tuning.apply(&document, Some(car)));
                }
                Err(problem) => problems.push(problem),
            }
        }
    };
    lay(&mut tuning, false);
    let below = tuning.driver.clone();
    (tuning.driver.pace, tuning.driver.slower, tuning.driver.margin) = (1.0, 0.0, 0.0);
    lay(&mut tuning, true);
    tuning.driver.pace *= below.pace;
    tuning.driver.slower += below.slower * (1.0 + tuning.driver.slower);
    tuning.driver.margin += below.margin;
    (tuning, sections, problems)
}

/// Whether a file says how quick a driver is. A user's file for a slot then replaces the installed
/// one's figure and character, whichever key each uses: earlier releases installed a `pace`.
fn sets_speed(document: &Document) -> bool {
    let faulty: Vec<_> = Tuning::default().apply(document, None).iter().map(|it| it.line).collect();
    let driver =
        document.root.section("Driver").filter(|_| !faulty.contains(&Some(document.root.line)));
    let mut given =
        ["pace", "slower", "lap time"].into_iter().filter_map(|key| driver?.attribute(key));
    given.any(|it| !faulty.contains(&Some(it.line)))
}

/// The built-in tuning with a user's file laid over it, in which anything wrong is an error.
#[cfg(feature = "sim")]
pub fn load_strictly(file: Option<&Path>, car: &Car) -> anyhow::Result<Tuning> {
    let layer = file.map(|file| Layer { file: file.to_owned(), is_slot: false });
    let (tuning, problems) = load(layer.as_slice(), car);
    if !problems.is_empty() {
        anyhow::bail!(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
    }
    Ok(tuning)
}

/// The installed `default.xml`. It shows every constant as a comment, so that whoever sets one
/// still gets a later release's defaults for the others.
#[cfg(feature = "cli")]
pub fn default_xml() -> String {
    use crate::driver::{FORMAT_VERSION, MATCH};
    use crate::params::xml::Section;

    const PROLOGUE: &str = "\
<!-- Every constant of the unstuck driver, at its default. To set one, take its attnum out of
     the comment. CAR/default.xml, CAR/TRACK.xml and SLOT/default.xml in this folder are laid
     over this file, and need only hold what differs. -->
";
    let mut file = Section::new(crate::MODULE);
    for keys in Tuning::keys().chunk_by(|a, b| a.section == b.section) {
        let mut section = Section::new(keys[0].section);
        if keys[0].section == MATCH.0 {
            section = section
                .comment("It matches this driver's pace: human, or a name from the race's list.")
                .text(MATCH.1, "human")
                .commented_out();
        }
        for key in keys {
            let (least, most) = (key.range.start(), key.range.end());
            section = section
                .comment(&format!("{} From {least} to {most}.", key.effect))
                .quantity(key.name, key.default, key.unit)
                .commented_out();
        }
        file = file.with(section);
    }
    String::from_utf8_lossy(&file.into_file_after(PROLOGUE, FORMAT_VERSION)).into_owned()
}

#[cfg(test)]
mod tests;
