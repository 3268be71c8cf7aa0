//! Histograms.

mod differences;
mod even_levels;

use crate::subject::faults::{self, *};
use crate::subject::{Purpose, Subject, compare, images};
use crate::world::{World, abi};
use crate::{Needs, Suite};
use anyhow::Result;
use fastrand::Rng;
use rnpp_catalog::histogram::{self, Histogram, Levels};
use rnpp_catalog::{Layout, Param, Role, Signature, Space, Type};
use rnpp_harness::call::{Buffer, Case, Piece, Values};
use rnpp_harness::number::{self, Number};

/// Counts of levels, and the two ends. Some leave a remainder, and some have more bins than values
/// or than shared memory holds.
const EVEN: [[i32; 3]; 13] = [
    [9, 0, 256],
    [5, 0, 10],
    [8, -300, 1000],
    [257, 0, 256],
    [2, 100, 101],
    [256, 0, 256],
    [300, 0, 255],
    [4, 10, 0],
    [1000, -40_000, 70_001],
    [4097, 0, 65_536],
    [4, i32::MIN, i32::MAX],
    [65_537, -100, 65_436],
    [257, 0, 65_536],
];

pub fn subjects() -> Vec<Box<dyn Subject>> {
    histogram::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

/// Rising levels: even, repeated, bunched, or out to the ends of the type.
fn range_levels(row: Histogram, [count, lower, upper]: [i32; 3], turn: usize) -> Vec<f64> {
    let (mut rng, lower) = (Rng::with_seed(turn as u64), f64::from(lower));
    let share = |index: i32| match turn % 3 {
        0 => f64::from(index) / f64::from(count - 1),
        1 => rng.f64(),
        _ => rng.f64().powi(9),
    };
    let at =
        |share: f64| Number::new(row.level(), lower + share * (f64::from(upper) - lower)).value();
    let mut levels: Vec<_> = (0..count).map(share).map(at).collect();
    levels.sort_by(f64::total_cmp);
    if turn % 4 == 2 {
        (levels[0], levels[count as usize - 1]) = (f64::NEG_INFINITY, f64::INFINITY);
    }
    levels
}

/// Flat, or else of every size and sign, with some on the levels themselves.
fn pixels(row: Histogram, count: usize, levels: &[f64], turn: usize) -> Vec<u8> {
    let (mut rng, (least, greatest)) = (Rng::with_seed(turn as u64), number::range(row.element));
    let special = [least, greatest, -0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e-42];
    let value = |_| match rng.u8(..8) {
        _ if turn % 6 == 5 => greatest.min(65_000.0) - 2.0,
        0 => special[rng.usize(..special.len())],
        1 | 2 => levels[rng.usize(..levels.len())],
        3..=5 => rng.f64() * 256.0,
        _ => least.max(-4e4) + rng.f64() * (greatest.min(7e4) - least.max(-4e4)),
    };
    number::encode(row.element, &(0..count.min(50_021)).map(value).collect::<Vec<_>>())
}

fn case(row: Histogram, size: [usize; 2], turn: usize, purpose: Purpose) -> Case {
    // Channels differ, and a recorded case keeps to the short outputs.
    let choices = if purpose == Purpose::Recorded { 3 } else { EVEN.len() };
    let specs: Vec<_> =
        (0..row.layout.results()).map(|index| EVEN[(turn + 4 * index) % choices]).collect();
    let levels: Vec<_> = specs.iter().map(|&spec| range_levels(row, spec, turn)).collect();
    let channels = row.layout.channels();
    let bytes = pixels(row, size[0] * size[1] * channels, &levels[0], turn);
    let fill = |param: &Param, channel: usize, buffer: Buffer| match param.role {
        Role::Source => buffer.holding(bytes.clone()).placed(images::placement(turn, purpose)),
        Role::Levels => buffer.holding(number::encode(row.level(), &levels[channel])),
        _ => buffer,
    };
    let mut case = Case::new(format!("{size:?}, levels {specs:?}, turn {turn}"));
    for (field, name) in ["nLevels", "nLowerLevel", "nUpperLevel"].into_iter().enumerate() {
        case = case.with_each(name, specs.iter().map(|it| Piece::ints(&[it[field]])).collect());
    }
    case.with_buffers(&row.signature(), size, fill)
}

/// Each channel's item of [`EVEN`].
fn specs(case: &Case) -> Vec<[i32; 3]> {
    let [counts, lower, upper] =
        ["nLevels", "nLowerLevel", "nUpperLevel"].map(|name| case.ints(name));
    (0..counts.len()).map(|index| [counts[index], lower[index], upper[index]]).collect()
}

fn has_rest(&[count, lower, upper]: &[i32; 3]) -> bool {
    !upper.abs_diff(lower).is_multiple_of(count as u32 - 1)
}

impl Subject for Histogram {
    fn signature(&self) -> Signature {
        Histogram::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        let sizes = images::sizes(purpose);
        // Every choice of levels meets a size of several blocks.
        let more = match purpose {
            Purpose::Recorded => vec![],
            // The tests of callers take the last: one launch for bytes, and for the others two,
            // with all shared memory.
            Purpose::Sanitizer if self.element == Type::U8 => vec![11, 12],
            Purpose::Sanitizer => vec![12, 11],
            _ => (26..26 + EVEN.len()).collect(),
        };
        let size = if purpose == Purpose::Host { [31, 9] } else { [613, 213] };
        let all = sizes.into_iter().enumerate().chain(more.into_iter().map(|turn| (turn, size)));
        all.map(|(turn, size)| case(*self, size, turn, purpose)).collect()
    }

    /// Each bin is the pixels below its upper edge, less those below its lower one.
    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let source = case.buffer("pSrc");
        let values = (source.width * source.height < 200_000).then(|| source.values().reals())?;
        let of_channel = |index: usize| {
            let own = values.iter().copied().skip(index).step_by(source.channels);
            let mut sorted: Vec<_> = own.filter(|value| !value.is_nan()).collect();
            sorted.sort_unstable_by(f64::total_cmp);
            let [count, lower, upper] = specs(case)[index].map(i64::from);
            let (span, bins) = ((upper - lower).max(0), count - 1);
            let even = |level: i64| {
                if abi().has_exact_bins() {
                    (level * span + bins - 1) / bins
                } else {
                    level * (span / bins)
                }
            };
            let edges = match self.levels {
                Levels::Even => (0..count).map(|level| (lower + even(level)) as f64).collect(),
                Levels::Range => case.buffer(&format!("pLevels{index}")).values().reals(),
            };
            let below = |edge: f64| sorted.partition_point(|&value| value < edge) as f64;
            let counts: Vec<_> =
                edges.windows(2).map(|pair| below(pair[1]) - below(pair[0])).collect();
            Values::of_reals(Type::S32, &counts)
        };
        Some((0..self.layout.results()).map(of_channel).collect())
    }

    /// NPP 13.2 refuses even levels that fall, or that span more than an int.
    fn suits_nvidia(&self, case: &Case) -> bool {
        let rise =
            |[_, lower, upper]: [i32; 3]| upper.checked_sub(lower).is_some_and(|span| span >= 0);
        self.levels == Levels::Range || !abi().has_exact_bins() || specs(case).into_iter().all(rise)
    }

    fn is_as_recorded(&self, case: &Case, output: usize) -> bool {
        self.levels == Levels::Range || !abi().has_exact_bins() || !has_rest(&specs(case)[output])
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        differences::judge(*self, case, ours, npp)
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&Histogram::signature(*self), good);
        faults
            .extend([[0, 3], [8, 0], [-1, 3]].map(|roi| Fault::ints("oSizeROI", &roi, SIZE_ERROR)));
        let channels = self.layout.results();
        let in_last = |name: &str, good: Piece, bad: Piece, status| {
            let pieces = [vec![good; channels - 1], vec![bad.clone()]].concat();
            Fault::new(Case::new(format!("{name} {bad:?}")).with_each(name, pieces), status)
        };
        faults.extend([1, 0, i32::MIN].map(|count| {
            in_last("nLevels", Piece::ints(&[2]), Piece::ints(&[count]), LEVELS_ERROR)
        }));
        let signature = Histogram::signature(*self);
        let is_listed = |param: &&Param| match param.space {
            Space::Host | Space::DeviceByChannel => true,
            _ => param.role == Role::Counts,
        };
        for &Param { name, space, .. } in signature.params.iter().filter(is_listed) {
            faults.push(Fault::int(name, 0, NULL_POINTER_ERROR).ours_alone());
            if space != Space::Host {
                let (good, odd) = (Piece::address("pHist0"), Piece::Address("pHist0".into(), 2));
                faults.push(in_last(name, good.clone(), Piece::ints(&[0, 0]), NULL_POINTER_ERROR));
                faults.push(in_last(name, good, odd, ALIGNMENT_ERROR));
            }
        }
        faults
    }
}

