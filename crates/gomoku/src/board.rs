//! The board of every gomoku search: stones are made and unmade, and each free point always knows
//! what a stone on it would make.

use std::{array, sync::Arc};

use inarow_engine::cells::Cells;
use inarow_rules::{Cell, Game, Player, Position, Rule};

use crate::pattern::{Code, FIRST_OF, Marks, Patterns, RADIUS, Shape, WEIGHT};

pub const MOST_CELLS: usize = 1024;
pub type Points = Cells<{ MOST_CELLS / 64 }>;

/// How far apart two points of a five can be.
pub const REACH: usize = 4;
/// The most points in a [star](Board::star).
pub const STAR: usize = 1 + 8 * RADIUS;

/// Columns to the right and rows down.
const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
/// The board keeps a set of the points with each of these marks, which are the three lowest.
const LISTED: [Marks; 3] = [Marks::FIVE, Marks::OPEN_FOUR, Marks::FOURTH];
const LISTED_FOR_BOTH: u32 = 0b111 << 16 | 0b111;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Point {
    /// By direction, as are the bytes of `shapes`.
    codes: [Code; 4],
    shapes: u32,
    /// X's in the low half. A stone has none.
    marks: u32,
    /// All ones while the point is free.
    vacancy: u32,
    /// For each direction, how many neighbours on each side see this point: four bits a side.
    reach: [u8; 4],
}

impl Point {
    /// The shapes and marks, once the code of a `direction` has changed.
    #[inline(always)]
    fn look_up(&self, patterns: &Patterns, direction: usize) -> [u32; 2] {
        let shapes = with_byte(self.shapes, direction, patterns.shapes(self.codes[direction]));
        [shapes, both_marks(patterns, shapes) & self.vacancy]
    }
}

/// The points with each of the `LISTED` marks, by player.
#[derive(Clone)]
struct Lists {
    points: [[Points; 4]; 2],
    counts: [[u16; 4]; 2],
}

impl Lists {
    /// Gives `point`, which is at `cell`, these `marks`.
    #[inline(always)]
    fn mark(&mut self, cell: Cell, point: &mut Point, marks: u32) {
        let mut changed = (marks ^ std::mem::replace(&mut point.marks, marks)) & LISTED_FOR_BOTH;
        while changed != 0 {
            let bit = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            self.points[bit / 16 % 2][bit % 4].toggle(cell);
            let count = &mut self.counts[bit / 16 % 2][bit % 4];
            *count = *count + 2 * (marks >> bit & 1) as u16 - 1;
        }
    }
}

/// What a stone changes around it.
#[derive(Clone)]
struct State {
    points: Box<[Point; MOST_CELLS]>,
    lists: Lists,
    /// For each direction, the distance between neighbours.
    steps: [isize; 4],
}

impl State {
    /// Adds its direction's digit to the code of each neighbour of `cell`, and gives it the shapes and marks that
    /// `update` makes of it, its direction and its place among the neighbours.
    #[inline(always)]
    fn around(
        &mut self,
        cell: Cell,
        digits: [u32; 4],
        mut update: impl FnMut(&Point, usize, usize) -> [u32; 2],
    ) {
        let (points, lists, steps) = (&mut *self.points, &mut self.lists, self.steps);
        let reach = points[cell % MOST_CELLS].reach;
        // Written out, so that each direction's shifts and weights are constants.
        macro_rules! arms {
            ($(($direction:literal, $side:literal)),*) => {$({
                let (step, mut other) = (steps[$direction] * (2 * $side - 1), cell);
                for distance in 0..RADIUS {
                    if distance == usize::from(reach[$direction] >> (4 * $side) & 15) {
                        break;
                    }
                    other = other.wrapping_add_signed(step) % MOST_CELLS;
                    let point = &mut points[other];
                    let code = &mut point.codes[$direction];
                    *code = code.wrapping_add(WEIGHT[1 - $side][distance].wrapping_mul(digits[$direction]));
                    let marks;
                    [point.shapes, marks] = update(point, $direction, (2 * $direction + $side) * RADIUS + distance);
                    lists.mark(other, point, marks);
                }
            })*};
        }
        arms!((0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1));
    }
}

