//! From XML tokens to sections. It works on tokens, not on a tree, to stop at a limit before the
//! cost is paid, to skip what the games skip, and to name the file and line of included text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xmlparser::{ElementEnd, EntityDefinition, ExternalId, Token, Tokenizer};

use super::entities::{self, Entities, Entity};
use super::limits::{MOST_BYTES, MOST_DEPTH, MOST_ELEMENTS, MOST_NAME_BYTES, MOST_PROBLEMS};
use super::{Attribute, Document, Kind, Missing, Problem, Section, text};
use crate::input;

const XML_ATTRIBUTES: [&str; 7] = ["name", "val", "unit", "min", "max", "in", "version"];

impl Document {
    /// Reads a file that may include only others from its own folder.
    pub fn read(file: &Path) -> Result<Document, Problem> {
        Document::read_with_data(file, &[])?.complete(&[])
    }

    /// Reads a file that may also include others from the games' data folders.
    pub fn read_with_data(file: &Path, data_folders: &[PathBuf]) -> Result<Document, Problem> {
        let bytes = input::read(file, MOST_BYTES).map_err(|error| Problem::in_file(file, error))?;
        parse(&bytes, file, data_folders)
    }

    /// As [`Document::read`], for the contents of `file`.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Document, Problem> {
        parse(bytes, file, &[])?.complete(&[])
    }
}

fn parse(bytes: &[u8], file: &Path, data_folders: &[PathBuf]) -> Result<Document, Problem> {
    let mut parser = Parser {
        entities: Entities::new(file, data_folders),
        open: Vec::new(),
        elements: 0,
        root: None,
        version: None,
        oddities: Vec::new(),
        missing: Vec::new(),
    };
    parser.entities.spend(bytes.len()).map_err(|cause| Problem::in_file(file, cause))?;
    let text = text::prepare(bytes, file)?;
    parser.read(Tokenizer::from(text.as_str()), &mut Source::new(file.into(), &text, 1), 0)?;
    let Parser { root, version, oddities, missing, .. } = parser;
    let root = root.ok_or_else(|| Problem::in_file(file, "it holds no <params> element"))?;
    Ok(Document { file: file.to_owned(), version, root, oddities, missing })
}

struct Parser<'a> {
    entities: Entities<'a>,
    /// The elements that have begun and not ended, outermost first.
    open: Vec<Element>,
    elements: usize,
    root: Option<Section>,
    version: Option<String>,
    oddities: Vec<Problem>,
    missing: Vec<Missing>,
}

struct Element {
    tag: String,
    /// The values of [`XML_ATTRIBUTES`].
    values: [Option<String>; XML_ATTRIBUTES.len()],
    /// Its place, and what it holds so far.
    content: Section,
}

/// Text that is being read, and how far its lines have been counted.
struct Source<'a> {
    file: Arc<Path>,
    text: &'a str,
    counted: usize,
    line: u32,
}

impl<'a> Source<'a> {
    fn new(file: Arc<Path>, text: &'a str, line: u32) -> Source<'a> {
        Source { file, text, counted: 0, line }
    }

    fn advance_to(&mut self, offset: usize) {
        let passed = self.text.as_bytes().get(self.counted..offset).unwrap_or_default();
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.counted += passed.len();
    }

    fn problem(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::at(&self.file, self.line, cause)
    }
}

impl Parser<'_> {
    /// Reads a whole file, or what an entity stands for within `depth` others.
    fn read(
        &mut self,
        tokens: Tokenizer,
        source: &mut Source,
        depth: usize,
    ) -> Result<(), Problem> {
        let (outside, first_line) = (self.open.len(), source.line);
        for token in tokens {
            let token = token.map_err(|error| {
                let line = first_line + error.pos().row - 1;
                Problem::at(&source.file, line, format!("this is not well-formed XML: {error}"))
            })?;
            source.advance_to(token.span().start());
            match token {
                Token::Text { text } => self.read_text(text.as_str(), source, depth)?,
                Token::ElementEnd { end: ElementEnd::Close(_, tag), .. } => {
                    self.match_end(&tag, outside).map_err(|cause| source.problem(cause))?;
                    self.end()?;
                }
                Token::ElementEnd { end: ElementEnd::Empty, .. } => self.end()?,
                _ => self.take(token, source, depth).map_err(|cause| source.problem(cause))?,
            }
        }
        match self.open.get(outside..).and_then(<[Element]>::last) {
            Some(open) => Err(open.content.problem(format!("<{}> is never closed", open.tag))),
            None => Ok(()),
        }
    }

    fn take(&mut self, token: Token, source: &Source, depth: usize) -> Result<(), String> {
        match token {
            Token::EntityDeclaration { name, definition, .. } => {
                let entity = match definition {
                    EntityDefinition::EntityValue(text) => Entity::Text(text.as_str().into()),
                    EntityDefinition::ExternalId(
                        ExternalId::System(path) | ExternalId::Public(_, path),
                    ) => Entity::File(path.as_str().into()),
                };
                self.count_element().map(|()| self.entities.declare(&name, entity))
            }
            Token::ElementStart { local, .. } => self.begin(&local, source),
            Token::Attribute { local, value, .. } => {
                let value = self.entities.expand(&value, depth)?;
                self.set(&local, value)
            }
            _ => Ok(()),
        }
    }

    fn count_element(&mut self) -> Result<(), String> {
        self.elements += 1;
        if self.elements > MOST_ELEMENTS {
            return Err(format!("it has more than the limit of {MOST_ELEMENTS} elements"));
        }
        Ok(())
    }

