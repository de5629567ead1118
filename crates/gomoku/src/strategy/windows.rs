//! The windows of a board, which are its rows of five points, and its symmetries.
//!
//! On the unbounded board a window may have fewer points, as the others have no name. The last has
//! none, and stands for all that are far away.

use std::collections::HashMap;

use inarow_engine::cells::Cells;
use inarow_rules::{Cell, Game, Player};

use crate::board::stone_hash;

pub const MOST_CELLS: usize = 2048;
pub type Set = Cells<{ MOST_CELLS / 64 }>;

/// A reflection or turn of the board, as [`Game::turned`] numbers them.
pub type Symmetry = u8;

/// A name for some stones. It serves only where a false match does no harm.
#[derive(Clone, Copy)]
pub struct Label {
    /// The least hash of an image of the stones.
    pub key: u64,
    symmetries: u8,
}

impl Label {
    /// One symmetry that takes the stones to that image.
    pub fn symmetry(self) -> Symmetry {
        self.symmetries.trailing_zeros() as Symmetry
    }

    /// All that do.
    pub fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        (0..8).filter(move |symmetry| self.symmetries >> symmetry & 1 == 1)
    }
}

pub struct Windows {
    /// The points of each window.
    pub points: Vec<Vec<Cell>>,
    pub all: Set,
    pub is_unbounded: bool,
    /// For each point, the windows through it.
    through: Vec<Vec<u16>>,
    /// For each symmetry, where it takes each point.
    point_images: Vec<Vec<Cell>>,
    /// For each symmetry, where it takes each window.
    window_images: Vec<Vec<u16>>,
    /// For two symmetries, the one that does the first and then the second.
    products: Vec<Vec<Symmetry>>,
}

impl Windows {
    pub fn new(game: &Game) -> Windows {
        let points = game.traces();
        let mut through = vec![Vec::new(); game.cells()];
        for (window, index) in points.iter().zip(0..) {
            window.iter().for_each(|&cell| through[cell].push(index));
        }
        let images = |turn| (0..game.cells()).map(|cell| game.turned(turn, cell)).collect();
        let point_images: Vec<Vec<Cell>> = (0..game.turns()).map(images).collect();
        let places: HashMap<_, u16> = points.iter().zip(0..).collect();
        let window_images = point_images.iter().map(|map| {
            let image = |window: &[Cell]| {
                let mut image: Vec<Cell> = window.iter().map(|&cell| map[cell]).collect();
                image.sort_unstable();
                image
            };
            points.iter().map(|window| places[&image(window)]).collect()
        });
        let product = |first: &Vec<Cell>, second: &Vec<Cell>| {
            let is_both = |map: &Vec<Cell>| map.iter().zip(first).all(|(&c, &f)| c == second[f]);
            point_images.iter().position(is_both).expect("symmetries form a group") as Symmetry
        };
        let products = point_images
            .iter()
            .map(|first| point_images.iter().map(|second| product(first, second)).collect());
        let (window_images, products) = (window_images.collect(), products.collect());
        let (all, is_unbounded) = (Set::below(game.cells()), game.is_unbounded());
        Windows { points, all, is_unbounded, through, point_images, window_images, products }
    }

    pub fn cells(&self) -> usize {
        self.through.len()
    }

    #[inline]
    pub fn through(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.through[cell].iter().map(|&window| window.into())
    }

    pub fn set(&self, window: usize) -> Set {
        self.points[window].iter().copied().collect()
    }

    /// In moves of a chess king, from the middle of the unbounded board's window.
    pub fn distance(&self, cell: Cell) -> u8 {
        self.between(cell, self.cells() / 2)
    }

    /// The same between two of its points.
    pub fn between(&self, a: Cell, b: Cell) -> u8 {
        let side = self.cells().isqrt();
        (a % side).abs_diff(b % side).max((a / side).abs_diff(b / side)) as u8
    }

    pub fn symmetries(&self) -> std::ops::Range<Symmetry> {
        0..self.products.len() as Symmetry
    }

    #[inline]
    pub fn then(&self, first: Symmetry, second: Symmetry) -> Symmetry {
        self.products[usize::from(first)][usize::from(second)]
    }

    #[inline]
    pub fn inverse(&self, symmetry: Symmetry) -> Symmetry {
        // Each undoes itself, but for the two quarter turns.
        [0, 1, 2, 3, 4, 6, 5, 7][usize::from(symmetry)]
    }

    #[inline]
    pub fn image(&self, symmetry: Symmetry, cell: Cell) -> Cell {
        self.point_images[usize::from(symmetry)][cell]
    }

    #[inline]
    pub fn images<const W: usize>(&self, symmetry: Symmetry, set: &Cells<W>) -> Cells<W> {
        match symmetry {
            0 => *set,
            _ => set.iter().map(|cell| self.image(symmetry, cell)).collect(),
        }
    }

    /// Names the stones of the attacker and of the defender, however the board is turned.
    pub fn label(&self, own: &Set, theirs: &Set) -> Label {
        let mut hashes = [0; 8];
        for (stones, player) in [own, theirs].into_iter().zip(Player::BOTH) {
            for cell in stones.iter() {
                for (hash, images) in hashes.iter_mut().zip(&self.point_images) {
                    *hash ^= stone_hash(images[cell], player);
                }
            }
        }
        let key = hashes[..self.products.len()].iter().fold(u64::MAX, |key, &hash| key.min(hash));
        let bits = self.symmetries().map(|i| u8::from(hashes[usize::from(i)] == key) << i);
        Label { key, symmetries: bits.sum() }
    }

    /// Where a symmetry takes each window.
    pub fn window_images(&self, symmetry: Symmetry) -> &[u16] {
        &self.window_images[usize::from(symmetry)]
    }
}
