use std::fmt;
use std::path::{Path, PathBuf};

/// Something wrong in a file: where, and why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Problem {
    pub file: PathBuf,
    /// Counted from 1; none when the whole file is at fault.
    pub line: Option<u32>,
    pub cause: String,
}

impl Problem {
    pub fn in_file(file: &Path, cause: impl fmt::Display) -> Problem {
        Problem { file: file.to_owned(), line: None, cause: cause.to_string() }
    }

    pub fn at(file: &Path, line: u32, cause: impl fmt::Display) -> Problem {
        Problem { line: Some(line), ..Problem::in_file(file, cause) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file.display(), self.cause),
            None => write!(f, "{}: {}", self.file.display(), self.cause),
        }
    }
}

/// The end of a message that offers the known name most like a wrong one, or nothing.
pub fn nearest_name<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.5;
    let wrong = wrong.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness >= LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!("; did you mean \"{name}\"?"))
}
