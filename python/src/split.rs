//! One hard solve as sub-positions that can be solved anywhere, in any order.

mod plan;
mod tree;

use inarow::{
    Solver,
    notation::{diagram, draw, move_name},
    report::{OutcomeReport, outcome_words, status_words},
};
use pyo3::prelude::*;

use self::tree::Tree;
use crate::{error::OrRaise, position::Position, threads::interruptible};

#[pyclass(module = "inarow._native")]
pub struct Split(Tree);

#[pymethods]
impl Split {
    #[new]
    fn new(py: Python<'_>, position: &Position, depth: usize, weak: bool) -> PyResult<Split> {
        Solver::supports(position.0.game()).or_raise()?;
        interruptible(py, None, |monitor| Tree::grow(&position.0, depth, weak, monitor)).map(Split)
    }

    /// The diagrams of the sub-positions that are worth solving now, the most useful first. There
    /// are none once the answer is proved.
    fn wanted(&self, py: Python<'_>) -> Vec<String> {
        let name = |index: usize| diagram(self.0.nodes[index].position.board());
        py.detach(|| plan::wanted(&self.0).into_iter().map(name).collect())
    }

    /// Whether the value of a sub-position could still change the answer.
    fn matters(&self, positions: Vec<PyRef<'_, Position>>) -> Vec<bool> {
        let open = plan::open(&self.0);
        positions.iter().map(|p| self.0.find(&p.0).is_some_and(|index| open[index])).collect()
    }

    /// Takes in solved sub-positions, each with its value (1, 0 or -1) and plies.
    fn record(&mut self, solved: Vec<(PyRef<'_, Position>, i32, Option<usize>)>) {
        for (position, value, plies) in solved {
            self.0.set(&position.0, value, plies);
        }
        self.0.back_up();
    }

    /// The root's outcome as JSON, a best move, and a text answer.
    fn answer(&self) -> (String, Option<String>, String) {
        let (root, (outcome, best)) = (&self.0.nodes[0].position, self.0.answer());
        let name = best.map(|cell| move_name(root.game(), cell));
        let text = format!(
            "{}\n{}{} Result of perfect play: {}.\n",
            root.game(),
            draw(root.board(), best.as_slice()),
            status_words(root),
            outcome_words(root.to_move(), outcome)
        );
        let json = serde_json::to_string(&OutcomeReport::from(outcome));
        (json.expect("a report is plain data"), name, text)
    }
}
