//! Entities: what they stand for, where their files may lie, and how much they may add.

use std::collections::HashMap;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::limits::{MOST_BYTES, MOST_ENTITY_DEPTH, MOST_ENTITY_USES, MOST_VALUE_BYTES};

#[derive(Clone)]
pub enum Entity {
    Text(Rc<str>),
    /// The path of a file, as it was written.
    File(Rc<str>),
}

/// The entities of one document.
pub struct Entities<'a> {
    declared: HashMap<String, Entity>,
    own_folder: &'a Path,
    data_folders: &'a [PathBuf],
    bytes: usize,
    uses: usize,
}

impl<'a> Entities<'a> {
    pub fn new(file: &'a Path, data_folders: &'a [PathBuf]) -> Entities<'a> {
        let own_folder = file.parent().filter(|folder| *folder != Path::new(""));
        let own_folder = own_folder.unwrap_or(Path::new("."));
        Entities { declared: HashMap::new(), own_folder, data_folders, bytes: 0, uses: 0 }
    }

    /// The first declaration of a name counts.
    pub fn declare(&mut self, name: &str, entity: Entity) {
        self.declared.entry(name.to_owned()).or_insert(entity);
    }

    /// What an entity stands for, when it is met within `depth` others; none if it is undeclared.
    pub fn look_up(&mut self, name: &str, depth: usize) -> Result<Option<Entity>, String> {
        self.uses += 1;
        if self.uses > MOST_ENTITY_USES {
            return Err(format!(
                "entities are used more than the limit of {MOST_ENTITY_USES} times"
            ));
        }
        if depth >= MOST_ENTITY_DEPTH {
            return Err(format!(
                "entities are nested deeper than the limit of {MOST_ENTITY_DEPTH}"
            ));
        }
        Ok(self.declared.get(name).cloned())
    }

    /// Counts bytes that are about to be parsed.
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            return Err(format!(
                "with what it includes, it is larger than the limit of {limit} MB"
            ));
        }
        Ok(())
    }

    /// The file that a path stands for; none if there is no such file.
    pub fn locate(&self, written: &str) -> Result<Option<PathBuf>, String> {
        let refusal =
            || format!("\"{written}\" is no file in this file's folder or in a game's data folder");
        let path = written.trim().replace('\\', "/");
        if path.contains(':') {
            return Err(refusal());
        }
        // A track climbs to its game's data folder, which is elsewhere if the track lies outside it.
        let in_data = path.starts_with("../").then(|| path.trim_start_matches("../"));
        let moved = self.data_folders.iter().filter_map(|data| Some(data.join(in_data?)));
        let candidates = moved.chain([self.own_folder.join(&path)]);
        let existing: Vec<PathBuf> = candidates.filter_map(|it| it.canonicalize().ok()).collect();
        match existing.iter().find(|file| file.is_file() && self.may_read(file)) {
            Some(file) => Ok(Some(file.clone())),
            None if existing.is_empty() => Ok(None),
            None => Err(refusal()),
        }
    }

    fn may_read(&self, canonical: &Path) -> bool {
        let folders = self.data_folders.iter().map(PathBuf::as_path).chain([self.own_folder]);
        folders.filter_map(|it| it.canonicalize().ok()).any(|folder| canonical.starts_with(folder))
    }

    /// The value of an XML attribute, with its references replaced.
    pub fn expand(&mut self, raw: &str, depth: usize) -> Result<String, String> {
        let mut value = String::new();
        let mut rest = raw;
        while let Some((plain, after)) = rest.split_once('&') {
            let (name, after) = split_reference(after)?;
            value += plain;
            rest = after;
            if let Some(character) = character(name) {
                value.push(character);
            } else if let Some(Entity::Text(text)) = self.look_up(name, depth)? {
                self.spend(text.len())?;
                value += &self.expand(&text, depth + 1)?;
            } else {
                return Err(format!("no text is declared for the entity &{name};"));
            }
        }
        value += rest;
        if value.len() > MOST_VALUE_BYTES {
            return Err(format!("a value is longer than the limit of {MOST_VALUE_BYTES} bytes"));
        }
        Ok(value)
    }
}

/// Splits what follows an `&` into the reference's name and the rest.
pub fn split_reference(after_ampersand: &str) -> Result<(&str, &str), String> {
    let split = after_ampersand.split_once(';');
    split
        .filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace))
        .ok_or_else(|| "an & stands alone; write &amp;".to_owned())
}

/// The character that a reference such as `amp` or `#233` stands for.
pub fn character(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    }
}
