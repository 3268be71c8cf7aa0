//! Integral images, and the deviations of rectangles.

use crate::subject::faults::{self, *};
use crate::subject::headings::{MANY_ROWS, SCALED_UP};
use crate::subject::{Purpose, Subject, compare, images, narrowness};
use crate::world::World;
use crate::{Needs, Suite};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::integral::{DEVIATIONS, INTEGRALS, Integral, RectStdDev};
use rnpp_catalog::{Signature, Type};
use rnpp_harness::call::{Buffer, Case, Placement, Staged, Values};
use rnpp_harness::cu;
use rnpp_harness::number::{Number, random_bytes};

pub fn subjects() -> Vec<Box<dyn Subject>> {
    let integrals = INTEGRALS.map(|row| Box::new(row) as Box<dyn Subject>);
    integrals.into_iter().chain(DEVIATIONS.map(|row| Box::new(row) as _)).collect()
}

/// `start` plus the sums of the pixels' powers, by inclusion and exclusion. Integers wrap.
fn table(pixels: &[u8], width: usize, power: u32, part: Type, start: f64) -> Values {
    let pitch = width + 1;
    let mut sums = vec![0; pitch * (pixels.len() / width + 1)];
    for (index, &pixel) in pixels.iter().enumerate() {
        let at = (index / width + 1) * pitch + index % width + 1;
        sums[at] =
            i64::from(pixel).pow(power) + sums[at - 1] + sums[at - pitch] - sums[at - pitch - 1];
    }
    let number = |sum: i64| {
        if part.is_float() {
            Number::new(part, sum as f64 + start)
        } else {
            Number::Int(sum + start as i64)
        }
    };
    Values::of_numbers(part, sums.into_iter().map(number))
}

/// NPP's integrals of very many rows. It leaves out the pass along the rows, so the pass down the
/// columns adds up what the output held before.
fn without_row_sums(case: &Case, right: &[Values]) -> Vec<Values> {
    let pitch = case.buffer("pDst").width;
    let output = |right: &Values| {
        let held = Number::decode(right.part, &vec![Buffer::GUARD; right.part.bytes()]);
        let start = Number::decode(right.part, &right.bytes[..right.part.bytes()]);
        let at_row = |y: usize| match (start, held) {
            (Number::Int(start), Number::Int(held)) => Number::Int(start + held * y as i64),
            _ => Number::new(right.part, start.value() + held.value() * y as f64),
        };
        Values::of_numbers(right.part, (0..right.numbers().len()).map(|at| at_row(at / pitch)))
    };
    right.iter().map(output).collect()
}

/// No recorded case has so many rows, so this makes NPP's result as the heading describes it.
fn many_rows_are_narrow(world: &World) -> Result<()> {
    let (row, height) = (INTEGRALS[0], 70_000);
    let fill = |_: &_, _, it: Buffer| if it.written { it } else { it.holding(vec![7]) };
    let case =
        row.cases(Purpose::Recorded).remove(0).with_buffers(&row.signature(), [1, height], fill);
    let ours = row.model(&case).context("no model")?;
    narrowness::of_example(world, &row, &case, [&ours, &without_row_sums(&case, &ours)], MANY_ROWS)
}

fn empty_and_negative(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.extend(
        [([0, 3], 0), ([8, 0], 0), ([-1, 3], SIZE_ERROR)]
            .map(|(roi, status)| Fault::ints("oSizeROI", &roi, status)),
    );
    faults
}

