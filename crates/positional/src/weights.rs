//! The numbers behind the guesses of `order`. They steer the search, and cannot change an answer.
//!
//! `train` fits them.

/// The weights for one player's turn. Each field has an entry for the attacker, then the defender.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Weights {
    /// What a live line of that player adds to the merit of its cells, if it needs 2, 3, 4 or more.
    pub lines: [[f32; 4]; 2],
    /// The logarithm of that player's proof number after the move of most merit, for each unit of the
    /// features that `order::children` lists.
    pub best_move: [[f32; 9]; 2],
    /// What that logarithm gains as a move's merit falls from the most to none.
    pub spread: [f32; 2],
}

/// At the attacker's turn, and at the defender's.
pub type Turns = [Weights; 2];

/// For games that are not dense, and for those that are.
pub const FITTED: [Turns; 2] = [GOMOKU, DENSE];

/// For threats, and for any move in a large game.
const GOMOKU: Turns = [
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

/// For any move in a dense game.
const DENSE: Turns = [
    Weights {
        lines: [[0.177, 0.258, 0.046, 0.007], [0.346, 0.063, 0.018, 0.009]],
        best_move: [
            [0.416, 0.579, 0.371, -0.180, -0.238, 3.480, -0.530, -0.087, 1.904],
            [1.584, -2.059, 0.065, -1.714, 0.598, 1.021, 0.371, 0.070, -0.429],
        ],
        spread: [5.841, -4.784],
    },
    Weights {
        lines: [[0.266, 0.065, 0.046, -0.005], [0.199, 0.124, 0.010, 0.020]],
        best_move: [
            [-0.201, -0.301, -0.346, 1.055, -1.114, 0.699, -1.652, -0.368, 0.298],
            [-1.924, 0.181, 0.189, -1.911, -0.528, 2.230, -0.917, -0.190, -0.403],
        ],
        spread: [1.666, 7.601],
    },
];
