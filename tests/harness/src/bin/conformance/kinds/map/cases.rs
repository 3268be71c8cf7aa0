//! The cases of an elementwise function.

use super::{inputs, values};
use crate::subject::Purpose;
use fastrand::Rng;
use rnpp_catalog::map::Row;
use rnpp_catalog::{Direction, Element, ModeUse, Param, Role, Type};
use rnpp_harness::call::{Buffer, Case, Piece, Placement, Values};
use rnpp_harness::number::Number;

/// The first are those at which NPP changes its rounding.
const SCALES: [i32; 24] = [
    0,
    1,
    -2,
    2,
    3,
    -1,
    8,
    15,
    16,
    -8,
    -15,
    -16,
    17,
    31,
    32,
    33,
    63,
    64,
    150,
    -31,
    -33,
    -64,
    i32::MAX,
    i32::MIN,
];

/// Sources repeat after this many pixels. It is prime, so that a misplaced block shows.
const PERIOD: usize = 2053;

/// A call of this many elements is long enough that an H100 processes it in packs, and not with a
/// thread for each element.
pub const LONG: usize = 140_001;

/// A generator that depends only on the function's name.
pub fn rng(row: &Row) -> Rng {
    let mix = |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(u64::from(byte));
    Rng::with_seed(row.signature.name.bytes().fold(0, mix))
}

pub fn of(row: &Row, purpose: Purpose) -> Vec<Case> {
    let (mut rng, bytes) = (rng(row), row.result.bytes() * row.channels());
    let sizes: Vec<[usize; 2]> = match (purpose, row.layout) {
        (Purpose::Recorded, None) => {
            let cases = if row.signature.has(Role::ScaleFactor) { 5 } else { 2 };
            vec![[(64 / bytes).clamp(8, 40), 1]; cases]
        }
        (Purpose::Recorded, _) => vec![[3, 2], [4, 3]],
        (Purpose::Host, None) => (0..SCALES.len()).map(|turn| [1 + 7 * turn, 1]).collect(),
        (Purpose::Host, _) => vec![[5, 4], [1, 1], [33, 7], [1, 9], [16, 3], [40, 5]],
        (Purpose::Gpu, None) => {
            let short = [4096, 1023, 2049, 515, 1, 2, 3, 15, 16, 17, 33, 127, 129, 255, 257, 300];
            let longer = [150, 271, 700, 1024, 4095, 4097, 5003, 9001];
            // These start over with the scale factors. In the first, an H100's threads take several
            // packs each.
            let in_packs = [8_800_007 / widest(row), LONG, LONG + 2, LONG + 655];
            short.into_iter().chain(longer).chain(in_packs).map(|length| [length, 1]).collect()
        }
        (Purpose::Gpu, _) => {
            let widths = [1, 2, 3, 5, 15, 16, 17, 31, 37, 64, 100, 257, 1031];
            let sizes =
                widths.into_iter().flat_map(|width| [1, 2, 7, 33].map(|rows| [width, rows]));
            let long = [3, 16, 37, 67, 257, LONG].map(|width| [[width, LONG.div_ceil(width)]; 4]);
            sizes.chain(long.concat()).chain([[1, LONG], [1280, 720], [641, 480]]).collect()
        }
        (Purpose::Sanitizer, None) => [LONG, 3, LONG, 333, 512, 9001].map(|x| [x, 1]).into(),
        (Purpose::Sanitizer, _) => {
            vec![[256, 270], [3, 5], [333, 211], [13, 5387], [64, 3], [LONG, 1], [333, 41]]
        }
    };
    let case = |(turn, size): (usize, [usize; 2])| {
        let values = |element, rng: &mut Rng| {
            values::mixed(element, (size[0] * size[1]).min(PERIOD) * row.channels(), rng)
        };
        let sources = inputs::sources(row).iter().map(|&(_, ty)| values(ty, &mut rng)).collect();
        let scalars =
            scalars(row, turn, &mut rng).with_int("nScaleFactor", scale(row, turn).into());
        // Buffers are aligned, then all alike, and then each in its own way.
        let (alike, bottom_up) = (rng.usize(1..16), row.layout.is_some() && turn % 7 == 2);
        let place = |rng: &mut Rng| match turn % 4 {
            _ if row.layout.is_none() => {
                let offset = [0, alike, rng.usize(..32), rng.usize(..32)][turn % 4];
                Placement { offset, ..Placement::default() }
            }
            0 => Placement { padding: 16 - size[0] % 16, ..Placement::default() },
            1 => Placement { offset: alike, padding: alike % 3, ..Placement::default() },
            _ => Placement { offset: rng.usize(..17), padding: rng.usize(..9), bottom_up },
        };
        with_buffers(scalars, row, size, sources, || place(&mut rng))
    };
    let turn = |at: usize| if row.layout.is_some() { at + at / 4 } else { at };
    // Packs have code of their own for scale factors from 32 on.
    let has_far = purpose == Purpose::Gpu && row.signature.has(Role::ScaleFactor);
    let far = SCALES.iter().position(|&scale| scale == 33).filter(|_| has_far);
    let turns = sizes.into_iter().enumerate().map(|(at, size)| (turn(at), size));
    turns.chain(far.map(|turn| (turn, [LONG, 1]))).map(case).collect()
}

