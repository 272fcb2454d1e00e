//! No file of `src/` depends on itself by way of others. A re-export only forwards to the file that
//! defines the name, and unit tests do not count. And no file lies there unused.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The names from the crate's root down to a module or an item.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// What its `use` lines bring in, by the name that it has here.
    imported: BTreeMap<String, Names>,
    /// The paths in its code and in those `use` lines that are no re-exports.
    used: Vec<Names>,
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn read(&mut self, folder: &Path, above: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            let own = [above, std::slice::from_ref(&stem)].concat();
            if stem.ends_with("tests") || stem == "main" || stem == "fixtures" {
                continue;
            } else if path.is_dir() {
                self.read(&path, &own);
            } else if path.extension().is_some_and(|it| it == "rs") {
                let names = if stem == "mod" || stem == "lib" { above.to_vec() } else { own };
                self.0.insert(names, Module::parse(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what a path means in another; none if it leads out of the crate.
    fn resolve(&self, from: &Names, path: &[String]) -> Option<Names> {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ => {
                    return match self.0[&at].imported.get(name).filter(|it| it[0] != *name) {
                        Some(source) => self.resolve(&at, &[source, &path[index + 1..]].concat()),
                        None => (index > 0).then_some(at),
                    };
                }
            }
        }
        // A module that is only named counts through the paths that go on from it.
        None
    }

    /// The groups of modules that all depend on each other.
    fn circles(&self) -> BTreeSet<Vec<String>> {
        let reach = |start: &Names| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![start.clone()]);
            while let Some(at) = open.pop() {
                let next = self.0[&at].used.iter().filter_map(|path| self.resolve(&at, path));
                open.extend(next.filter(|next| seen.insert(next.clone())));
            }
            seen
        };
        let reached: BTreeMap<_, _> = self.0.keys().map(|start| (start, reach(start))).collect();
        let groups = reached.iter().map(|(&start, others)| {
            let mutual = others.iter().filter(|other| reached[other].contains(start));
            mutual.map(|names| names.join("/")).collect::<Vec<_>>()
        });
        groups.filter(|group| group.len() > 1).collect()
    }
}

impl Module {
    fn parse(source: &str) -> Module {
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        let (mut module, mut statement) = (Module::default(), String::new());
        for line in lines {
            let is_use =
                line.starts_with("use ") || (line.starts_with("pub") && line.contains(" use "));
            if !is_use && statement.is_empty() {
                let words = line.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
                module.used.extend(words.filter(|word| word.contains("::")).map(names));
            } else if let Some(end) = line.strip_suffix(';') {
                module.add_use(&(std::mem::take(&mut statement) + end));
            } else {
                statement += line;
            }
        }
        module
    }

    fn add_use(&mut self, statement: &str) {
        let (visibility, tree) = statement.split_once("use ").unwrap();
        let (mut prefixes, mut path) = (vec![String::new()], String::new());
        for piece in format!("{tree},").split_inclusive(['{', '}', ',']) {
            let (text, mark) = piece.split_at(piece.len() - 1);
            path.replace_range(.., &(prefixes.concat() + text.trim()));
            if mark == "{" {
                prefixes.push(text.trim().to_owned());
            } else if !text.trim().is_empty() {
                let (source, alias) = path.split_once(" as ").unwrap_or((&path, &path));
                let [source, alias] =
                    [source, alias].map(|it| names(it.trim_end_matches("::self")));
                self.used.extend(visibility.is_empty().then(|| source.clone()));
                self.imported.insert(alias.last().unwrap().clone(), source);
            }
            prefixes.truncate(prefixes.len() - usize::from(mark == "}"));
        }
    }
}

fn names(path: &str) -> Names {
    path.split("::").map(str::to_owned).collect()
}

/// The files below a module's folder that no `mod` line leads to, which the compiler never sees.
fn undeclared(folder: &Path) -> Vec<PathBuf> {
    let roots = ["mod.rs", "lib.rs", "main.rs"].map(|name| folder.join(name));
    let owners = roots.iter().cloned().chain([folder.with_extension("rs")]);
    let code: String = owners.filter_map(|file| fs::read_to_string(file).ok()).collect();
    let lines = code.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let declared: Vec<_> =
        lines.filter_map(|line| Some(line.strip_suffix(';')?.split_once("mod ")?.1)).collect();
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let is_module = path.join("mod.rs").exists()
            || (path.extension().is_some_and(|it| it == "rs") && !roots.contains(&path));
        if is_module && !declared.contains(&&*path.file_stem().unwrap().to_string_lossy()) {
            found.push(path);
        } else if path.is_dir() {
            found.extend(undeclared(&path));
        }
    }
    found.sort();
    found
}

#[test]
fn every_file_is_declared_by_a_module() {
    let dead = undeclared(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn a_file_is_not_declared_by_a_comment_or_by_another_folder() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("undeclared");
    fs::create_dir_all(folder.join("a")).unwrap();
    let files = [("lib.rs", "pub mod a;\nmod b;\n"), ("a/mod.rs", "// mod b;\n")];
    for (name, code) in files.into_iter().chain([("b.rs", ""), ("a/b.rs", "")]) {
        fs::write(folder.join(name), code).unwrap();
    }
    assert_eq!(undeclared(&folder), [folder.join("a/b.rs")]);
}

#[test]
fn no_files_import_each_other() {
    let mut source = Crate(BTreeMap::new());
    source.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    let circles = source.circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_seen_through_a_re_export() {
    let files = [
        ("a", "mod b;\npub use b::B;"),
        ("a::b", "use crate::{c::{self, D}, other::E};\nfn f() { c::g() }"),
        ("c", "use super::a::B;"),
    ];
    let mut source = Crate(files.map(|(path, code)| (names(path), Module::parse(code))).into());
    source.0.insert(Vec::new(), Module::default());
    assert_eq!(source.circles(), [vec!["a/b".to_owned(), "c".to_owned()]].into());
}
