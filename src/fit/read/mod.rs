//! A log's fields to numbers and keys, still in the game's own units.

mod columns;
mod keys;
mod table;

use std::path::{Path, PathBuf};

use glam::{DVec2, Vec2};

use self::columns::Column;
use self::table::{Line, Record};
use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::files::{Disk, Files};
use crate::physics::Keys;
use crate::physics::settings::Overrides;
use crate::sim::Run;

/// No game's numbers are larger, and with this limit none overflows on its way to pixels.
const LARGEST: f64 = 1e9;

const ROWS_TO_SHOW_WHOLE_PIXELS: usize = 100;

/// In frames.
const LONGEST_GAP: i64 = 10_000;

/// What a game logged: each row holds one frame's keys, and the state after it.
#[derive(Debug, PartialEq)]
pub(crate) struct GameTrace {
    pub path: PathBuf,
    pub warnings: Vec<Diagnostic>,
    pub has_keys: bool,
    /// Settings that the game itself has given, which no fit may change.
    pub known: Overrides,
    pub(super) rows: Vec<Row>,
    /// It has a column for up and none for jump.
    pub(super) may_jump_on_up: bool,
    /// How far the last row's position may be out, where the file may have been cut within its decimals.
    pub(super) last_row_doubt: f64,
    /// One unit in the last decimal place that any position, time or frame time was written with.
    pub(super) position_step: f64,
    pub(super) time_step_s: f64,
    pub(super) dt_step_s: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Row {
    pub line: usize,
    /// As logged, or else counted from 1.
    pub frame: i64,
    pub time_s: Option<f64>,
    pub dt_s: Option<f64>,
    pub position: DVec2,
    pub velocity: [Option<f64>; 2],
    pub keys: Keys,
    pub is_teleport: bool,
}

impl GameTrace {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut warnings = Vec::new();
        let mut trace = Self::parse(&Disk.read_text(path, &mut warnings)?, path)?;
        trace.warnings.extend(warnings);
        Ok(trace)
    }

    fn empty(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            warnings: Vec::new(),
            has_keys: false,
            known: Overrides::default(),
            rows: Vec::new(),
            may_jump_on_up: false,
            last_row_doubt: 0.0,
            position_step: 1.0,
            time_step_s: 1.0,
            dt_step_s: 1.0,
        }
    }

    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut reader = TraceReader::new(path);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        table::for_each_line(&text, |line| reader.take(line)).map_err(|error| error.in_file(path))?;
        reader.finish().map_err(|error| error.in_file(path))
    }

    /// Runs that a game has just played, one after another. Each frame is its keys and the corner after it.
    pub(super) fn of_runs(name: &str, dt_s: f32, runs: &[Vec<(Keys, Vec2)>]) -> Self {
        let mut trace = Self { has_keys: true, dt_step_s: 0.0, ..Self::empty(Path::new(name)) };
        for (index, (keys, corner)) in runs.iter().flat_map(|run| run.iter().enumerate()) {
            let number = trace.rows.len() + 1;
            trace.rows.push(Row {
                line: number,
                frame: number as i64,
                dt_s: Some(dt_s.into()),
                position: corner.as_dvec2(),
                keys: *keys,
                is_teleport: index == 0 && number > 1,
                ..Row::default()
            });
        }
        // A game may round what it reports, as a log does.
        let is_in_steps_of = |step: &f64| {
            let as_rounded = |row: &Row| ((row.position / *step).round() * *step).as_vec2();
            trace.rows.iter().all(|row| as_rounded(row) == row.position.as_vec2())
        };
        trace.position_step = [1.0, 0.1, 0.01, 1e-3, 1e-4].into_iter().find(is_in_steps_of).unwrap_or(1e-5);
        trace
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn doubts(&self) -> impl Iterator<Item = Diagnostic> {
        let pairs = || self.rows.iter().zip(&self.rows[1..]);
        let gap = pairs().find(|(a, b)| b.frame > a.frame + 1).map(|(_, after)| {
            let missing: i64 = pairs().map(|(a, b)| b.frame - a.frame - 1).sum();
            let message = format!(
                "the log skips {}, first here; they are filled in, and not judged",
                counted(missing as usize, "frame")
            );
            Diagnostic::new(Code::TraceGap, message).on_line(after.line)
        });
        let seconds = |(a, b): (&Row, &Row)| {
            b.dt_s.or_else(|| Some((b.time_s? - a.time_s?) / (b.frame - a.frame) as f64))
        };
        let is_in_ms = pairs().filter_map(seconds).filter(|dt| *dt >= 2.0).count() * 2 > self.rows.len();
        let unit = is_in_ms.then(|| {
            let message = "most frames last over 2 s; if the log is in milliseconds, name the column `dt_ms` or `time_ms`";
            Diagnostic::new(Code::TraceUnits, message).on_line(self.rows[1].line)
        });
        gap.into_iter().chain(unit)
    }
}

