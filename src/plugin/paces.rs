//! The paces that our drivers have matched, kept in the user's game folder. They serve where the
//! matched driver cannot be watched, as in qualifying, or has not been yet.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::params::Problem;
use crate::recording::Recorded;

const FILE: &str = "unstuck-paces.json.gz";
/// The oldest make room for more.
const MOST_PACES: usize = 1000;
const MOST_BYTES: usize = 1 << 20;

/// What a pace is remembered for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    /// The value of `match`, in small letters.
    pub rival: String,
    pub track: String,
    /// Our own.
    pub car: String,
}

/// The oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Paces(Vec<Pace>);

#[derive(Serialize, Deserialize)]
struct Pace {
    #[serde(flatten)]
    occasion: Occasion,
    /// The rival's best lap, as a multiple of ours in its class.
    pace: f32,
}

impl Recorded for Paces {
    const FORMAT: &str = "unstuck paces";
    const VERSION: u32 = 1;
}

/// The pace for that occasion; or else the rival's latest on that track, or on any.
pub fn recall(user_folder: &Path, wanted: &Occasion) -> Result<Option<f32>, Problem> {
    let Paces(mut paces) = read(&file(user_folder))?;
    paces.retain(|it| it.occasion.rival == wanted.rival && it.pace > 0.0 && it.pace.is_finite());
    let likeness = |it: &&Pace| (it.occasion.track == wanted.track, it.occasion.car == wanted.car);
    Ok(paces.iter().max_by_key(likeness).map(|it| it.pace))
}

/// A file that cannot be read, such as a later release's, is left as it is.
pub fn remember(user_folder: &Path, occasion: Occasion, pace: f32) -> Result<(), Problem> {
    let file = file(user_folder);
    let Paces(mut paces) = read(&file)?;
    paces.retain(|it| it.occasion != occasion);
    paces.push(Pace { occasion, pace });
    paces.drain(..paces.len().saturating_sub(MOST_PACES));
    let draft = file.with_extension("new");
    let written = Paces(paces).to_recording().and_then(|bytes| fs::write(&draft, bytes));
    written.and_then(|()| fs::rename(draft, &file)).map_err(|error| Problem::in_file(&file, error))
}

fn file(user_folder: &Path) -> PathBuf {
    user_folder.join(FILE)
}

fn read(file: &Path) -> Result<Paces, Problem> {
    match crate::input::read(file, MOST_BYTES) {
        Ok(bytes) => Paces::from_recording(&bytes, file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Paces::default()),
        Err(error) => Err(Problem::in_file(file, error)),
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    fn occasion(rival: &str, track: &str, car: &str) -> Occasion {
        Occasion { rival: rival.into(), track: track.into(), car: car.into() }
    }

    #[test]
    fn the_most_alike_and_then_the_latest_pace_is_recalled() {
        let folder = tempfile::tempdir().unwrap();
        let recalled = |track, car| recall(folder.path(), &occasion("human", track, car)).unwrap();
        assert_eq!(recalled("forza", "p406"), None);
        for (rival, track, car, pace) in [
            ("human", "forza", "p406", 1.5),
            ("human", "forza", "p406", 1.4),
            ("human", "forza", "buggy", 1.3),
            ("human", "spring", "buggy", 1.2),
            ("bt", "forza", "p406", 1.1),
        ] {
            remember(folder.path(), occasion(rival, track, car), pace).unwrap();
        }
        assert_eq!(recalled("forza", "p406"), Some(1.4));
        assert_eq!(recalled("forza", "155-DTM"), Some(1.3));
        assert_eq!(recalled("aalborg", "155-DTM"), Some(1.2));
    }

    #[test]
    fn the_first_version_is_read_and_a_later_one_is_left_alone() {
        let (folder, wanted) = (tempfile::tempdir().unwrap(), occasion("human", "forza", "p406"));
        let first = r#"{"format": "unstuck paces", "version": 1,
            "data": [{"rival": "human", "track": "forza", "car": "p406", "pace": 1.25}]}"#;
        fs::write(file(folder.path()), first).unwrap();
        assert_eq!(recall(folder.path(), &wanted), Ok(Some(1.25)));

        let later = first.replace("\"version\": 1", "\"version\": 2");
        fs::write(file(folder.path()), &later).unwrap();
        assert!(remember(folder.path(), wanted, 1.1).unwrap_err().cause.contains("version 2"));
        assert_eq!(fs::read_to_string(file(folder.path())).unwrap(), later);
    }
}
