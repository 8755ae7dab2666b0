//! A CSV file as a spreadsheet saves it.

use std::path::{Path, PathBuf};

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// A name as it would be typed: with composed accents and single plain spaces. Otherwise two
/// spellings that look the same would be two categories.
pub(super) fn plain_name(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// The rows under a header, which may have a title above it and any of three delimiters.
pub(super) struct Table {
    path: PathBuf,
    /// In lower case.
    columns: Vec<String>,
    /// Each with its line in the file.
    rows: Vec<(usize, StringRecord)>,
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    table: &'a Table,
    pub(super) line: usize,
    cells: &'a StringRecord,
}

impl Table {
    /// The header is the first row that has all the `required` columns.
    pub(super) fn read(path: &Path, required: &[&str]) -> Result<Self> {
        let fault = |cause: String| Error::Data(format!("{}: {cause}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| fault(error.to_string()))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed || text.contains('\0') {
            return Err(fault("the text is not in the UTF-8 encoding: save it as \"CSV UTF-8\"".into()));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        for delimiter in *b",;\t" {
            let mut reader = csv::ReaderBuilder::new();
            let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
            let mut records = reader.from_reader(text.as_bytes()).into_records().flatten();
            let names = |record: StringRecord| record.iter().map(str::to_lowercase).collect::<Vec<_>>();
            let is_header = |names: &Vec<String>| required.iter().all(|column| names.iter().any(|name| name == column));
            let Some(columns) = records.by_ref().map(names).find(is_header) else { continue };
            if let Some(twice) =
                columns.iter().enumerate().find(|(at, name)| !name.is_empty() && columns[..*at].contains(name))
            {
                return Err(fault(format!("the header has two columns named \"{}\"", twice.1)));
            }
            // A record's position is where the reader stood, which is before any blank lines.
            let line = |record: &StringRecord| {
                let blank =
                    |from: u64| text.as_bytes()[from as usize..].iter().take_while(|byte| **byte == b'\n').count();
                record.position().map_or(0, |position| position.line() as usize + blank(position.byte()))
            };
            let is_data = |record: &StringRecord| {
                record.iter().any(|cell| !cell.is_empty()) && !is_header(&names(record.clone()))
            };
            let rows = records.filter(is_data).map(|record| (line(&record), record)).collect();
            let table = Self { path: path.into(), columns, rows };
            if let Some(row) =
                table.rows().find(|row| row.cells.iter().skip(table.columns.len()).any(|cell| !cell.is_empty()))
            {
                return Err(
                    row.fault("it has more cells than the header; is a decimal comma or a name with a comma unquoted?")
                );
            }
            return if table.rows.is_empty() {
                Err(fault("there are no rows under the header".into()))
            } else {
                Ok(table)
            };
        }
        Err(fault(format!("there is no header row with the columns {}", required.join(" and "))))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|(line, cells)| Row { table: self, line: *line, cells })
    }
}

impl<'a> Row<'a> {
    /// An error that names the file, the row and the cause.
    pub(super) fn fault(self, cause: impl std::fmt::Display) -> Error {
        Error::Data(format!("{}, row {}: {cause}", self.table.path.display(), self.line))
    }

    /// A cell, unless it is empty or the column is absent.
    pub(super) fn text(self, column: &str) -> Option<&'a str> {
        let at = self.table.columns.iter().position(|name| name == column)?;
        self.cells.get(at).filter(|cell| !cell.is_empty())
    }

    pub(super) fn required(self, column: &str) -> Result<&'a str> {
        self.text(column).ok_or_else(|| self.fault(format!("{column} is empty")))
    }

    /// A path relative to the table's file, with either kind of slash.
    pub(super) fn path(self, cell: &str) -> PathBuf {
        self.table.path.with_file_name("").join(cell.replace('\\', "/"))
    }

    /// A number with a decimal point or a decimal comma.
    pub(super) fn number(self, column: &str) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let number = text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
            let number = number.ok_or_else(|| self.fault(format!("{column} is \"{text}\", which is not a number")))?;
            // Pixels can run to thousands, where "1,200" has two readings.
            match text.split_once(',') {
                Some((whole, rest))
                    if rest.len() == 3 && whole != "0" && ["x", "y", "width", "height"].contains(&column) =>
                {
                    Err(self.fault(format!("{column} is \"{text}\": the comma may mark thousands or decimals")))
                }
                _ => Ok(number),
            }
        };
        self.text(column).map(parse).transpose()
    }

    /// The value that goes with the cell's word, in any letter case.
    pub(super) fn choice<T: Copy>(self, column: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let choose = |text: &str| {
            // A column of flags with gaps in it is often saved as floats.
            let bare = text.strip_suffix(".0").unwrap_or(text);
            let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(bare));
            found.map(|choice| choice.1).ok_or_else(|| {
                let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                self.fault(format!("{column} is \"{text}\", which is not one of {}", words.join(", ")))
            })
        };
        self.text(column).map(choose).transpose()
    }
}
