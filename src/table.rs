//! CSV as we write it, and as people and spreadsheets save it: with any of three delimiters,
//! decimal commas, quotes, other letter case, titles, comments and empty rows.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::Path;

use csv::StringRecord;

use crate::params::{Problem, decode};

/// No real figure comes near it, and sums of such figures stay finite.
const LARGEST_NUMBER: f64 = 1e7;
const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub struct Table<'a> {
    file: &'a Path,
    text: Cow<'a, str>,
    /// Where the row of column names begins, in bytes.
    start: usize,
    names: &'a [&'a str],
    /// So many of the names, from the first, must be there.
    required: usize,
    /// Without a row of names, the columns are in the order of `names`.
    has_header: bool,
}

/// One row, whose cells are numbered as the names that were asked for.
pub struct Row<'a> {
    record: &'a StringRecord,
    names: &'a [&'a str],
    columns: &'a [Option<usize>],
    /// The file's decimal mark, once a number has shown it.
    mark: &'a Cell<Option<char>>,
    pub line: u32,
}

impl<'a> Table<'a> {
    /// `file` names the source in messages. The table begins at the first line that has one of the
    /// names as a cell.
    pub fn new(bytes: &'a [u8], file: &'a Path, names: &'a [&'a str]) -> Result<Self, Problem> {
        let mut text = decode(bytes, file)?;
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        let is_name = |cell: &str| names.iter().any(|name| is_named(cell, name));
        let is_header = |line: &&str| !is_comment(line) && line.split(DELIMITERS).any(is_name);
        let above = text.split_inclusive('\n').take_while(|line| !is_header(line));
        let start = Some(above.map(str::len).sum()).filter(|&it| it < text.len()).unwrap_or(0);
        Ok(Table { file, text, start, names, required: names.len(), has_header: true })
    }

    /// Lets the file do without the names from that one on. Their cells are then empty.
    pub fn optional_from(self, required: usize) -> Self {
        Table { required, ..self }
    }

    /// Also takes the names from a comment, or does without them if the rows begin with numbers.
    pub fn loosely_headed(self) -> Self {
        let is_header = |line: &str| line.split(DELIMITERS).any(|it| is_named(it, self.names[0]));
        let is_row = |line: &str| {
            line.split(DELIMITERS).next().is_some_and(|it| plain(it).parse::<f64>().is_ok())
        };
        let lines = || self.text.split_inclusive('\n');
        let start_of = |is_it: &dyn Fn(&str) -> bool| {
            Some(lines().take(lines().position(is_it)?).map(str::len).sum())
        };
        match (start_of(&is_header), start_of(&is_row)) {
            (Some(start), _) => Table { start, ..self },
            (None, Some(start)) if self.titles_end_in_comment(start) => {
                Table { start, has_header: false, ..self }
            }
            _ => self,
        }
    }

    /// Anything else above the first row may be other names, in an order of their own.
    fn titles_end_in_comment(&self, start: usize) -> bool {
        self.text[..start].lines().rfind(|line| !plain(line).is_empty()).is_none_or(is_comment)
    }

    /// The lines above the table, without the quotes and empty cells that a spreadsheet adds.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.text[..self.start].lines().map(plain)
    }

    /// Hands over each row, and adds file and line to what `take` finds wrong. `kind` says what the
    /// file should be.
    pub fn each_row(
        &self,
        kind: &str,
        mut take: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<(), Problem> {
        let (above, body) = self.text.split_at(self.start);
        let header = body.lines().next().unwrap_or_default();
        let delimiter = if self.has_header {
            DELIMITERS.into_iter().max_by_key(|&it| header.matches(it).count())
        } else {
            // Beside another delimiter, the commas are decimal ones.
            DELIMITERS.into_iter().rfind(|&it| header.contains(it))
        };
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter.unwrap_or(',') as u8)
            .flexible(true)
            .has_headers(self.has_header);
        let mut reader = builder.from_reader(body.as_bytes());
        let lines_above = above.matches('\n').count() as u32;
        let unreadable = |error| Problem::in_file(self.file, error);

        let header = reader.headers().map_err(unreadable)?.clone();
        let find = |(index, name): (usize, &&str)| match self.has_header {
            true => header.iter().position(|cell| is_named(cell, name)),
            false => (index < header.len()).then_some(index),
        };
        let columns: Vec<_> = self.names.iter().enumerate().map(find).collect();
        if let Some(missing) = columns[..self.required].iter().position(Option::is_none) {
            let cause = format!("it is no {kind}: it has no column \"{}\"", self.names[missing]);
            return Err(Problem::at(self.file, lines_above + 1, cause));
        }
        let (mut record, mark) = (StringRecord::new(), Cell::new(None));
        let (mut line, mut counted) = (lines_above + 1, 0);
        while reader.read_record(&mut record).map_err(unreadable)? {
            if record.iter().all(|cell| cell.trim().is_empty()) || is_comment(&record[0]) {
                continue;
            }
            let start = start_of(&record, body);
            line += body[counted..start].matches('\n').count() as u32;
            counted = start;
            let outcome = if record.iter().skip(header.len()).any(|it| !it.trim().is_empty()) {
                Err("it has more cells than there are columns; a decimal comma needs quotes".into())
            } else {
                take(Row {
                    record: &record,
                    names: self.names,
                    columns: &columns,
                    mark: &mark,
                    line,
                })
            };
            outcome.map_err(|cause| Problem::at(self.file, line, cause))?;
        }
        Ok(())
    }
}

