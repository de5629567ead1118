//! Lets a diagram that starts with `-` be an argument.
//!
//! clap's own `allow_hyphen_values` would also take `-k3`, or a mistyped flag, for the position.

use std::ffi::OsString;

/// Puts a space, which the notation ignores, before each such diagram on a command line.
pub fn shield_diagrams(mut args: Vec<OsString>) -> Vec<OsString> {
    let has_output_flag = match args.get(1).and_then(|command| command.to_str()) {
        Some("check" | "solve" | "analyse" | "analyze" | "play") => false,
        Some("prove") => true,
        _ => return args,
    };
    for arg in args.iter_mut().take_while(|arg| *arg != "--") {
        if let Some(text) = arg.to_str().filter(|text| is_diagram(text, has_output_flag)) {
            *arg = format!(" {text}").into();
        }
    }
    args
}

/// Whether `arg` is meant as a diagram, even a faulty one, and not as a flag.
fn is_diagram(arg: &str, has_output_flag: bool) -> bool {
    let Some(rest) = arg.strip_prefix('-').filter(|rest| !rest.is_empty()) else { return false };
    let is_clean = rest.chars().all(|c| "xXoO.-_/|".contains(c) || c.is_whitespace());
    if has_output_flag && rest.starts_with('o') {
        return is_clean && rest != "o";
    }
    let name = rest.strip_prefix('-').unwrap_or(rest);
    let is_like_flag = name.starts_with(|c: char| c.is_alphanumeric() && c != 'X' && c != 'O');
    is_clean || !is_like_flag || (rest.contains('/') && !rest.contains('='))
}