/// A point that sees another, and what a stone of X there adds to its code in that direction.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    pub cell: u16,
    pub direction: u8,
    pub weight: u32,
}

/// What stays the same during a game.
pub struct Layout {
    pub game: Game,
    /// For each point: itself, and the points whose codes give it.
    stars: Vec<Points>,
    /// The same as lists, without the point itself.
    sights: Vec<Vec<Sight>>,
    /// For each point, the points near enough to be worth a guess.
    halos: Vec<Points>,
    /// For each point, its [places](Board::places).
    places: Vec<[u16; 4]>,
    place_count: usize,
    /// For each point, its codes on the empty board.
    empty_codes: Vec<[Code; 4]>,
}

/// A position of five in a row under any rule, on up to [`MOST_CELLS`] points.
#[derive(Clone)]
pub struct Board {
    layout: Arc<Layout>,
    patterns: &'static Patterns,
    rule: Rule,
    state: State,
    /// For each move that can be unmade, the shapes and marks that its neighbours had.
    undo: Vec<[[u32; 2]; 8 * RADIUS]>,
    made: usize,
    stones: [Points; 2],
    free: Points,
    free_count: usize,
    mover: Player,
    hash: u64,
}

/// The few stones that can stop a four.
#[derive(Clone, Copy, Default)]
pub struct Blocks {
    cells: [u16; 9],
    count: usize,
}

impl Blocks {
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        self.cells.into_iter().take(self.count).map(Cell::from)
    }

    fn push(&mut self, cell: Cell) {
        self.cells[self.count] = cell as u16;
        self.count += 1;
    }
}

const TURN_HASH: u64 = 0xa076_1d64_78bd_642f;

