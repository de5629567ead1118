//! Depth-first proof-number search. Open positions form a tree, and solved ones go to a table.

use std::{io, sync::Arc};

use inarow_engine::{Control, Resources, SolveError, checkpoint::Checkpoint};
use inarow_machine::threads::side_by_side;
use inarow_rules::{Cell, Game};

use super::{
    expand::{Choices, expand},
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

/// The proof number and the disproof number: the estimated work to show that the attacker wins, and
/// that it does not.
type ProofNumbers = [f32; 2];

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
/// The bytes that a tree needs for one line of play, and past which it would take too long to free.
const TREE_BYTES: [usize; 2] = [48 << 10, 32 << 20];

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

struct Child {
    cell: u16,
    numbers: ProofNumbers,
    node: Tree,
}

struct Node {
    children: Vec<Child>,
    /// If the defender is to move: what the wins after the moves that are gone have in common.
    zone: Points,
    plies: u16,
    longest: Option<Cell>,
    /// Where the defender faces no threat yet, the work after which to look for one again.
    next_pass: Option<u64>,
    work: u64,
}

impl Node {
    fn bytes(&self) -> usize {
        size_of::<Node>() + self.children.capacity() * size_of::<Child>() + 32
    }
}

/// The open part of a search: a tree for each thread, and the nodes so far.
#[derive(Default)]
pub struct Forest(Vec<Tree>, u64);

#[derive(Default)]
struct Tree(Option<Box<Node>>);

impl Tree {
    /// Drops the parts that took at most `work`, and gives the bytes of the rest.
    fn trim(&mut self, work: u64) -> usize {
        match &mut self.0 {
            Some(node) if node.work > work => {
                node.bytes()
                    + node.children.iter_mut().map(|child| child.node.trim(work)).sum::<usize>()
            }
            _ => {
                self.0 = None;
                0
            }
        }
    }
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
    /// The bytes that one tree may take.
    tree_bytes: usize,
    /// What the tree in hand may still grow by.
    room: isize,
    nodes: u64,
    unreported: u64,
    last_node: u64,
    is_stopped: bool,
    logits: Vec<(Cell, f32)>,
}

impl Dfpn {
    /// The most trees that may be open at once.
    pub const TREES: usize = 6;

    pub fn new(game: &Game, Resources { threads, memory }: Resources) -> io::Result<Dfpn> {
        let for_trees = memory / 4 / Dfpn::TREES;
        let threads = threads.min(for_trees / (4 * TREE_BYTES[0])).max(1);
        let tree_bytes = (for_trees / threads).clamp(TREE_BYTES[0], TREE_BYTES[1]);
        let for_table = memory.saturating_sub(threads * Dfpn::TREES * tree_bytes);
        let team = Arc::new(Team::new(game.cells(), threads, for_table)?);
        Ok(Dfpn::member(Board::empty(game), team, tree_bytes))
    }

    fn member(board: Board, team: Arc<Team>, tree_bytes: usize) -> Dfpn {
        Dfpn {
            evaluator: Evaluator::new(Network::trained(board.rule())),
            board,
            guesses: Guesses::FITTED,
            team,
            helpers: Vec::new(),
            is_helped: false,
            last_attack: None,
            checkpoint: Checkpoint::default(),
            tree_bytes,
            room: 0,
            nodes: 0,
            unreported: 0,
            last_node: 0,
            is_stopped: false,
            logits: Vec::new(),
        }
    }

    /// Works on `question` about the board for about so many `nodes` a thread. A later call with the
    /// same `forest` goes on from there.
    pub fn advance(
        &mut self,
        Forest(trees, spent): &mut Forest,
        question: Question,
        nodes: u64,
        control: &Control,
    ) -> Option<Fact> {
        let threads = self.team.threads;
        let alone =
            if threads > 1 && nodes >= ALONE { ALONE.saturating_sub(*spent) } else { nodes };
        trees.resize_with(threads, Tree::default);
        *spent = spent.saturating_add(nodes);
        let fact =
            (alone > 0).then(|| self.work(&mut trees[0], question, alone, control)).flatten();
        if fact.is_some() || alone == nodes || control.should_stop() {
            return fact;
        }
        let mut helpers = std::mem::take(&mut self.helpers);
        let member = || Dfpn::member(self.board.clone(), Arc::clone(&self.team), self.tree_bytes);
        helpers.resize_with(threads - 1, member);
        helpers.iter_mut().for_each(|helper| helper.board = self.board.clone());
        self.team.set_finished(false);
        let mut members: Vec<_> = [&mut *self].into_iter().chain(&mut helpers).zip(trees).collect();
        let facts = side_by_side(&mut members, |(member, tree), _| {
            member.is_helped = true;
            let fact = member.work(tree, question, nodes - alone, control);
            member.is_helped = false;
            member.team.set_finished(true);
            fact
        });
        self.helpers = helpers;
        facts.into_iter().flatten().next()
    }

    /// The same on one thread.
    fn work(
        &mut self,
        tree: &mut Tree,
        question: Question,
        nodes: u64,
        control: &Control,
    ) -> Option<Fact> {
        let end = self.nodes.saturating_add(nodes);
        let mut dive = if question.style == Style::Fours { FIRST_DIVE } else { nodes };
        loop {
            (self.last_node, self.is_stopped) = (end.min(self.nodes.saturating_add(dive)), false);
            dive = dive.saturating_add(dive / 16);
            let mut sizes = (0..u64::BITS).map(|doublings| tree.trim((1 << doublings) - 1));
            let size = sizes.find(|&size| size <= self.tree_bytes / 2).unwrap_or(0);
            self.room = (self.tree_bytes - size) as isize;
            let progress = self.visit(tree, question, [f32::INFINITY; 2], control);
            control.count(std::mem::take(&mut self.unreported));
            match progress {
                Progress::Settled(fact) => return Some(fact),
                // A pass that fills the tree may end before it has looked at the clock.
                _ if self.nodes >= end || self.should_stop(control) => return None,
                _ => {}
            }
        }
    }

    /// Answers `question`, unless so many `nodes` or `control` stop it first.
    pub fn settle(&mut self, question: Question, nodes: u64, control: &Control) -> Option<Fact> {
        self.advance(&mut Forest::default(), question, nodes, control)
    }

    pub fn keep_checkpoint(&mut self, control: &Control, now: bool) -> Result<(), SolveError> {
        self.checkpoint.keep(&mut Saved(self.board.game(), &self.team.tables), control, now)
    }

    fn should_stop(&self, control: &Control) -> bool {
        control.should_stop() || self.is_helped && self.team.is_finished()
    }

    fn must_return(&self) -> bool {
        self.is_stopped || self.nodes >= self.last_node || self.room < 0
    }

    /// Searches until the position is solved, or one of its numbers reaches its `limit`.
    fn visit(
        &mut self,
        tree: &mut Tree,
        question: Question,
        limit: ProofNumbers,
        control: &Control,
    ) -> Progress {
        self.nodes += 1;
        self.unreported += 1;
        if self.unreported == STRIDE {
            control.count(std::mem::take(&mut self.unreported));
            self.is_stopped = self.should_stop(control);
        }
        let known = self.team.table(&self.board).find(&self.board, question);
        if let Some(fact) = known {
            self.free(tree);
            return Progress::Settled(fact);
        }
        let node = match &mut tree.0 {
            Some(node) => node,
            None => match expand(&mut self.board, question) {
                Ok(choices) => tree.0.insert(self.open(choices, question)),
                Err(fact) => return Progress::Settled(fact),
            },
        };
        let progress = self.deepen(node, question, limit, control);
        if let Progress::Settled(fact) = &progress {
            self.team.table(&self.board).add(&self.board, question, fact, node.work);
            self.free(tree);
        }
        progress
    }

    fn free(&mut self, tree: &mut Tree) {
        self.room += std::mem::take(tree).trim(0) as isize;
    }

    /// The node for `choices`, with the network's guess at each.
    fn open(
        &mut self,
        Choices { moves, plies, zone, is_quiet }: Choices,
        question: Question,
    ) -> Box<Node> {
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
                node: Tree(None),
            }
        };
        let children = logits.iter().map(child).collect();
        let node = Node {
            children,
            zone,
            plies,
            longest: None,
            next_pass: is_quiet.then_some(0),
            work: 1,
        };
        self.room -= node.bytes() as isize;
        Box::new(node)
    }

    fn deepen(
        &mut self,
        node: &mut Node,
        question: Question,
        limit: ProofNumbers,
        control: &Control,
    ) -> Progress {
        // The mover needs one child, and the opponent all.
        let own = usize::from(self.board.mover() != question.attacker);
        loop {
            if node.next_pass.is_some_and(|work| node.work >= work) {
                self.try_pass(node, question, control);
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
            let (child, start) = (&mut node.children[best], self.nodes);
            let (cell, mut child_limit) = (Cell::from(child.cell), limit);
            child_limit[own] = limit[own].min(second * self.guesses.one_plus_epsilon[own]);
            // Rounding must not leave the child at its limit already.
            child_limit[1 - own] =
                (limit[1 - own] - sum + child.numbers[1 - own]).max(1.01 * child.numbers[1 - own]);
            // Independent fours transpose in every order, and the table merges only what is settled.
            // So a search by fours dives: it leaves no move open until its nodes run out.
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
            let progress = self.visit(&mut child.node, question.next(), child_limit, control);
            taken.inspect(|&hash| self.team.leave(hash));
            self.board.unmake(cell);
            self.last_attack = before;
            node.work += self.nodes - start;
            match (progress, own) {
                // The next dive starts elsewhere, in case an early four has spoilt the win.
                (Progress::Open(_), _) if dives => {
                    child.numbers[0] = HOPELESS.min(2.0 * child.numbers[0])
                }
                (Progress::Open(numbers), _) => child.numbers = numbers,
                (Progress::Settled(Fact::Wins { plies, mut zone, .. }), 0) => {
                    vcf::add_move(&mut self.board, cell, &mut zone);
                    zone |= self.board.marked(question.attacker.other(), Marks::FIVE);
                    return Progress::Settled(Fact::Wins {
                        best: Some(cell),
                        plies: plies + 1,
                        zone,
                    });
                }
                (Progress::Settled(Fact::Holds { .. }), 0) => drop(node.children.swap_remove(best)),
                (Progress::Settled(Fact::Holds { .. }), _) => {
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
                        self.keep(node, &zone);
                    }
                    node.zone |= zone;
                }
            }
        }
    }

    /// Looks whether the attacker would have a VCT if it were to move. That answers every move
    /// outside its zone.
    fn try_pass(&mut self, node: &mut Node, question: Question, control: &Control) {
        let (start, outer, mut tree) = (self.nodes, self.last_node, Tree(None));
        self.last_node = outer.min(start + FIRST_PASS + node.work / 2);
        self.board.pass();
        let threats = Question { style: Style::Threats, ..question.next() };
        let progress = self.visit(&mut tree, threats, [f32::INFINITY; 2], control);
        self.board.pass();
        self.free(&mut tree);
        (self.last_node, node.work) = (outer, node.work + self.nodes - start);
        node.next_pass = matches!(progress, Progress::Open(_)).then_some(4 * node.work);
        if let Progress::Settled(Fact::Wins { plies, zone, .. }) = progress {
            node.plies = node.plies.max(plies + 1);
            self.keep(node, &zone);
        }
    }

    /// Drops the moves outside `zone`.
    fn keep(&mut self, node: &mut Node, zone: &Points) {
        for mut child in node.children.extract_if(.., |child| !zone.has(child.cell.into())) {
            self.free(&mut child.node);
        }
    }
}
