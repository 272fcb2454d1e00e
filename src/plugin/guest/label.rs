//! The text in a guest's library that names it: `MARK VERSION ABI NAME`, and a zero. The program
//! finds it without loading the library, which may be for another ABI, and is not root's to run.

use crate::plugin::table::OWN_ABI;

const MARK: &str = "A robot for unstuck, of format";
/// Of all that passes between the library and the program.
const VERSION: &str = "1";
/// The games keep 31 bytes of a team's name, which is the robot's and more.
const LONGEST_NAME: usize = 20;
const BYTES: usize = 64;

pub const NAME_RULE: &str = "a robot's name has up to 20 small letters and digits, \
    begins with a letter, and is neither unstuck nor human";

/// What `robot!` puts into a library.
#[repr(transparent)]
pub struct Label([u8; BYTES]);

impl Label {
    /// A wrong name stops the build.
    pub const fn new(name: &str) -> Label {
        assert!(is_name(name), "{}", NAME_RULE);
        let words = [MARK, " ", VERSION, " ", OWN_ABI, " ", name];
        let (mut bytes, mut filled, mut index) = ([0; BYTES], 0, 0);
        while index < words.len() {
            let word = words[index].as_bytes();
            bytes.split_at_mut(filled).1.split_at_mut(word.len()).0.copy_from_slice(word);
            filled += word.len();
            index += 1;
        }
        Label(bytes)
    }
}

/// Whether it will do for a folder, a file and a symbol on every system. Speed Dreams 2.4 loads a robot
/// with an underscore in its name, but admits it to no race.
pub const fn is_name(name: &str) -> bool {
    let mut rest = name.as_bytes();
    if !matches!(rest, [b'a'..=b'z', ..]) || matches!(rest, b"unstuck" | b"human") {
        return false;
    }
    while let [b'a'..=b'z' | b'0'..=b'9', others @ ..] = rest {
        rest = others;
    }
    rest.is_empty() && name.len() <= LONGEST_NAME
}

/// The name in a library's label, if games of that ABI can load it.
#[cfg(feature = "cli")]
pub fn name_in(library: &[u8], games_abi: &str) -> Result<String, String> {
    const NO_LABEL: &str = "it is not a library that was built with `unstuck::robot!`";
    let start = library.windows(MARK.len()).position(|it| it == MARK.as_bytes()).ok_or(NO_LABEL)?;
    let rest = library[start + MARK.len()..].iter().take(BYTES).take_while(|&&byte| byte != 0);
    let text: String = rest.map(|&byte| char::from(byte)).collect();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [VERSION, abi, name] if is_name(name) && abi == games_abi => Ok(name.to_owned()),
        [VERSION, abi @ ("lp64" | "ilp32" | "win32" | "win64"), _] if abi != games_abi => {
            let remedy = match games_abi {
                "win32" => "; build it with `--target i686-pc-windows-gnu`, or `-msvc`",
                _ => "",
            };
            Err(format!("it is built for {abi}, and the games here for {games_abi}{remedy}"))
        }
        [version, ..] if version != VERSION && version.parse::<u32>().is_ok() => {
            Err(format!("it has format version {version}, and this release reads {VERSION}"))
        }
        _ => Err(NO_LABEL.to_owned()),
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn the_longest_name_is_found_among_other_bytes() {
        let name = "anameoftwentyletters";
        let library = [&b"\x7fELF\xff"[..], &Label::new(name).0, b"more"].concat();
        assert_eq!(name_in(&library, OWN_ABI).as_deref(), Ok(name));
    }

    #[test]
    fn a_label_that_will_not_do_is_refused_with_the_cause() {
        for (label, cause) in [
            ("1 win64 mine", "--target i686-pc-windows-gnu"),
            ("2 win32 mine", "format version 2"),
            ("1 win32 ../mine", "not a library"),
            ("1 win32 my_robot", "not a library"),
            ("1 win32 unstuck", "not a library"),
            ("", "not a library"),
        ] {
            let library = format!("A robot for unstuck, of format {label}\0");
            let error = name_in(library.as_bytes(), "win32").unwrap_err();
            assert!(error.contains(cause), "{label}: {error}");
        }
    }
}
