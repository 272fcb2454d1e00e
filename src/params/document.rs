use std::path::{Path, PathBuf};

use roxmltree::{Node, ParsingOptions};

use super::{Problem, Unit, text};

/// A parsed file, in file order and with its values as they were typed.
#[derive(Clone, Debug)]
pub struct Document {
    pub file: PathBuf,
    /// The `version` of the `params` element.
    pub version: Option<String>,
    pub root: Section,
}

/// A `section` element, or the `params` element that holds them all.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub name: String,
    pub line: u32,
    pub attributes: Vec<Attribute>,
    pub sections: Vec<Section>,
}

/// An `attnum` or `attstr` element.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub line: u32,
    pub kind: Kind,
    pub value: String,
    pub unit: Option<String>,
    pub min: Option<String>,
    pub max: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Text,
}

impl Document {
    pub fn read(file: &Path) -> Result<Document, Problem> {
        let bytes = std::fs::read(file).map_err(|error| Problem::in_file(file, error))?;
        Document::parse(&bytes, file)
    }

    /// `file` names the source in messages.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Document, Problem> {
        let text = text::decode(bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let xml = roxmltree::Document::parse_with_options(&text, options)
            .map_err(|error| Problem::at(file, error.pos().row, error))?;
        let reader =
            Reader { file, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
        let root = xml.root_element();
        if !root.has_tag_name("params") {
            return Err(reader.problem(root, "the outermost element must be <params>"));
        }
        let version = root.attribute("version").map(str::to_owned);
        Ok(Document { file: file.to_owned(), version, root: reader.section(root, String::new())? })
    }
}

impl Section {
    /// The section at a path such as `Gearbox/gears/1`.
    pub fn section(&self, path: &str) -> Option<&Section> {
        path.split('/')
            .try_fold(self, |parent, name| parent.sections.iter().find(|child| child.name == name))
    }

    /// The first attribute of that name, which is the one that the games use.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Every attribute in and below this section, each with the path of its own section.
    pub fn flatten(&self) -> Vec<(String, &Attribute)> {
        let mut found: Vec<_> =
            self.attributes.iter().map(|attribute| (String::new(), attribute)).collect();
        for child in &self.sections {
            found.extend(child.flatten().into_iter().map(|(path, attribute)| {
                (
                    if path.is_empty() {
                        child.name.clone()
                    } else {
                        format!("{}/{path}", child.name)
                    },
                    attribute,
                )
            }));
        }
        found
    }
}

impl Attribute {
    /// One of its numbers in SI, read as leniently as the games do.
    pub fn as_the_games_read(&self, number: &str) -> f32 {
        let number = number.trim();
        let value = match number.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).map_or(0.0, |value| value as f64),
            None => (1..=number.len())
                .rev()
                .find_map(|end| number.get(..end)?.parse().ok())
                .unwrap_or(0.0),
        };
        (value * Unit::parse(self.unit.as_deref().unwrap_or("")).in_si) as f32
    }

    /// Its value in SI, which must be a well-formed number in a unit like `expected`.
    /// As in the games, a number without a unit is in SI already.
    pub fn quantity(&self, expected: &str) -> Result<f32, String> {
        let (name, text) = (&self.name, self.value.trim());
        if self.kind == Kind::Text {
            return Err(format!("\"{name}\" is a number: write <attnum>, not <attstr>"));
        }
        let Some(value) = text.parse::<f64>().ok().filter(|value| value.is_finite()) else {
            let hint = if text.contains(',') {
                "; write a decimal point, and no thousands separator"
            } else {
                ""
            };
            return Err(format!("\"{name}\" is \"{text}\", which is not a number{hint}"));
        };
        let written = self.unit.as_deref().unwrap_or("").trim();
        let unit = Unit::parse(written);
        if !written.is_empty() && unit.dimension != Unit::parse(expected).dimension {
            let wanted = if expected.is_empty() {
                "no unit".to_owned()
            } else {
                format!("a unit like \"{expected}\"")
            };
            return Err(format!("\"{name}\" is given in \"{written}\", but takes {wanted}"));
        }
        Ok((value * unit.in_si) as f32)
    }
}

struct Reader<'a> {
    file: &'a Path,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, node: Node) -> u32 {
        self.line_ends.partition_point(|&end| end < node.range().start) as u32 + 1
    }

    fn problem(&self, node: Node, cause: impl std::fmt::Display) -> Problem {
        Problem::at(self.file, self.line(node), cause)
    }

    fn required(&self, node: Node, name: &str) -> Result<String, Problem> {
        let missing =
            || self.problem(node, format!("<{}> has no \"{name}\"", node.tag_name().name()));
        node.attribute(name).map(str::to_owned).ok_or_else(missing)
    }

    fn section(&self, node: Node, name: String) -> Result<Section, Problem> {
        let mut section = Section { name, line: self.line(node), ..Section::default() };
        for child in node.children().filter(Node::is_element) {
            match child.tag_name().name() {
                "section" => {
                    section.sections.push(self.section(child, self.required(child, "name")?)?)
                }
                "attnum" => section.attributes.push(self.attribute(child, Kind::Number)?),
                "attstr" => section.attributes.push(self.attribute(child, Kind::Text)?),
                other => {
                    return Err(self.problem(
                        child,
                        format!("<{other}> is none of section, attnum and attstr"),
                    ));
                }
            }
        }
        Ok(section)
    }

    fn attribute(&self, node: Node, kind: Kind) -> Result<Attribute, Problem> {
        let optional = |name| node.attribute(name).map(str::to_owned);
        Ok(Attribute {
            name: self.required(node, "name")?,
            line: self.line(node),
            kind,
            value: self.required(node, "val")?,
            unit: optional("unit"),
            min: optional("min"),
            max: optional("max"),
        })
    }
}
