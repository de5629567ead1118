//! One game as its file gives it, before it is played through.

use std::fmt::Display;

use inarow_rules::{Position, Rule};

use super::{
    charset::Charset,
    game::GameRecord,
    node::Node,
    replay, rule,
    source::MAX_BYTES,
    tree::{ROOT, Tree},
};
use crate::{Hint, NotationError, RecordError, Setup, Size, excerpt};

/// The most columns and rows, which is Piskvork's limit.
const MAX_SIDE: usize = 100;

/// A fault, and its line.
type Fault = (u64, NotationError);

pub(super) struct Draft {
    /// Where the game begins.
    pub line: u64,
    pub tree: Tree<Node>,
    pub size: (usize, usize),
    /// Whether more than the main line is wanted.
    pub is_whole: bool,
    /// Whether a main line that is not legal only ends early, as a library's does.
    pub is_lenient: bool,
    /// The encoding in which some text did not decode.
    pub undecoded: Option<Charset>,
    /// How many more nodes and values it may have, and how many in all.
    room: (usize, usize),
    /// The line of each node, counted from the game's.
    lines: Vec<u32>,
    fault: Option<Fault>,
}

impl Draft {
    pub fn new(size: (usize, usize), is_whole: bool, most_items: usize) -> Draft {
        let room = (most_items, most_items);
        let (tree, lines, fault) = (Tree::new(Node::default()), vec![0], None);
        Draft {
            line: 1,
            tree,
            size,
            is_whole,
            is_lenient: false,
            undecoded: None,
            room,
            lines,
            fault,
        }
    }

    /// Refuses the game, unless it has been refused already.
    pub fn fail(&mut self, line: u64, cause: impl Display) {
        self.fault.get_or_insert_with(|| (line, NotationError::Malformed(cause.to_string())));
    }

    pub fn fail_instead(&mut self, line: u64, cause: impl Display) {
        self.fault = None;
        self.fail(line, cause);
    }

    /// Refuses a move that names no point.
    pub fn fail_at_move(&mut self, line: u64, found: &str) {
        self.fault.get_or_insert_with(|| (line, replay::not_a_point(self.size, found)));
    }

    pub fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// Refuses the game if it has taken too many `bytes`.
    pub fn limit_bytes(&mut self, bytes: u64) {
        if bytes > MAX_BYTES as u64 && !self.has_failed() {
            self.fail(self.line, format!("the game is past the limit of {} MiB", MAX_BYTES >> 20));
        }
    }

    /// Sets the size from its text: one side, or the width and the height.
    pub fn set_size(&mut self, line: u64, found: &str) {
        let side = |text: &str| text.trim().parse().ok().filter(|n| (1..=MAX_SIDE).contains(n));
        let (width, height) = found.split_once([':', 'x', 'X']).unwrap_or((found, found));
        match side(width).zip(side(height)) {
            Some(size) => self.size = size,
            None => self.fail(
                line,
                format!("{:?} is not a size from 1 to {MAX_SIDE} a side", excerpt(found)),
            ),
        }
    }

    /// Refuses the game if this many more nodes or values are too many.
    pub fn count(&mut self, items: usize) {
        let (left, limit) = self.room;
        match left.checked_sub(items) {
            Some(left) => self.room.0 = left,
            None if self.has_failed() => {}
            None => self
                .fail(self.line, format!("the game is past the limit of {limit} nodes and values")),
        }
    }

    /// Adds a node to the tree, and gives its index. A game that is refused grows no more.
    pub fn push(&mut self, line: u64, parent: usize, node: Node) -> usize {
        self.count(1);
        if self.has_failed() {
            return parent;
        }
        self.lines.push(line.saturating_sub(self.line) as u32);
        self.tree.push(parent, node)
    }

    /// Adds a property to a node, unless it is not wanted. Choices and times show the opening.
    pub fn note(&mut self, node: usize, name: &str, value: &str) {
        if (self.is_whole || node == ROOT || matches!(name, "SWAP" | "MS")) && !self.has_failed() {
            self.count(1);
            self.tree[node].add(name, [value]);
        }
    }

