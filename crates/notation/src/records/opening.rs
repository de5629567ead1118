//! A record's set opening, its opening rule and choices, and who laid each of its stones.

use inarow_opening::{Action, OpeningRule};
use inarow_rules::{Cell, Player, Position};

use super::{game::GameRecord, tree::ROOT};
use crate::{NotationError, action_name, move_lists::is_start, parse_choice};

/// Piskvork charges each move of a set opening up to 5 ms, and Gomocup's judge charges none.
const LEAST_THOUGHT_MS: u64 = 10;

/// A stone, and the colour that whoever placed it ended up with.
pub(crate) struct Placed {
    pub cell: Cell,
    pub colour: Player,
    pub by: Player,
}

impl GameRecord {
    /// How many first moves c-gomoku-cli marks as its opening, or else took no thought. Times show
    /// nothing if few of the later moves took any: that is a game of quick players.
    fn preset(&self) -> usize {
        let nodes = self.move_nodes.iter().map(|&node| &self.tree[node]);
        let marked = nodes.clone().take_while(|n| n.comment().starts_with("opening move")).count();
        let times = nodes.map(|node| node.get("MS")?.parse::<u64>().ok());
        let quick = times.clone().map_while(|ms| ms.filter(|&ms| ms < LEAST_THOUGHT_MS)).count();
        if marked > 0 || quick == 0 {
            return marked;
        }
        let slow = times.filter(|&ms| ms >= Some(LEAST_THOUGHT_MS)).count();
        if 4 * slow > self.move_nodes.len() - quick { quick } else { 0 }
    }

    /// Gives the main line its opening. A rule that was given must be kept to; the record's own is
    /// dropped where it is not.
    pub(super) fn read_opening(&mut self) -> Result<(), NotationError> {
        if self.main_line.start == self.start {
            self.main_line.preset = self.preset();
        }
        let GameRecord { tree, main_line, move_nodes, .. } = self;
        let given = self.setup.opening();
        if !is_start(&main_line.start) && (given.is_none() || is_start(&self.start)) {
            return Ok(());
        }
        for (count, &node) in (1..=OpeningRule::MOST_STONES).zip(&*move_nodes) {
            let words =
                tree[node].properties().filter(|p| p.name == "SWAP").flat_map(|p| p.values());
            let choices = words.filter_map(|word| parse_choice(self.start.game(), word.trim()));
            main_line.choices.extend(choices.map(|choice| (count, choice)));
        }
        let said = ["OPENING", "RU"].map(|name| tree[ROOT].get(name).unwrap_or_default()).concat();
        let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let own = OpeningRule::ALL.iter().find(|rule| plain(&said).contains(&plain(rule.name())));
        main_line.opening_rule = given.or(own.copied());
        match main_line.opening_rule.map(|_| main_line.checked_opening()) {
            Some(Err(cause)) if given.is_some() => return Err(cause),
            Some(Err(_)) => main_line.opening_rule = None,
            _ => given.into_iter().for_each(|rule| tree[ROOT].set("OPENING", rule.name())),
        }
        Ok(())
    }

    /// Notes an opening rule, and the `choices` made after so many moves of the main line.
    pub fn note_opening(&mut self, rule: Option<OpeningRule>, choices: &[(usize, Action)]) {
        self.tree[ROOT].add("OPENING", rule.map(OpeningRule::name));
        for made in choices.chunk_by(|a, b| a.0 == b.0) {
            if let Some(&node) = made[0].0.checked_sub(1).and_then(|last| self.move_nodes.get(last))
            {
                let words = made.iter().map(|&(_, choice)| action_name(self.start.game(), choice));
                self.tree[node].add("SWAP", words);
            }
        }
    }

    /// The last set-up or the empty board, and each stone placed since. A pass interrupts nothing.
    pub(crate) fn stones(&self) -> (&Position, impl Iterator<Item = Placed>) {
        let nodes = self.tree.main_line(ROOT).skip(1);
        let (start, first) = match nodes.clone().any(|node| self.tree[node].sets_up()) {
            true => (&self.main_line.start, self.move_nodes.first().copied().unwrap_or(usize::MAX)),
            false => (&self.start, ROOT),
        };
        let played = nodes.filter(move |&node| node >= first).filter_map(|n| self.tree[n].played());
        let opening = self.main_line.opening().filter(|opening| opening.are_colours_told());
        let placed = played.map(move |(colour, cell)| {
            let by = opening.as_ref().and_then(|opening| {
                let turn = opening.turns().iter().find(|turn| turn.action.cell() == Some(cell))?;
                opening.position().board().cells()[cell].map(|_| opening.colour_of(turn.seat))
            });
            Placed { cell, colour, by: by.unwrap_or(colour) }
        });
        (start, placed)
    }
}
