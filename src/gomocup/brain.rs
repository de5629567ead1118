//! A *brain* of the Gomocup protocol: its board, and its answer to each command.

use std::{
    io,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use inarow_machine::memory::reserve;

use crate::{
    Board, Cell, Game, Player, Position, Solver,
    notation::excerpt,
    opening::{Action, Opening, OpeningRule},
    play::{self, Scope},
    search::Monitor,
};

use super::{commands::Command, info::Info, live, turn::Turn};

/// The most time for a turn of an opening. An analysis program may set no limit, and cannot stop one.
const OPENING_TIME: Duration = Duration::from_secs(20);

/// The bytes within which a solver keeps the process, and its threads.
type Resources = (usize, usize);

/// Whose stone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Own,
    Opponent,
}

type Stones = Vec<(Cell, Owner)>;

pub struct Brain {
    input: Receiver<Command>,
    /// What stops the command in hand, and when that was taken up.
    monitor: Monitor,
    started: Instant,
    /// The most bytes, and the threads unless the manager says otherwise.
    given: Resources,
    pub solver: Option<(Resources, Solver)>,
    pub info: Info,
    game: Option<Game>,
    pub stones: Stones,
    /// Points on which it does not move.
    pub blocked: Vec<Cell>,
}

/// The `N` whole numbers of `text`, which commas separate.
pub fn numbers<const N: usize>(text: &str) -> anyhow::Result<[usize; N]> {
    let numbers: Option<Vec<usize>> =
        text.split(',').map(|field| field.trim().parse().ok()).collect();
    let wanted =
        if N == 1 { "a whole number".into() } else { format!("{N} whole numbers with commas") };
    numbers
        .and_then(|all| all.try_into().ok())
        .with_context(|| format!("{:?} is not {wanted}", excerpt(text)))
}

impl Brain {
    pub fn new(input: Receiver<Command>, given: Resources) -> Brain {
        let (monitor, started, info) = (Monitor::new(), Instant::now(), Info::default());
        let (stones, blocked) = (Vec::new(), Vec::new());
        Brain { input, monitor, started, given, solver: None, info, game: None, stones, blocked }
    }

