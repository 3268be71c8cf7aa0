//! Compares the statuses and the outputs of a trial.

use crate::accuracy::Accuracy;
use crate::region::Region;
use crate::skip::Result;
use crate::trial::Trial;
use rnpp_catalog::Role;
use rnpp_catalog::number::Number;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    #[default]
    Identical,
    Close,
    Different,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["identical", "close", "different"][self as usize]
    }
}

/// One number of an output, on which the libraries disagree.
#[derive(Clone, Copy)]
pub struct Mismatch<'a> {
    pub region: &'a Region,
    pub x: usize,
    pub y: usize,
    /// Its index among the numbers of its pixel.
    pub part: usize,
    pub values: [Number; 2],
}

#[derive(Default)]
pub struct Judgement<'a> {
    pub verdict: Verdict,
    /// The greatest absolute difference. That of a NaN and a number is infinite.
    pub worst: f64,
    /// The first number that is not close, and how many there are.
    pub first: Option<Mismatch<'a>>,
    pub count: u64,
    /// The roles of the outputs that have them.
    pub roles: Vec<Role>,
}

pub fn judge<'a>(trial: &'a Trial, accuracy: &Accuracy) -> Result<Judgement<'a>> {
    let mut judgement = Judgement::default();
    let [theirs, ours] = &trial.regions;
    for (region, copy) in theirs.iter().zip(ours).filter(|(region, _)| region.is_written()) {
        let (pixel_bytes, part_bytes) = (region.pixel_bytes(), region.parts[0].bytes());
        for piece in region.pieces() {
            let (npp, rnpp) = (trial.read(region, &piece)?, trial.read(copy, &piece)?);
            if npp == rnpp {
                continue;
            }
            judgement.verdict = judgement.verdict.max(Verdict::Close);
            // Each library needs its own amount of scratch.
            if region.param.role == Role::ScratchSize {
                continue;
            }
            let pixels = npp.chunks(pixel_bytes).zip(rnpp.chunks(pixel_bytes)).enumerate();
            for (at, (npp, rnpp)) in pixels.filter(|(_, (npp, rnpp))| npp != rnpp) {
                let x = piece.columns.start + at % piece.columns.len();
                let y = piece.rows.start + at / piece.columns.len();
                let number = |pixel: &[u8], part: usize| {
                    Number::decode(region.parts[part], &pixel[part * part_bytes..][..part_bytes])
                };
                for part in 0..region.parts.len() {
                    let values = [number(npp, part), number(rnpp, part)];
                    if values[0].is_near(values[1], 0.0) {
                        continue;
                    }
                    let mismatch = Mismatch { region, x, y, part, values };
                    judgement.worst = judgement.worst.max(distance(values));
                    if !accuracy.admits(&mismatch, &|part| number(rnpp, part).value())? {
                        judgement.add(mismatch);
                    }
                }
            }
        }
    }
    if trial.statuses[0] != trial.statuses[1] {
        // A library that refuses a call leaves its outputs without meaning.
        judgement = Judgement { verdict: Verdict::Different, ..Judgement::default() };
    }
    Ok(judgement)
}

impl<'a> Judgement<'a> {
    fn add(&mut self, mismatch: Mismatch<'a>) {
        self.verdict = Verdict::Different;
        self.first.get_or_insert(mismatch);
        self.count += 1;
        if self.roles.last() != Some(&mismatch.region.param.role) {
            self.roles.push(mismatch.region.param.role);
        }
    }
}

pub fn distance(values: [Number; 2]) -> f64 {
    match values {
        [Number::Int(a), Number::Int(b)] => a.abs_diff(b) as f64,
        [a, b] if a.value().is_nan() || b.value().is_nan() => f64::INFINITY,
        [a, b] => (a.value() - b.value()).abs(),
    }
}
