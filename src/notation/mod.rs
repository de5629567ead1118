//! Reading and writing games, positions and answers.