#[inline(always)]
pub(super) fn stone_hash(cell: Cell, player: Player) -> u64 {
    let product =
        u128::from((2 * cell as u64 + player as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            * 0xd1b5_4a32_d192_ed03;
    (product >> 64) as u64 ^ product as u64
}

impl Board {
    /// The empty board of a game of five in a row.
    pub fn empty(game: &Game) -> Board {
        debug_assert!(game.is_five_in_a_row() && game.cells() <= MOST_CELLS);
        let (width, height, rule) = (game.width() as isize, game.height() as isize, game.rule());
        let patterns = Patterns::of(rule);
        let moved = |cell: Cell, right: isize, down: isize| {
            let (x, y) = (cell as isize % width + right, cell as isize / width + down);
            ((0..width).contains(&x) && (0..height).contains(&y)).then_some((y * width + x) as Cell)
        };
        // Freestyle never looks at the fifth point.
        let radius = if game.is_monotone() { RADIUS - 1 } else { RADIUS };
        let mut points = Box::new([Point::default(); MOST_CELLS]);
        let (mut stars, mut sights, mut halos) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, point) in points.iter_mut().enumerate().take(game.cells()) {
            let square = (-2..=2).flat_map(|right| (-2..=2).map(move |down| (right, down)));
            let mut halo: Points =
                square.filter_map(|(right, down)| moved(cell, right, down)).collect();
            let mut seeing = Vec::new();
            for (direction, (right, down)) in DIRECTIONS.into_iter().enumerate() {
                for (side, sign) in [-1, 1].into_iter().enumerate() {
                    let arm = (1..).map_while(|i| moved(cell, sign * i * right, sign * i * down));
                    let length = arm.clone().take(radius).count();
                    point.codes[direction] += FIRST_OF[length] * WEIGHT[side][0];
                    point.reach[direction] |= (length as u8) << (4 * side);
                    for (other, weight) in arm.clone().zip(WEIGHT[1 - side]).take(radius) {
                        seeing.push(Sight {
                            cell: other as u16,
                            direction: direction as u8,
                            weight,
                        });
                    }
                    arm.take(3).for_each(|other| halo.insert(other));
                }
            }
            point.shapes = u32::from_le_bytes(point.codes.map(|code| patterns.shapes(code)));
            point.vacancy = u32::MAX;
            point.marks = both_marks(patterns, point.shapes);
            stars.push(seeing.iter().map(|sight| sight.cell.into()).chain([cell]).collect());
            sights.push(seeing);
            halos.push(halo);
        }
        let (mut places, mut place_count) = (vec![[0; 4]; game.cells()], REACH);
        for (direction, (right, down)) in DIRECTIONS.into_iter().enumerate() {
            for start in (0..game.cells()).filter(|&cell| moved(cell, -right, -down).is_none()) {
                for cell in (0..).map_while(|i| moved(start, i * right, i * down)) {
                    places[cell][direction] = place_count as u16;
                    place_count += 1;
                }
                place_count += REACH;
            }
        }
        let empty_codes = points[..game.cells()].iter().map(|point| point.codes).collect();
        let layout =
            Layout { game: game.clone(), stars, sights, halos, places, place_count, empty_codes };
        let steps = DIRECTIONS.map(|(right, down)| down * width + right);
        Board {
            layout: Arc::new(layout),
            patterns,
            rule,
            state: State {
                points,
                lists: Lists { points: [[Points::NONE; 4]; 2], counts: [[0; 4]; 2] },
                steps,
            },
            undo: Vec::new(),
            made: 0,
            stones: [Points::NONE; 2],
            free: Points::below(game.cells()),
            free_count: game.cells(),
            mover: game.first(),
            hash: 0,
        }
    }

    pub fn new(position: &Position) -> Board {
        let mut board = Board::empty(position.game());
        board.load(position);
        board
    }

    /// Changes to another position of the same game.
    pub fn load(&mut self, position: &Position) {
        for (cell, &wanted) in position.board().cells().iter().enumerate() {
            let held = self.holder(cell);
            if held != wanted {
                held.into_iter().chain(wanted).for_each(|player| self.edit(cell, player));
            }
        }
        self.mover = position.to_move();
    }

    pub fn game(&self) -> &Game {
        &self.layout.game
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline(always)]
    pub fn mover(&self) -> Player {
        self.mover
    }

    /// A hash of the stones and the mover. It serves only where a false match does no harm.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash ^ (self.mover as u64 * TURN_HASH)
    }

    /// The hash after a move on `cell`.
    #[inline(always)]
    pub fn hash_after(&self, cell: Cell) -> u64 {
        self.hash() ^ stone_hash(cell, self.mover) ^ TURN_HASH
    }

    #[inline(always)]
    pub fn stones(&self) -> &[Points; 2] {
        &self.stones
    }

    #[inline(always)]
    pub fn free(&self) -> &Points {
        &self.free
    }

    #[inline(always)]
    pub fn free_count(&self) -> usize {
        self.free_count
    }

    #[inline(always)]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.point(cell).vacancy != 0
    }

    pub fn holder(&self, cell: Cell) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.stones[player as usize].has(cell))
    }

    /// `cell`, and the points on which its shapes depend.
    #[inline(always)]
    pub fn star(&self, cell: Cell) -> &Points {
        &self.layout.stars[cell]
    }

    /// The other points of that star.
    #[inline(always)]
    pub fn sights(&self, cell: Cell) -> &[Sight] {
        &self.layout.sights[cell]
    }

    /// The points within two steps of `cell`, or three along a line.
    #[inline(always)]
    pub fn halo(&self, cell: Cell) -> &Points {
        &self.layout.halos[cell]
    }

    /// Where `cell` is, by direction, when all lines are laid end to end. [`REACH`] places are left
    /// empty on either side of each.
    #[inline(always)]
    pub fn places(&self, cell: Cell) -> [u16; 4] {
        self.layout.places[cell]
    }

    pub fn place_count(&self) -> usize {
        self.layout.place_count
    }

    pub fn empty_codes(&self) -> &[[Code; 4]] {
        &self.layout.empty_codes
    }

    #[inline(always)]
    fn point(&self, cell: Cell) -> &Point {
        &self.state.points[cell % MOST_CELLS]
    }

    #[inline(always)]
    pub fn codes(&self, cell: Cell) -> [Code; 4] {
        self.point(cell).codes
    }

    /// What a stone of `player` on `cell` would make.
    #[inline(always)]
    pub fn marks(&self, player: Player, cell: Cell) -> Marks {
        Marks((self.point(cell).marks >> (16 * player as usize)) as u16)
    }

    #[inline(always)]
    fn shape(&self, player: Player, cell: Cell, direction: usize) -> Shape {
        Shape::ALL[(self.point(cell).shapes >> (8 * direction + 4 * player as usize) & 15) as usize]
    }

    /// How many threes a stone of `player` on `cell` would make.
    pub fn threes(&self, player: Player, cell: Cell) -> usize {
        (0..4).filter(|&direction| self.shape(player, cell, direction) == Shape::Three).count()
    }

    /// Whether some point has this mark for `player`, which is `FIVE`, `OPEN_FOUR` or `FOURTH`.
    #[inline(always)]
    pub fn any(&self, player: Player, mark: Marks) -> bool {
        self.state.lists.counts[player as usize][mark.0.ilog2() as usize] != 0
    }

    /// The points with this mark for `player`.
    #[inline(always)]
    pub fn marked(&self, player: Player, mark: Marks) -> Points {
        if let Some(index) = LISTED.iter().position(|&listed| listed == mark) {
            return self.state.lists.points[player as usize][index];
        }
        let mut marked = Points::NONE;
        let points = self.state.points[..self.layout.stars.len()].chunks(64);
        for (word, points) in marked.0.iter_mut().zip(points) {
            let mask = u32::from(mark.0) << (16 * player as usize);
            *word = points
                .iter()
                .rfold(0, |word, point| word << 1 | u64::from(point.marks & mask != 0));
        }
        marked
    }

    /// The mover plays a free `cell`.
    pub fn make(&mut self, cell: Cell) {
        let (player, patterns) = (self.mover, self.patterns);
        if self.made == self.undo.len() {
            self.undo.push([[0; 2]; 8 * RADIUS]);
        }
        self.toggle(cell, player);
        let undo = &mut self.undo[self.made];
        self.state.around(cell, [player as u32 + 1; 4], |point, direction, place| {
            undo[place] = [point.shapes, point.marks];
            point.look_up(patterns, direction)
        });
        (self.made, self.mover) = (self.made + 1, player.other());
    }

    /// Takes back the last move, which was on `cell`.
    pub fn unmake(&mut self, cell: Cell) {
        (self.made, self.mover) = (self.made - 1, self.mover.other());
        self.toggle(cell, self.mover);
        let undo = &self.undo[self.made];
        self.state
            .around(cell, [(self.mover as u32 + 1).wrapping_neg(); 4], |_, _, place| undo[place]);
    }

    /// Gives the turn to the other player. No rule allows that; searches use it to find threats.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.mover = self.mover.other();
    }

    /// Runs `look` on the board as it is after a move on `cell`.
    #[inline(always)]
    pub fn after<T>(&mut self, cell: Cell, look: impl FnOnce(&mut Board) -> T) -> T {
        self.make(cell);
        let seen = look(self);
        self.unmake(cell);
        seen
    }

    /// Puts or lifts a stone of `player`. The turn stays as it is, and no earlier move can be unmade.
    pub fn edit(&mut self, cell: Cell, player: Player) {
        self.made = 0;
        self.toggle_as(cell, player, [player; 4]);
    }

    /// Puts or lifts stones of `player` on a pair of points in a row. Along that row the first counts
    /// as the opponent's, who answers a move on one with the other. Moves that are made after they
    /// are put must be unmade before they are lifted.
    pub fn toggle_pair(&mut self, [first, second]: [Cell; 2], player: Player) {
        let mut owners = [player; 4];
        self.toggle_as(second, player, owners);
        let along = self.sights(first).iter().find(|sight| Cell::from(sight.cell) == second);
        along.inspect(|sight| owners[usize::from(sight.direction)] = player.other());
        self.toggle_as(first, player, owners);
    }

    /// Puts or lifts a stone, which in each direction looks like that of one of the `owners`.
    fn toggle_as(&mut self, cell: Cell, player: Player, owners: [Player; 4]) {
        let (patterns, sign) = (self.patterns, if self.is_free(cell) { 1 } else { u32::MAX });
        let digits = owners.map(|owner| (owner as u32 + 1).wrapping_mul(sign));
        self.toggle(cell, player);
        self.state.around(cell, digits, |point, direction, _| point.look_up(patterns, direction));
    }

    /// Puts or lifts a stone, but for what its neighbours see.
    #[inline(always)]
    fn toggle(&mut self, cell: Cell, player: Player) {
        self.stones[player as usize].toggle(cell);
        self.free.toggle(cell);
        self.hash ^= stone_hash(cell, player);
        let point = &mut self.state.points[cell % MOST_CELLS];
        point.vacancy = !point.vacancy;
        self.free_count = self.free_count + (point.vacancy & 2) as usize - 1;
        let marks = both_marks(self.patterns, point.shapes) & point.vacancy;
        self.state.lists.mark(cell, point, marks);
    }

    /// The neighbours of `cell` on one `side` of a `direction`, the nearest first.
    #[inline(always)]
    fn arm(&self, cell: Cell, direction: usize, side: usize) -> impl Iterator<Item = Cell> + use<> {
        let step = self.state.steps[direction] * (2 * side as isize - 1);
        let reach = self.point(cell).reach[direction] >> (4 * side) & 15;
        (1..=isize::from(reach)).map(move |count| cell.wrapping_add_signed(count * step))
    }

    /// The free points at the ends of the run that a stone of `player` on `cell` is part of.
    fn run_ends(&self, player: Player, cell: Cell, direction: usize) -> [Option<Cell>; 2] {
        array::from_fn(|side| {
            let mut arm = self.arm(cell, direction, side);
            arm.find(|&other| !self.stones[player as usize].has(other))
                .filter(|&end| self.is_free(end))
        })
    }

    /// Whether `player` loses by playing a free `cell`.
    #[inline(always)]
    pub fn is_forbidden(&mut self, player: Player, cell: Cell) -> bool {
        self.marks(player, cell).has(Marks::FOUL | Marks::DOUBT) && self.is_foul(cell, &mut None)
    }

    /// Whether the rule forbids some points.
    #[inline(always)]
    pub fn has_fouls(&self) -> bool {
        self.rule.restricts(Player::X)
    }

    /// Those of the free points `among` that are forbidden to `player`.
    #[inline]
    pub fn forbidden(&mut self, player: Player, among: &Points) -> Points {
        match self.rule.restricts(player) {
            true => among.iter().filter(|&cell| self.is_forbidden(player, cell)).collect(),
            false => Points::NONE,
        }
    }

    /// Adds to `zone` every point that decides whether `cell` is forbidden to X.
    pub fn add_foul_zone(&mut self, cell: Cell, zone: &mut Points) {
        self.is_foul(cell, &mut Some(zone));
    }

    fn is_foul(&mut self, cell: Cell, zone: &mut Option<&mut Points>) -> bool {
        if let Some(zone) = zone {
            **zone |= *self.star(cell);
        }
        let marks = self.marks(Player::X, cell);
        if !marks.has(Marks::DOUBT) {
            return marks.has(Marks::FOUL);
        }
        let mut real_threes = 0;
        let mover = std::mem::replace(&mut self.mover, Player::X);
        self.make(cell);
        for direction in 0..4 {
            if real_threes < 2 && self.shape(Player::X, cell, direction) == Shape::Three {
                let mut ends = self.run_ends(Player::X, cell, direction).into_iter().flatten();
                real_threes += usize::from(ends.any(|end| {
                    self.shape(Player::X, end, direction) == Shape::OpenFour
                        && !self.is_foul(end, zone)
                        && !self.marks(Player::X, end).has(Marks::FIVE)
                }));
            }
        }
        self.unmake(cell);
        self.mover = mover;
        real_threes == 2
    }

    /// Whether the four that `player` makes on `cell` prepares another that could itself go on: a
    /// point of its other lines where a further line has two stones.
    #[inline]
    pub fn leads_on(&self, player: Player, cell: Cell) -> bool {
        let is_lively = |cell, direction| self.shape(player, cell, direction) >= Shape::ClosedThree;
        (0..4).filter(|&line| self.shape(player, cell, line) == Shape::ClosedThree).any(|line| {
            let mut points = (0..2).flat_map(|side| self.arm(cell, line, side).take(4));
            points.any(|other| {
                self.marks(player, other).has(Marks::CROSSING) && is_lively(other, line)
            })
        })
    }

    /// Whether a stone at the end of a five can spoil it.
    #[inline(always)]
    pub fn has_end_blocks(&self) -> bool {
        matches!(self.rule, Rule::Caro | Rule::Caro6)
    }

    /// The free points just past the fives that `player` would make on `cell`.
    pub fn five_ends(&self, player: Player, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let ends =
            array::from_fn::<_, 4, _>(|direction| match self.shape(player, cell, direction) {
                Shape::Five => self.run_ends(player, cell, direction),
                _ => [None; 2],
            });
        ends.into_iter().flatten().flatten()
    }

    /// The moves that leave the opponent, who has a five to play, with none. Some may be forbidden.
    #[inline]
    pub fn blocks(&mut self) -> Blocks {
        let (attacker, mut blocks) = (self.mover.other(), Blocks::default());
        let five =
            self.state.lists.points[attacker as usize][0].first().expect("the opponent has a five");
        if self.has_end_blocks() {
            for cell in [five].into_iter().chain(self.five_ends(attacker, five)) {
                if !self.after(cell, |board| board.any(attacker, Marks::FIVE)) {
                    blocks.push(cell);
                }
            }
        } else if self.state.lists.counts[attacker as usize][0] == 1 {
            blocks.push(five);
        }
        blocks
    }

    /// The points on which a stone of the opponent leaves `player` no open four on `cell`.
    pub fn spoilers(&self, player: Player, cell: Cell) -> Points {
        let (point, mut spoilers) = (self.point(cell), Points::of(cell));
        for direction in (0..4).filter(|&d| self.shape(player, cell, d) >= Shape::Four) {
            for (side, weights) in WEIGHT.into_iter().enumerate() {
                for (other, weight) in self.arm(cell, direction, side).zip(weights) {
                    if self.is_free(other) {
                        let code = point.codes[direction] + weight * (player.other() as u32 + 1);
                        let shapes = with_byte(point.shapes, direction, self.patterns.shapes(code));
                        if !self.patterns.marks(player, shapes).has(Marks::OPEN_FOUR) {
                            spoilers.insert(other);
                        }
                    }
                }
            }
        }
        spoilers
    }
}

#[inline(always)]
fn both_marks(patterns: &Patterns, shapes: u32) -> u32 {
    u32::from(patterns.marks(Player::X, shapes).0)
        | u32::from(patterns.marks(Player::O, shapes).0) << 16
}

#[inline(always)]
fn with_byte(word: u32, index: usize, byte: u8) -> u32 {
    word & !(0xff << (8 * index)) | u32::from(byte) << (8 * index)
}