/// An image of over 2^32 bytes, whose last pixel has a bin to itself.
fn past_four_gib(world: &World) -> Result<()> {
    let row = Histogram { levels: Levels::Even, element: Type::U8, layout: Layout::C1 };
    let (width, height) = (65_536, 65_537);
    let mut on = world.on_gpu()?;
    let pixels = on.memory.reserve(width * height)?;
    // SAFETY: both ranges lie in the block, and the calls that follow are on the same stream.
    unsafe {
        rnpp_harness::cu!(cuMemsetD32Async(
            pixels,
            0xe0a06020,
            width * height / 4,
            on.memory.context().stream as _
        ));
        on.memory.write(pixels + (width * height - 1) as u64, &[0])?;
    }
    let case = case(row, [1, 1], 0, Purpose::Gpu)
        .with_int("pSrc", pixels as i64)
        .with_int("nSrcStep", width as i64)
        .with_size("oSizeROI", width, height);
    let staged = rnpp_harness::call::Staged::new(
        on.npp,
        &row.signature(),
        &case,
        Default::default(),
        &mut *on.memory,
    )?;
    let quarter = (width * height / 4) as f64;
    let right =
        Values::of_reals(Type::S32, &[1., quarter, 0., quarter, 0., quarter, 0., quarter - 1.]);
    compare::within(&staged.run(&*on.memory)?.outputs, &[right], |_| 0.0)
}

pub fn add_tests(suite: &mut Suite) {
    suite.add("host::differences::histograms".into(), Needs::Nothing, differences::are_narrow);
    suite.add("host::hand_worked::even_levels".into(), Needs::Nothing, even_levels::by_hand);
    suite.add(
        "statuses::nppiEvenLevelsHost_32s".into(),
        Needs::NvidiaAlone,
        even_levels::as_nvidia_s,
    );
    suite.add("gpu::large::nppiHistogramEven_8u_C1R".into(), Needs::Gpu, past_four_gib);
}
