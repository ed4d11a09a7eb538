//! A log's text to rows of named fields, from CSV in any dialect or from JSON Lines.

use std::iter;

use super::columns::{Column, has_position, known_among};
use super::fault;
use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};

/// A space stands for any run of blanks.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
const MOST_LINES_ABOVE_THE_HEADER: usize = 10_000;

pub(super) struct Record<'a> {
    pub line: usize,
    /// The column, its name as written, and the value. Empty values are kept.
    pub fields: Vec<(Column, &'a str, &'a str)>,
    /// The column whose value runs to the very end of the file, and so may have lost digits.
    pub open_column: Option<Column>,
}

pub(super) enum Line<'a> {
    Row(Record<'a>),
    /// Something else that the game wrote to its console.
    Print(usize),
    CutShort(usize),
}

/// Calls `visit` on each line from the first row on. Lines end with `\n`.
pub(super) fn for_each_line(text: &str, visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
    let Some((first_number, first)) = (1..).zip(text.lines()).find(|(_, line)| !is_blank(line)) else {
        return Err(Diagnostic::new(Code::BadTrace, "the trace is empty"));
    };
    if is_one_json_array(text) {
        let message = "this is one JSON array; write each row as an object on a line of its own";
        return Err(fault(first_number, message));
    }
    let mut bare_table = None;
    let mut rest = text;
    for (number, line) in (1..=MOST_LINES_ABOVE_THE_HEADER).zip(text.split_inclusive('\n')) {
        // By its keys, and not by parsing it, so that a first row that is broken is not passed over as a print.
        if has_position(json_keys(line)) {
            return json_lines(rest, number, visit);
        }
        match Table::beginning_at(rest, number) {
            // A print may happen to read like a header, so one with a row under it is preferred.
            Some(table) if table.has_a_row() => return table.for_each_line(visit),
            Some(table) => bare_table = bare_table.or(Some(table)),
            None => {}
        }
        rest = &rest[line.len()..];
    }
    let no_header = format!(
        "no line names the columns `x` and `y`: a trace is CSV under a header such as `frame,x,y`, or one JSON \
         object a line; this file begins {}",
        quoted(first)
    );
    bare_table.ok_or_else(|| fault(first_number, no_header))?.for_each_line(visit)
}

/// A spreadsheet saves an empty row as its separators alone.
fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\u{1a}'))
}

fn is_a_number(field: &str) -> bool {
    field.replace(',', ".").replace('−', "-").parse::<f64>().is_ok()
}

struct CsvRow<'a> {
    line: usize,
    text: &'a str,
    values: Vec<String>,
    is_ended: bool,
}

fn csv_rows(text: &str, first_line: usize, separator: u8) -> impl Iterator<Item = CsvRow<'_>> {
    let mut dialect = csv::ReaderBuilder::new();
    dialect.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = dialect.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    iter::from_fn(move || {
        let start = reader.position().clone();
        // Text in memory has no fault to read, and `flexible` allows any row.
        reader.read_record(&mut record).ok()?.then_some(())?;
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let row = written.trim_start_matches('\n');
        let values = if separator == b' ' {
            record.iter().flat_map(str::split_whitespace).map(str::to_owned).collect()
        } else {
            record.iter().map(|field| field.trim().trim_matches('"').trim().to_owned()).collect()
        };
        Some(CsvRow {
            line: first_line + start.line() as usize - 1 + (written.len() - row.len()),
            text: row.trim_end_matches('\n'),
            values,
            is_ended: row.ends_with('\n'),
        })
    })
}

struct Table<'a> {
    /// From the header on.
    text: &'a str,
    separator: u8,
    header: CsvRow<'a>,
}

impl<'a> Table<'a> {
    /// Only so many lines under a header are looked at to see whether it is one.
    const LINES_TO_A_ROW: usize = 20;

    fn beginning_at(text: &'a str, line: usize) -> Option<Self> {
        let text = text.trim_start_matches(['#', ' ']);
        if !text.lines().next()?.contains(['x', 'X', '"']) {
            return None;
        }
        SEPARATORS.into_iter().find_map(|separator| {
            let header = csv_rows(text, line, separator).next()?;
            has_position(header.values.iter().map(String::as_str)).then_some(Self { text, separator, header })
        })
    }

