//! The three exercises that the project grew from.
