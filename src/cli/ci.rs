//! A check's findings, as CI services read them.

use std::path::{Path, PathBuf};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::diagnostic::{Severity, escaped};
use crate::files;
use crate::finding::Finding;
use crate::project::{CheckedFile, Report};

pub(super) fn github_annotations(findings: &[Finding]) -> String {
    // GitHub finds a file by its path from the checkout, whichever folder the step runs in.
    let checkout = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE").unwrap_or_default());
    findings.iter().map(|finding| annotation(finding, &Path::new(".").join(&checkout))).collect()
}

fn path_from(checkout: &Path, file: &Path) -> String {
    // The working folder is known by its real path, and the checkout may be named through a link.
    let real_checkout = checkout.canonicalize().unwrap_or_default();
    let is_by_the_real_path =
        real_checkout.is_absolute() && files::absolute(file).starts_with(&real_checkout);
    files::relative_to(file, if is_by_the_real_path { &real_checkout } else { checkout })
}

fn annotation(finding: &Finding, checkout: &Path) -> String {
    let as_message = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let as_property = |text: &str| as_message(text).replace(':', "%3A").replace(',', "%2C");
    let diagnostic = &finding.diagnostic;
    let mut properties = Vec::new();
    if let Some(file) = &diagnostic.file {
        properties.push(format!("file={}", as_property(&path_from(checkout, file))));
    }
    if let Some(line) = diagnostic.line {
        properties.push(format!("line={line}"));
    }
    properties.push(format!("title={}", diagnostic.code));
    let mut message =
        diagnostic.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default() + &diagnostic.message;
    for more in
        finding.repeats_in_words().map(|repeats| format!("and {repeats}")).iter().chain(&finding.remedy)
    {
        message += &format!("\n{more}");
    }
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    format!("::{command} {}::{}\n", properties.join(","), as_message(&message))
}

pub(super) fn junit(report: &Report, least_failing: Severity) -> String {
    let cases: Vec<&CheckedFile> = report
        .checked
        .iter()
        .chain(Some(&report.of_no_level).filter(|case| !case.findings.is_empty()))
        .collect();
    let fails = |finding: &Finding| finding.diagnostic.severity >= least_failing;
    let tests = cases.len().to_string();
    let failures = cases.iter().filter(|case| case.findings.iter().any(fails)).count().to_string();
    let counts = [("name", "tileprobe check"), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut write = || -> std::io::Result<()> {
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.create_element("testsuites").with_attributes(counts).write_inner_content(|writer| {
            let suite = writer.create_element("testsuite").with_attributes(counts);
            suite
                .write_inner_content(|writer| {
                    cases.iter().try_for_each(|case| write_case(writer, case, &fails))
                })
                .map(drop)
        })?;
        Ok(())
    };
    // Writing to memory does not fail.
    let _ = write();
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

fn write_case(
    writer: &mut Writer<Vec<u8>>,
    case: &CheckedFile,
    fails: &dyn Fn(&Finding) -> bool,
) -> std::io::Result<()> {
    let (failing, others): (Vec<&Finding>, Vec<&Finding>) =
        case.findings.iter().partition(|finding| fails(finding));
    let as_text = |findings: &[&Finding]| {
        as_xml_text(&findings.iter().map(|finding| format!("{finding}\n")).collect::<String>())
    };
    let name = as_xml_text(&case.name);
    let element =
        writer.create_element("testcase").with_attributes([("classname", "tileprobe"), ("name", &name)]);
    if case.findings.is_empty() {
        return element.write_empty().map(drop);
    }
    let content = |writer: &mut Writer<Vec<u8>>| {
        if let Some(first) = failing.first() {
            let attributes =
                [("type", first.diagnostic.code), ("message", &as_xml_text(&first.diagnostic.message))];
            writer
                .create_element("failure")
                .with_attributes(attributes)
                .write_text_content(BytesText::new(&as_text(&failing)))?;
        }
        if !others.is_empty() {
            writer.create_element("system-out").write_text_content(BytesText::new(&as_text(&others)))?;
        }
        Ok(())
    };
    element.write_inner_content(content).map(drop)
}

/// XML has no way to write some characters at all.
fn as_xml_text(text: &str) -> String {
    escaped(text, &['\n']).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