fn fault(line: usize, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadTrace, message).on_line(line)
}

struct TraceReader {
    trace: GameTrace,
    /// The mark that numbers use, and the first line that used it.
    decimal_mark: Option<(char, usize)>,
    logged_keys: Keys,
    lines_printed: Vec<usize>,
}

impl TraceReader {
    fn new(path: &Path) -> Self {
        Self {
            trace: GameTrace::empty(path),
            decimal_mark: None,
            logged_keys: Keys::NONE,
            lines_printed: Vec::new(),
        }
    }

    fn take(&mut self, line: Line<'_>) -> Result<()> {
        match line {
            Line::Print(line) => self.lines_printed.push(line),
            Line::CutShort(line) => self.leave_out(line),
            Line::Row(record) if self.has_lost_its_end(&record) => self.leave_out(record.line),
            Line::Row(record) => self.add(&record)?,
        }
        Ok(())
    }

    fn remark(&mut self, code: Code, line: usize, message: impl Into<String>) {
        self.trace.warnings.push(Diagnostic::new(code, message).on_line(line));
    }

    fn leave_out(&mut self, line: usize) {
        self.remark(Code::TraceCutShort, line, "the last row is cut short, and was left out");
    }

    /// A whole file may lack its last line break too, so the value must show the loss.
    fn has_lost_its_end(&self, record: &Record<'_>) -> bool {
        let (Some(column), Some(before)) = (record.open_column, self.trace.rows.last()) else { return false };
        let text = record.fields.last().map_or("", |(.., text)| text);
        if !column.is_a_number() {
            return flag(text).is_none();
        }
        let Ok(number) = text.replace(',', ".").replace('−', "-").parse::<f64>() else { return true };
        let last = match column {
            Column::Position(axis) => before.position[axis],
            Column::Frame => return number <= before.frame as f64,
            Column::Time => return before.time_s.is_some_and(|time_s| number < time_s),
            Column::TimeMs => return before.time_s.is_some_and(|time_s| number / 1e3 < time_s),
            Column::Dt => return before.dt_s.is_some_and(|dt_s| is_a_beginning_of(number, dt_s)),
            Column::DtMs => return before.dt_s.is_some_and(|dt_s| is_a_beginning_of(number, dt_s * 1e3)),
            _ => return false,
        };
        let is_nearer_with_a_digit_more = (number * 10.0 - last).abs() < (number - last).abs();
        !text.contains(['.', ',']) && is_nearer_with_a_digit_more
    }

    fn finish(mut self) -> Result<GameTrace> {
        let Some(first_line) = self.trace.rows.first().map(|row| row.line) else {
            return Err(Diagnostic::new(Code::BadTrace, "the trace has a header and no rows"));
        };
        if let Some(first) = self.lines_printed.first() {
            let lines = counted(self.lines_printed.len(), "line");
            self.remark(Code::TracePrints, *first, format!("passed over {lines} of other text, first here"));
        }
        if self.logged_keys != Keys::NONE {
            let missing: Vec<_> =
                keys::missing(&self.trace.rows, self.logged_keys).names().map(quoted).collect();
            self.trace.has_keys = missing.is_empty();
            if !missing.is_empty() {
                let message = format!(
                    "the body moves as if by {0}, and no column is named so; until one is, the log is judged and not simulated",
                    missing.join(" and ")
                );
                self.remark(Code::TraceKeys, first_line, message);
            }
        }
        let mut trace = self.trace;
        trace.may_jump_on_up = self.logged_keys.holds(Keys::UP) && !self.logged_keys.holds(Keys::JUMP);
        // A game of whole pixels may print them with decimals.
        if trace.rows.len() > ROWS_TO_SHOW_WHOLE_PIXELS
            && trace.rows.iter().all(|row| row.position.fract() == DVec2::ZERO)
        {
            trace.position_step = 1.0;
        }
        if trace.last_row_doubt <= trace.position_step {
            trace.last_row_doubt = 0.0;
        }
        let warnings = trace.warnings.iter().cloned().chain(trace.doubts());
        trace.warnings = warnings.map(|warning| warning.in_file(&trace.path)).collect();
        Ok(trace)
    }