impl Row<'_> {
    pub fn text(&self, index: usize) -> &str {
        self.columns[index].and_then(|column| self.record.get(column)).unwrap_or_default().trim()
    }

    pub fn number(&self, index: usize) -> Result<f64, String> {
        let (name, cell) = (self.names[index], self.text(index));
        let number = cell.parse::<f64>().or_else(|_| cell.replace(',', ".").parse()).ok();
        let number = number.filter(|number| number.abs() <= LARGEST_NUMBER).ok_or_else(|| {
            format!("\"{name}\" is \"{cell:.40}\", which is no number within ±{LARGEST_NUMBER}")
        })?;
        // With both marks in one file, one of them may separate thousands.
        if let Some(mark) = cell.chars().find(|it| ['.', ','].contains(it))
            && let Some(before) = self.mark.replace(Some(mark)).filter(|&before| before != mark)
        {
            return Err(format!(
                "\"{name}\" is \"{cell:.40}\", but the decimal mark so far is \"{before}\"; \
                 write no thousands separator"
            ));
        }
        Ok(number)
    }

    /// The first `N` cells.
    pub fn numbers<const N: usize>(&self) -> Result<[f64; N], String> {
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.number(index)?;
        }
        Ok(numbers)
    }
}

/// In bytes. The reader's own position lies before the line ends that it skips.
fn start_of(record: &StringRecord, text: &str) -> usize {
    let from = record.position().map_or(0, |it| it.byte() as usize);
    let rest = text.get(from..).unwrap_or_default().trim_start_matches(['\r', '\n']);
    text.len() - rest.len()
}

fn plain(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || it == '"' || DELIMITERS.contains(&it))
}

/// A spreadsheet's errors, such as `#DIV/0!` and `#N/A`, are no comments.
fn is_comment(text: &str) -> bool {
    let Some(rest) = text.trim_start_matches([' ', '"']).strip_prefix('#') else { return false };
    let is_one_word = !rest.is_empty() && !rest.contains(|it: char| it.is_lowercase() || it == ' ');
    !(is_one_word && (rest.ends_with(['!', '?']) || rest == "N/A"))
}

/// Letter case, and whatever stands between the words, make no difference.
fn is_named(cell: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    letters(cell) == letters(name)
}
