//! Proofs of a value, and their checker.