impl Subject for Integral {
    fn signature(&self) -> Signature {
        Integral::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        let case = |(turn, [width, height]): (usize, [usize; 2])| {
            let pixels =
                if turn % 4 == 3 { vec![255] } else { random_bytes(width * height, turn as u64) };
            let fill = |_: &_, index, buffer: Buffer| {
                let buffer = buffer.placed(images::placement(turn + index / 2 * 2, purpose));
                if buffer.written { buffer } else { buffer.holding(pixels.clone()) }
            };
            let start = [0.0, 5.25, 2_147_483_000.0][turn % 3];
            Case::new(format!("{width}x{height}, turn {turn}"))
                .with_element("nVal", self.sums, &[start])
                .with_element("nValSqr", self.squares.unwrap_or(self.sums), &[-start])
                .with_buffers(&self.signature(), [width, height], fill)
        };
        // The squares in a row, and those in a column, pass 32 bits.
        let long = (purpose == Purpose::Gpu).then_some([
            (19, [70_000, 20]),
            (23, [3, 70_000]),
            (21, [1024, 1024]),
            // A 32f integral of over 2^24 pixels has 64-bit sums, in bands and in strips.
            (27, [4200, 4100]),
            (31, [60_000, 300]),
        ]);
        // The GPU integrates these in strips: the last has one column, or all 32, and the rows take
        // every alignment. In the last size, bands sum the columns above them.
        let flat = [(2, [544, 35]), (3, [16_415, 17]), (4, [607, 1]), (7, [90, 150])];
        let flat =
            flat.into_iter().filter(|_| matches!(purpose, Purpose::Gpu | Purpose::Sanitizer));
        // The host backend works in strips of 1,024 columns.
        let strips = [(1, [1024, 2]), (2, [1025, 3]), (3, [2100, 4])];
        // Only the 32f integral has a use for the largest sizes, which are slow to model.
        let is_wanted = |(_, [width, height]): &(usize, [usize; 2])| {
            width * height <= 1 << 24 || (self.sums, self.squares) == (Type::F32, None)
        };
        flat.chain(images::sizes(purpose).into_iter().enumerate())
            .chain(long.into_iter().flatten().filter(is_wanted))
            .chain(strips.into_iter().filter(|_| purpose == Purpose::Host))
            .map(case)
            .collect()
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let (source, outputs) = (
            case.buffer("pSrc"),
            [Some((self.sums, "nVal", 1)), self.squares.map(|own| (own, "nValSqr", 2))],
        );
        let output = |(part, start, power)| {
            table(
                &source.values().bytes,
                source.width,
                power,
                part,
                case.numbers(start, part)[0].value(),
            )
        };
        Some(outputs.into_iter().flatten().map(output).collect())
    }

    fn admit(&self, _: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        // A float is rounded before the start is added, and after.
        compare::each(got, right, |_, _, got, right| got.is_near(right, f64::MIN_POSITIVE))
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        // NPP rounds as it sums floats.
        let share = |number| if matches!(number, Number::F32(_)) { 1e-4 } else { 0.0 };
        let agree = |a: &[Values], b: &[Values]| {
            compare::each(a, b, |_, _, a, b| a.is_near(b, share(a) * a.value()))
        };
        match agree(ours, npp) {
            Err(_) if case.buffer("pSrc").height > 65_535 => {
                self.admit(case, ours, &self.model(case).context("no model")?)?;
                compare::within(npp, &without_row_sums(case, ours), |_| 0.0)
                    .and(Ok(Some(MANY_ROWS)))
            }
            outcome => outcome.and(Ok(None)),
        }
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&Integral::signature(*self), good);
        let tall = Fault::ints("oSizeROI", &[8, (1 << 24) + 1], SIZE_ERROR).ours_alone();
        faults.extend((self.sums == Type::F32).then_some(tall));
        empty_and_negative(faults)
    }
}

