//! One hard solve as sub-positions that can be solved anywhere, in any order.

mod plan;
mod tree;

use self::tree::Tree;
use super::{Outcome, Query, Solution, SolveError, Solver, control::Control};
use crate::rules::Position;

/// A solve that is split into jobs: the positions some plies on. As in alpha-beta, only those that
/// the answer needs are asked for.
///
/// ```
/// use inarow::{Game, Outcome, Position, Query, Solver, search::Split};
///
/// let (start, query) = (Position::start(Game::tictactoe(3, 3, 3)?), Query::new());
/// let mut split = Split::new(&start, 2, &query)?;
/// while let Some(job) = split.wanted().first().copied().cloned() {
///     let outcome = Solver::new().solve(&job, &query)?.outcome;
///     split.record([(&job, outcome)]);
/// }
/// assert_eq!(split.solution().outcome, Outcome::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Split(Tree);

impl Split {
    /// Plans the solve of `root` by the positions `depth` plies on, which is at least 1.
    ///
    /// Of `query`, `weak` applies. Its time limit and monitor end the planning, which leaves fewer
    /// and larger jobs.
    pub fn new(root: &Position, depth: usize, query: &Query) -> Result<Split, SolveError> {
        Solver::supports(root.game())?;
        Tree::grow(root, depth.max(1), &Control::new(query)).map(Split)
    }

    /// The jobs that are worth doing now, the most useful first. There are none once the answer is
    /// proved.
    pub fn wanted(&self) -> Vec<&Position> {
        plan::wanted(&self.0).into_iter().map(|index| &self.0.nodes[index].position).collect()
    }

    /// For each of `jobs`, whether its outcome could still change the answer.
    pub fn matters<'a>(&self, jobs: impl IntoIterator<Item = &'a Position>) -> Vec<bool> {
        let open = plan::open(&self.0);
        jobs.into_iter().map(|job| self.0.find(job).is_some_and(|index| open[index])).collect()
    }

    /// Takes in jobs with their outcomes. Other positions are ignored, as is an outcome that is
    /// unknown, or that lacks a length which the answer needs.
    pub fn record<'a>(&mut self, solved: impl IntoIterator<Item = (&'a Position, Outcome)>) {
        solved.into_iter().for_each(|(position, outcome)| self.0.set(position, outcome));
        self.0.back_up();
    }

    /// What is proved so far. It counts no nodes, since the jobs are searched elsewhere.
    pub fn solution(&self) -> Solution {
        let ((outcome, best), to_move) = (self.0.answer(), self.0.nodes[0].position.to_move());
        Solution { to_move, outcome, best, moves: None, pv: None, exhausted: false, nodes: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rules::Rule,
        search::{
            gomoku::tests::{game, sharp},
            minimax::Minimax,
            place::tests::random_position,
        },
    };

    #[test]
    fn a_split_solve_gets_the_outcome_and_a_move_of_minimax() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..400 {
            let position = match round % 4 {
                0 => sharp(&game(Rule::Renju, 7, 6), 1 + round % 7, &mut random),
                _ => random_position(&mut random, 7),
            };
            let mut minimax = Minimax::default();
            let mut split = Split::new(&position, 1 + round % 3, &Query::new()).unwrap();
            while let Some(job) = random.choice(split.wanted()).cloned() {
                assert_eq!(split.matters([&job]), [true]);
                split.record([(&job, minimax.outcome(&job))]);
            }
            let Solution { outcome, best, .. } = split.solution();
            assert_eq!(outcome, minimax.outcome(&position), "{position:?}");
            assert_eq!(outcome, minimax.outcome_of_move(&position, best.unwrap()), "{position:?}");
        }
    }
}
