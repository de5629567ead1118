//! The learned estimate of a position and of its moves.
//!
//! Each pattern of four points on either side maps to a row of numbers, which are by turns as X sees
//! it and as O does. A free point adds the rows of its four directions and clips the sums to 0..1.
//! Their squares are its *features*. Along each line it also sends *signals*: those sums, times
//! *gates* that are the rest of that line's row. Its *pairs* are its signals times those of the
//! points with which it shares a five, so they show where one threat can build on another.
//!
//! A move changes only the features and signals along its four lines. The [`head`] does the rest.

mod evaluator;
pub mod head;
mod index;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use inarow_rules::{Player, Rule};

use self::head::{HIDDEN, Head, QuickHead, SECOND};
pub use self::{
    evaluator::{Evaluator, LOGIT_UNIT, around},
    index::{Index, PARTS},
};

pub const FEATURES: usize = 48;
pub const SIGNALS: usize = 16;
/// The length of a row, which has sums and then gates, and the count of a point's features and pairs.
pub const INPUTS: usize = FEATURES + SIGNALS;
/// The whole number that stands for 1 in a sum, and in a feature.
const UNIT: i16 = 2048;
/// And in a signal. A point hears 20 times as much at most, which must fit in 16 bits.
const SIGNAL_UNIT: i16 = 1536;

/// Each rule gives both players one role, but renju gives them two.
pub const ROLES: usize = Rule::ALL.len() + 1;

pub fn role(rule: Rule, player: Player) -> usize {
    if rule.restricts(player) { Rule::ALL.len() } else { rule as usize }
}

/// The weights of one role.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub parts: [[f32; INPUTS / 2]; PARTS],
    pub head: Head,
}

/// Rows have X's number before O's, and a [`Head`] has the mover's first. This changes either to the other.
#[inline(always)]
pub fn turned(mut numbers: [f32; INPUTS], mover: Player) -> [f32; INPUTS] {
    if mover == Player::O {
        numbers.as_chunks_mut::<2>().0.iter_mut().for_each(|both| both.swap(0, 1));
    }
    numbers
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; INPUTS]);

/// The weights of one rule, in the form that is quickest to use.
pub struct Network {
    index: &'static Index,
    rows: Vec<Row>,
    /// X's, and then O's if its role is another.
    heads: Vec<QuickHead>,
}

/// A file of weights has this name, its version and its shape as 16-bit little-endian numbers, and
/// then the `Weights` of each role, as such multiples of 1 over `FILE_UNIT`.
const FILE_NAME: &[u8] = b"inarow-gomoku-net\n";
const VERSION_AND_SHAPE: [usize; 7] = [3, ROLES, PARTS, FEATURES, SIGNALS, HIDDEN, SECOND];
const FILE_UNIT: f32 = 4096.0;

fn header() -> Vec<u8> {
    let numbers = VERSION_AND_SHAPE.into_iter().flat_map(|number| (number as u16).to_le_bytes());
    FILE_NAME.iter().copied().chain(numbers).collect()
}

impl Weights {
    /// The row of a `recipe`, from the weights of X's role and O's. Gates are clipped to -1..1.
    #[inline(always)]
    pub fn row(roles: [&Weights; 2], recipe: &[[u16; 4]; 2]) -> [f32; INPUTS] {
        let part = |player: usize, i: usize| &roles[player].parts[usize::from(recipe[player][i])];
        let (mut halves, mut row) = ([[0.0; INPUTS / 2]; 2], [0.0; INPUTS]);
        for (player, half) in halves.iter_mut().enumerate() {
            let [a, b, c, d] = [part(player, 0), part(player, 1), part(player, 2), part(player, 3)];
            (0..INPUTS / 2).for_each(|i| half[i] = a[i] + b[i] + c[i] + d[i]);
        }
        (0..INPUTS / 2).for_each(|i| [row[2 * i], row[2 * i + 1]] = [halves[0][i], halves[1][i]]);
        row[FEATURES..].iter_mut().for_each(|gate| *gate = gate.clamp(-1.0, 1.0));
        row
    }

    /// The file that holds those of all `roles`.
    pub fn file(roles: &[Weights]) -> Vec<u8> {
        let stored = |weight: &f32| ((weight * FILE_UNIT).round() as i16).to_le_bytes();
        header().into_iter().chain(bytemuck::cast_slice(roles).iter().flat_map(stored)).collect()
    }

    /// Those of one `role`, if the file has this build's version and shape.
    pub fn read(file: &[u8], role: usize) -> Option<Box<Weights>> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *weights));
        let body = file.strip_prefix(&header()[..])?;
        let stored = (body.len() == 2 * ROLES * numbers.len()).then_some(body.as_chunks().0)?;
        for (&bytes, number) in stored[role * numbers.len()..].iter().zip(numbers) {
            *number = f32::from(i16::from_le_bytes(bytes)) / FILE_UNIT;
        }
        Some(weights)
    }
}

impl Network {
    /// The file of weights that ships in the library.
    pub fn built_in() -> &'static [u8] {
        inarow_machine::asset!("gomoku.weights")
    }

    /// The network of that file.
    pub fn trained(rule: Rule) -> &'static Network {
        static ALL: [OnceLock<Network>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        let read = || Network::read(Network::built_in(), rule).expect("it has this build's shape");
        ALL[rule as usize].get_or_init(read)
    }

    /// Takes a rule's weights from a whole file of them.
    pub fn read(file: &[u8], rule: Rule) -> Option<Network> {
        let roles = Player::BOTH.map(|player| role(rule, player));
        let weights = [Weights::read(file, roles[0])?, Weights::read(file, roles[1])?];
        let index = Index::of(rule);
        let row = |recipe| {
            let (exact, mut row) = (Weights::row([&weights[0], &weights[1]], recipe), [0; INPUTS]);
            for i in 0..INPUTS {
                // Making a signal halves its gate.
                let unit = if i < FEATURES { UNIT } else { 2 * SIGNAL_UNIT };
                row[i] = rounded(exact[i] * f32::from(unit));
            }
            Row(row)
        };
        let mut rows: Vec<Row> = index.recipes.iter().map(row).collect();
        rows[0] = Row([0; INPUTS]);
        let heads = weights[..1 + usize::from(roles[0] != roles[1])]
            .iter()
            .map(|role| QuickHead::new(&role.head));
        Some(Network { index, rows, heads: heads.collect() })
    }

    #[inline(always)]
    fn head(&self, mover: Player) -> &QuickHead {
        &self.heads[(mover as usize).min(self.heads.len() - 1)]
    }
}

/// The nearest whole number, of one that is in range. Unlike a cast, this vectorises: adding 1.5
/// times 2 to the 23 leaves it in the low bits.
#[inline(always)]
fn rounded(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}

#[inline(always)]
fn high_half(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b)) >> i16::BITS) as i16
}
