//! An opening, with any advice or judgements on it, in fields and in words.

use serde::Serialize;

use super::{Reporter, Sides};
use crate::{
    notation::{Record, action_name, cell_name},
    opening::{Action, Opening, OpeningRule, RenjuOpening, Seat, Stage},
    play::{Balanced, Counsel, Estimate, Judgement},
    rules::{Cell, Game, Player, Rule},
};

/// Stones that leave the estimate within this of a half are called balanced.
const BALANCED: f64 = 0.1;

/// The name of a game's opening, and how it stands under its rule.
#[derive(Clone, Debug, Serialize)]
pub struct OpeningReport {
    name: Option<String>,
    rule: Option<OpeningRule>,
    #[serde(flatten)]
    standing: Option<Standing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<CounselReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgements: Option<Vec<JudgementReport>>,
}

#[derive(Clone, Debug, Serialize)]
struct Standing {
    /// What the record tells.
    turns: Vec<TurnReport>,
    stage: Stage,
    /// Who is to act.
    seat: Seat,
    /// Who holds X.
    black: Seat,
    /// The choices that are open, but for points.
    options: Vec<Offered>,
    /// The points on which a stone may be placed or offered.
    points: Vec<Point>,
    /// The fifth moves on offer.
    offers: Vec<String>,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct TurnReport {
    seat: Seat,
    action: String,
}

#[derive(Clone, Debug, Serialize)]
struct Offered {
    action: String,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct Point {
    action: String,
    cell: Cell,
}

#[derive(Clone, Debug, Serialize)]
struct CounselReport {
    actions: Vec<String>,
    estimate: Option<Estimate>,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct JudgementReport {
    seat: Seat,
    /// The colour with which that seat played the game, if the record says.
    player: Option<Player>,
    stage: Stage,
    actions: Vec<String>,
    /// The number of the last move before it, or in it.
    number: usize,
    estimate: Estimate,
    loss: f64,
    mistake: bool,
    better: Vec<String>,
    text: String,
}

/// One answer of `inarow openings`.
#[derive(Clone, Debug, Serialize)]
pub struct BalancedReport {
    /// Its moves, as a list.
    pub position: String,
    name: Option<String>,
    estimate: Estimate,
}

impl Reporter {
    /// Reports the opening of `record`, if it has a rule or a name.
    pub fn opening(self, record: &Record) -> Option<OpeningReport> {
        let (game, opening) = (record.start.game(), record.opening());
        let rule = opening.as_ref().map(Opening::rule);
        let name = name_of(game, rule, &record.moves).filter(|_| record.start.ply() == 0);
        let standing = opening.map(|opening| standing(record, &opening));
        (name.is_some() || rule.is_some()).then_some(OpeningReport {
            name,
            rule,
            standing,
            advice: None,
            judgements: None,
        })
    }

    /// Reports an opening that was `found` for this `rule`.
    pub fn balanced(self, game: &Game, rule: OpeningRule, found: &Balanced) -> BalancedReport {
        BalancedReport {
            position: self.columns.move_list(game, &found.moves),
            name: name_of(game, Some(rule), &found.moves),
            estimate: found.estimate,
        }
    }
}

impl OpeningReport {
    /// The same with `counsel` on what is due in its `opening`.
    #[must_use]
    pub fn with_counsel(self, opening: &Opening, counsel: &Counsel) -> OpeningReport {
        let deed = deed(opening, opening.stage(), &counsel.actions, "");
        let is_open = opening.stage() == Stage::Choose && !opening.is_last_choice();
        let reason = match (counsel.estimate, opening.stage()) {
            (None, _) => "Any will do, since the later choices level the game.".into(),
            (Some(estimate), Stage::Choose) if opening.alternative() == Some(Action::Add(10)) => {
                let tenth = counsel.moves.last().map_or(estimate, |tenth| tenth.estimate);
                format!("The tenth best fifth move is estimated at {tenth} for Black.")
            }
            (Some(estimate), _) if is_open => format!(
                "Ordinary play is estimated at {estimate} for Black, but another swap follows."
            ),
            (Some(estimate), _) => format!("That is estimated at {estimate} for Black."),
        };
        let advice = CounselReport {
            actions: names(opening, &counsel.actions),
            estimate: counsel.estimate,
            text: format!("Advice, not proved: {deed}. {reason}"),
        };
        OpeningReport { advice: Some(advice), ..self }
    }

