//! A log's text to rows of named fields, from CSV in any dialect or from JSON Lines.

use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::physics::Keys;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Frame,
    Time,
    TimeMs,
    Dt,
    DtMs,
    /// With the index of the axis.
    Position(usize),
    Velocity(usize),
    Key(Keys),
    Teleport,
}

const POSITION: [Column; 2] = [Column::Position(0), Column::Position(1)];
/// A space stands for any run of blanks.
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

impl Column {
    /// Letter case, punctuation and a unit such as `(px)` do not matter.
    fn named(name: &str) -> Option<Self> {
        let plain: String =
            name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        let unitless = name.split(['(', '[']).next().filter(|stem| stem.len() < name.len());
        Some(match plain.as_str() {
            "frame" | "tick" => Self::Frame,
            "time" | "t" | "times" => Self::Time,
            "timems" => Self::TimeMs,
            "dt" | "delta" | "deltatime" | "dts" => Self::Dt,
            "dtms" | "deltams" | "deltatimems" => Self::DtMs,
            "x" | "posx" | "positionx" => Self::Position(0),
            "y" | "posy" | "positiony" => Self::Position(1),
            "vx" | "velx" | "velocityx" => Self::Velocity(0),
            "vy" | "vely" | "velocityy" => Self::Velocity(1),
            "teleport" => Self::Teleport,
            other => match Keys::NAMED.iter().find(|(name, _)| *name == other) {
                Some((_, key)) => Self::Key(*key),
                None => return unitless.and_then(Self::named),
            },
        })
    }
}

pub(super) struct Record<'a> {
    pub line: usize,
    /// The column, its name as written, and the value. Empty values are kept.
    pub fields: Vec<(Column, &'a str, &'a str)>,
}

pub(super) fn fault(line: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadTrace, message).in_place(format!("line {line}"))
}

/// Calls `visit` on each row. A last row that is cut short is left out, with a warning.
pub(super) fn for_each_record(
    text: &str,
    warnings: &mut Vec<Diagnostic>,
    visit: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines: Vec<(usize, &str)> = (1..).zip(lines).filter(|(_, line)| !is_blank(line)).collect();
    if let Some((number, _)) = lines.first().filter(|_| is_one_json_array(text, &lines)) {
        return Err(fault(
            *number,
            "this is one JSON array; write each row as an object on a line of its own",
        ));
    }
    // A log line may happen to read like a header, so one with numbers under it is preferred.
    let mut bare_header = None;
    for (at, &(_, line)) in lines.iter().enumerate() {
        // By its keys, and not by parsing it, so that a first row that is broken is not passed over as a log line.
        if line.contains('{')
            && has_position(
                line.split(':').filter_map(|part| part.trim_end().strip_suffix('"')?.rsplit('"').next()),
            )
        {
            return json_records(&lines[at..], warnings, visit);
        }
        let Some(separator) = header_separator(text, line) else { continue };
        let is_number = |field: &String| field.replace(',', ".").parse::<f64>().is_ok();
        let header_end = offset_in(text, line) + whole_row(text, line, separator).len();
        let next = lines[at..].iter().find(|(_, next)| offset_in(text, next) >= header_end);
        if next
            .is_some_and(|(_, next)| split(whole_row(text, next, separator), separator).iter().any(is_number))
        {
            return csv_records(&whole_rows(text, &lines[at..], separator)?, separator, warnings, visit);
        }
        bare_header.get_or_insert((at, separator));
    }
    match (bare_header, lines.first()) {
        (Some((at, separator)), _) => {
            csv_records(&whole_rows(text, &lines[at..], separator)?, separator, warnings, visit)
        }
        (None, None) => Err(Diagnostic::new(Code::BadTrace, "the trace is empty")),
        (None, Some((number, line))) => Err(fault(
            *number,
            format!(
                "no line names the columns `x` and `y`: a trace is CSV under a header such as `frame,x,y`, or one \
                 JSON object a line; this file begins {}",
                quoted(line)
            ),
        )),
    }
}

fn is_one_json_array(text: &str, lines: &[(usize, &str)]) -> bool {
    text.trim_start().starts_with('[')
        && !lines.iter().any(|(_, line)| json_object(line).is_ok())
        && serde_json::from_str::<Vec<serde::de::IgnoredAny>>(text).is_ok()
}

/// A spreadsheet saves an empty row as its separators alone.
fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\u{1a}'))
}

fn has_position<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let columns: Vec<Column> = names.filter_map(Column::named).collect();
    POSITION.iter().all(|column| columns.contains(column))
}

fn header_separator(text: &str, line: &str) -> Option<u8> {
    SEPARATORS.into_iter().find(|separator| {
        let row = whole_row(text, line, *separator);
        let may_be_a_header = row.contains(['x', 'X']) && row.contains(['y', 'Y']);
        may_be_a_header && has_position(split(row, *separator).iter().map(String::as_str))
    })
}

/// `line` is a slice of `text`.
fn offset_in(text: &str, line: &str) -> usize {
    line.as_ptr().addr() - text.as_ptr().addr()
}

fn has_an_open_quote(row: &str) -> bool {
    row.matches('"').count() % 2 == 1
}

