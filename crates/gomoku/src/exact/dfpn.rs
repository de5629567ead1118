//! Depth-first proof-number search. Open positions form a graph, and solved ones go to a table.

use std::{
    io,
    sync::{Arc, Mutex},
};

use inarow_engine::{Control, Resources, SolveError, checkpoint::Checkpoint};
use inarow_machine::{memory::lock, threads::side_by_side};
use inarow_rules::{Cell, Game};

use super::{
    expand::{Choices, expand},
    open::{Child, Node, ProofNumbers},
    question::{Fact, Question, Style},
    table::Saved,
    team::Team,
};
use crate::{
    board::{Board, Points},
    moves,
    network::{Evaluator, Network},
    pattern::Marks,
    vcf,
};

/// More than any number. Sums stop here, so that they stay finite.
const HOPELESS: f32 = 1e30;
/// The nodes between looks at the clock.
const STRIDE: u64 = 32;
/// The nodes for a first look at whether a quiet move threatens a VCT.
const FIRST_PASS: u64 = 40;
/// The nodes for the first dive of a search by fours. Each is a little longer than the last.
const FIRST_DIVE: u64 = 250;

/// The nodes of a search that is too short to start other threads for.
const ALONE: u64 = 2000;
/// Below a node of this much work, a move that another thread is at looks so many times harder.
const SHARED_WORK: u64 = 32;
const CROWDED: f32 = 3.0;
/// The least memory for each thread.
const THREAD_BYTES: usize = 4 << 20;

/// How a new move's numbers are guessed. This steers the search, and cannot change an answer.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Guesses {
    /// At the attacker's turn and the defender's, the logarithms of the two numbers: a constant, and
    /// the weights of the attacker's value, the move's surprise, its being a four, and
    /// its lying off the lines of the attacker's last move, where that was a four or was not.
    pub weights: [[[f32; 6]; 2]; 2],
    /// For each turn, how many times harder than the next best a move may look before it is left.
    pub one_plus_epsilon: [f32; 2],
}

impl Guesses {
    pub const FITTED: Guesses = Guesses {
        weights: [
            [[1.70, -0.40, 0.54, -0.07, 2.17, 0.34], [0.91, 0.30, -0.43, 0.13, 0.01, -0.07]],
            [[0.75, -0.41, -0.14, 0.00, 0.00, 0.07], [0.90, 0.11, 0.73, 0.04, 0.06, 0.02]],
        ],
        one_plus_epsilon: [1.41, 2.14],
    };
}

#[allow(clippy::large_enum_variant, reason = "it is returned, and seldom moved")]
enum Progress {
    Settled(Fact),
    Open(ProofNumbers),
}

/// The exact search for one game, with what it has proved.
pub struct Dfpn {
    pub board: Board,
    pub evaluator: Evaluator<'static>,
    pub guesses: Guesses,
    team: Arc<Team>,
    /// The searches of the other threads, which are made when they are first needed.
    helpers: Vec<Dfpn>,
    /// Whether they are at work now.
    is_helped: bool,
    /// The attacker's last move on the present line, and whether it was a four.
    last_attack: Option<(Cell, bool)>,
    checkpoint: Checkpoint,
    nodes: u64,
    unreported: u64,
    last_node: u64,
    is_stopped: bool,
    logits: Vec<(Cell, f32)>,
}

impl Dfpn {
    pub fn new(game: &Game, Resources { threads, memory }: Resources) -> io::Result<Dfpn> {
        let team = Team::new(game.cells(), threads.min(memory / THREAD_BYTES).max(1), memory)?;
        Ok(Dfpn::member(Board::empty(game), Arc::new(team)))
    }

    fn member(board: Board, team: Arc<Team>) -> Dfpn {
        Dfpn {
            evaluator: Evaluator::new(Network::trained(board.rule())),
            board,
            guesses: Guesses::FITTED,
            team,
            helpers: Vec::new(),
            is_helped: false,
            last_attack: None,
            checkpoint: Checkpoint::default(),
            nodes: 0,
            unreported: 0,
            last_node: 0,
            is_stopped: false,
            logits: Vec::new(),
        }
    }

    /// Answers `question` about the board, unless so many `nodes` a thread or `control` stop it
    /// first. A later call goes on from there.
    pub fn settle(&mut self, question: Question, nodes: u64, control: &Control) -> Option<Fact> {
        let threads = self.team.threads;
        if threads == 1 || nodes <= ALONE {
            return self.work(question, nodes, control);
        }
        let root = self.team.open(&self.board).find(&self.board, question);
        let alone = ALONE.saturating_sub(root.map_or(0, |root| lock(&root.node).work));
        let fact = (alone > 0).then(|| self.work(question, alone, control)).flatten();
        if fact.is_some() || control.should_stop() {
            return fact;
        }
        let mut helpers = std::mem::take(&mut self.helpers);
        helpers.resize_with(threads - 1, || Dfpn::member(self.board.clone(), self.team.clone()));
        helpers.iter_mut().for_each(|helper| helper.board = self.board.clone());
        self.team.set_finished(false);
        let mut members: Vec<_> = [&mut *self].into_iter().chain(&mut helpers).collect();
        let facts = side_by_side(&mut members, |member, _| {
            member.is_helped = true;
            let fact = member.work(question, nodes - alone, control);
            member.is_helped = false;
            member.team.set_finished(true);
            fact
        });
        self.helpers = helpers;
        facts.into_iter().flatten().next()
    }

