//! Lists of tracks and cars may have commas between them, and a file's name may hold one.

use std::ffi::OsString;
use std::path::Path;

const TRACK: &str = "--track";

/// The command line with each track as an argument of its own. A path that exists stays whole.
pub fn split_tracks(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut split, mut is_track) = (Vec::new(), false);
    for argument in arguments {
        let text = argument.to_str().unwrap_or("-");
        if let Some(list) = text.strip_prefix(TRACK).and_then(|rest| rest.strip_prefix('=')) {
            split.extend(items(list).iter().map(|track| format!("{TRACK}={track}").into()));
            is_track = false;
        } else if is_track && !text.starts_with('-') {
            split.extend(items(text).into_iter().map(OsString::from));
        } else {
            is_track = text == TRACK;
            split.push(argument);
        }
    }
    split
}

/// The names and files in a list.
pub fn items(list: &str) -> Vec<String> {
    let pieces: Vec<&str> = list.split(',').collect();
    let (mut rest, mut items) = (&pieces[..], Vec::new());
    while !rest.is_empty() {
        let is_path = |&count: &usize| Path::new(&rest[..count].join(",")).exists();
        let (item, after) = rest.split_at((2..=rest.len()).rfind(is_path).unwrap_or(1));
        items.push(item.join(","));
        rest = after;
    }
    items
}
