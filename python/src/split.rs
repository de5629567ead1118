//! The library's split of a solve, with its jobs named by text.

use inarow::{
    Outcome, Query,
    notation::position_text,
    report::{SolveReport, solve_text},
    search::{self, Length},
};
use pyo3::prelude::*;

use crate::{error::OrRaise, position::Position, threads::interruptible};

#[pyclass(module = "inarow._native")]
pub struct Split {
    root: inarow::Position,
    split: search::Split,
}

#[pymethods]
impl Split {
    #[new]
    fn new(py: Python<'_>, position: &Position, depth: usize, weak: bool) -> PyResult<Split> {
        let root = position.0.clone();
        let split = interruptible(py, None, |monitor| {
            search::Split::new(&root, depth, &Query::new().weak(weak).monitor(monitor.clone()))
                .or_raise()
        })?;
        Ok(Split { root, split })
    }

    fn wanted(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.split.wanted().into_iter().map(position_text).collect())
    }

    fn matters(&self, positions: Vec<PyRef<'_, Position>>) -> Vec<bool> {
        self.split.matters(positions.iter().map(|position| &position.0))
    }

    /// Takes in solved sub-positions, each with its value (1, 0 or -1) and plies.
    fn record(&mut self, solved: Vec<(PyRef<'_, Position>, i32, Option<usize>)>) {
        self.split.record(solved.iter().map(|(position, value, plies)| {
            let length = plies.map_or(Length::Unmeasured, Length::Exact);
            let outcome = match value {
                1.. => Outcome::Win(length),
                0 => Outcome::Draw,
                _ => Outcome::Loss(length),
            };
            (&position.0, outcome)
        }));
    }

    /// The JSON and the text answer for a root that was written as `text`, after so many `nodes`.
    fn answer(&self, text: &str, nodes: u64) -> (String, String) {
        let mut solution = self.split.solution();
        solution.nodes = nodes;
        let json = serde_json::to_string(&SolveReport::new(text, self.root.game(), &solution));
        (json.expect("a report is plain data"), solve_text(&self.root, &solution))
    }
}
