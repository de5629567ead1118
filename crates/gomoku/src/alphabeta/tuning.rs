//! The numbers that steer the alpha-beta search. Depths are in plies, and margins in scores.

/// A move's *surprise* is minus the logarithm of its chance to be best.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tuning {
    /// The half-width of the first window at the root.
    pub aspiration: f32,
    /// A node is cut off if its estimate is past beta by this, and by the next for each ply left.
    pub reverse_futility: f32,
    pub reverse_futility_per_ply: f32,
    /// The same below alpha.
    pub razoring: f32,
    pub razoring_per_ply: f32,
    /// Short of that, the depth that a node loses for each logit past beta, and below alpha.
    pub high_reduction: f32,
    pub low_reduction: f32,
    /// The depth that a move costs if it answers a three, is a four, is both, or makes a three. A
    /// four's block is free, and any other move costs 1.
    pub answer_cost: f32,
    pub four_cost: f32,
    pub counter_four_cost: f32,
    pub three_cost: f32,
    /// The share of its cost that is waived for the table's move, and for one that is certain.
    pub remembered_relief: f32,
    pub certain_relief: f32,
    /// The depth that a node loses where the table has no move for it.
    pub internal_iterative_reduction: f32,
    /// What a principal node loses for each ply by which the table's entry is too shallow, and once
    /// a move has raised alpha.
    pub stale_reduction: f32,
    pub alpha_reduction: f32,
    /// A later move is reduced by its surprise, less `free_surprise`, times `reduction` plus
    /// `reduction_growth` for each unit of the logarithm of the depth.
    pub free_surprise: f32,
    pub reduction: f32,
    pub reduction_growth: f32,
    /// What a reduction gains where a cut-off is expected, and loses on the principal variation.
    pub cut_reduction: f32,
    pub principal_relief: f32,
    /// A move is skipped if its reduced depth is this far below zero.
    pub skip_depth: f32,
    /// What is added to a move's logit for its history, for being the last refutation at its ply,
    /// and for being the last refutation of the move before.
    pub history: f32,
    pub killer: f32,
    pub counter_move: f32,
    /// The table's move is searched a ply deeper if all others stay this much, per ply, below it.
    pub singular_margin: f32,
}

impl Tuning {
    pub const FITTED: Tuning = Tuning {
        aspiration: 23.0,
        reverse_futility: 44.0,
        reverse_futility_per_ply: 60.0,
        razoring: 231.0,
        razoring_per_ply: 227.0,
        high_reduction: 1.54,
        low_reduction: 0.19,
        answer_cost: 0.41,
        four_cost: 0.58,
        counter_four_cost: 0.51,
        three_cost: 0.6,
        remembered_relief: 0.07,
        certain_relief: 0.51,
        internal_iterative_reduction: 0.82,
        stale_reduction: 0.58,
        alpha_reduction: 1.18,
        free_surprise: 1.71,
        reduction: 1.32,
        reduction_growth: 0.17,
        cut_reduction: -0.03,
        principal_relief: 0.9,
        skip_depth: 1.11,
        history: 1.45,
        killer: 0.74,
        counter_move: 0.84,
        singular_margin: 5.1,
    };
}