    fn begin(&mut self, tag: &str, source: &Source) -> Result<(), String> {
        self.count_element()?;
        if self.open.len() >= MOST_DEPTH {
            return Err(format!("elements are nested deeper than the limit of {MOST_DEPTH}"));
        }
        let allowed: &[&str] = match self.open.last().map(|parent| parent.tag.as_str()) {
            None => &["params"],
            Some("params" | "section") => &["section", "attnum", "attstr"],
            Some(parent) => return Err(format!("the <{parent}> before <{tag}> must end in />")),
        };
        if !allowed.contains(&tag) {
            return Err(format!("<{tag}> stands where <{}> is expected", allowed.join("> or <")));
        }
        let content = Section::empty(Arc::clone(&source.file), source.line);
        self.open.push(Element { tag: tag.to_owned(), values: Default::default(), content });
        Ok(())
    }

    fn set(&mut self, key: &str, value: String) -> Result<(), String> {
        let Some(index) = XML_ATTRIBUTES.iter().position(|&known| known == key) else {
            // Others are ignored, but a lost unit would change the number.
            let is_unit = ["unit", "units"].iter().any(|unit| key.eq_ignore_ascii_case(unit));
            return if is_unit { Err(format!("write unit=, not {key}=")) } else { Ok(()) };
        };
        let outer_names = self.open.iter().skip(1).filter_map(|open| open.values[0].as_ref());
        if key == "name"
            && outer_names.map(|name| name.len() + 1).sum::<usize>() + value.len() > MOST_NAME_BYTES
        {
            return Err(format!(
                "a name, with those of its sections, is longer than the limit of {MOST_NAME_BYTES} bytes"
            ));
        }
        match self.open.last_mut().and_then(|element| element.values[index].replace(value)) {
            Some(_) => Err(format!("{key}= is given twice")),
            None => Ok(()),
        }
    }

    fn match_end(&self, tag: &str, outside: usize) -> Result<(), String> {
        match self.open.get(outside..).and_then(<[Element]>::last) {
            Some(open) if open.tag == tag => Ok(()),
            Some(Element { tag: open, content, .. }) => {
                Err(format!("</{tag}> does not close the <{open}> of line {}", content.line))
            }
            None => Err(format!("</{tag}> closes nothing")),
        }
    }

    fn end(&mut self) -> Result<(), Problem> {
        let Some(Element { tag, values, content }) = self.open.pop() else { return Ok(()) };
        let [name, value, unit, min, max, choices, version] = values;
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(Section { name: name.unwrap_or_default(), ..content });
            self.version = version;
            return Ok(());
        };
        let lacks = |key| content.problem(format!("<{tag}> has no {key}=\"…\", in lower case"));
        let name = name.ok_or_else(|| lacks("name"))?;
        if tag == "section" {
            parent.content.sections.push(Section { name, ..content });
        } else {
            let value = value.ok_or_else(|| lacks("val"))?;
            let kind = if tag == "attnum" { Kind::Number } else { Kind::Text };
            let Section { file, line, .. } = content;
            let attribute = Attribute { name, file, line, kind, value, unit, min, max, choices };
            parent.content.attributes.push(attribute);
        }
        Ok(())
    }

    /// Between elements only entities have a meaning.
    fn read_text(&mut self, text: &str, source: &mut Source, depth: usize) -> Result<(), Problem> {
        let end = source.counted + text.len();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            source.advance_to(end - rest.len());
            if let Some(reference) = rest.strip_prefix('&') {
                let (name, after) =
                    entities::split_reference(reference).map_err(|cause| source.problem(cause))?;
                if entities::character(name).is_none() {
                    self.include(name, source, depth)?;
                }
                rest = after.trim_start();
            } else {
                let (stray, after) = rest.split_at(rest.find('&').unwrap_or(rest.len()));
                let stray = text::excerpt(stray);
                self.note(source.problem(format!("\"{stray}\" stands outside any element")));
                rest = after;
            }
        }
        Ok(())
    }

    fn include(&mut self, name: &str, source: &Source, depth: usize) -> Result<(), Problem> {
        let here = |cause| source.problem(cause);
        let (text, file, line) = match self.entities.look_up(name, depth).map_err(here)? {
            Some(Entity::Text(text)) => (text.to_string(), Arc::clone(&source.file), source.line),
            Some(Entity::File(path)) => {
                let Some(file) = self.entities.locate(&path).map_err(here)? else {
                    let section = self.open.get(1).and_then(|top| top.values[0].clone());
                    let problem = here(format!("cannot find \"{}\"", text::excerpt(&path)));
                    self.missing.push(Missing { section: section.unwrap_or_default(), problem });
                    return Ok(());
                };
                let bytes = input::read(&file, MOST_BYTES)
                    .map_err(|error| here(format!("cannot read \"{path}\": {error}")))?;
                (text::prepare(&bytes, &file)?, file.into(), 1)
            }
            None => {
                self.note(here(format!(
                    "&{}; is not declared, and is skipped",
                    text::excerpt(name)
                )));
                return Ok(());
            }
        };
        self.entities.spend(text.len()).map_err(here)?;
        let tokens = Tokenizer::from_fragment(&text, 0..text.len());
        self.read(tokens, &mut Source::new(file, &text, line), depth + 1)
    }

    fn note(&mut self, oddity: Problem) {
        if self.oddities.len() < MOST_PROBLEMS {
            self.oddities.push(oddity);
        }
    }
}
