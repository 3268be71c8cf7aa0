//! Seeded inputs for any row of the catalog.

use fastrand::Rng;
use rnpp_catalog::{Abi, Domain, Reduction, Type};
use rnpp_harness::input::{Input, Placement};
use rnpp_harness::number::range;

/// What the pixels hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Data {
    /// Middling values with one least and one greatest in each channel, most often near an edge.
    /// A pixel that is missed, or one read from outside the ROI, then changes the result.
    Planted,
    /// Anything in the type's range; for floats, of many magnitudes.
    Random,
    /// A few middling values, so that there are ties.
    Few,
    /// Middling values with the type's special ones among them.
    Sprinkled,
    /// The type's nth special value everywhere.
    Special(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub width: usize,
    pub height: usize,
    pub data: Data,
    pub placement: Placement,
    pub seed: u64,
}

const SCALE_FACTORS: [i32; 12] = [0, 0, 1, -1, 2, 3, -4, 9, 15, 16, -17, 31];

fn specials(part: Type) -> Vec<f64> {
    let (least, greatest) = range(part);
    let mut values = vec![0.0, least, greatest, 1.0];
    if part.is_float() {
        let subnormal = if part == Type::F32 { 1e-42 } else { 1e-320 };
        values.extend([-0.0, subnormal, -subnormal, f64::INFINITY, -f64::INFINITY, f64::NAN]);
    }
    values
}

impl Case {
    pub fn input(&self, row: &Reduction) -> Input {
        let mut random = Rng::with_seed(self.seed);
        let part = row.element().part();
        let per_pixel = row.pixel_bytes() / part.bytes();
        let (least, greatest) = if part.is_float() { (-1000.0, 1000.0) } else { range(part) };
        let at = |fraction: f64| least + (greatest - least + 1.0) * fraction;
        let specials = specials(part);
        let mut draw = || match self.data {
            Data::Random if part.is_float() => at(random.f64()) * 2f64.powi(random.i32(-20..20)),
            Data::Random => at(random.f64()),
            Data::Few => at(f64::from(random.u8(3..6)) / 8.0),
            Data::Special(index) => specials[index],
            Data::Sprinkled if random.u8(..8) == 0 => specials[random.usize(..specials.len())],
            Data::Planted | Data::Sprinkled => at(0.3 + 0.4 * random.f64()),
        };
        let mut values: Vec<_> =
            (0..self.width * self.height * per_pixel).map(|_| draw()).collect();
        if self.data == Data::Planted {
            for (index, from) in (0..per_pixel).flat_map(|index| [(index, 0.05), (index, 0.75)]) {
                let (x, y) = (
                    near_an_end(self.width, 33, &mut random),
                    near_an_end(self.height, 2, &mut random),
                );
                values[(y * self.width + x) * per_pixel + index] = at(from + 0.2 * random.f64());
            }
        }
        let scale_factor = SCALE_FACTORS[random.usize(..SCALE_FACTORS.len())];
        Input { scale_factor, ..Input::new(row, self.height, &values) }
    }
}

fn near_an_end(count: usize, reach: usize, random: &mut Rng) -> usize {
    let distance = random.usize(..count.min(reach));
    [distance, count - 1 - distance, count - 1, random.usize(..count)][random.usize(..4)]
}

/// Collects cases, giving each a seed and a placement.
pub struct Cases<'a> {
    row: &'a Reduction,
    random: Rng,
    bottom_up: bool,
    pub list: Vec<Case>,
}

impl<'a> Cases<'a> {
    /// Rows go bottom-up only if all of `abis` allow it.
    pub fn new(row: &'a Reduction, abis: &[Abi], seed: u64) -> Self {
        let bottom_up = abis.iter().all(|abi| abi.has_negative_steps());
        Cases { row, random: Rng::with_seed(seed), bottom_up, list: Vec::new() }
    }

    /// A signal gets as many elements as the image would have pixels.
    pub fn add_at(&mut self, width: usize, height: usize, data: Data, placement: Placement) {
        let signal = self.row.domain() == Domain::Signal;
        let (width, height) = if signal { (width * height, 1) } else { (width, height) };
        self.list.push(Case { width, height, data, placement, seed: self.random.u64(..) });
    }

    pub fn add(&mut self, width: usize, height: usize, data: Data) {
        let placement = self.placement(width);
        self.add_at(width, height, data, placement);
    }

    /// Dense rows, rows that are all aligned alike, or rows with any padding.
    pub fn placement(&mut self, width: usize) -> Placement {
        let units = width * if self.row.layout.channels() == 3 { 3 } else { 1 };
        let alike = units.next_multiple_of(16) - units + 16;
        let padding =
            [0, alike, self.random.usize(1..20), self.random.usize(1..20)][self.random.usize(..4)];
        let bottom_up = self.random.u8(..6) == 0 && self.bottom_up;
        Placement { offset: self.random.usize(..17), padding, bottom_up }
    }

    /// Each kind of data and each special value, on small inputs.
    pub fn with_values(mut self) -> Self {
        for data in [Data::Planted, Data::Random, Data::Few, Data::Sprinkled] {
            for (width, height) in [(2, 1), (37, 5), (211, 43)] {
                self.add(width, height, data);
            }
        }
        for index in 0..specials(self.row.element().part()).len() {
            self.add(19, 3, Data::Special(index));
        }
        self
    }

    /// Sizes on both sides of a vector, a warp, a block and the most that one block takes; every
    /// offset; and narrow, wide and tall shapes.
    pub fn with_boundaries(mut self) -> Self {
        let pixel_bytes = self.row.pixel_bytes();
        let mut widths = vec![1, 2, 3];
        for vectors in [1, 2, 3, 6, 32, 256, 512, 1024, 2048, 4096] {
            let pixels = (vectors * 16usize).div_ceil(pixel_bytes);
            widths.extend([pixels.max(2) - 1, pixels, pixels + 1]);
        }
        for width in widths {
            self.add_at(width, 1, Data::Planted, Placement::default());
            self.add(width, 3, Data::Planted);
        }
        for offset in 0..=16 {
            let placement = Placement { offset, ..self.placement(71) };
            self.add_at(71, 7, Data::Planted, placement);
        }
        for (width, height) in
            [(1, 4099), (5, 2053), (16, 1025), (17, 513), (47, 255), (640, 48), (20_011, 2)]
        {
            self.add(width, height, Data::Planted);
        }
        self.add(333, 77, Data::Few);
        self
    }

    /// Inputs that fill a large GPU, for up to a few rounds of its threads.
    pub fn with_grids(mut self) -> Self {
        let pixels = |bytes: usize| bytes / self.row.pixel_bytes();
        let (small, medium, large) = (pixels(1 << 20), pixels(4_500_000), pixels(11 << 20));
        self.add(small / 16, 16, Data::Few);
        self.add(13, small / 13, Data::Planted);
        self.add(medium / 4 + 1, 4, Data::Planted);
        self.add_at(
            1021,
            medium / 1021,
            Data::Planted,
            Placement { offset: 3, padding: 5, bottom_up: false },
        );
        self.add_at(large / 64, 64, Data::Planted, Placement { offset: 1, ..Placement::default() });
        self
    }
}