    /// Plays the main line through, as game `number` of its file.
    pub fn finish(mut self, setup: &Setup, number: u64) -> Result<GameRecord, RecordError> {
        let placed = |(line, cause)| RecordError { game: number, line, cause };
        let undecoded = self.find_undecoded().map(placed);
        if let Some(fault) = self.fault.take() {
            // A byte of a character may have been taken for a bracket.
            let garbled = self.undecoded.map(|charset| (self.line, not_decoded(charset)));
            return Err(undecoded.or(garbled.map(placed)).unwrap_or(placed(fault)));
        }
        let (setup, is_rule_assumed) = self.settle(setup).map_err(|e| placed((self.line, e)))?;
        let start = self.start(&setup).map_err(|cause| placed((self.line, cause)))?;
        let played = match self.is_lenient {
            true => Ok(replay::legal_main_line(&mut self.tree, &setup, &start)),
            false => replay::main_line(&self.tree, &setup, &start),
        };
        let (main_line, move_nodes) = played.map_err(|(node, mut cause)| {
            let mut earlier = self.tree.path(node).into_iter().map(|n| self.tree[n].played());
            let cell = earlier.next_back().flatten().map(|(_, cell)| cell);
            // A move on a free point can be refused only because the game is over, by its rule.
            if is_rule_assumed && cell.is_some() && earlier.all(|p| p.map(|p| p.1) != cell) {
                let said = format!("{cause}. {}", rule::assumption(start.game().rule()));
                cause = NotationError::Malformed(said).with_hint(Hint::Rule);
            }
            placed((self.line_of(node), cause))
        })?;
        let Draft { line, tree, .. } = self;
        let mut game = GameRecord {
            number,
            line,
            tree,
            setup,
            start,
            main_line,
            move_nodes,
            is_rule_assumed,
            undecoded,
        };
        game.read_opening().map_err(|cause| placed((line, cause)))?;
        Ok(game)
    }

    fn line_of(&self, node: usize) -> u64 {
        self.line + u64::from(self.lines[node])
    }

    fn find_undecoded(&self) -> Option<Fault> {
        let charset = self.undecoded?;
        let is_garbled = |&node: &usize| {
            let texts = [self.tree[node].sgf(), self.tree[node].comment()];
            texts.iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER))
        };
        Some((self.line_of((0..self.tree.len()).find(is_garbled)?), not_decoded(charset)))
    }

    /// The game's settings, and whether its rule is only assumed.
    fn settle(&mut self, given: &Setup) -> Result<(Setup, bool), NotationError> {
        if self.size.0.max(self.size.1) > MAX_SIDE {
            let cause = format!("a record's board is past the limit of {MAX_SIDE} a side");
            return Err(NotationError::Malformed(cause));
        }
        let root = &mut self.tree[ROOT];
        let (rule, is_assumed) = match (given.rule(), rule::of_root(root)) {
            (None, own) => match (own?, given.opening()) {
                ((_, true), Some(opening)) => {
                    root.set("RU", opening.usual_rule().name());
                    (opening.usual_rule(), false)
                }
                (own, _) => own,
            },
            (Some(rule), own) => {
                if root.get("RU").is_none() || !own.is_ok_and(|(own, _)| own == rule) {
                    root.set("RU", rule.name());
                }
                (rule, false)
            }
        };
        let told = Setup::new(given.kind()).with_size(Size::Grid(self.size.0, self.size.1));
        let plain = given.settled_by(told)?;
        // Only five in a row has a choice of rules.
        let has_choice = plain.game()?.is_five_in_a_row();
        let rule = if has_choice || !is_assumed { rule } else { Rule::Freestyle };
        Ok((plain.with_rule(rule), is_assumed && has_choice))
    }

    /// The position at the root.
    fn start(&self, setup: &Setup) -> Result<Position, NotationError> {
        let empty = Position::start(setup.game()?);
        Ok(replay::restart(&self.tree, ROOT, setup, &empty)?.unwrap_or(empty))
    }
}

fn not_decoded(charset: Charset) -> NotationError {
    NotationError::Malformed(format!("some of its text is not {charset}")).with_hint(Hint::Encoding)
}
