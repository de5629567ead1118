//! The parts of a game's description.

use inarow_opening::OpeningRule;
use inarow_rules::{Kind, Player, Rule};

use crate::{NotationError, Size, excerpt};

/// Reads the name of one of `values`, each of which is a `noun`. Letter case, hyphens and spaces do
/// not matter.
pub fn parse_name<T: Copy>(
    noun: &'static str,
    values: &[T],
    name: fn(T) -> &'static str,
    text: &str,
) -> Result<T, NotationError> {
    let plain =
        |text: &str| text.to_ascii_lowercase().replace(['-', '_', ' '], "").replace("four", "4");
    let given = plain(text);
    values.iter().copied().find(|&value| plain(name(value)) == given).ok_or_else(|| {
        let names = values.iter().map(|&value| name(value)).collect::<Vec<_>>().join(", ");
        NotationError::UnknownName { found: excerpt(text).into(), noun, names }
    })
}

/// Reads a game's name.
pub fn parse_kind(text: &str) -> Result<Kind, NotationError> {
    parse_name("game", Kind::ALL, Kind::name, text)
}

/// Reads a rule set's name.
pub fn parse_rule(text: &str) -> Result<Rule, NotationError> {
    parse_name("rule set", Rule::ALL, Rule::name, text)
}

/// Reads an opening rule's name.
pub fn parse_opening(text: &str) -> Result<OpeningRule, NotationError> {
    parse_name("opening rule", OpeningRule::ALL, OpeningRule::name, text)
}

/// Reads `X` or `O`, in either case.
pub fn parse_player(text: &str) -> Result<Player, NotationError> {
    parse_name("player", &Player::BOTH, |player| ["X", "O"][player as usize], text.trim())
}

/// Reads `WIDTHxHEIGHT`, a number of cells, or `unbounded`.
pub fn parse_size(text: &str) -> Result<Size, NotationError> {
    let number = |part: &str| whole_number(part.trim());
    let size = match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => number(width).zip(number(height)).map(|(w, h)| Size::Grid(w, h)),
        None if text.trim().eq_ignore_ascii_case("unbounded") => Some(Size::Unbounded),
        None => number(text).map(Size::Row),
    };
    size.ok_or_else(|| NotationError::BadSize { found: excerpt(text).into() })
}

/// Reads digits alone. A number too large to hold becomes the largest, which is past every limit.
pub(super) fn whole_number(text: &str) -> Option<usize> {
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(usize::MAX))
}