    fn rows(&self) -> impl Iterator<Item = CsvRow<'a>> {
        let rows = csv_rows(self.text, self.header.line, self.separator).skip(1);
        rows.filter(|row| !is_blank(row.text) && !row.text.starts_with('#'))
    }

    fn has_a_row(&self) -> bool {
        self.rows().take(Self::LINES_TO_A_ROW).any(|row| self.is_a_row(&row))
    }

    /// A row with a fault in it must not pass for a print, so half of its numbers will do.
    fn is_a_row(&self, row: &CsvRow<'_>) -> bool {
        let is_of_numbers = |name: &String| Column::named(name).is_some_and(Column::is_a_number);
        let wanted = self.header.values.iter().zip(&row.values).filter(|(name, _)| is_of_numbers(name));
        let (numbers, others): (Vec<_>, Vec<_>) = wanted.partition(|(_, value)| is_a_number(value));
        row.values.len() > 1 && !numbers.is_empty() && numbers.len() >= others.len()
    }

    fn for_each_line(&self, mut visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
        let names: Vec<&str> = self.header.values.iter().map(String::as_str).collect();
        let known = known_among(&names, self.header.line)?;
        let needed = known.last().map_or(0, |(at, _)| at + 1);
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut rows = self.rows().peekable();
        while let Some(row) = rows.next() {
            let CsvRow { line, text, values, is_ended } = &row;
            let miscounted = |cause: &str| {
                let fields = counted(values.len(), "field");
                let header = self.header.line;
                fault(
                    *line,
                    format!("this row has {fields} where the header on line {header} has {named}{cause}"),
                )
            };
            let is_last = rows.peek().is_none();
            if *values == self.header.values {
                return Err(fault(*line, "the header comes again, so this file holds two runs; keep one"));
            } else if text.contains('\n') && text.matches('"').count() % 2 == 1 {
                return Err(fault(*line, "a quote opens in this row and is never closed"));
            } else if values.len() < needed && is_last && (!is_ended || self.is_a_row(&row)) {
                visit(Line::CutShort(*line))?;
            } else if !self.is_a_row(&row) {
                visit(Line::Print(*line))?;
            } else if values.len() < needed {
                return Err(miscounted(&format!(": {}", quoted(text))));
            } else if values.iter().skip(named).any(|value| !value.is_empty()) {
                let of_commas = "; with decimal commas, separate the fields with `;` or quote them";
                return Err(miscounted(if self.separator == b',' { of_commas } else { "" }));
            } else {
                let field = |&(at, column): &(usize, Column)| (column, names[at], values[at].as_str());
                let open = known.last().filter(|(at, _)| !is_ended && at + 1 == values.len());
                let fields = known.iter().map(field).collect();
                visit(Line::Row(Record {
                    line: *line,
                    fields,
                    open_column: open.map(|(_, column)| *column),
                }))?;
            }
        }
        Ok(())
    }
}

fn is_one_json_array(text: &str) -> bool {
    text.trim_start().starts_with('[')
        && !text.lines().any(|line| json_object(line).is_ok())
        && serde_json::from_str::<Vec<serde::de::IgnoredAny>>(text).is_ok()
}

fn json_keys(line: &str) -> impl Iterator<Item = &str> {
    let object = line.split_once('{').map_or("", |(_, object)| object);
    object.split(':').filter_map(|part| part.trim_end().strip_suffix('"')?.rsplit('"').next())
}

/// A logger's prefix before the brace, and a comma after the object, are passed over.
fn json_object(line: &str) -> serde_json::Result<serde_json::Map<String, serde_json::Value>> {
    let object = &line[line.find('{').unwrap_or(0)..];
    serde_json::from_str(object.trim_end().trim_end_matches(','))
}

fn json_lines(text: &str, first_line: usize, mut visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
    let lines = (first_line..).zip(text.lines());
    let mut lines = lines.filter(|(_, text)| !is_blank(text) && text.trim() != "]").peekable();
    while let Some((line, text)) = lines.next() {
        if lines.peek().is_none() && text.contains('{') && !text.contains('}') {
            return visit(Line::CutShort(line));
        }
        if !json_keys(text).any(|key| matches!(Column::named(key), Some(Column::Position(_)))) {
            visit(Line::Print(line))?;
            continue;
        }
        let object = json_object(text).map_err(|error| {
            fault(line, format!("this row is not one JSON object, from column {} of it", error.column()))
        })?;
        let names: Vec<&str> = object.keys().map(String::as_str).collect();
        let text_of = |value: &serde_json::Value| match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.trim().to_owned(),
            _ => value.to_string(),
        };
        let values: Vec<String> = object.values().map(text_of).collect();
        let field = |(at, column): (usize, Column)| (column, names[at], values[at].as_str());
        let fields = known_among(&names, line)?.into_iter().map(field).collect();
        visit(Line::Row(Record { line, fields, open_column: None }))?;
    }
    Ok(())
}
