//! From a file's bytes to text, and from text to XML.

/// Decodes UTF-16 or UTF-8, and otherwise Latin-1, which the games' own files mix in.
pub fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Without a byte-order mark, the zero half of the first character tells.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            str::from_utf8(bytes)
                .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned)
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

/// A file's text with `\n` for its line ends and without its `<?xml …?>`, whose word on the
/// encoding is often wrong. Every line keeps its number.
pub fn prepare(bytes: &[u8]) -> String {
    let mut text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let declaration = text.trim_start().starts_with("<?xml ").then(|| text.find("?>")).flatten();
    if let Some(end) = declaration.map(|end| end + "?>".len()) {
        text.replace_range(..end, &"\n".repeat(text[..end].matches('\n').count()));
    }
    text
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
#[cfg(feature = "cli")]
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
