//! The numbers behind the guesses of `order`. They steer the search, and cannot change an answer.
//!
//! They were fitted to the time taken on a few hundred random positions of grids, rows and gomoku,
//! by nudging all of them at random and keeping to the quicker side (SPSA).

use super::state::{State, Style};

/// The weights for one player's turn. Each field has an entry for the attacker, then the defender.
pub(super) struct Weights {
    /// What a live line of that player adds to the merit of its cells, if it needs 2, 3, 4 or more.
    pub lines: [[f32; 4]; 2],
    /// The logarithm of that player's effort after the move of most merit, for each unit of the
    /// features that `order::children` lists.
    pub best_move: [[f32; 9]; 2],
    /// What that logarithm gains as a move's merit falls from the most to none.
    pub spread: [f32; 2],
}

impl Weights {
    pub fn of<const W: usize>(state: &State<W>) -> &'static Weights {
        let by_mover = if state.style == Style::Any { &ANY_MOVE } else { &THREATS };
        &by_mover[state.mover as usize]
    }
}

static ANY_MOVE: [Weights; 2] = [
    Weights {
        lines: [[0.313, 0.193, 0.095, 0.025], [0.218, 0.057, 0.002, -0.017]],
        best_move: [
            [1.78, -1.53, -0.04, -3.38, -0.41, 5.93, 0.11, 0.16, 0.06],
            [1.65, 9.51, 0.21, -1.97, -0.16, -3.32, -0.82, 0.07, -1.02],
        ],
        spread: [16.0, -0.7],
    },
    Weights {
        lines: [[0.218, 0.116, 0.07, 0.036], [0.523, 0.173, -0.002, -0.009]],
        best_move: [
            [-1.99, -1.02, -0.06, -1.46, -1.11, -1.01, -0.98, -0.8, 0.66],
            [-3.0, 8.23, 0.18, -1.65, -0.08, -0.71, 1.27, -0.76, -0.57],
        ],
        spread: [-9.4, 15.2],
    },
];

static THREATS: [Weights; 2] = [
    Weights {
        lines: [[0.25, 0.125, 0.062, 0.031], [0.125, 0.06, 0.03, 0.015]],
        best_move: [
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        ],
        spread: [3.0, -1.0],
    },
    Weights {
        lines: [[0.29, 0.165, 0.1, 0.07], [0.125, 0.06, 0.03, 0.015]],
        best_move: [
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        ],
        spread: [-1.0, 1.0],
    },
];
