//! From a file's bytes to text, and from text to XML.

use std::borrow::Cow;
use std::path::Path;

use super::Problem;

/// UTF-8, or what a byte-order mark says. The games' own files mix in Latin-1, whose accented
/// letters become U+FFFD: they stand only in comments and names.
pub fn decode<'a>(bytes: &'a [u8], file: &Path) -> Result<Cow<'a, str>, Problem> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let cause = "it is no text, or UTF-16 with no byte-order mark; save it as UTF-8";
        return Err(Problem::in_file(file, cause));
    }
    Ok(text)
}

/// A file's text with `\n` for its line ends and without its `<?xml …?>`, whose word on the
/// encoding is often wrong. Every line keeps its number.
pub fn prepare(bytes: &[u8], file: &Path) -> Result<String, Problem> {
    let mut text = decode(bytes, file)?.replace("\r\n", "\n").replace('\r', "\n");
    let declaration = text.trim_start().starts_with("<?xml ").then(|| text.find("?>")).flatten();
    if let Some(end) = declaration.map(|end| end + "?>".len()) {
        text.replace_range(..end, &"\n".repeat(text[..end].matches('\n').count()));
    }
    Ok(text)
}

/// The start of a text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let line = text.lines().next().unwrap_or_default().trim_end();
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// Text that stays text in an XML or HTML element, or in a double-quoted attribute.
#[cfg(any(feature = "harness", feature = "robot", not(feature = "sim")))]
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
