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
        lines: [[0.414, 0.197, 0.097, -0.008], [0.108, 0.076, -0.021, 0.015]],
        best_move: [
            [1.28, 0.0, 0.0, -1.48, 0.0, 0.0, 0.2, -0.04, 0.55],
            [-0.15, 0.0, 0.0, -0.07, 0.0, 0.0, 0.59, 0.31, 0.27],
        ],
        spread: [5.8, 3.7],
    },
    Weights {
        lines: [[0.295, 0.175, 0.106, 0.054], [0.11, 0.08, -0.012, 0.015]],
        best_move: [
            [-0.56, 0.0, 0.0, 0.07, 0.0, 0.0, -0.57, -0.62, 0.1],
            [-0.65, 0.0, 0.0, -1.1, 0.0, 0.0, 0.4, 0.07, -0.04],
        ],
        spread: [-2.5, 3.8],
    },
];