impl Subject for RectStdDev {
    fn signature(&self) -> Signature {
        RectStdDev::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        // The squares' integral is multiplied by `gain`, if it holds floats.
        let case = |turn: usize, [width, height]: [usize; 2], rect: [usize; 4], gain: f64| {
            let size = [width + rect[0] + rect[2], height + rect[1] + rect[3]];
            let mut pixels = random_bytes((size[0] - 1) * (size[1] - 1), turn as u64);
            // Nearly flat, so that deviations are small and some are whole.
            pixels
                .iter_mut()
                .filter(|_| turn % 3 == 1)
                .for_each(|pixel| *pixel = 200 + *pixel / 128 * 2);
            let start = if turn.is_multiple_of(2) && self.sums == Type::S32 {
                2_147_483_000.0
            } else {
                0.0
            };
            let placement = images::placement(turn, purpose);
            let fill = |_: &_, index, buffer: Buffer| {
                if buffer.written {
                    return buffer.placed(placement);
                }
                let mut sums = table(&pixels, size[0] - 1, index as u32 + 1, buffer.element, start);
                if buffer.element == Type::F64 {
                    let scaled: Vec<_> = sums.reals().iter().map(|sum| sum * gain).collect();
                    sums = Values::of_reals(Type::F64, &scaled);
                }
                buffer.holding(sums.bytes).placed(Placement { bottom_up: false, ..placement })
            };
            Case::new(format!("{width}x{height}, {rect:?}, turn {turn}"))
                .with_ints("oRect", &rect.map(|side| side as i32))
                .with_int("nScaleFactor", [1, 0, -3, 2, 0, 40, -30][turn % 7])
                .with_buffers(&self.signature(), [width, height], fill)
        };
        let rects = [[1, 2, 3, 4], [0, 0, 1, 1], [0, 0, 15, 15], [7, 0, 2, 40]];
        let usual = images::sizes(purpose).into_iter().enumerate();
        let usual = usual.map(|(turn, size)| case(turn, size, rects[turn % 4], 1.0));
        // These take each way through the GPU's arithmetic, with and without chains: sums that are
        // whole, fractional, negative or too large for integers, and ties of a scaled-up result.
        let special = [
            (9, [700, 381], [0, 0, 4, 4], 1.0),
            (5, [700, 381], [0, 0, 9, 31], 1.0 + 1.0 / 1024.0),
            (1, [3, 90_000], [0, 0, 2, 2], 1.0),
            (16, [40, 30], [0, 0, 4, 4], 1.0 + 1.0 / 1024.0),
            (8, [40, 30], [0, 0, 3, 3], -1.0),
            (11, [40, 30], [0, 0, 3, 3], 2f64.powi(36)),
            (15, [40, 30], [0, 0, 170, 170], 1.0),
        ];
        // The tall case is also the one in which differences of 32f sums round.
        let special = special.into_iter().filter(|(_, [_, height], ..)| match purpose {
            Purpose::Gpu | Purpose::Sanitizer => true,
            _ => purpose == Purpose::Host && *height > 1 << 16,
        });
        special.map(|(turn, size, rect, gain)| case(turn, size, rect, gain)).chain(usual).collect()
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let (output, pitch) = (case.buffer("pDst"), case.buffer("pSrc").width);
        let [x, y, across, down] = [0, 1, 2, 3].map(|field| case.ints("oRect")[field] as usize);
        let [sums, squares] = ["pSrc", "pSqr"].map(|name| case.buffer(name).values().reals());
        let (count, scale) = ((across * down) as f64, f64::from(-case.int("nScaleFactor")).exp2());
        let deviation = |index: usize| {
            let at = (index / output.width + y) * pitch + index % output.width + x;
            let enclosed = |table: &[f64], part: Type| {
                let [a, b, c, d] =
                    [0, across, down * pitch, down * pitch + across].map(|to| table[at + to]);
                match part {
                    Type::F32 => f64::from(d as f32 - c as f32 - b as f32 + a as f32),
                    Type::F64 => d - c - b + a,
                    _ => ((d - c - b + a) as i64 as i32).into(),
                }
            };
            let (sum, squares) = (enclosed(&sums, self.sums), enclosed(&squares, self.squares));
            let exact = ((squares * count - sum * sum) / (count * count)).max(0.0).sqrt();
            match self.is_scaled() {
                true if scale > 1.0 => (exact * scale).round_ties_even(),
                true => (exact.floor() * scale).round_ties_even(),
                false => exact,
            }
        };
        Some(vec![Values::of_reals(
            self.result,
            &(0..output.width * output.height).map(deviation).collect::<Vec<_>>(),
        )])
    }

