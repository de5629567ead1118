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
    /// In all of those, the distance past beta is first divided by the network's swing down, to
    /// this power. The distance below alpha is divided by its swing up, to the next.
    pub high_swing: f32,
    pub low_swing: f32,
    /// How far past its depth a line goes on, for each unit of the logarithm of that swing.
    pub quiescence: f32,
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
        aspiration: 22.0,
        reverse_futility: 57.0,
        reverse_futility_per_ply: 55.0,
        razoring: 245.0,
        razoring_per_ply: 267.0,
        high_reduction: 1.45,
        low_reduction: 0.27,
        high_swing: 1.11,
        low_swing: 0.32,
        quiescence: 0.26,
        answer_cost: 0.4,
        four_cost: 0.52,
        counter_four_cost: 0.54,
        three_cost: 0.43,
        remembered_relief: 0.03,
        certain_relief: 0.39,
        internal_iterative_reduction: 0.8,
        stale_reduction: 0.55,
        alpha_reduction: 0.92,
        free_surprise: 1.85,
        reduction: 1.28,
        reduction_growth: 0.1,
        cut_reduction: -0.08,
        principal_relief: 0.9,
        skip_depth: 0.75,
        history: 1.41,
        killer: 0.66,
        counter_move: 1.05,
        singular_margin: 7.04,
    };
}