    /// The same with the `judgements` on its `opening`.
    #[must_use]
    pub fn with_judgements(self, opening: &Opening, judgements: &[Judgement]) -> OpeningReport {
        let report = |judgement| judgement_report(opening, judgement);
        OpeningReport { judgements: Some(judgements.iter().map(report).collect()), ..self }
    }

    /// Its rule and name, as a sentence.
    pub fn title(&self) -> String {
        let parts = self.rule.map(|rule| rule.to_string()).into_iter().chain(self.name.clone());
        format!("Opening: {}.", parts.collect::<Vec<_>>().join(", "))
    }

    /// Who is to do what, until the opening is over.
    pub fn prompt(&self) -> Option<&str> {
        self.standing.as_ref().filter(|now| now.stage != Stage::Over).map(|now| &*now.text)
    }

    /// The advice, in words.
    pub fn advice(&self) -> Option<&str> {
        self.advice.as_ref().map(|advice| &*advice.text)
    }

    /// Each judgement in words, with the number of the move that it follows.
    pub fn remarks(&self) -> impl Iterator<Item = (usize, &str)> {
        self.judgements.iter().flatten().map(|judgement| (judgement.number, &*judgement.text))
    }

    /// All of it for people, a paragraph to a line.
    pub fn lines(&self) -> Vec<String> {
        let due = self.advice().and(self.prompt()).into_iter().chain(self.advice());
        let remarks = self.remarks().map(|(_, text)| format!("  {text}"));
        [self.title()].into_iter().chain(due.map(Into::into)).chain(remarks).collect()
    }
}

/// A sentence such as "The second player takes Black.", on `actions` that are due in `opening`.
pub fn action_words(opening: &Opening, actions: &[Action]) -> String {
    format!("The {} {}.", person(opening.turn()), deed(opening, opening.stage(), actions, "s"))
}

fn name_of(game: &Game, rule: Option<OpeningRule>, moves: &[Cell]) -> Option<String> {
    let is_renju =
        [Some(game.rule()), rule.map(OpeningRule::usual_rule)].contains(&Some(Rule::Renju));
    RenjuOpening::of(game, moves).filter(|_| is_renju).map(|name| name.to_string())
}

fn names(opening: &Opening, actions: &[Action]) -> Vec<String> {
    actions.iter().map(|&action| action_name(opening.position().game(), action)).collect()
}

fn person(seat: Seat) -> &'static str {
    match seat {
        Seat::First => "first player",
        Seat::Second => "second player",
    }
}

fn colour(player: Player) -> &'static str {
    Sides::STONES[player]
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A phrase such as "place h10 and call for 3 fifth moves", with this `ending` on each verb.
fn deed(opening: &Opening, stage: Stage, actions: &[Action], ending: &str) -> String {
    let game = opening.position().game();
    let point = |action: &Action| action.cell().map(|cell| cell_name(game, cell));
    let phrase = |run: &[Action]| {
        let points = run.iter().filter_map(point).collect::<Vec<_>>().join(" ");
        match (run[0], opening.rule()) {
            (Action::Place(_), _) if stage == Stage::Pick => format!("pick{ending} {points}"),
            (Action::Place(_), _) => format!("place{ending} {points}"),
            (Action::Offer(_), _) => format!("offer{ending} {points}"),
            (Action::Take(player), _) => format!("take{ending} {}", colour(player)),
            (Action::Add(_), OpeningRule::Swap2) => format!("opt{ending} for two more stones"),
            (Action::Add(count), _) => format!("call{ending} for {}", counted(count, "fifth move")),
        }
    };
    let runs = actions.chunk_by(|a, b| point(a).is_some() && point(b).is_some());
    runs.map(phrase).collect::<Vec<_>>().join(" and ")
}

fn standing(record: &Record, opening: &Opening) -> Standing {
    let (game, stage) = (opening.position().game(), opening.stage());
    let actions = opening.actions();
    let options = actions.iter().copied().filter(|action| action.cell().is_none());
    let point =
        |&action: &Action| Some(Point { cell: action.cell()?, action: action_name(game, action) });
    let option = |action| Offered {
        action: action_name(game, action),
        text: deed(opening, stage, &[action], ""),
    };
    let told = opening.turns().iter().filter(|turn| !turn.is_assumed);
    let offers = opening.offers().into_iter().filter(|_| stage != Stage::Over);
    let offers: Vec<String> = offers.map(|cell| cell_name(game, cell)).collect();
    Standing {
        turns: told
            .map(|t| TurnReport { seat: t.seat, action: action_name(game, t.action) })
            .collect(),
        stage,
        seat: if record.actor() == Player::X { Seat::First } else { Seat::Second },
        black: opening.seat_of(Player::X),
        options: options.map(option).collect(),
        points: actions.iter().filter_map(point).collect(),
        text: prompt(opening, &offers),
        offers,
    }
}

fn prompt(opening: &Opening, offers: &[String]) -> String {
    let (due, offers) = (opening.stones_due(), offers.join(" "));
    let task = match (opening.stage(), opening.square()) {
        (Stage::Over, _) if !opening.are_colours_told() => {
            return "The record does not say who took which colour.".into();
        }
        (Stage::Over, _) => {
            return format!("The {} has Black.", person(opening.seat_of(Player::X)));
        }
        (Stage::Place, square) => {
            let place = match square {
                None => String::new(),
                Some(1) => " on the centre".into(),
                Some(side) => format!(" in the central {side}x{side} square"),
            };
            let next =
                format!("a {} stone{place}", colour(opening.position().to_move()).to_lowercase());
            let more = if due > 1 { format!(", and then {} more", due - 1) } else { String::new() };
            format!("places {next}{more}")
        }
        (Stage::Choose, _) => match (opening.alternative(), opening.fifths()) {
            (Some(other), _) => {
                format!("takes a colour, or {}", deed(opening, Stage::Choose, &[other], "s"))
            }
            (None, Some(count)) if opening.position().ply() == 4 => {
                format!("takes a colour, and Black is to offer {}", counted(count, "fifth move"))
            }
            (None, _) => "takes a colour".into(),
        },
        (Stage::Declare, _) => {
            format!("calls for 1 to {} fifth moves", opening.rule().most_fifths())
        }
        (Stage::Offer, _) if offers.is_empty() => format!("offers {}", counted(due, "fifth move")),
        (Stage::Offer, _) => format!("offers {} beside {offers}", counted(due, "fifth move")),
        (Stage::Pick, _) => format!("picks Black's fifth move from {offers}"),
    };
    format!("The {} {task}.", person(opening.turn()))
}

fn judgement_report(opening: &Opening, judgement: &Judgement) -> JudgementReport {
    let &Judgement { seat, stage, estimate, loss, stones, .. } = judgement;
    let player = opening.are_colours_told().then(|| opening.colour_of(seat));
    let later = player.map_or(String::new(), |player| format!(" ({} in the game)", colour(player)));
    let (mistake, ahead) =
        (judgement.is_mistake(), Player::BOTH[usize::from(estimate.get() < 0.5)]);
    let verdict = match (stage, mistake) {
        (Stage::Place, true) => format!("a mistake, as it lets the other take {}", colour(ahead)),
        (Stage::Place, _) if loss <= BALANCED => "balanced".into(),
        (Stage::Place, _) => format!("a little better for {}", colour(ahead)),
        (_, true) => "a mistake".into(),
        _ => "sound".into(),
    };
    let better = match mistake && !judgement.better.is_empty() {
        true => format!(" Better was to {}.", deed(opening, stage, &judgement.better, "")),
        false => String::new(),
    };
    let done = deed(opening, stage, &judgement.actions, "s");
    let ground = match estimate.is_certain() {
        true => format!("a proved win for {}", colour(ahead)),
        false => format!("estimate: {estimate} for Black"),
    };
    JudgementReport {
        seat,
        player,
        stage,
        actions: names(opening, &judgement.actions),
        number: stones,
        estimate,
        loss,
        mistake,
        better: names(opening, &judgement.better),
        text: format!("The {}{later} {done}: {verdict} ({ground}).{better}", person(seat)),
    }
}
