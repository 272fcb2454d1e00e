//! Writes files in the games' XML dialect.

use std::fmt::Display;

use super::text::escape;

/// A `section` element in the making.
#[derive(Clone)]
pub struct Section {
    name: String,
    lines: Vec<String>,
}

impl Section {
    pub fn new(name: impl Display) -> Section {
        Section { name: escape(&name.to_string()), lines: Vec::new() }
    }

    pub fn text(self, key: &str, value: &str) -> Section {
        self.line(format!("<attstr name=\"{}\" val=\"{}\"/>", escape(key), escape(value)))
    }

    pub fn number(self, key: &str, value: impl Display) -> Section {
        let value = escape(&value.to_string());
        self.line(format!("<attnum name=\"{}\" val=\"{value}\"/>", escape(key)))
    }

    pub fn with(mut self, child: Section) -> Section {
        self.lines.push(format!("<section name=\"{}\">", child.name));
        self.lines.extend(child.lines.iter().map(|line| format!("  {line}")));
        self.line("</section>".to_owned())
    }

    pub fn with_all(self, children: impl IntoIterator<Item = Section>) -> Section {
        children.into_iter().fold(self, Section::with)
    }

    /// A whole file, with this as its `params` element. The prologue, which is empty or whole lines,
    /// stands before that.
    pub fn into_file_after(self, prologue: &str, version: &str) -> Vec<u8> {
        let body: String = self.lines.iter().map(|line| format!("  {line}\n")).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{prologue}\
             <params name=\"{}\" version=\"{version}\">\n{body}</params>\n",
            self.name
        )
        .into_bytes()
    }

    fn line(mut self, line: String) -> Section {
        self.lines.push(line);
        self
    }
}

#[cfg(feature = "cli")]
impl Section {
    /// The unit may be empty.
    pub fn quantity(self, key: &str, value: impl Display, unit: &str) -> Section {
        if unit.is_empty() {
            return self.number(key, value);
        }
        self.line(format!("<attnum name=\"{key}\" unit=\"{unit}\" val=\"{value}\"/>"))
    }

    pub fn ranged(self, key: &str, value: f32, range: std::ops::RangeInclusive<f32>) -> Section {
        let (min, max) = range.into_inner();
        self.line(format!("<attnum name=\"{key}\" min=\"{min}\" max=\"{max}\" val=\"{value}\"/>"))
    }

    /// The text is the program's own, and holds no `--`.
    pub fn comment(self, text: &str) -> Section {
        self.line(format!("<!-- {text} -->"))
    }

    /// Turns the attribute that was added last into a comment.
    pub fn commented_out(mut self) -> Section {
        let last = self.lines.pop().unwrap_or_default();
        self.comment(&last)
    }

    pub fn into_file(self, version: &str) -> Vec<u8> {
        self.into_file_after("", version)
    }
}
