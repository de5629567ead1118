//! The library and the notes as a checkpoint.
//!
//! An entry's first word has its kind in the low byte, and above that how many words follow. Those
//! hold numbers of 32 bits, the low half first. A link is a step's place among the steps of the
//! file, and a symmetry.
//!
//! | kind | numbers |
//! | --- | --- |
//! | 0, a step | its move plus 1, or 0; the count and list of `own`, and of `theirs`; the count of its cases plus 1, or 0 for a five; each case's reply and link; the link for the rest; if it has pairs, their count and points |
//! | 1, a place on a shelf | the two halves of its key; a link |
//! | 2, a candidate | the two halves of its key; the move; its score; 1 if it has failed, plus twice its overruns |

use std::io;

use inarow_engine::checkpoint::Results;
use inarow_machine::memory::lock;
use inarow_rules::Game;

use super::{
    library::Library,
    notes::{Candidate, Notes},
    step::{Answers, Link, Plan},
};
use crate::alphabeta::{Score, WIN};

const STEP: u8 = 0;
const SHELVED: u8 = 1;
const CANDIDATE: u8 = 2;

pub(super) struct Saved<'a> {
    library: &'a Library,
    notes: &'a Notes,
    /// The steps that have been read, with none for each that was not taken.
    read: Vec<Option<Link>>,
}

impl<'a> Saved<'a> {
    pub fn new(library: &'a Library, notes: &'a Notes) -> Saved<'a> {
        Saved { library, notes, read: Vec::new() }
    }

    fn link(&self, numbers: &mut impl Iterator<Item = u32>) -> Option<Link> {
        let link = self.read.get(numbers.next()? as usize)?.clone()?;
        let symmetry = numbers.next()?.try_into().ok();
        Some(Link {
            symmetry: symmetry.filter(|s| self.library.windows.symmetries().contains(s))?,
            ..link
        })
    }

    fn step(&self, numbers: &mut impl Iterator<Item = u32>) -> Option<Link> {
        let cell = numbers.next()?.checked_sub(1).map(|cell| cell as u16);
        let mut list = || -> Option<Box<[u16]>> {
            (0..numbers.next()?).map(|_| Some(numbers.next()? as u16)).collect()
        };
        let (own, theirs, mut answers) = (list()?, list()?, None);
        if let Some(count) = numbers.next()?.checked_sub(1) {
            let cases = (0..count).map(|_| Some((numbers.next()? as u16, self.link(numbers)?)));
            let mut cases = cases.collect::<Option<Vec<_>>>()?;
            cases.shrink_to_fit();
            answers = Some(Answers { cases, rest: self.link(numbers)? });
        }
        let count = numbers.next().unwrap_or(0);
        let pair = |_| Some([numbers.next()? as u16, numbers.next()? as u16]);
        let pairs = (0..count).map(pair).collect::<Option<_>>()?;
        self.library.add(Plan { cell, own, theirs, pairs, answers })
    }

    fn keyed(&self, kind: u8, numbers: &mut impl Iterator<Item = u32>) -> Option<()> {
        let key = u64::from(numbers.next()?) | u64::from(numbers.next()?) << 32;
        if kind == SHELVED {
            let link = self.link(numbers).filter(|link| link.step.plan.cell.is_some())?;
            lock(&self.library.stock).file(key, link);
        } else {
            let cell = Some(numbers.next()? as usize).filter(|&cell| cell < self.game().cells())?;
            let score = (numbers.next()? as Score).clamp(-WIN, WIN);
            let tries = numbers.next()?;
            let candidate =
                Candidate { cell, score, has_failed: tries % 2 == 1, overruns: (tries / 2) as u8 };
            lock(&self.notes.candidates).entry(key).or_default().push(candidate);
        }
        Some(())
    }
}

impl Results for Saved<'_> {
    const NAME: [u8; 16] = *b"inarow-five-plan";
    const ARE_INDEPENDENT: bool = false;

    fn game(&self) -> &Game {
        &self.library.game
    }

    fn length(&self, first: u64) -> usize {
        1 + usize::from((first >> 8) as u16)
    }

    fn each(&mut self, mut put: impl FnMut(&[u64]) -> io::Result<()>) -> io::Result<()> {
        let mut put = |kind: u8, numbers: &[u32]| {
            let word =
                |pair: &[u32]| pair.iter().rfold(0, |word, &half| word << 32 | u64::from(half));
            put(&[u64::from(kind) | (numbers.len().div_ceil(2) as u64) << 8])?;
            numbers.chunks(2).try_for_each(|pair| put(&[word(pair)]))
        };
        let (stock, mut numbers) = (lock(&self.library.stock), Vec::new());
        let mut places = vec![0; stock.steps.last().map_or(0, |last| last.number as usize + 1)];
        stock.steps.iter().zip(0..).for_each(|(step, place)| places[step.number as usize] = place);
        let cite = |link: &Link| [places[link.step.number as usize], link.symmetry.into()];
        for Plan { cell, own, theirs, pairs, answers } in stock.steps.iter().map(|step| &step.plan)
        {
            numbers.clear();
            numbers.push(cell.map_or(0, |cell| u32::from(cell) + 1));
            for list in [own, theirs] {
                numbers.push(list.len() as u32);
                numbers.extend(list.iter().map(|&cell| u32::from(cell)));
            }
            numbers.push(answers.as_ref().map_or(0, |answers| answers.cases.len() as u32 + 1));
            if let Some(Answers { cases, rest }) = answers {
                for (reply, link) in cases {
                    numbers.push((*reply).into());
                    numbers.extend(cite(link));
                }
                numbers.extend(cite(rest));
            }
            if !pairs.is_empty() {
                numbers.push(pairs.len() as u32);
                numbers.extend(pairs.as_flattened().iter().map(|&cell| u32::from(cell)));
            }
            put(STEP, &numbers)?;
        }
        for (&key, links) in &stock.shelves {
            for [step, symmetry] in links.iter().map(cite) {
                put(SHELVED, &[key as u32, (key >> 32) as u32, step, symmetry])?;
            }
        }
        for (&key, candidates) in lock(&self.notes.candidates).iter() {
            for &Candidate { cell, score, has_failed, overruns } in candidates {
                let [low, high] = [key as u32, (key >> 32) as u32];
                let tries = u32::from(has_failed) + 2 * u32::from(overruns);
                put(CANDIDATE, &[low, high, cell as u32, score as u32, tries])?;
            }
        }
        Ok(())
    }

    fn restore(&mut self, entry: &[u64]) {
        let numbers = &mut entry[1..].iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        match entry[0] as u8 {
            _ if self.library.is_full() => {}
            STEP => {
                let step = self.step(numbers);
                self.read.push(step);
            }
            kind => _ = self.keyed(kind, numbers),
        }
    }
}
