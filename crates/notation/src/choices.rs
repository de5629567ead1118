//! The choices of an opening rule, as words among the moves: `h8 h9 h6 white h10 +2 black +i9 +g7 i9`.

use inarow_opening::{Action, Opening, OpeningError, OpeningRule};
use inarow_rules::{Game, Player, Rule};

use crate::{
    Columns, NotationError, Record, cell_name, move_lists::is_start, moves::coordinates,
    settings::whole_number,
};

/// The word for an action: a point, `black` or `white`, `+3` for a number, or `+i9` for an offer.
pub fn action_name(game: &Game, action: Action) -> String {
    match action {
        Action::Place(cell) => cell_name(game, cell),
        Action::Take(Player::X) => "black".into(),
        Action::Take(Player::O) => "white".into(),
        Action::Add(count) => format!("+{count}"),
        Action::Offer(cell) => format!("+{}", cell_name(game, cell)),
    }
}

/// The choice that `word` names, if it is one.
pub fn parse_choice(game: &Game, word: &str) -> Option<Action> {
    match word.strip_prefix('+') {
        _ if !game.is_grid() || game.has_gravity() => None,
        Some(rest) => {
            whole_number(rest).map(Action::Add).or(coordinates(game, rest).map(Action::Offer))
        }
        None if word.eq_ignore_ascii_case("black") => Some(Action::Take(Player::X)),
        None => word.eq_ignore_ascii_case("white").then_some(Action::Take(Player::O)),
    }
}

impl Record {
    /// Its opening, under its rule or else the one that its choices show. There is none if the game
    /// does not keep to that.
    pub fn opening(&self) -> Option<Opening> {
        self.checked_opening().ok().flatten()
    }

    /// The same, but a game that breaks its rule is refused.
    pub fn checked_opening(&self) -> Result<Option<Opening>, NotationError> {
        use OpeningRule::{Soosyrv8, Swap2, Taraguchi10};
        let game = self.start.game();
        let replay = |rule| Opening::replay(rule, game, &self.moves, &self.choices);
        let has_numbers = self.choices.iter().any(|choice| !matches!(choice.1, Action::Take(_)));
        let has_ten = self.choices.contains(&(4, Action::Add(Taraguchi10.most_fifths())));
        let likely: &[OpeningRule] = match (self.opening_rule, game.rule()) {
            (Some(rule), _) if !is_start(&self.start) => {
                let cause = format!("{rule} needs the moves from the empty board, not a diagram");
                return Err(NotationError::Malformed(cause));
            }
            _ if !is_start(&self.start) => return Ok(None),
            (Some(rule), _) => return replay(rule).map(Some).map_err(|cause| refusal(game, cause)),
            _ if self.choices.is_empty() => return Ok(None),
            _ if has_ten || self.choices[0].0 < 3 && game.rule() == Rule::Renju => &[Taraguchi10],
            (None, Rule::Renju) => &[Soosyrv8, Taraguchi10, Swap2],
            _ if self.choices.iter().any(|choice| choice.0 == 4) && has_numbers => &[Soosyrv8],
            _ => &[Swap2],
        };
        match likely.iter().find_map(|&rule| replay(rule).ok()) {
            None if has_numbers => replay(likely[0]).map(Some).map_err(|e| refusal(game, e)),
            found => Ok(found),
        }
    }

    /// How many first moves aim at a level game: an opening rule's stones, or a set opening.
    pub fn opening_moves(&self) -> usize {
        self.opening().map_or(self.preset.min(self.moves.len()), |rule| rule.position().ply())
    }

    /// Whose turn it is to move or to choose, by the colour with which they began.
    pub fn actor(&self) -> Player {
        match self.opening() {
            None => self.end.to_move(),
            Some(opening) if opening.is_over() => {
                opening.seat_of(self.end.to_move()).first_colour()
            }
            Some(opening) => opening.turn().first_colour(),
        }
    }

    /// Makes the move or the choice that is due. A refused one changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), NotationError> {
        let game = self.start.game().clone();
        match (self.opening(), action) {
            (Some(opening), Action::Place(_)) if opening.is_over() => {}
            (Some(mut opening), _) => opening.apply(action).map_err(|e| refusal(&game, e))?,
            (None, Action::Place(_)) => {}
            (None, _) => return Err(NotationError::Malformed("there is no opening rule".into())),
        }
        self.push(action)
    }

    /// Its moves and choices, in order.
    pub fn actions(&self) -> Vec<Action> {
        let mut actions: Vec<Action> = self.moves.iter().copied().map(Action::Place).collect();
        self.choices.iter().rev().for_each(|&(moves, choice)| actions.insert(moves, choice));
        actions
    }

    /// The game after the first so many of its [`actions`](Record::actions).
    pub fn rewound(&self, count: usize) -> Record {
        let mut record = Record { opening_rule: self.opening_rule, ..self.start.clone().into() };
        for action in self.actions().into_iter().take(count) {
            record.push(action).expect("it was played before");
        }
        record
    }

    /// As [`text`](Record::text), with the choices among the moves.
    pub fn text_with_choices(&self, columns: Columns) -> String {
        if self.choices.is_empty() || !is_start(&self.start) {
            return self.text(columns);
        }
        let name = |action| action_name(self.start.game(), action);
        self.actions().into_iter().map(name).collect::<Vec<_>>().join(" ")
    }

    fn push(&mut self, action: Action) -> Result<(), NotationError> {
        match action {
            Action::Place(cell) => {
                let name = |game| Columns::default().move_name(game, cell);
                let played = self.end.play(cell);
                played.map_err(|e| crate::moves::illegal(&self.end, &name(self.end.game()), e))?;
                self.moves.push(cell);
            }
            choice => self.choices.push((self.moves.len(), choice)),
        }
        Ok(())
    }
}

fn refusal(game: &Game, cause: OpeningError) -> NotationError {
    match cause {
        OpeningError::Game(_) => NotationError::OpeningGame(cause),
        OpeningError::Action { action, .. } => NotationError::Malformed(format!(
            "{:?} is not allowed: {cause}",
            action_name(game, action)
        )),
    }
}