    fn admit(&self, _: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        compare::each(got, right, |_, _, got, right| got.is_near(right, f64::MIN_POSITIVE))
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        match self.admit(case, ours, npp) {
            Err(_) if self.is_scaled() && case.int("nScaleFactor") < 0 => {
                self.admit(case, ours, &self.model(case).context("no model")?)?;
                let whole =
                    self.model(&case.clone().with_int("nScaleFactor", 0)).context("no model")?;
                let scale = f64::from(-case.int("nScaleFactor")).exp2();
                let cut: Vec<_> = whole[0].reals().iter().map(|whole| whole * scale).collect();
                self.admit(case, npp, &[Values::of_reals(self.result, &cut)])
                    .and(Ok(Some(SCALED_UP)))
            }
            outcome => outcome.and(Ok(None)),
        }
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&RectStdDev::signature(*self), good);
        // These still cover the ROI.
        let is_short = |name: &str| ["nSrcStep short", "nSqrStep short"].contains(&name);
        for fault in faults.iter_mut().filter(|fault| is_short(&fault.change.name)) {
            fault.status = NOT_EVEN_STEP_ERROR;
        }
        let rects = [[-1, 0, 3, 3], [0, -1, 3, 3], [0, 0, 0, 3], [0, 0, 3, -1]];
        faults.extend(rects.map(|rect| Fault::ints("oRect", &rect, SIZE_ERROR)));
        faults.push(Fault::ints("oRect", &[0, 0, 99, 3], STEP_ERROR));
        faults.push(Fault::ints("oRect", &[i32::MAX; 4], STEP_ERROR).ours_alone());
        faults.extend(["nSrcStep", "nSqrStep"].map(|name| Fault::int(name, -1024, STEP_ERROR)));
        empty_and_negative(faults)
    }
}

/// Outputs of over 2^32 bytes, whose sums pass 32 bits.
fn past_four_gib(world: &World) -> Result<()> {
    let (row, side, mut on) = (INTEGRALS[4], 33_000, world.on_gpu()?);
    let mut case = row.cases(Purpose::Recorded).remove(0).with_size("oSizeROI", side, side);
    let mut planes = Vec::new();
    for (name, size, side) in [("Src", 1, side), ("Dst", 4, side + 1), ("Sqr", 8, side + 1)] {
        let address = on.memory.reserve(size * side * side)?;
        case = case
            .with_int(&format!("p{name}"), address as i64)
            .with_int(&format!("n{name}Step"), (size * side) as i64);
        planes.push(address);
    }
    // SAFETY: this is the source, whole, and the call follows on the same stream.
    unsafe { cu!(cuMemsetD8Async(planes[0], 250, side * side, on.memory.context().stream as _)) };
    let staged = Staged::new(on.npp, &row.signature(), &case, Default::default(), &mut *on.memory)?;
    ensure!(staged.call(&on.memory.context()) == 0);
    for (address, part, term) in [(planes[1], Type::F32, 250), (planes[2], Type::F64, 250 * 250)] {
        let row_bytes = part.bytes() * (side + 1);
        // SAFETY: this is the output's last row.
        let bytes = unsafe { on.memory.read(address + (side * row_bytes) as u64, row_bytes)? };
        let right: Vec<_> = (0..=side).map(|x| (x * side * term) as f64).collect();
        compare::within(&[Values { part, bytes }], &[Values::of_reals(part, &right)], |_| 0.0)?;
    }
    Ok(())
}

pub fn add_tests(suite: &mut Suite) {
    suite.add("host::differences::integrals".into(), Needs::Nothing, many_rows_are_narrow);
    suite.add("gpu::large::nppiSqrIntegral_8u32f64f_C1R".into(), Needs::Gpu, past_four_gib);
}