    /// The same on one thread.
    fn work(&mut self, question: Question, nodes: u64, control: &Control) -> Option<Fact> {
        let end = self.nodes.saturating_add(nodes);
        let mut dive = if question.style == Style::Fours { FIRST_DIVE } else { nodes };
        loop {
            (self.last_node, self.is_stopped) = (end.min(self.nodes.saturating_add(dive)), false);
            dive = dive.saturating_add(dive / 16);
            let progress = self.visit(question, [f32::INFINITY; 2], control);
            control.count(std::mem::take(&mut self.unreported));
            match progress {
                Progress::Settled(fact) => return Some(fact),
                _ if self.nodes >= end || self.should_stop(control) => return None,
                _ => {}
            }
        }
    }

    pub fn keep_checkpoint(&mut self, control: &Control, now: bool) -> Result<(), SolveError> {
        self.checkpoint.keep(&mut Saved(self.board.game(), &self.team.tables), control, now)
    }

    fn should_stop(&self, control: &Control) -> bool {
        control.should_stop() || self.is_helped && self.team.is_finished()
    }

    fn must_return(&self) -> bool {
        self.is_stopped || self.nodes >= self.last_node
    }

    /// Searches until the position is solved, or one of its numbers reaches its `limit`.
    fn visit(&mut self, question: Question, limit: ProofNumbers, control: &Control) -> Progress {
        self.nodes += 1;
        self.unreported += 1;
        if self.unreported == STRIDE {
            control.count(std::mem::take(&mut self.unreported));
            self.is_stopped = self.should_stop(control);
        }
        let known = self.team.table(&self.board).find(&self.board, question);
        if let Some(fact) = known {
            return Progress::Settled(fact);
        }
        let begun = self.team.open(&self.board).find(&self.board, question);
        let shared = match begun {
            Some(shared) => shared,
            None => match expand(&mut self.board, question) {
                Ok(choices) => {
                    let node = self.open(choices, question);
                    self.team.open(&self.board).add(&self.board, question, node)
                }
                Err(fact) => return Progress::Settled(fact),
            },
        };
        let progress = self.deepen(&shared.node, question, limit, control);
        if let Progress::Settled(fact) = &progress {
            let work = lock(&shared.node).work;
            self.team.table(&self.board).add(&self.board, question, fact, work);
            self.team.open(&self.board).remove(&self.board, question);
        }
        progress
    }

    /// The node for `choices`, with the network's guess at each.
    fn open(
        &mut self,
        Choices { moves, plies, zone, is_quiet }: Choices,
        question: Question,
    ) -> Node {
        let next_pass = is_quiet.then_some(0);
        let node = |children| Node { children, zone, plies, longest: None, next_pass, work: 1 };
        // An only move needs no guess: numbers this small have it tried at once.
        if let (1, Some(cell)) = (moves.len(), moves.first()) {
            return node(vec![Child { cell: cell as u16, numbers: [0.01; 2] }]);
        }
        let (board, logits) = (&self.board, &mut self.logits);
        let defends = board.mover() != question.attacker;
        let value = self.evaluator.value(board).clamp(-8.0, 8.0) * if defends { -1.0 } else { 1.0 };
        logits.clear();
        self.evaluator.rate(board, &moves, |cell, logit| logits.push((cell, logit)));
        let certainty = moves::normaliser(logits);
        let child = |&(cell, logit): &(Cell, f32)| {
            let (marks, surprise) =
                (board.marks(board.mover(), cell), (certainty - logit).min(16.0));
            let off = self.last_attack.filter(|&(last, _)| !board.star(last).has(cell));
            let four = f32::from(marks.has(Marks::FOURTH));
            let [off_four, off_other] = [true, false]
                .map(|kind| f32::from(off.is_some_and(|(_, was_four)| was_four == kind)));
            let features = [1.0, value, surprise, four, off_four, off_other];
            let guess =
                |weights: [f32; 6]| moves::exp((0..6).map(|i| weights[i] * features[i]).sum());
            Child {
                cell: cell as u16,
                numbers: self.guesses.weights[usize::from(defends)].map(guess),
            }
        };
        node(logits.iter().map(child).collect())
    }