fn widest(row: &Row) -> usize {
    row.operands.iter().map(|it| it.element().bytes()).fold(row.result.bytes(), usize::max)
}

fn scale(row: &Row, turn: usize) -> i32 {
    row.signature.param(Role::ScaleFactor).map_or(0, |_| SCALES[turn % SCALES.len()])
}

/// `case` with a function's size and buffers. `sources` are for those that it reads, in order.
pub fn with_buffers(
    case: Case,
    row: &Row,
    size: [usize; 2],
    sources: Vec<Vec<Number>>,
    mut place: impl FnMut() -> Placement,
) -> Case {
    let mut read: Vec<_> = inputs::sources(row).into_iter().zip(sources).collect();
    let mut name = format!("{}x{}", size[0], size[1]);
    let fill = |param: &Param, _, buffer: Buffer| {
        let own = read.iter_mut().find(|((name, _), _)| *name == param.name);
        assert_eq!(own.is_none(), param.direction == Direction::Out, "{}", row.signature.name);
        let numbers = own.map_or(Vec::new(), |(_, numbers)| std::mem::take(numbers));
        let (bytes, placement) =
            (Values::of_numbers(buffer.element.part(), numbers).bytes, place());
        name += &format!(", {} at {} + {}", param.name, placement.offset, placement.padding);
        buffer.holding(bytes).placed(placement)
    };
    let case = case.with_buffers(&row.signature, size, fill);
    Case { name, ..case }
}

pub fn with_numbers(case: Case, name: &str, part: Type, numbers: Vec<Number>) -> Case {
    case.with(name, Piece::Bytes(Values::of_numbers(part, numbers).bytes))
}

/// A case with every scalar but the scale factor.
pub fn scalars(row: &Row, turn: usize, rng: &mut Rng) -> Case {
    let mut case = Case::new("");
    for param @ &Param { name, .. } in &row.signature.params {
        let mut of = |choices: &[i64]| choices[(turn / 3 + turn + rng.usize(..2)) % choices.len()];
        case = match (param.role, param.element) {
            (Role::Length, _) => case,
            _ if param.is_pointer() => case,
            (Role::RoundMode(ModeUse::Lenient), _) => case.with_int(name, of(&[0, 1, 2, 3])),
            (Role::RoundMode(_), _) => case.with_int(name, of(&[0, 1, 2])),
            (Role::Comparison, _) => case.with_int(name, of(&[0, 4, 0, 2])),
            (Role::Parameter, Element::Int) if row.family.contains("Shift") => {
                case.with_int(name, of(&[1, 3, 0, 7, 8, 15, 16, 31, 32, 257, -1]))
            }
            (Role::Parameter, Element::Int) => {
                case.with_int(name, of(&[3, 2, -7, 1, 1000, 0, 100_003, -1 << 31]))
            }
            (Role::Level, Element::Number(part)) if row.result.is_pair() => {
                case.with_element(name, part, &[of(&[5, 1000, 1, 32767, 40, 12345]) as f64])
            }
            (_, Element::Number(element)) => {
                with_numbers(case, name, element.part(), values::mixed(element, 1, rng))
            }
            _ => case,
        };
    }
    case
}
