//! Most submissions here are one line of shell that runs a solution with some faults.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    os::unix::{ffi::OsStrExt, fs::symlink},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

use super::{INAROW, SKIP, grader, is_available, refusal};

const RUN: [&str; 2] = ["sh", "skip.sh"];

type Row = BTreeMap<String, String>;

fn solution(faults: &str) -> String {
    format!("exec '{}' {faults}\n", *SKIP)
}

/// A folder that holds `class`, and gets `out`.
struct Course(TempDir);

impl Course {
    fn new(files: &[(&str, &str)]) -> Course {
        let course = Course(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| course.hand_in(path, text));
        course
    }

    /// One with solutions that have these faults.
    fn of_solutions(files: &[(&str, &str)]) -> Course {
        let course = Course::new(&[]);
        files.iter().for_each(|(path, faults)| course.hand_in(path, &solution(faults)));
        course
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn hand_in(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.path("class").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn grader(&self, options: &[&str], command: &[&str]) -> Command {
        let mut grader = Command::new(INAROW);
        grader.args(["grade", "skip", "--class", "class", "-o", "out"]).args(options);
        grader.arg("--").args(command).current_dir(&self.0);
        grader
    }

    /// What the terminal shows.
    fn mark(&self, options: &[&str], command: &[&str]) -> String {
        let output = self.grader(options, command).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let passed = self.rows().iter().all(|row| row["score"] == row["max_score"]);
        assert_eq!(output.status.code(), Some(i32::from(!passed)));
        String::from_utf8(output.stdout).unwrap()
    }

    fn rows(&self) -> Vec<Row> {
        let mut sheet = csv::Reader::from_path(self.path("out/marks.csv")).unwrap();
        sheet.deserialize().map(Result::unwrap).collect()
    }

    /// Each submission with the value in `column`.
    fn column(&self, column: &str) -> Vec<String> {
        self.rows().iter().map(|row| format!("{}: {}", row["submission"], row[column])).collect()
    }
}

#[test]
fn submissions_are_found_in_any_mix_of_nesting() {
    let course = Course::of_solutions(&[
        ("export/plain/skip.sh", ""),
        ("export/deep down/work/src/skip.sh", "echo"),
        ("export/deep down/work/tests/check.sh", "always-true"),
        ("export/renamed/Mine.SH", "blanks"),
        ("export/one file.sh", "adjacent"),
        ("export/group/first/skip.sh", ""),
        ("export/group/second/inner/skip.sh", "echo"),
        ("export/पहला/skip.sh", ""),
        ("export/__MACOSX/plain/._skip.sh", ""),
        ("export/._one file.sh", ""),
        ("export/notes.txt", ""),
        ("__MACOSX/export/plain/skip.sh", ""),
    ]);
    let shown = course.mark(&[], &RUN);
    let scores = [
        "deep down: 97",
        "group/first: 100",
        "group/second: 97",
        "one file.sh: 40",
        "plain: 100",
        "renamed: 70",
        "पहला: 100",
    ];
    assert_eq!(course.column("score"), scores);
    assert!(shown.contains("Not taken for submissions: notes.txt\n"), "{shown}");
    for row in course.rows() {
        let report = course.read(&format!("out/{}", row["report"]));
        assert!(report.starts_with(&format!("Submission: {}\n", row["submission"])));
        assert!(report.contains(&format!("Score: {}/100", row["score"])));
    }
}

#[test]
fn the_layouts_of_course_systems_give_one_row_for_each_student() {
    let marked = |files: &[(&str, &str)]| {
        let course = Course::of_solutions(files);
        course.mark(&[], &RUN);
        course.column("score")
    };
    let moodle = [
        ("As Folder_11_assignsubmission_file/skip.sh", ""),
        ("As Folder_11_assignsubmission_onlinetext/onlinetext.html", ""),
        ("As File_12_assignsubmission_file_skip.sh", "echo"),
        ("As File_12_assignsubmission_file_other.sh", "blanks"),
    ];
    assert_eq!(marked(&moodle), ["As File_12: 97", "As Folder_11_assignsubmission_file: 100"]);
    let canvas = [
        ("again_101_9001_skip-2.sh", ""),
        ("again_101_9002_other.sh", "blanks"),
        ("tardy_LATE_102_9003_my_skip.sh", "echo"),
        ("typed_103_text.html", ""),
    ];
    assert_eq!(marked(&canvas), ["again_101: 100", "tardy_LATE_102: 97", "typed_103: 0"]);
    let blackboard = [
        ("Week 3_right_attempt_2025-01-31-23-59-59.txt", ""),
        ("Week 3_right_attempt_2025-01-31-23-59-59_skip.sh", ""),
    ];
    assert_eq!(marked(&blackboard), ["Week 3_right_attempt_2025-01-31-23-59-59: 100"]);
    let gradescope = [
        ("assignment_7_export/submission_metadata.yml", ""),
        ("assignment_7_export/submission_21/skip.sh", ""),
    ];
    assert_eq!(marked(&gradescope), ["submission_21: 100"]);
    let lookalikes = [("lab_1_31_a.sh", ""), ("lab_1_32_b.sh", "echo")];
    assert_eq!(marked(&lookalikes), ["lab_1_31_a.sh: 100", "lab_1_32_b.sh: 97"]);
    assert_eq!(marked(&[("alone/work/skip.sh", ""), ("alone/README", "")]), ["alone: 100"]);
}

#[test]
fn a_submission_that_fails_gets_its_reason_and_stops_no_other() {
    let course = Course::new(&[
        ("crashes/skip.sh", "read x; kill -SEGV $$"),
        ("hangs/skip.sh", "read x; exec sleep 60"),
        ("no build/skip.sh", "# broken"),
        ("packed/work.zip", ""),
        ("right/skip.sh", &solution("")),
        ("unparsed/skip.sh", "if then fi ("),
    ]);
    fs::create_dir(course.path("class/empty")).unwrap();
    fs::create_dir(course.path("class/huge")).unwrap();
    fs::File::create(course.path("class/huge/video")).unwrap().set_len(300 << 20).unwrap();
    let build =
        "cp skip.sh built || exit; if grep -q broken built; then echo 'error: broken'; exit 1; fi";
    course.mark(&["--time-limit=2", "--build", build], &["sh", "built"]);
    let causes = [
        "crashes: crash",
        "empty: missing",
        "hangs: endless-loop",
        "huge: unreadable",
        "no build: build-failed",
        "packed: missing",
        "right: ",
        "unparsed: syntax-error",
    ];
    assert_eq!(course.column("causes"), causes);
    let reasons = course.column("reason");
    assert_eq!(reasons[4], "no build: Does not build: error: broken");
    assert!(
        reasons[5].ends_with("no skip.sh; the submission holds work.zip (unpack archives first)")
    );
    assert!(
        course.rows().iter().all(|row| (row["score"] == "0") != (row["submission"] == "right"))
    );
    assert!(!course.path("class/right/built").exists());
}

#[test]
fn names_and_output_stay_text() {
    let names =
        ["=1+1", "@sum", "<script>&\"", "two\nlines\x1b[31m", "a:b", "a?b", &"long".repeat(63)];
    let course = Course::new(&[]);
    for name in names {
        course.hand_in(format!("{name}/skip.sh"), r"printf '<b>SyntaxError\033[2J' >&2; exit 1");
    }
    // Some file systems refuse such a name.
    let has_bytes = fs::create_dir(course.path("class").join(OsStr::from_bytes(b"\xff"))).is_ok();
    let shown = course.mark(&[], &RUN);
    let rows = course.rows();
    assert_eq!(rows.len(), names.len() + usize::from(has_bytes));
    assert_eq!(fs::read_dir(course.path("out/reports")).unwrap().count(), rows.len());
    assert!(rows.iter().any(|row| row["submission"] == "'=1+1"));
    assert!(rows.iter().flat_map(Row::values).all(|cell| !cell.starts_with(['=', '@'])));

    let [sheet, marks, summary] =
        ["marks.csv", "marks.html", "summary.html"].map(|name| course.read(&format!("out/{name}")));
    for text in [&shown, &sheet, &marks, &summary] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let page = roxmltree::Document::parse_with_options(&marks, options).unwrap();
    assert!(page.descendants().all(|node| !node.has_tag_name("script") && !node.has_tag_name("b")));
    assert!(page.descendants().any(|node| node.text() == Some(names[2])));
    assert!(!summary.contains("1+1") && !summary.contains("SyntaxError"));
}

#[test]
fn the_summary_counts_each_mistake_the_commonest_first() {
    let course = Course::of_solutions(&[
        ("a.sh", "blanks"),
        ("b.sh", "blanks echo"),
        ("c.sh", "echo"),
        ("d.sh", "echo"),
    ]);
    course.mark(&[], &RUN);
    let page = course.read("out/summary.html");
    let parts = [
        "4 submissions: mean 82.8 and median 83.5 out of 100",
        "<h3>Prints something extra</h3>\n<p>3 of 4, at a mean cost of 3.0 marks.",
        "<h3>Counts evenly spaced blanks as a win</h3>\n<p>2 of 4, at a mean cost of 30.0 marks.",
        "<pre>[0,0,0,0]↵</pre>",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());

    // Neither the threads nor an earlier run change anything.
    let results = || {
        ["marks.csv", "summary.html", "reports/b.sh.txt"]
            .map(|name| course.read(&format!("out/{name}")))
    };
    let before = results();
    for threads in ["--threads=1", "--threads=7"] {
        assert!(course.mark(&["--fresh", threads], &RUN).contains("Marked 4, and kept 0"));
        assert_eq!(results(), before);
    }
}

#[test]
fn a_rerun_marks_only_what_changed() {
    let course = Course::of_solutions(&[
        ("fixed/skip.sh", "blanks"),
        ("gone/skip.sh", ""),
        ("same/skip.sh", "echo"),
    ]);
    let build = format!("basename \"$PWD\" >> '{}'", course.path("built").display());
    let built = |options: &[&str]| {
        fs::write(course.path("built"), "").unwrap();
        course.mark(&[&["--threads=1", "--build", &build], options].concat(), &RUN);
        course.read("built").replace('\n', " ")
    };
    assert_eq!(built(&[]), "fixed gone same ");
    course.hand_in("fixed/skip.sh", &solution(""));
    fs::remove_dir_all(course.path("class/gone")).unwrap();
    fs::remove_file(course.path("out/reports/same.txt")).unwrap();
    assert_eq!(built(&[]), "fixed ");
    assert_eq!(course.column("score"), ["fixed: 100", "same: 97"]);
    assert!(
        course.path("out/reports/same.txt").exists()
            && !course.path("out/reports/gone.txt").exists()
    );
    assert_eq!(built(&[]), "");
    assert_eq!(built(&["--rubric=exact", "--format=json"]), "fixed same ");
    let report: Value = serde_json::from_str(&course.read("out/reports/same.json")).unwrap();
    assert!(report["score"] == 0 && !course.path("out/reports/same.txt").exists());
}

#[test]
fn a_mark_saved_in_version_1_is_used_and_a_damaged_one_is_not() {
    let course = Course::of_solutions(&[("right/skip.sh", "")]);
    course.mark(&[], &RUN);
    let file =
        fs::read_dir(course.path("out/.inarow/marks")).unwrap().next().unwrap().unwrap().path();
    let saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let sample = include_str!("samples/mark-1.json")
        .replace("FINGERPRINT", saved["fingerprint"].as_str().unwrap());
    let later = sample.replace("\"version\": 1", "\"version\": 2");
    for (text, score) in [(&sample[..], 70), (&sample[..100], 100), (&later, 100)] {
        fs::write(&file, text).unwrap();
        course.mark(&[], &RUN);
        assert_eq!(course.column("score"), [format!("right: {score}")]);
        assert!(course.read("out/reports/right.txt").contains(&format!("Score: {score}/100")));
    }
}

#[test]
fn a_kill_loses_no_finished_mark_and_leaves_no_false_one() {
    for signal in [libc::SIGKILL, libc::SIGINT] {
        let course = Course::of_solutions(&[("1 done/skip.sh", "echo")]);
        let [waiting, go] = ["waiting", "go"].map(|name| course.path(name).display().to_string());
        let wait =
            format!(": > '{waiting}'; for i in $(seq 300); do [ -e '{go}' ] || sleep 0.1; done\n");
        course.hand_in(
            "2 waits/skip.sh",
            &format!("[ -e '{go}' ] || {{ {wait} }}\n{}", solution("")),
        );
        let options = ["--threads=1", "--time-limit=300"];
        let mut grader = course.grader(&options, &RUN).stdout(Stdio::null()).spawn().unwrap();
        while !Path::new(&waiting).exists() && grader.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(
            refusal(course.grader(&options, &RUN)).contains("another `inarow grade` is writing")
        );
        // SAFETY: `kill` touches no memory, and the process is our own child.
        unsafe { libc::kill(grader.id() as i32, signal) };
        grader.wait().unwrap();
        fs::write(go, "").unwrap();
        assert!(course.mark(&options, &RUN).contains("Marked 1, and kept 1 unchanged"));
        assert_eq!(course.column("score"), ["1 done: 97", "2 waits: 100"]);
    }
}

#[test]
fn programs_run_though_an_archive_has_lost_their_rights() {
    let course = Course::new(&[("unpacked/run", &format!("#!/bin/sh\n{}", solution("")))]);
    fs::create_dir(course.path("class/linked")).unwrap();
    symlink("/bin/false", course.path("class/linked/run")).unwrap();
    course.mark(&[], &["./run"]);
    assert_eq!(course.column("causes"), ["linked: crash", "unpacked: "]);
}

#[test]
fn the_teachers_own_mistakes_are_wrong_usage() {
    let course = Course::of_solutions(&[("first/skip.sh", ""), ("second/skip.sh", "")]);
    let refused = |options: &str, command: &[&str], message: &str| {
        let mut grader = grader(options, command);
        grader.current_dir(&course.0);
        let said = refusal(grader);
        assert!(said.contains(message), "{said}");
    };
    refused("skip", &["sh", "class/first/skip.sh", "class/second/skip.sh"], "--class");
    refused("skip --class class -o out", &["no-such-interpreter"], "no such program");
    refused("skip --class class -o out --wrap false", &RUN, "under --wrap");
    refused("skip --class class -o class", &RUN, "among the submissions");
    refused("skip --class class/first/skip.sh -o out", &RUN, "takes a folder");
    refused("skip --class class/first -o out", &["sh", "skip.py"], "holds no submission");
    assert!(!course.path("out/marks.csv").exists());
}

#[test]
fn the_documented_sandbox_hides_the_machine_from_builds_and_runs() {
    let manual = include_str!("../../docs/grading.md");
    let sandbox = manual.split("sandbox='").nth(1).unwrap().split('\'').next().unwrap();
    let sandbox = sandbox.replace('\n', " ");
    if !is_available(&format!("{sandbox} ghc --version")) {
        return;
    }
    let course = Course::new(&[("right.hs", include_str!("../../examples/haskell/Skip.hs"))]);
    course.mark(&["--wrap", &sandbox], &[]);
    assert_eq!(course.column("score"), ["right.hs: 100"]);

    let course = Course::new(&[]);
    let outside = course.path("outside");
    let write = format!("echo x > '{}'", outside.display());
    course.hand_in("writes/skip.sh", &format!("{write}; sed s/.*/True/"));
    let build = format!("{write}; true");
    course.mark(&["--wrap", &sandbox, "--build", &build], &RUN);
    assert_eq!(
        (course.column("causes"), outside.exists()),
        (vec!["writes: always-true".into()], false)
    );
    course.mark(&["--build", &build], &RUN);
    assert!(outside.exists());
}
