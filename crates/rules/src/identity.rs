//! The one serialised form of a game.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Cell, Game, Kind, Player, Rule};

/// A game as stored files name it, not yet checked.
///
/// A field that a release adds is left out while it has its default. So an older release reads
/// exactly the games that it knows, and refuses the others.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    kind: Kind,
    width: usize,
    height: usize,
    k: usize,
    first: Player,
    maker_breaker: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    rule: Rule,
    #[serde(default, skip_serializing_if = "is_default")]
    lines: Vec<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "is_default")]
    unbounded: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl From<Game> for Identity {
    fn from(game: Game) -> Identity {
        Identity {
            kind: game.kind(),
            width: game.width(),
            height: game.height(),
            k: game.k(),
            first: game.first(),
            maker_breaker: game.is_maker_breaker(),
            rule: game.rule(),
            lines: game.listed_lines().unwrap_or_default().to_vec(),
            unbounded: game.is_unbounded(),
        }
    }
}

impl TryFrom<Identity> for Game {
    type Error = String;

    fn try_from(identity: Identity) -> Result<Game, String> {
        let Identity { kind, width, height, k, first, maker_breaker, rule, lines, unbounded } =
            identity;
        let game = match kind {
            Kind::Custom => Game::custom(width, lines),
            _ if !lines.is_empty() => return Err(format!("{kind} has no list of lines")),
            _ => Game::new(kind, width, if kind.is_grid() { height } else { 1 }, k),
        };
        game.and_then(|game| {
            game.with_first(first).with_maker_breaker(maker_breaker).with_rule(rule)
        })
        .and_then(|game| if unbounded { game.unbounded() } else { Ok(game) })
        .map_err(|error| error.to_string())
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Identity::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        Identity::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