    fn add(&mut self, record: &Record<'_>) -> Result<()> {
        let line = record.line;
        let before = self.trace.rows.last().copied();
        let mut row = Row {
            line,
            frame: before.map_or(1, |row| row.frame + 1),
            position: DVec2::NAN,
            ..Row::default()
        };
        for &(column, name, text) in &record.fields {
            let wrong = |wanted: &str| {
                fault(line, format!("{} must be {wanted}, not {}", quoted(name), quoted(text)))
            };
            let flag = || flag(text).ok_or_else(|| wrong("1, 0, true or false"));
            match column {
                Column::Key(key) => {
                    row.keys = row.keys.set(key, flag()?);
                    self.logged_keys = self.logged_keys | key;
                }
                Column::Teleport => row.is_teleport = flag()?,
                _ if text.is_empty() => {}
                _ => {
                    let (number, step) = self.number(text, line)?.ok_or_else(|| wrong("a finite number"))?;
                    let trace = &mut self.trace;
                    let per_s = if matches!(column, Column::TimeMs | Column::DtMs) { 1e3 } else { 1.0 };
                    match column {
                        Column::Time | Column::TimeMs => {
                            row.time_s = Some(number / per_s);
                            trace.time_step_s = trace.time_step_s.min(step / per_s);
                        }
                        _ if number.abs() > LARGEST => return Err(wrong(&format!("within ±{LARGEST:e}"))),
                        Column::Frame if number.fract() != 0.0 => return Err(wrong("a whole number")),
                        Column::Frame => row.frame = number as i64,
                        Column::Dt | Column::DtMs if number < 0.0 => return Err(wrong("0 or more")),
                        Column::Dt | Column::DtMs => {
                            row.dt_s = Some(number / per_s);
                            trace.dt_step_s = trace.dt_step_s.min(step / per_s);
                        }
                        Column::Position(axis) => {
                            row.position[axis] = number;
                            trace.position_step = trace.position_step.min(step);
                            if record.open_column == Some(column) {
                                trace.last_row_doubt = step;
                            }
                        }
                        Column::Velocity(axis) => row.velocity[axis] = Some(number),
                        Column::Key(_) | Column::Teleport => {}
                    }
                }
            }
        }
        if row.position.is_nan() {
            return Err(fault(
                line,
                format!("this row has no `{}`", if row.position.x.is_nan() { "x" } else { "y" }),
            ));
        }
        before.map_or(Ok(()), |before| self.check_order(&before, &row))?;
        self.trace.rows.push(row);
        Ok(())
    }

    fn check_order(&self, before: &Row, row: &Row) -> Result<()> {
        let message = if row.frame <= before.frame {
            format!(
                "frame {} follows frame {}; a trace holds one run of one body, in order",
                row.frame, before.frame
            )
        } else if let Some((earlier, later)) =
            before.time_s.zip(row.time_s).filter(|(a, b)| b < a || b - a > LARGEST)
        {
            format!("the time goes from {earlier} to {later}; a trace holds one run, in order")
        } else if row.frame - before.frame > LONGEST_GAP {
            format!(
                "the log skips from frame {} to {}, and no more than {LONGEST_GAP} are filled in",
                before.frame, row.frame
            )
        } else if row.frame - self.trace.rows[0].frame >= Run::MOST_BODY_FRAMES as i64 {
            format!("the trace is longer than the limit of {} frames", Run::MOST_BODY_FRAMES)
        } else {
            return Ok(());
        };
        Err(fault(row.line, message))
    }

    /// The number, and one unit in its last place.
    fn number(&mut self, text: &str, line: usize) -> Result<Option<(f64, f64)>> {
        let plain = text.replace(',', ".").replace('−', "-");
        let Some(number) = plain.parse().ok().filter(|number: &f64| number.is_finite()) else {
            let is_grouped = text.contains(',') && plain.replace('.', "").parse::<f64>().is_ok();
            let message = || {
                format!(
                    "{} has a thousands separator, which could be read two ways; write it without",
                    quoted(text)
                )
            };
            return if is_grouped { Err(fault(line, message())) } else { Ok(None) };
        };
        if let Some(mark) = text.chars().find(|c| matches!(c, '.' | ',')) {
            let (usual, since) = *self.decimal_mark.get_or_insert((mark, line));
            if usual != mark {
                let message = format!(
                    "{} has `{mark}` where line {since} has `{usual}`, so either may separate thousands; use one decimal mark",
                    quoted(text)
                );
                return Err(fault(line, message));
            }
        }
        let (digits, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
        // JSON writers give a whole number one decimal, which says nothing of its precision.
        let decimals = digits.split_once('.').map_or(0, |(_, part)| if part == "0" { 0 } else { part.len() });
        Ok(Some((number, libm::pow(10.0, exponent.parse().unwrap_or(0.0) - decimals as f64))))
    }
}

fn is_a_beginning_of(part: f64, whole: f64) -> bool {
    part != whole && whole.to_string().starts_with(&part.to_string())
}

fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "1" | "1.0" | "1,0" | "true" | "t" | "yes" | "y" | "on" | "x" => Some(true),
        "" | "0" | "0.0" | "0,0" | "false" | "f" | "no" | "n" | "off" | "-" | "nil" | "null" | "none" => {
            Some(false)
        }
        other => other
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|number| [0.0, 1.0].contains(number))
            .map(|number: f64| number == 1.0),
    }
}
