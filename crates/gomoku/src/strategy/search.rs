//! Finds a strategy, depth first, on one thread.
//!
//! The attacker tries one move at a time: the engine's best. The score should rise along a won
//! line, so a try is given up once some reply brings it well below what the move promised. The
//! move then counts for that lower score, against the engine's next best. This is recursive
//! best-first search. A try also has a budget, as a won position may still be slow to win: if it
//! runs out, the move counts for a little less, and has twice as much next time.
//!
//! On the unbounded board the defender can always play out of sight, and with five such moves he
//! wins. So a strategy there may answer at most four passes on any line. The first move needs five,
//! and has a rule of its own for a stone that is far enough away.

use std::collections::{HashSet, VecDeque};

use inarow_rules::{Cell, Player, Position};

use super::{
    notes::Candidate,
    pairs,
    step::{Answers, Link, MOST_PASSES, PAIRS_REACH, Plan},
    team::Team,
    terms::Stones,
    view::{Engines, View},
    windows::{Label, Set, Windows},
};
use crate::{
    alphabeta::{DECIDED, PER_LOGIT, Score, WIN},
    board::stone_hash,
};

/// No try begins at a lower score. It is an expected result of 62%.
const LEAST_BAR: Score = 100;
/// A try ends where the score falls by this.
const SLACK: Score = 120;
/// A move with this score gets the least nodes. They double for each logit that it has less.
const SURE: Score = 1600;
const LEAST_NODES: f32 = 10_000.0;
const MOST_DOUBLINGS: f32 = 6.0;
/// Much rests on the first moves. By the attacker's stones: how many times more they double, and how
/// many rivals are searched as deeply as the best.
const EARLY: [(f32, usize); 4] = [(0.0, 0), (4.0, 7), (2.0, 2), (0.5, 1)];
/// A score loses this for each move of the attacker past so many. Otherwise a line in which it is
/// always ahead, and never wins, would go on while there is room.
const LATENESS: Score = 120;
const PROMPT: usize = 8;
/// A move that is this far below the bar gets the least nodes too.
const HOPELESS: Score = 400;
/// A proof grows fast with the length of the win, so the look for a shorter one gets these nodes,
/// doubled for each move. Without that, the engine may win at leisure for ever.
const SHORTENING_NODES: f32 = 8.0;
/// A win that the engine has promised may take so many moves more. Past that, it has been misled.
const GRACE: usize = 4;
/// The work for a try, in nodes. It grows by the factor for each move by which it is earlier than that.
const BUDGET: f32 = 1e6;
const BUDGET_GROWTH: f32 = 2.2;
const BUDGET_FROM: usize = 7;
/// What a move loses by running out of it, and the work of a look in the library.
const OVERRUN: Score = 100;
const LOOK_UP: u64 = 40;
/// The score of a move that won on a similar board, and the times that its budget is doubled.
const BOOKED: (Score, u8) = (700, 3);
/// The nodes for a gap in a copy.
const COPY_NODES: u64 = 1000;
/// The passes that a win by threats answers.
const THREATS: u8 = 2;
/// The nodes for a win by threats, where one is preferred and where nothing else will do.
const THREAT_NODES: [u64; 2] = [1000, 30_000];
/// How many offers are tried with pairs.
const PAIRED_OFFERS: usize = 3;
/// The engine does not know of the limit on passes, so it may propose one dead end after another.
const MOST_DEAD_ENDS: usize = 3;
/// The most failures that are remembered.
const MOST_FAILURES: usize = 1 << 12;

/// A strategy, or a score below the bar, which proves nothing.
type Found<T> = Result<T, Score>;

/// How a try is made.
#[derive(Clone, Copy)]
struct Try {
    /// It ends at a position that scores less than this.
    bar: Score,
    /// Whether it is long enough for threads to share out its replies.
    is_long: bool,
}

impl Try {
    /// For a strategy that won on a similar board: each gap in it must be an evident win.
    const COPY: Try = Try { bar: DECIDED, is_long: false };
}

pub(super) struct Search<'a> {
    team: &'a Team<'a>,
    windows: &'a Windows,
    view: View<'a>,
    stones: Stones,
    attacker: Player,
    /// The attacker's stones at the root.
    given: usize,
    /// The passes that a strategy from here may answer, if they are limited.
    passes: Option<u8>,
    /// The same for its reach.
    reach: Option<u8>,
    /// The moves that the attacker may still choose, once the engine has promised a win.
    moves_left: usize,
    /// The work so far, and that at which the innermost try ends.
    work: u64,
    deadline: u64,
    /// Of the stones that were added to the root.
    hash: u64,
    /// The hashes of positions in which a try has failed, so that no copy is worth making.
    failures: HashSet<(u64, Option<u8>)>,
}

