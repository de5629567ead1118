//! Sets of cells.

use std::{
    array, iter,
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign},
};

use inarow_rules::Cell;

/// A set of cells below `64 * W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cells<const W: usize>(pub [u64; W]);

impl<const W: usize> Cells<W> {
    pub const NONE: Self = Cells([0; W]);
    pub const ALL: Self = Cells([u64::MAX; W]);

    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        let mut words = [0; W];
        words[cell / 64 % W] = 1 << (cell % 64);
        Cells(words)
    }

    /// The cells before `cell`.
    #[inline(always)]
    pub fn below(cell: Cell) -> Self {
        Cells(array::from_fn(|word| !u64::MAX.unbounded_shl(cell.saturating_sub(64 * word) as u32)))
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell / 64 % W] |= 1 << (cell % 64);
    }

    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell) {
        self.0[cell / 64 % W] ^= 1 << (cell % 64);
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first(self) -> Option<Cell> {
        self.iter().next()
    }

    /// The cells, ascending.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let (mut index, mut word) = (0, self.0[0]);
        iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    }
}

impl<const W: usize> FromIterator<Cell> for Cells<W> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::NONE;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

macro_rules! operator {
    ($name:ident $method:ident, $assign:ident $assign_method:ident, $word:expr) => {
        impl<const W: usize> $name for Cells<W> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Cells(array::from_fn(|i| $word(self.0[i], other.0[i])))
            }
        }

        impl<const W: usize> $assign for Cells<W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitOr bitor, BitOrAssign bitor_assign, u64::bitor);
operator!(BitAnd bitand, BitAndAssign bitand_assign, u64::bitand);
operator!(BitXor bitxor, BitXorAssign bitxor_assign, u64::bitxor);
operator!(Sub sub, SubAssign sub_assign, without);

#[inline(always)]
fn without(word: u64, other: u64) -> u64 {
    word & !other
}
