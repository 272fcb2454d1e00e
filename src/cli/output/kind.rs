//! Which of the program's outputs a file is, so that only its like replaces it.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use flate2::Crc;
use flate2::read::GzDecoder;

use super::rows;

const SEAL: &str = "Written by unstuck ";
const PNG: &[u8] = b"\x89PNG";
/// The empty chunk that ends a PNG.
const PNG_END_BYTES: usize = 12;
const LIBRARIES: [&[u8]; 2] = [b"\x7fELF", b"MZ\x90\0"];
/// Several times the largest page. Only telemetry is longer.
const MOST_BYTES: u64 = 64 << 20;

/// A page, picture or XML file with a comment that names the command, and holds a checksum by which
/// a later edit shows.
pub fn sealed(command: &str, contents: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut contents = contents.into();
    let place = place_of_seal(&contents);
    contents.splice(place..place, seal(command, &contents));
    contents
}

/// The same for an output whose default name several inputs share. It replaces only what was made
/// from the same file.
pub fn sealed_from(command: &str, input: &Path, contents: Vec<u8>) -> Vec<u8> {
    let input = input.canonicalize().unwrap_or_else(|_| input.to_owned());
    let mark = crc(input.as_os_str().as_encoded_bytes());
    sealed(&format!("{command} from input {mark:08x}"), contents)
}

/// Whether nothing but an earlier output of the same kind is lost if `new` takes the place of `old`.
pub fn may_replace(old: &Path, new: &Path) -> io::Result<bool> {
    if let Some(old) = rows::telemetry_kind(old) {
        return Ok(Some(old) == rows::telemetry_kind(new));
    }
    let (old, new) = (beginning(old)?, beginning(new)?);
    let is_copy = old == new && (old.len() as u64) < MOST_BYTES;
    Ok(old.is_empty() || is_copy || kind(&old).is_some_and(|old| Some(old) == kind(&new)))
}

/// Whether a file is as a command wrote it.
pub fn is_sealed_by(command: &str, file: &Path) -> bool {
    let kind = beginning(file).ok().and_then(|contents| sealed_kind(&contents));
    kind.is_some_and(|kind| kind.starts_with(command.as_bytes()))
}

fn beginning(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// What all outputs of one kind have in common.
fn kind(contents: &[u8]) -> Option<Vec<u8>> {
    if contents.starts_with(b"# unstuck ") {
        return Some(rows::all_but_numbers(contents));
    }
    let library = LIBRARIES.into_iter().find(|magic| contents.starts_with(magic));
    library.map(Vec::from).or_else(|| recorded_format(contents)).or_else(|| sealed_kind(contents))
}

fn recorded_format(contents: &[u8]) -> Option<Vec<u8>> {
    let json = io::BufReader::new(GzDecoder::new(contents).take(100));
    json.split(b',').next()?.ok().filter(|field| field.starts_with(br#"{"format":"unstuck "#))
}

/// The command, and the bytes that tell a page from a picture or a tuning file.
fn sealed_kind(contents: &[u8]) -> Option<Vec<u8>> {
    let (before, after) = contents.split_at(place_of_seal(contents));
    let words = String::from_utf8_lossy(&before[before.len().saturating_sub(100)..]);
    let (command, _) = words.rsplit_once(SEAL)?.1.split_once(',')?;
    let start = before.len().checked_sub(seal(command, contents).len())?;
    let is_intact = seal(command, &[&before[..start], after].concat()) == before[start..];
    is_intact.then(|| [command.as_bytes(), after].concat())
}

/// Before the last chunk or tag.
fn place_of_seal(contents: &[u8]) -> usize {
    if contents.starts_with(PNG) {
        contents.len().saturating_sub(PNG_END_BYTES)
    } else {
        contents.iter().rposition(|&byte| byte == b'<').unwrap_or(0)
    }
}

fn seal(command: &str, contents: &[u8]) -> Vec<u8> {
    let text =
        format!("{SEAL}{command}, checksum {:08x}", crc(&[command.as_bytes(), contents].concat()));
    if !contents.starts_with(PNG) {
        return format!("<!-- {text} -->\n").into_bytes();
    }
    let data = format!("Comment\0{text}");
    let chunk = format!("tEXt{data}").into_bytes();
    [&(data.len() as u32).to_be_bytes(), &chunk[..], &crc(&chunk).to_be_bytes()].concat()
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

#[cfg(test)]
mod tests {
    use resvg::tiny_skia::Pixmap;

    use super::*;

    #[test]
    fn a_seal_tells_command_and_format_until_any_byte_changes() {
        let png = Pixmap::new(2, 2).unwrap().encode_png().unwrap();
        let map = kind(&sealed("plan", "<svg>a</svg>"));
        assert!(map.is_some() && map == kind(&sealed("plan", "<svg>other</svg>")));
        for other in [sealed("sim", "<svg>a</svg>"), sealed("plan", "<html>a</html>")] {
            assert!(kind(&other).is_some() && kind(&other) != map);
        }
        for whole in [sealed("plan", "<svg>a</svg>"), sealed("plan", png.clone())] {
            assert!(kind(&whole).is_some());
            for index in 0..whole.len() {
                let mut edited = whole.clone();
                edited[index] ^= 1;
                assert_eq!((kind(&edited), kind(&whole[..index])), (None, None), "{index}");
            }
        }
        assert!(Pixmap::decode_png(&sealed("plan", png)).is_ok());
    }
}
