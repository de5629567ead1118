//! Turns a program's bytes into text that is safe in a terminal, in XML and on a page.

use std::fmt::Write;

use crate::grade::finding::lines;

pub const LEGEND: &str = "· is a space, → a tab and ↵ the end of a line.";
/// The bytes shown of one line, and the lines shown of standard error.
pub const MAX_LINE: usize = 300;
const STDERR_LINES: usize = 8;

/// A line in which every byte can be seen. All but printable ASCII is escaped, so that nothing can
/// pass for a space, a letter or one of the marks.
pub fn exact(line: &[u8]) -> String {
    escape(line, |text, c| match c {
        ' ' => text.push('·'),
        '\t' => text.push('→'),
        '\n' => text.push('↵'),
        '\'' | '"' => text.push(c),
        _ => text.extend(c.escape_default()),
    })
}

/// The last few lines of a message, with only the unprintable characters escaped.
pub fn last_lines(message: &[u8]) -> Vec<String> {
    let lines = lines(message.trim_ascii_end());
    let readable = |line: &&[u8]| {
        escape(line.trim_ascii_end(), |text, c| match c {
            '\t' => text.push_str("    "),
            '\'' | '"' | '\\' => text.push(c),
            _ => text.extend(c.escape_debug()),
        })
    };
    lines[lines.len().saturating_sub(STDERR_LINES)..].iter().map(readable).collect()
}

fn escape(line: &[u8], push: impl Fn(&mut String, char)) -> String {
    let mut text = String::new();
    for chunk in line[..line.len().min(MAX_LINE)].utf8_chunks() {
        chunk.valid().chars().for_each(|c| push(&mut text, c));
        text += &chunk.invalid().escape_ascii().to_string();
    }
    if line.len() > MAX_LINE {
        let _ = write!(text, "… and {} more bytes", line.len() - MAX_LINE);
    }
    text
}
