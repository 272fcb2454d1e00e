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
    /// Whether a name may lack its unit, as `x` does for `x_m`.
    is_loose: bool,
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
        Ok(Table {
            file,
            text,
            start,
            names,
            required: names.len(),
            has_header: true,
            is_loose: false,
        })
    }

    /// Lets the file do without the names from that one on. Their cells are then empty.
    pub fn optional_from(self, required: usize) -> Self {
        Table { required, ..self }
    }

    /// Also takes a table as numpy and pandas write one: with spaces between its cells, with its
    /// names in a comment or without their units, or with no names if the rows begin with numbers.
    pub fn loosely_headed(mut self) -> Self {
        self.is_loose = true;
        self.text = self.delimited().into();
        let lines = || self.text.split_inclusive('\n');
        let start_of = |is_it: &dyn Fn(&str) -> bool| {
            Some(lines().take(lines().position(is_it)?).map(str::len).sum())
        };
        let header = start_of(&|line| self.has_names(line.split(DELIMITERS)));
        match (header, start_of(&begins_with_number)) {
            (Some(start), _) => Table { start, ..self },
            (None, Some(start)) if self.titles_end_in_comment(start) => {
                Table { start, has_header: false, ..self }
            }
            // The line above the rows has names of its own, which the refusal is to show.
            (None, Some(start)) => {
                let start = self.text[..start].trim_end().rfind('\n').map_or(0, |end| end + 1);
                Table { start, ..self }
            }
            (None, None) => self,
        }
    }

    /// The text with a delimiter where spaces part the names or numbers, and with our names where
    /// pandas has numbered the columns.
    fn delimited(&self) -> String {
        fn words(line: &str) -> Vec<&str> {
            line.trim_start().trim_start_matches('#').split_whitespace().collect()
        }
        let is_in_table = |line: &&str| {
            begins_with_number(line) || self.has_names(line.split(DELIMITERS)) || is_numbering(line)
        };
        let delimiter_of = |line: &str| DELIMITERS.into_iter().rfind(|&it| line.contains(it));
        let delimiter = self.text.lines().filter(is_in_table).find_map(delimiter_of);
        let delimiter = delimiter.unwrap_or('\t').to_string();
        let (mut text, mut has_begun) = (String::new(), false);
        for line in self.text.lines() {
            let cells = words(line);
            let is_row = !is_comment(line) && cells.first().is_some_and(|it| is_number(it));
            let has_names = |pair: &[&str]| self.has_names(pair.iter().copied());
            let is_spaced = delimiter_of(line).is_none()
                && cells.len() > 1
                && ((is_row && is_number(cells[1])) || cells.windows(2).any(has_names));
            let mut line = if is_spaced { cells.join(&delimiter) } else { line.to_owned() };
            if !has_begun && is_numbering(&line) {
                // An empty first cell stands above pandas' index.
                let index = line.starts_with(DELIMITERS).then_some("");
                let count = plain(&line).split(DELIMITERS).count();
                let names = self.names.iter().copied().chain(std::iter::repeat("")).take(count);
                line = index.into_iter().chain(names).collect::<Vec<_>>().join(&delimiter);
            }
            has_begun |= is_in_table(&line.as_str());
            text = text + &line + "\n";
        }
        text
    }

    /// Whether these cells have the first two names.
    fn has_names<'c>(&self, cells: impl Iterator<Item = &'c str> + Clone) -> bool {
        self.names[..2].iter().all(|name| cells.clone().any(|cell| self.is_column(cell, name)))
    }

    fn is_column(&self, cell: &str, name: &str) -> bool {
        let without_unit = name.rsplit_once('_').filter(|_| self.is_loose);
        is_named(cell, name) || without_unit.is_some_and(|(bare, _)| is_named(cell, bare))
    }

    /// Anything else above the first row may be other names, in an order of their own.
    fn titles_end_in_comment(&self, start: usize) -> bool {
        self.text[..start].lines().rfind(|line| !plain(line).is_empty()).is_none_or(is_comment)
    }

    /// The lines above the table, without the quotes and empty cells that a spreadsheet adds.
    #[cfg(feature = "cli")]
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
            true => header.iter().position(|cell| self.is_column(cell, name)),
            false => (index < header.len()).then_some(index),
        };
        let columns: Vec<_> = self.names.iter().enumerate().map(find).collect();
        if let Some(missing) = columns[..self.required].iter().position(Option::is_none) {
            let mut cause =
                format!("it is no {kind}: it has no column \"{}\"", self.names[missing]);
            if self.is_loose && !header.is_empty() {
                let (found, wanted) = (listed(&header), self.names.join(", "));
                cause += &format!("; its columns are {found}, and those wanted are {wanted}");
            }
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

/// The first cells of a header, fit for a terminal.
fn listed(header: &StringRecord) -> String {
    const MOST_CELLS: usize = 12;
    let quoted = |cell: &str| format!("{:?}", format!("{:.30}", cell.trim()));
    header.iter().take(MOST_CELLS).map(quoted).collect::<Vec<_>>().join(", ")
}

fn is_number(cell: &str) -> bool {
    plain(cell).parse::<f64>().is_ok()
}

fn begins_with_number(line: &str) -> bool {
    line.split(DELIMITERS).next().is_some_and(is_number)
}

/// Whether a line is `0,1,2…`, which pandas writes above columns that have no names.
fn is_numbering(line: &str) -> bool {
    let cells: Vec<&str> = plain(line).split(DELIMITERS).map(plain).collect();
    cells.len() > 1 && cells.iter().enumerate().all(|(index, cell)| *cell == index.to_string())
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