    /// The next line that is not blank.
    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let Ok(command) = self.input.recv() else { return Ok(None) };
        let line;
        ((line, self.monitor), self.started) = (command?, Instant::now());
        Ok(Some(line))
    }

    /// The answer to a command, unless the protocol has none of that `name`.
    pub fn obey(&mut self, name: &str, rest: &str) -> anyhow::Result<Option<String>> {
        Ok(Some(match (name, rest.split_once(char::is_whitespace)) {
            // Yixin-Board gives the columns and the rows, and in its points the row comes first.
            ("START", Some((columns, rows))) => {
                self.start([numbers::<1>(rows)?[0], numbers::<1>(columns)?[0]])?
            }
            ("START", None) => self.start([numbers::<1>(rest)?[0]; 2])?,
            ("RECTSTART", _) => self.start(numbers(rest)?)?,
            ("RESTART", _) => self.start([self.game()?.width(), self.game()?.height()])?,
            ("ABOUT", _) => format!(r#"name="inarow", version="{}""#, env!("CARGO_PKG_VERSION")),
            ("BEGIN", _) => self.answer(self.stones.clone())?,
            ("TURN", _) => {
                self.answer(self.with(self.stones.clone(), numbers(rest)?, Owner::Opponent)?)?
            }
            ("BOARD", _) => self.read_board().and_then(|stones| self.answer(stones))?,
            ("SWAP2BOARD", _) => self.swap2()?,
            ("PLAY", _) => {
                self.stones = self.with(self.stones.clone(), numbers(rest)?, Owner::Own)?;
                live::point(self.game()?, self.cell(numbers(rest)?)?)
            }
            ("TAKEBACK", _) => {
                let cell = self.cell(numbers(rest)?)?;
                let index = self.stones.iter().position(|&(stone, _)| stone == cell);
                self.stones.remove(index.with_context(|| format!("there is no stone on {rest}"))?);
                "OK".into()
            }
            _ => return Ok(None),
        }))
    }

    fn start(&mut self, [width, height]: [usize; 2]) -> anyhow::Result<String> {
        ensure!(width.max(height) >= 5, "no five fits on {width}x{height}");
        let game = Game::gomoku(width, height, 5)?;
        play::supports(&game)?;
        if self.game.replace(game.clone()) != Some(game) {
            self.blocked.clear();
        }
        self.stones.clear();
        self.info.restart();
        Ok("OK".into())
    }

    pub fn game(&self) -> anyhow::Result<&Game> {
        self.game.as_ref().context("there is no board before START")
    }

    fn cell(&self, [x, y]: [usize; 2]) -> anyhow::Result<Cell> {
        let (width, height) = (self.game()?.width(), self.game()?.height());
        ensure!(x < width && y < height, "{x},{y} is off the board of {width}x{height}");
        Ok(y * width + x)
    }

    fn with(&self, mut stones: Stones, [x, y]: [usize; 2], owner: Owner) -> anyhow::Result<Stones> {
        let cell = self.cell([x, y])?;
        ensure!(stones.iter().all(|&(stone, _)| stone != cell), "{x},{y} is already taken");
        stones.push((cell, owner));
        Ok(stones)
    }

    /// Reads every line up to `DONE`, even after a bad one, so that one command gets one answer.
    fn stones_until_done(
        &mut self,
        read: impl Fn(&str, usize) -> anyhow::Result<([usize; 2], Owner)>,
    ) -> anyhow::Result<Stones> {
        let mut stones = Ok(Vec::new());
        loop {
            let line = self.next_line()?.context("the input ended before DONE")?;
            if line.eq_ignore_ascii_case("DONE") {
                return stones;
            }
            stones = stones.and_then(|stones| {
                let (point, owner) = read(&line, stones.len())?;
                self.with(stones, point, owner)
            });
        }
    }

    /// Reads stones with their owners.
    pub fn read_board(&mut self) -> anyhow::Result<Stones> {
        self.stones_until_done(|line, _| match numbers(line)? {
            [x, y, 1] => Ok(([x, y], Owner::Own)),
            [x, y, 2] => Ok(([x, y], Owner::Opponent)),
            [.., field] => bail!("a stone's field is 1 or 2, not {field}"),
        })
    }

    /// Reads points, as stones that the opponent and the brain play in turn.
    pub fn read_points(&mut self) -> anyhow::Result<Stones> {
        self.stones_until_done(|line, count| {
            Ok((numbers(line)?, [Owner::Opponent, Owner::Own][count % 2]))
        })
    }

    /// The board with these `stones`, where `black` has X's.
    pub fn board(&self, stones: &Stones, black: Owner) -> anyhow::Result<Board> {
        let game = self.game()?.clone().with_rule(self.info.rule()?)?;
        let mut cells = vec![None; game.cells()];
        for &(cell, owner) in stones {
            cells[cell] = Some(if owner == black { Player::X } else { Player::O });
        }
        Ok(Board::new(game, cells)?)
    }

    /// All that it takes to move on the board with these `stones`.
    pub fn turn(&mut self, stones: &Stones) -> anyhow::Result<Turn<'_>> {
        // The counts say who is Black where turns could have produced them, and otherwise the order.
        let own = stones.iter().filter(|&&(_, owner)| owner == Owner::Own).count();
        let black = match (stones.len() - own).checked_sub(own) {
            Some(0) => Owner::Own,
            Some(1) => Owner::Opponent,
            _ => stones[0].1,
        };
        let mover = if black == Owner::Own { Player::X } else { Player::O };
        let position = Position::set_up(self.board(stones, black)?, mover)?;
        if let Some(fault) = self.info.fault.take() {
            bail!(fault);
        }
        let Info { memory, threads, depth, nodes, .. } = self.info;
        let memory = memory.map_or(self.given.0, |memory| memory.min(self.given.0));
        let threads = threads.unwrap_or(self.given.1).min(Solver::MAX_THREADS);
        let least = reserve(threads) + Solver::MIN_MEMORY;
        ensure!(memory >= least, "it needs at least {least} bytes of memory, not {memory}");
        let kept = self.solver.take().filter(|(made_for, _)| *made_for == (memory, threads));
        let new = || Solver::for_gomoku(threads, memory - reserve(threads));
        let solver = kept.map_or_else(new, |kept| kept.1);
        Ok(Turn {
            position,
            solver: &mut self.solver.insert(((memory, threads), solver)).1,
            scope: Scope { multi_pv: 0, excluded: self.blocked.clone(), depth, nodes },
            clock: (self.started, self.info.time()),
            pace: self.info.pace(),
            monitor: self.monitor.clone(),
        })
    }

    /// Adds the brain's `moves`, which alternate, to the `stones`, and names them.
    pub fn play(&mut self, mut stones: Stones, moves: &[Cell]) -> anyhow::Result<String> {
        ensure!(!moves.is_empty(), "every free point is blocked or forbidden");
        stones.extend(moves.iter().copied().zip([Owner::Own, Owner::Opponent].into_iter().cycle()));
        self.stones = stones;
        self.info.spend(self.started.elapsed());
        let game = self.game()?;
        Ok(moves.iter().map(|&cell| live::point(game, cell)).collect::<Vec<_>>().join(" "))
    }

    /// Moves on the board with these `stones`. After an error, the board stays as it was.
    fn answer(&mut self, stones: Stones) -> anyhow::Result<String> {
        let is_watched = self.info.shows_detail;
        let cell = self.turn(&stones)?.choose(is_watched)?;
        self.play(stones, cell.as_slice())
    }

    fn swap2(&mut self) -> anyhow::Result<String> {
        // After three stones or five, the side to move is the second player's.
        let stones = self.read_points()?;
        let count = stones.len();
        ensure!([0, 3, 5].contains(&count), "SWAP2BOARD takes 0, 3 or 5 stones, not {count}");
        let actions = self.open(OpeningRule::Swap2, &stones, &[])?;
        let cells: Vec<Cell> = actions.iter().filter_map(|action| action.cell()).collect();
        match actions[..] {
            [Action::Take(Player::X)] => Ok("SWAP".into()),
            [Action::Take(Player::O)] => self.answer(stones),
            _ => {
                let answer = self.play(stones, &cells);
                // Where sides are not yet taken, the manager sends the whole board next.
                self.stones.clear();
                answer
            }
        }
    }

    /// What it does next in an opening with these `stones`, and these `choices` after so many of them.
    pub fn open(
        &mut self,
        rule: OpeningRule,
        stones: &Stones,
        choices: &[(usize, Action)],
    ) -> anyhow::Result<Vec<Action>> {
        let cells: Vec<Cell> = stones.iter().map(|&(cell, _)| cell).collect();
        let turn = self.turn(stones)?;
        let opening = Opening::replay(rule, turn.position.game(), &cells, choices)?;
        // A colour that is taken may be followed by a move, in the same turn.
        let mut player =
            turn.player().with_time_limit(turn.pace.unwrap_or(turn.clock.1).min(OPENING_TIME) / 2);
        Ok(player.open(turn.solver, &opening)?.actions)
    }
}
