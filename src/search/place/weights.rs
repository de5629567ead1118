//! The numbers behind the guesses of `order`. They steer the search, and cannot change an answer.
//!
//! `examples/tune_placement.rs` fits them.

use super::state::{State, Style};

/// The weights for one player's turn. Each field has an entry for the attacker, then the defender.
#[derive(Clone, Copy, Debug)]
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
        #[cfg(feature = "train")]
        let all = super::tune::ON_TRIAL.get();
        #[cfg(not(feature = "train"))]
        let all = &FITTED;
        &all[2 * usize::from(state.style != Style::Any) + state.mover as usize]
    }
}

/// For any move, at the attacker's turn and at the defender's; then the same for threats.
pub(super) static FITTED: [Weights; 4] = [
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
    Weights {
        lines: [[0.437, 0.182, 0.061, 0.013], [0.244, 0.010, 0.005, -0.013]],
        best_move: [
            [1.473, -0.002, 0.173, 0.075, -0.531, 2.652, -1.469, -0.581, 1.314],
            [-0.821, -0.033, 0.097, -1.672, 0.257, -0.116, 0.001, 0.038, 0.813],
        ],
        spread: [3.512, -1.324],
    },
    Weights {
        lines: [[0.462, 0.138, 0.037, 0.030], [0.181, -0.067, 0.020, 0.020]],
        best_move: [
            [-0.744, -1.812, -0.650, -0.627, -0.168, -0.983, -1.837, -0.303, -0.438],
            [0.037, 2.134, -0.369, -1.126, -0.081, -4.579, -0.012, -0.934, 0.149],
        ],
        spread: [-1.902, 2.245],
    },
];