    fn deepen(
        &mut self,
        shared: &Mutex<Node>,
        question: Question,
        limit: ProofNumbers,
        control: &Control,
    ) -> Progress {
        // The mover needs one child, and the opponent all.
        let own = usize::from(self.board.mover() != question.attacker);
        let mut node = lock(shared);
        loop {
            if node.next_pass.is_some_and(|work| node.work >= work) {
                node.next_pass = None;
                drop(node);
                self.try_pass(shared, question, control);
                node = lock(shared);
            }
            let (mut best, mut easiest, mut second, mut sum) = (None, HOPELESS, HOPELESS, 0.0);
            let is_shared = self.is_helped && node.work >= SHARED_WORK;
            for (index, child) in node.children.iter().enumerate() {
                sum += child.numbers[1 - own];
                let is_taken =
                    is_shared && self.team.is_taken(self.board.hash_after(child.cell.into()));
                let number = if is_taken {
                    HOPELESS.min(CROWDED * child.numbers[own])
                } else {
                    child.numbers[own]
                };
                if best.is_none() || number < easiest {
                    (best, second, easiest) = (Some(index), easiest, number);
                } else {
                    second = second.min(number);
                }
            }
            let Some(best) = best else {
                let lost = Fact::Wins { best: node.longest, plies: node.plies, zone: node.zone };
                return Progress::Settled(if own == 1 { lost } else { Fact::HOLDS });
            };
            let mut numbers = [sum.min(HOPELESS); 2];
            numbers[own] = easiest;
            if numbers[0] >= limit[0] || numbers[1] >= limit[1] || self.must_return() {
                return Progress::Open(numbers);
            }
            let (child, start) = (node.children[best], self.nodes);
            drop(node);
            let (cell, mut child_limit) = (Cell::from(child.cell), limit);
            child_limit[own] = limit[own].min(second * self.guesses.one_plus_epsilon[own]);
            // Rounding must not leave the child at its limit already.
            child_limit[1 - own] =
                (limit[1 - own] - sum + child.numbers[1 - own]).max(1.01 * child.numbers[1 - own]);
            // Fours are refuted quickly, and their numbers tell little. So a search by fours dives: it
            // leaves no move open until its nodes run out.
            let dives = question.style == Style::Fours;
            if dives {
                child_limit = [f32::INFINITY; 2];
            }
            let (before, marks) = (self.last_attack, self.board.marks(self.board.mover(), cell));
            // A block that a four has forced is no part of the attack.
            if own == 0 && !self.board.any(question.attacker.other(), Marks::FIVE) {
                self.last_attack = Some((cell, marks.has(Marks::FOURTH)));
            }
            self.board.make(cell);
            let taken = is_shared.then(|| self.team.take(self.board.hash()));
            let progress = self.visit(question.next(), child_limit, control);
            taken.inspect(|&hash| self.team.leave(hash));
            self.board.unmake(cell);
            self.last_attack = before;
            node = lock(shared);
            node.work += self.nodes - start;
            // Another thread may have settled the move meanwhile.
            let Some(best) = node.children.iter().position(|kept| kept.cell == child.cell) else {
                continue;
            };
            let child = &mut node.children[best];
            match (progress, own) {
                // The next dive starts elsewhere, in case an early four has spoilt the win.
                (Progress::Open(_), _) if dives => {
                    child.numbers[0] = HOPELESS.min(2.0 * child.numbers[0])
                }
                (Progress::Open(numbers), _) => child.numbers = numbers,
                (Progress::Settled(Fact::Wins { plies, mut zone, .. }), 0) => {
                    // This brings the other threads here to the same end.
                    child.numbers[0] = 0.0;
                    vcf::add_move(&mut self.board, cell, &mut zone);
                    zone |= self.board.marked(question.attacker.other(), Marks::FIVE);
                    return Progress::Settled(Fact::Wins {
                        best: Some(cell),
                        plies: plies + 1,
                        zone,
                    });
                }
                (Progress::Settled(Fact::Holds { .. }), 0) => _ = node.children.swap_remove(best),
                (Progress::Settled(Fact::Holds { .. }), _) => {
                    child.numbers[1] = 0.0;
                    return Progress::Settled(Fact::Holds { best: Some(cell) });
                }
                (Progress::Settled(Fact::Wins { plies, zone, .. }), _) => {
                    node.children.swap_remove(best);
                    if plies + 1 >= node.plies || node.longest.is_none() {
                        (node.plies, node.longest) = (node.plies.max(plies + 1), Some(cell));
                    }
                    // In freestyle the attacker can pretend that this move was made as well as any
                    // other. That spends the one stone that a zone allows.
                    if node.zone == Points::ALL && self.board.game().is_monotone() {
                        node.keep_within(&zone);
                    }
                    node.zone |= zone;
                }
            }
        }
    }

    /// Looks whether the attacker would have a VCT if it were to move. That answers every move
    /// outside its zone.
    fn try_pass(&mut self, shared: &Mutex<Node>, question: Question, control: &Control) {
        let (start, outer) = (self.nodes, self.last_node);
        self.last_node = outer.min(start + FIRST_PASS + lock(shared).work / 2);
        self.board.pass();
        let threats = Question { style: Style::Threats, ..question.next() };
        let progress = self.visit(threats, [f32::INFINITY; 2], control);
        self.board.pass();
        let mut node = lock(shared);
        (self.last_node, node.work) = (outer, node.work + self.nodes - start);
        node.next_pass = matches!(progress, Progress::Open(_)).then_some(4 * node.work);
        if let Progress::Settled(Fact::Wins { plies, zone, .. }) = progress {
            node.plies = node.plies.max(plies + 1);
            node.keep_within(&zone);
        }
    }
}
