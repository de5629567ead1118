//! The numbers behind the guesses of `order`. They steer the search, and cannot change an answer.
//!
//! `examples/tune_placement.rs` fits them.

use super::state::State;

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
        &all[state.mover as usize]
    }
}

/// At the attacker's turn, and at the defender's.
pub(super) static FITTED: [Weights; 2] = [
    Weights {
        lines: [[0.607, 0.179, 0.046, 0.000], [0.184, 0.016, 0.009, -0.014]],
        best_move: [
            [0.446, 4.030, 0.149, -1.327, 0.259, 0.960, -0.280, 0.258, 1.632],
            [-0.099, 3.509, 0.407, 1.828, 1.925, -0.324, 0.289, 0.342, 0.051],
        ],
        spread: [4.604, 6.078],
    },
    Weights {
        lines: [[0.314, 0.174, 0.040, -0.008], [0.052, 0.079, 0.003, -0.017]],
        best_move: [
            [0.461, -3.688, -0.068, 1.562, -2.094, 0.511, -2.255, 0.102, 0.603],
            [1.874, 0.862, -0.248, 0.065, 1.080, 0.465, -1.251, -0.385, 0.277],
        ],
        spread: [-0.359, 2.171],
    },
];
