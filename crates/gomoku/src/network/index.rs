//! Which row each pattern has, and which of the weights' parts add up to it.

use std::sync::OnceLock;

use inarow_rules::{Player, Rule};

use crate::pattern::{CODES, Code, FIRST_OF, Patterns, RADIUS, SIDES, Shape, points_of};

/// The ways in which a player can see one side, of four points: own stones up to the first obstacle.
const ARMS: usize = 31;
/// The same for both sides, which may be exchanged.
const WINDOWS: usize = ARMS * (ARMS + 1) / 2;
/// How many parts rows are made of: a window and a shape for the player, and the same for the opponent.
pub const PARTS: usize = 2 * (WINDOWS + Shape::ALL.len());

/// Which row each code of a rule has, and what the rows are made of.
pub struct Index {
    rows: Box<[u16; CODES]>,
    /// For each row and player, the parts that add up to that player's half.
    pub recipes: Vec<[[u16; 4]; 2]>,
    /// The rows before this one have no stone.
    first_with_stones: u16,
}

impl Index {
    pub fn of(rule: Rule) -> &'static Index {
        static ALL: [OnceLock<Index>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        ALL[rule as usize].get_or_init(|| Index::new(rule))
    }

    fn new(rule: Rule) -> Index {
        let patterns = Patterns::of(rule);
        let arm = |side, player: Player| {
            let open = points_of(side).take(4).take_while(|&holder| holder != Some(player.other()));
            open.fold(1, |arm, holder| arm << 1 | usize::from(holder.is_some())) - 1
        };
        // Freestyle codes never give the fifth point.
        let sides = 0..FIRST_OF[RADIUS + usize::from(rule != Rule::Freestyle)];
        let is_bare = |&side: &u32| points_of(side).take(4).all(|holder| holder.is_none());
        let bare: Vec<u32> = sides.clone().filter(is_bare).collect();
        let arms: Vec<[usize; 2]> =
            sides.clone().map(|s| Player::BOTH.map(|p| arm(s, p))).collect();
        let mut rows: Box<[u16; CODES]> = vec![u16::MAX; CODES].try_into().expect("that length");
        // The rows with the same windows for both players form a chain.
        let (mut latest, mut earlier) = (vec![0u16; WINDOWS * WINDOWS], vec![(0u8, 0u16)]);
        let mut recipes = vec![[[0; 4]; 2]];
        let mut add = |left: u32, right: u32| {
            let code = left + right * SIDES;
            let shapes = patterns.shapes(code);
            let windows = [0, 1].map(|player| {
                let (a, b) = (arms[left as usize][player], arms[right as usize][player]);
                a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
            });
            let head = &mut latest[windows[0] * WINDOWS + windows[1]];
            let mut row = *head;
            while row != 0 && earlier[usize::from(row)].0 != shapes {
                row = earlier[usize::from(row)].1;
            }
            if row == 0 {
                row = recipes.len() as u16;
                earlier.push((shapes, std::mem::replace(head, row)));
                let seen =
                    [0, 1].map(|p| [windows[p], WINDOWS + usize::from(shapes >> (4 * p) & 15)]);
                recipes.push([0, 1].map(|own| {
                    let ([a, b], [c, d]) = (seen[own], seen[1 - own].map(|part| part + PARTS / 2));
                    [a, b, c, d].map(|part| part as u16)
                }));
            }
            rows[code as usize] = row;
            rows[(right + left * SIDES) as usize] = row;
            recipes.len() as u16
        };
        let pairs = bare.iter().flat_map(|&left| bare.iter().map(move |&right| (left, right)));
        let first_with_stones = pairs.map(|(left, right)| add(left, right)).fold(0, u16::max);
        sides
            .flat_map(|right| (0..=right).map(move |left| (left, right)))
            .for_each(|(l, r)| _ = add(l, r));
        Index { rows, recipes, first_with_stones }
    }

    #[inline(always)]
    pub fn row(&self, code: Code) -> u16 {
        self.rows[code as usize % CODES]
    }

    /// Whether a free point with these `rows` counts. One that sees no stone does not, so that the
    /// size of the board does not matter.
    #[inline(always)]
    pub fn sees_stone(&self, [a, b, c, d]: [u16; 4]) -> bool {
        a.max(b).max(c.max(d)) >= self.first_with_stones
    }
}
