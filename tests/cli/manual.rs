//! The manual: each command that it shows with its output, and each of its links.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn manual() -> impl Iterator<Item = (PathBuf, String)> {
    let paths =
        pages("docs".as_ref()).into_iter().chain(["README.md", "CHANGELOG.md"].map(PathBuf::from));
    paths.map(|path| (fs::read_to_string(&path).unwrap(), path)).map(|(text, path)| (path, text))
}

/// Whether `text` is what is `shown`, where `…` stands for anything.
fn fits(shown: &str, text: &str) -> bool {
    match shown.split_once('…') {
        None => shown == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            text.char_indices()
                .map(|(at, _)| at)
                .chain([text.len()])
                .any(|at| fits(rest, &text[at..]))
        }),
    }
}

#[test]
fn each_command_gives_the_output_that_is_shown() {
    let programs = Path::new(env!("CARGO_BIN_EXE_inarow")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let (mut count, mut faults) = (0, Vec::new());
    for (page, text) in manual() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(
            fs::canonicalize("examples").unwrap(),
            folder.path().join("examples"),
        )
        .unwrap();
        for example in text.split("\n$ ").skip(1) {
            let example = example.split("\n```").next().unwrap();
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .current_dir(&folder)
                .env("PATH", &path)
                // Cargo sets this, and it would open the command's folder to confined solutions.
                .env_remove("LD_LIBRARY_PATH");
            let output = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            let output = output.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
            count += 1;
            if !fits(shown.trim_end(), output.trim_end()) {
                faults.push(format!("{}\n$ {command}\n{output}", page.display()));
            }
        }
    }
    assert!(faults.is_empty() && count > 10, "{count} commands\n{}", faults.join("\n\n"));
}

#[test]
fn each_link_leads_to_a_page_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .chars()
            .filter(kept)
            .collect::<String>()
            .replace(' ', "-")
    };
    let mut faults = Vec::new();
    for (page, text) in manual() {
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, part) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_part = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == part)
            };
            if !target.exists() || !part.is_empty() && !has_part() {
                faults.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
