//! The public sets, which lie beside the checkout.

use std::{env, fs, path::Path};

pub fn is_full_run() -> bool {
    env::var_os("INAROW_FULL_SETS").is_some()
}

/// A public set's text. A full run needs it; any other says that it is absent.
pub fn public(name: &str) -> Option<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/public").join(name);
    let text = fs::read_to_string(&path).ok();
    if text.is_none() {
        assert!(!is_full_run(), "{} is absent", path.display());
        // Written past the test harness, which hides `eprintln!`.
        let note = format!("skipped: {} is absent\n", path.display());
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    text
}
