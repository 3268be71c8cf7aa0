//! `nppsIntegral_32s`.

use crate::subject::faults::{self, SIZE_ERROR};
use crate::subject::{Fault, Purpose, Subject};
use fastrand::Rng;
use rnpp_catalog::{Signature, Type, map};
use rnpp_harness::call::{Buffer, Case, Piece, Placement, Values};
use rnpp_harness::number::Number;

pub struct RunningSum;

impl Subject for RunningSum {
    fn signature(&self) -> Signature {
        map::running_sum()
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        let around = |powers: &[u32]| {
            powers
                .iter()
                .flat_map(|power| [0, 1, 2, 3].map(|step| (1 << power) + step - 2))
                .collect()
        };
        let lengths: Vec<usize> = match purpose {
            Purpose::Recorded => vec![9, 1, 40],
            Purpose::Host => vec![1, 2, 3, 100, 1001, 5000],
            Purpose::Gpu => {
                [around(&[2, 7, 10, 12, 13, 14, 15, 19]), vec![1, 9_000_001, 5_000_000]].concat()
            }
            Purpose::Sanitizer => vec![1, 16_384, 1027, 40_003, 600_001],
        };
        let mut rng = Rng::with_seed(32);
        let case = |(turn, length): (usize, usize)| {
            let bytes: Vec<_> = (0..4 * length.min(10_007)).map(|_| rng.u8(..)).collect();
            let offsets @ [from, to] = [turn % 4, turn / 3 % 4];
            let fill = |_: &_, index: usize, buffer: Buffer| {
                let buffer =
                    buffer.placed(Placement { offset: offsets[index], ..Placement::default() });
                if buffer.written { buffer } else { buffer.holding(bytes.clone()) }
            };
            let case = Case::new(format!("{length} from {from} to {to}"));
            let mut case = case.with_buffers(&self.signature(), [length, 1], fill);
            if turn % 5 == 2 {
                let source = case.buffer("pSrc").clone().in_place();
                case.buffers.retain(|(name, _)| name != "pDst");
                case = case.with_buffer("pSrc", source).with("pDst", Piece::address("pSrc"));
            }
            case
        };
        lengths.into_iter().enumerate().map(case).collect()
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let source = case.buffer("pSrc").values();
        let before = |sum: &mut u64, number: Number| {
            Some(Number::Int(std::mem::replace(sum, sum.wrapping_add(number.bits())) as i64))
        };
        Some(vec![Values::of_numbers(Type::S32, source.numbers().scan(0, before))])
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&self.signature(), good);
        faults.extend([0, -1].map(|length| Fault::int("nLength", length, SIZE_ERROR)));
        faults
    }
}