/// The row that begins with this line of `text`. It goes on past a line break that is within quotes.
fn whole_row<'a>(text: &'a str, line: &'a str, separator: u8) -> &'a str {
    if separator == b' ' || line.starts_with('#') || !has_an_open_quote(line) {
        return line;
    }
    let rest = &text[offset_in(text, line)..];
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(rest.as_bytes());
    let length =
        reader.read_byte_record(&mut csv::ByteRecord::new()).map(|_| reader.position().byte() as usize);
    length.ok().and_then(|length| rest.get(..length)).map_or(line, |row| row.trim_end_matches(['\r', '\n']))
}

fn whole_rows<'a>(text: &'a str, lines: &[(usize, &'a str)], separator: u8) -> Result<Vec<(usize, &'a str)>> {
    let mut rows = Vec::new();
    let mut read_to = 0;
    for &(number, line) in lines {
        if offset_in(text, line) < read_to {
            continue;
        }
        let row = whole_row(text, line, separator);
        if row.len() > line.len() && has_an_open_quote(row) {
            return Err(fault(number, "a quote opens in this row and is never closed"));
        }
        read_to = offset_in(text, line) + row.len();
        rows.push((number, row));
    }
    Ok(rows)
}

fn split(line: &str, separator: u8) -> Vec<String> {
    let tidy = |field: &str| field.trim().trim_matches('"').trim().to_owned();
    match separator {
        b' ' => line.trim_start_matches(['#', ' ']).split_whitespace().map(tidy).collect(),
        _ if !line.contains('"') => line.split(char::from(separator)).map(tidy).collect(),
        _ => {
            let mut dialect = csv::ReaderBuilder::new();
            let dialect = dialect.has_headers(false).delimiter(separator).buffer_capacity(line.len());
            let record = dialect.from_reader(line.as_bytes()).into_records().flatten().next();
            record.iter().flatten().map(tidy).collect()
        }
    }
}

fn cut_short(line: usize) -> Diagnostic {
    Diagnostic::new(Code::TraceCutShort, "the last row is cut short, and was left out")
        .in_place(format!("line {line}"))
}

fn refuse_twins(line: usize, named: &[(Column, &str)]) -> Result<()> {
    for (at, (column, name)) in named.iter().enumerate() {
        if let Some((_, first)) = named[..at].iter().find(|(other, _)| other == column) {
            return Err(fault(line, format!("{} and {} name the same column", quoted(first), quoted(name))));
        }
    }
    Ok(())
}

fn csv_records(
    lines: &[(usize, &str)],
    separator: u8,
    warnings: &mut Vec<Diagnostic>,
    mut visit: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let header_line = lines[0].0;
    let header = split(lines[0].1, separator);
    let known: Vec<(usize, Column, &str)> = header
        .iter()
        .enumerate()
        .filter_map(|(at, name)| Some((at, Column::named(name)?, name.as_str())))
        .collect();
    refuse_twins(header_line, &known.iter().map(|(_, column, name)| (*column, *name)).collect::<Vec<_>>())?;
    let needed = known.last().map_or(0, |(at, ..)| at + 1);
    let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);

    for (at, &(line, text)) in
        lines.iter().enumerate().skip(1).filter(|(_, (_, text))| !text.starts_with('#'))
    {
        let values = split(text, separator);
        let counts = || {
            format!("{} where the header on line {header_line} has {named}", counted(values.len(), "field"))
        };
        if values == header {
            return Err(fault(line, "the header comes again, so this file holds two runs; keep one"));
        } else if values.iter().skip(named).any(|value| !value.is_empty()) {
            let cause = if separator == b',' {
                "; with decimal commas, separate the fields with `;` or quote them"
            } else {
                ""
            };
            return Err(fault(line, format!("this row has {}{cause}", counts())));
        } else if values.len() < needed && at + 1 == lines.len() {
            warnings.push(cut_short(line));
        } else if values.len() < needed {
            return Err(fault(line, format!("this row has {}: {}", counts(), quoted(text))));
        } else {
            let fields =
                known.iter().map(|(at, column, name)| (*column, *name, values[*at].as_str())).collect();
            visit(Record { line, fields })?;
        }
    }
    Ok(())
}

/// A logger's prefix before the brace, and a comma after the object, are passed over.
fn json_object(line: &str) -> Result<serde_json::Map<String, serde_json::Value>> {
    let object = &line[line.find('{').unwrap_or(0)..];
    serde_json::from_str(object.trim_end().trim_end_matches(','))
        .map_err(|error| Diagnostic::from_json(Code::BadTrace, &error))
}

fn json_records(
    lines: &[(usize, &str)],
    warnings: &mut Vec<Diagnostic>,
    mut visit: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    for (at, &(line, text)) in lines.iter().enumerate().filter(|(_, (_, text))| text.trim() != "]") {
        let object = match json_object(text) {
            Ok(object) => object,
            Err(_) if at + 1 == lines.len() && text.contains('{') && !text.contains('}') => {
                warnings.push(cut_short(line));
                continue;
            }
            Err(error) => {
                return Err(fault(line, format!("this row is not one JSON object: {}", error.message)));
            }
        };
        let text_of = |value: &serde_json::Value| match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.trim().to_owned(),
            _ => value.to_string(),
        };
        let known: Vec<_> = object
            .iter()
            .filter_map(|(name, value)| Some((Column::named(name)?, name.as_str(), text_of(value))))
            .collect();
        refuse_twins(line, &known.iter().map(|(column, name, _)| (*column, *name)).collect::<Vec<_>>())?;
        visit(Record {
            line,
            fields: known.iter().map(|(column, name, value)| (*column, *name, value.as_str())).collect(),
        })?;
    }
    Ok(())
}