impl<'a> Search<'a> {
    pub fn new(
        team: &'a Team<'a>,
        engines: &'a mut Engines,
        position: &Position,
        attacker: Player,
    ) -> Search<'a> {
        let (windows, failures) = (&team.library.windows, HashSet::new());
        let view = View::new(engines, position, (team.control, &team.halt));
        let stones = Stones::new(windows, position, attacker);
        let passes =
            windows.is_unbounded.then_some(MOST_PASSES + u8::from(stones.theirs.is_empty()));
        let given = stones.own.len();
        Search {
            team,
            windows,
            view,
            stones,
            attacker,
            given,
            passes,
            reach: None,
            moves_left: usize::MAX,
            work: 0,
            deadline: u64::MAX,
            hash: 0,
            failures,
        }
    }

    pub fn run(&mut self) -> Option<Link> {
        if self.view.mover() == self.attacker {
            return self.attack(None, None, LEAST_BAR).ok();
        }
        self.propose(&Set::NONE, LEAST_BAR).filter(|best| -best.score >= LEAST_BAR)?;
        let plan = self.defend(None, None, Try { bar: LEAST_BAR, is_long: true }).ok()?;
        Some(self.add(plan))
    }

    /// It is noted, so that a later search begins with it.
    pub fn first_move(&mut self) -> Option<Cell> {
        let first = self.best_candidate(self.label(), None, LEAST_BAR).ok()?;
        self.team.notes.write(self.windows, self.label(), first);
        Some(first.cell)
    }

    fn after<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Self) -> T) -> T {
        let mover = self.view.mover();
        let toggle = |search: &mut Self| {
            search.stones.toggle(search.windows, cell, mover == search.attacker);
            search.hash ^= stone_hash(cell, mover);
        };
        self.view.make(Some(cell));
        toggle(self);
        let seen = look(self);
        toggle(self);
        self.view.unmake(Some(cell));
        seen
    }

    fn with_passes<T>(&mut self, passes: Option<u8>, look: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.passes, passes);
        let seen = look(self);
        self.passes = before;
        seen
    }

    fn label(&self) -> Label {
        let mut label = self.windows.label(&self.stones.own, &self.stones.theirs);
        label.key ^= u64::from(self.passes.unwrap_or(0));
        label
    }

    fn is_free(&self, cell: Cell) -> bool {
        !self.stones.own.has(cell) && !self.stones.theirs.has(cell)
    }

    /// While this is true, a failure means nothing.
    fn must_return(&self) -> bool {
        self.work > self.deadline || self.team.must_return()
    }

    /// The moves that the attacker has made since the root.
    fn moves_made(&self) -> usize {
        self.stones.own.len() - self.given
    }

    fn has_failed(&self) -> bool {
        self.failures.contains(&(self.hash, self.passes))
    }

    /// A strategy with the attacker to move. The `hint` won on a similar board. If the defender has
    /// just made a four or a three, the answers from `before` it may still serve once it is blocked.
    fn attack(&mut self, hint: Option<&Link>, before: Option<&Answers>, bar: Score) -> Found<Link> {
        if let Some(cell) = self.view.five() {
            return self.five(cell).ok_or(0);
        }
        self.work += LOOK_UP;
        let unpaired = hint.and_then(|hint| self.unpaired(hint));
        let hint = unpaired.as_ref().or(hint);
        let (vcf, passes) = (self.view.fours(), self.passes.unwrap_or(u8::MAX));
        let shelf = self.team.library.shelf(&self.stones);
        let mut offers = self.team.library.offers(shelf, &self.stones);
        if let Some(hint) = hint.filter(|hint| hint.is_clear(self.windows, &self.stones)) {
            let place = offers.partition_point(|offer| offer.step.size < hint.step.size);
            offers.insert(place, hint.clone());
        }
        offers.retain(|Link { step, .. }| {
            step.order <= passes
                && self.reach.is_none_or(|most| step.reach <= most)
                && vcf.is_none_or(|(_, plies)| step.plies <= plies)
        });
        if let Some(index) = offers.iter().position(|offer| offer.wins(self.windows, &self.stones))
        {
            return Ok(offers.swap_remove(index));
        }
        let is_copy = bar == Try::COPY.bar;
        if let Some(link) = self.pair(&offers, hint) {
            self.team.library.file(shelf, &link);
            return Ok(link);
        }
        let is_hopeless = passes == 0 || self.stones.free(self.windows).is_empty();
        if is_hopeless || self.must_return() || is_copy && self.has_failed() {
            return Err(0);
        }
        let by_fours = vcf.ok_or(0).and_then(|(cell, _)| self.play(cell, None, Try::COPY));
        let found = by_fours.or_else(|_| match self.stones.four() {
            Some(window) => {
                let block = (self.windows.set(window) - self.stones.theirs).first().ok_or(-WIN)?;
                let guide = self.guide(block, offers.iter().chain(hint));
                self.play(block, guide.as_ref().or(before), Try { bar, is_long: !is_copy })
            }
            None => (self.behind_remote_pairs(hint, bar))
                .or_else(|_| self.behind_paired_threes(hint, bar))
                .or_else(|_| self.copy(offers.first()))
                .or_else(|_| self.choose(&offers, (hint, before), bar)),
        });
        match &found {
            Ok(link) => self.team.library.file(shelf, link),
            Err(_) if self.must_return() => {}
            Err(_) if self.failures.len() == MOST_FAILURES => self.failures.clear(),
            Err(_) => _ = self.failures.insert((self.hash, self.passes)),
        }
        found
    }

    /// The `hint` without its pairs, if the defender has a point that it needs.
    fn unpaired(&self, hint: &Link) -> Option<Link> {
        let is_spoilt =
            !hint.step.plan.pairs.is_empty() && !hint.is_clear(self.windows, &self.stones);
        self.team
            .library
            .add(Plan { pairs: [].into(), ..is_spoilt.then(|| hint.plan(self.windows))? })
    }

    /// A strategy that first pairs off the defender's remote twos. Each line that crosses them has a
    /// stone, and so room for one pass less.
    fn behind_remote_pairs(&mut self, hint: Option<&Link>, bar: Score) -> Found<Link> {
        self.passes.filter(|&passes| passes > THREATS).ok_or(0)?;
        let pairs = pairs::for_remote_twos(self.windows, &self.stones);
        self.with_passes(Some(MOST_PASSES - 1), |search| search.behind(&pairs, hint, bar))
    }

    /// The same for his closed threes. That gives him stones, so a single three is paired only where
    /// the win is still evident.
    fn behind_paired_threes(&mut self, hint: Option<&Link>, bar: Score) -> Found<Link> {
        let is_spare = |cell| self.windows.is_unbounded && !self.view.is_useful(cell);
        let pairs = pairs::for_threes(self.windows, &mut self.stones, is_spare);
        self.behind(&pairs, hint, if pairs.len() > 1 { bar } else { Try::COPY.bar })
    }

    /// A strategy that begins with these `pairs`, if there are any.
    fn behind(&mut self, pairs: &[[Cell; 2]], hint: Option<&Link>, bar: Score) -> Found<Link> {
        let toggle = |search: &mut Self| {
            for &pair in pairs {
                search.stones.toggle_pair(search.windows, pair);
                search.view.toggle_pair(pair);
                search.hash ^= pair
                    .iter()
                    .fold(0, |hash, &cell| hash ^ stone_hash(cell, search.attacker.other()))
                    .rotate_left(1);
            }
        };
        pairs.first().ok_or(0)?;
        toggle(self);
        let found = self.attack(hint, None, bar);
        toggle(self);
        Ok(self.add(pairs::with_pairs(self.windows, &found?, pairs)))
    }

    /// One of the `offers`, with pairs added.
    fn pair(&self, offers: &[Link], hint: Option<&Link>) -> Option<Link> {
        let hint = hint.filter(|hint| offers.contains(hint));
        // With the most passes, a strategy has room for no stone that a pair would give.
        let mut links = hint.into_iter().chain(offers).filter(|link| link.step.order < MOST_PASSES);
        let links = links.by_ref().take(PAIRED_OFFERS).filter(|_| self.windows.is_unbounded);
        links
            .filter_map(|link| pairs::pair_up(self.windows, link, &self.stones))
            .next()
            .map(|plan| self.add(plan))
    }

    /// The answers of the first of `links` that begins on `cell`.
    fn guide<'l>(&self, cell: Cell, mut links: impl Iterator<Item = &'l Link>) -> Option<Answers> {
        links.find(|link| link.cell(self.windows) == Some(cell))?.answers(self.windows)
    }

    /// Mends a strategy whose points are free, but which does not allow for the defender's threats.
    fn copy(&mut self, offer: Option<&Link>) -> Found<Link> {
        let offer = offer.filter(|_| !self.has_failed()).ok_or(0)?;
        let cell = offer.cell(self.windows).ok_or(0)?;
        self.play(cell, offer.answers(self.windows).as_ref(), Try::COPY)
    }

    /// Tries the engine's moves while one scores at least `bar`.
    fn choose(
        &mut self,
        offers: &[Link],
        (hint, before): (Option<&Link>, Option<&Answers>),
        bar: Score,
    ) -> Found<Link> {
        let try_once = |search: &mut Self, cell: Option<Cell>, attempt| {
            let guide = search.guide(cell.ok_or(0)?, offers.iter().chain(hint));
            search.play(cell.ok_or(0)?, guide.as_ref(), attempt)
        };
        let evident = |search: &mut Self| {
            let best = search.propose(&Set::NONE, Try::COPY.bar);
            best.filter(|best| best.score >= Try::COPY.bar).map(|best| best.cell)
        };
        match self.passes {
            Some(..THREATS) => return Err(0),
            // The engine does not know that its moves must threaten, but its wins are shorter.
            Some(THREATS) => {
                let nodes = THREAT_NODES[usize::from(bar != Try::COPY.bar)];
                let (sure, quick) = (self.view.threats(nodes).ok_or(0)?, evident(self));
                let attempt = Try { bar, is_long: false };
                let found = try_once(self, quick.filter(|&quick| quick != sure), Try::COPY);
                return found.or_else(|_| try_once(self, Some(sure), attempt));
            }
            _ if bar == Try::COPY.bar => {
                let cell = evident(self);
                return try_once(self, cell, Try::COPY);
            }
            _ => {}
        }
        // A far stone leaves a few gaps in a long strategy, which need more than a glance.
        let is_long = |link: &&Link| self.passes == Some(link.step.order) && offers.contains(link);
        let mended = hint.filter(is_long).filter(|_| self.stones.threes().next().is_none());
        let (label, mended) = (self.label(), mended.and_then(|link| link.cell(self.windows)));
        while !self.must_return() {
            let candidate = self.best_candidate(label, mended, bar)?;
            self.team.keep(false);
            let guide = self.guide(candidate.cell, offers.iter().chain(hint));
            let is_block =
                self.stones.threes().any(|w| self.windows.points[w].contains(&candidate.cell));
            let guide = guide.as_ref().or(before.filter(|_| is_block));
            match self.try_candidate(candidate, guide, bar) {
                Ok(link) => return Ok(link),
                Err(_) if self.must_return() => {}
                Err(failed) => self.team.notes.write(self.windows, label, failed),
            }
        }
        Err(0)
    }

    /// A strategy that begins with the `candidate`, or else what that now counts for.
    fn try_candidate(
        &mut self,
        candidate: Candidate,
        guide: Option<&Answers>,
        bar: Score,
    ) -> Result<Link, Candidate> {
        let (Candidate { cell, score, overruns, .. }, outer) =
            (candidate, (self.moves_left, self.deadline));
        let failed = |score| Candidate { score, has_failed: true, ..candidate };
        let promised = (score >= DECIDED).then_some((WIN - score) as usize / 2);
        if self.moves_left <= promised.unwrap_or(0) {
            return Err(failed(0));
        }
        let mut attempt = Try { bar, is_long: promised.is_none() };
        // No other first move is worth a try.
        if !self.stones.own.is_empty() {
            let early = BUDGET_FROM.saturating_sub(self.moves_made().max(1)) as i32;
            let budget = BUDGET * BUDGET_GROWTH.powi(early) * f32::from(overruns).exp2();
            self.deadline = self.deadline.min(self.work.saturating_add(budget as u64));
            attempt.bar = bar.max((score - SLACK).min(SURE / 2));
        }
        self.moves_left =
            (self.moves_left - 1).min(promised.map_or(usize::MAX, |moves| moves + GRACE));
        let (found, has_overrun) = (self.play(cell, guide, attempt), self.work > self.deadline);
        (self.moves_left, self.deadline) = outer;
        found.map_err(|fallen| match has_overrun {
            true => Candidate {
                overruns: overruns.saturating_add(1),
                ..failed(score.min(SURE) - OVERRUN)
            },
            false => failed(fallen),
        })
    }

    /// The move with the best score, with a new one from the engine if all so far have failed. The
    /// first is one that is `known` to win on a similar board, if there is one.
    fn best_candidate(
        &mut self,
        label: Label,
        known: Option<Cell>,
        bar: Score,
    ) -> Found<Candidate> {
        let mut candidates = self.team.notes.read(self.windows, label);
        let dead_ends = candidates.iter().filter(|candidate| candidate.score <= 0).count();
        // On the plane, all first moves are alike.
        let most = if self.stones.own.is_empty() { 1 } else { MOST_DEAD_ENDS };
        let may_add = self.passes.is_none() || dead_ends < most;
        if may_add && candidates.iter().all(|candidate| candidate.has_failed) {
            let tried: Set = candidates.iter().map(|candidate| candidate.cell).collect();
            let back = self.windows.inverse(label.symmetry());
            let alike = label.symmetries().map(|turn| self.windows.then(turn, back));
            let tried = alike.fold(tried, |all, turn| all | self.windows.images(turn, &tried));
            let booked = candidates
                .is_empty()
                .then(|| known.or_else(|| self.team.uses_book.then(|| self.view.booked())?))
                .flatten();
            let score = bar.max(BOOKED.0);
            let booked =
                booked.map(|cell| Candidate { cell, score, has_failed: false, overruns: BOOKED.1 });
            match booked.or_else(|| self.propose(&tried, bar)) {
                // Another thread may have been quicker, and its move then stands.
                Some(new) if (bar..DECIDED).contains(&new.score) => {
                    self.team.notes.write(self.windows, label, new);
                    candidates = self.team.notes.read(self.windows, label);
                }
                new => candidates.extend(new),
            }
        }
        candidates.retain(|candidate| self.is_free(candidate.cell));
        let best = candidates.into_iter().max_by_key(|candidate| candidate.score).ok_or(0)?;
        if best.score >= bar { Ok(best) } else { Err(best.score) }
    }

    /// The engine's move. A poor one costs most where the win is far off, so it looks longer there.
    fn propose(&mut self, excluded: &Set, bar: Score) -> Option<Candidate> {
        let late = LATENESS * self.moves_made().saturating_sub(PROMPT) as Score;
        let early = EARLY.get(self.stones.own.len()).filter(|_| bar != Try::COPY.bar);
        let (early, rivals) = early.copied().unwrap_or_default();
        let worth = |score: Score| if score.abs() < DECIDED { score - late } else { score };
        let (before, work) = (self.work, &mut self.work);
        let is_enough = |score: Score, nodes: u64| {
            *work = before + nodes;
            let score = worth(score);
            let doublings = ((SURE - score.max(bar)) as f32 / PER_LOGIT).clamp(0.0, MOST_DOUBLINGS);
            match score {
                DECIDED.. => {
                    nodes as f32 >= SHORTENING_NODES * ((WIN - score) as f32 / 2.0).min(12.0).exp2()
                }
                _ if bar == Try::COPY.bar => nodes >= COPY_NODES,
                _ if score < bar - HOPELESS => nodes as f32 >= LEAST_NODES,
                _ => nodes as f32 >= LEAST_NODES * (doublings + early).exp2(),
            }
        };
        let (cell, score) = self.view.propose(excluded, rivals, is_enough)?;
        Some(Candidate { cell, score: worth(score), has_failed: false, overruns: 0 })
    }

    fn five(&self, cell: Cell) -> Option<Link> {
        let rest = |window| self.windows.set(window) - Set::of(cell);
        let is_held = |own: &Set| own.len() == 4 && (*own - self.stones.own).is_empty();
        let own = self.windows.through(cell).map(rest).find(is_held);
        let own = list(own.filter(|_| self.is_free(cell))?);
        Some(self.add(Plan {
            cell: Some(cell as u16),
            own,
            theirs: [].into(),
            pairs: [].into(),
            answers: None,
        }))
    }

    fn add(&self, plan: Plan) -> Link {
        let link = self.team.library.add(plan).filter(|link| link.wins(self.windows, &self.stones));
        link.expect("a strategy wins on the board that it was made for")
    }

    /// A strategy that begins on `cell`, and answers as the `guide` does where it can.
    fn play(&mut self, cell: Cell, guide: Option<&Answers>, attempt: Try) -> Found<Link> {
        self.is_free(cell).then_some(()).ok_or(0)?;
        let plan = self.after(cell, |search| search.defend(Some(cell), guide, attempt))?;
        Ok(self.add(plan))
    }

    /// The points within this `distance` of the middle, if they all have names.
    fn within(&self, distance: u8) -> Option<Set> {
        let is_near = |&cell: &Cell| self.windows.distance(cell) <= distance;
        (distance <= self.windows.distance(0))
            .then(|| self.windows.all.iter().filter(is_near).collect())
    }

    /// The answer to a pass. Where nothing bounds the zone of a quiet move, a win by threats is worth
    /// a look first.
    fn after_pass(&mut self, hint: Option<&Link>, bar: Score) -> Found<Link> {
        let is_hinted = hint.is_some_and(|hint| hint.step.order > THREATS);
        if self.passes > Some(THREATS) && !is_hinted {
            let found = self.with_passes(Some(THREATS), |s| s.attack(hint, None, Try::COPY.bar));
            if found.is_ok() {
                return found;
            }
        }
        self.attack(hint, None, bar)
    }

    /// Answers a pass, and then each reply that no answer so far allows for.
    fn defend(&mut self, cell: Option<Cell>, guide: Option<&Answers>, attempt: Try) -> Found<Plan> {
        if self.stones.four().is_some() {
            return Err(-WIN);
        }
        let (notes, passes) = (self.team.notes, self.passes.map(|passes| passes - 1));
        // Replies count up to some way past the reach of the answer to a fifth pass, and their own
        // pairs lie as far past them. All of those need names.
        let after_pass = (passes == Some(MOST_PASSES) && self.stones.own.len() == 1)
            .then(|| self.windows.distance(0).saturating_sub(2 * PAIRS_REACH));
        let reach = std::mem::replace(&mut self.reach, after_pass);
        self.view.make(None);
        let rest = self.with_passes(passes, |search| {
            search.after_pass(guide.map(|guide| &guide.rest), attempt.bar)
        });
        self.view.unmake(None);
        self.reach = reach;
        let mut answers = Answers { cases: Vec::new(), rest: rest? };
        let terms = answers.rest.terms(self.windows);
        let zone = match passes == Some(answers.rest.step.order) && passes == Some(MOST_PASSES) {
            true => self.within(answers.rest.step.reach + PAIRS_REACH),
            false => terms.zone(self.windows, &self.stones),
        };
        let is_within = |zone: &Set, most| zone.iter().all(|c| self.windows.distance(c) <= most);
        let zone = zone.filter(|zone| reach.is_none_or(|most| is_within(zone, most))).ok_or(0)?;
        let passes = self.passes.min(Some(MOST_PASSES));
        let mut open = zone & self.stones.free(self.windows);
        let replies = self.view.rank(&open);
        let mut replies: VecDeque<_> = replies.into_iter().map(|reply| (reply, false)).collect();
        while let Some((reply, has_waited)) = replies.pop_front() {
            if !open.has(reply) {
                continue;
            }
            let theirs = self.stones.theirs | Set::of(reply);
            let label = attempt.is_long.then(|| self.windows.label(&self.stones.own, &theirs));
            if !has_waited && label.is_some_and(|label| notes.is_taken(label)) {
                replies.push_back((reply, true));
                continue;
            }
            let hint =
                guide.map_or(&answers.rest, |guide| guide.case(reply).unwrap_or(&guide.rest));
            label.inspect(|&label| notes.take(label));
            let attack = |search: &mut Self| search.attack(Some(hint), Some(&answers), attempt.bar);
            let link = self.after(reply, |search| search.with_passes(passes, attack));
            label.inspect(|&label| notes.leave(label));
            let link = Some(link?)
                .filter(|link| reach.is_none_or(|most| link.step.reach <= most))
                .ok_or(0)?;
            let next = link.terms(self.windows);
            let zone = next.zone(self.windows, &self.stones).filter(|_| !next.theirs.has(reply));
            let answered = zone.map_or(Set::of(reply), |zone| open - zone);
            open -= answered;
            answers.cases.extend(answered.iter().map(|cell| (cell as u16, link.clone())));
        }
        answers.cases.sort_by_key(|(cell, link)| (link.key(), *cell));
        answers.cases.shrink_to_fit();
        // On another board these points might be free, and the answer to a pass does not allow for them.
        let own = list((terms.clear & self.stones.own) - terms.own);
        let theirs = list((zone & self.stones.theirs) - terms.theirs);
        Ok(Plan {
            cell: cell.map(|cell| cell as u16),
            own,
            theirs,
            pairs: [].into(),
            answers: Some(answers),
        })
    }
}

fn list(set: Set) -> Box<[u16]> {
    set.iter().map(|cell| cell as u16).collect()
}
