//! Seeded inputs for any row of the catalog.

use fastrand::Rng;
use rnpp_catalog::{Abi, Domain, Reduction, Statistic, Type};
use rnpp_harness::call::Placement;
use rnpp_harness::number::range;
use rnpp_harness::reduction::{Input, Scalars};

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
    /// Whole numbers from -3 to 9, which show how results are rounded.
    Small,
    /// Large values that hardly differ: for floats, 1e6 plus noise of 0.1.
    Offset,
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
    /// As in [`Input`].
    pub skew: usize,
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

/// The value that lies `fraction` of the way through a type's range, or through ±1000 for floats.
fn within(part: Type, fraction: f64) -> f64 {
    let (least, greatest) = if part.is_float() { (-1000.0, 1000.0) } else { range(part) };
    least + (greatest - least + 1.0) * fraction
}

impl Case {
    pub fn dense(width: usize, height: usize, data: Data, seed: u64) -> Case {
        Case { width, height, data, placement: Placement::default(), skew: 0, seed }
    }

    pub fn input(&self, row: &Reduction) -> Input {
        let mut random = Rng::with_seed(self.seed);
        let mut planes: Vec<_> =
            row.sources().map(|element| self.source(row, element, &mut random)).collect();
        if row.layout.is_masked() {
            planes.push(self.mask(&mut random));
        }
        let part = row.element().part();
        let mut end = |from| [(); 4].map(|()| within(part, f64::from(from + random.u8(..3)) / 8.0));
        let bounds = [end(2), end(4)];
        let scalars = Scalars {
            bounds,
            scale_factor: SCALE_FACTORS[random.usize(..SCALE_FACTORS.len())],
            channel: random.i32(1..=3),
            crossing_type: random.i32(0..3),
        };
        Input {
            scalars,
            skew: self.skew,
            ..Input::new(row, self.height, &planes.iter().map(Vec::as_slice).collect::<Vec<_>>())
        }
    }

    fn source(&self, row: &Reduction, element: Type, random: &mut Rng) -> Vec<f64> {
        let (part, specials) = (element.part(), specials(element.part()));
        let per_pixel = element.bytes() / part.bytes() * row.layout.channels();
        // A sum of logarithms says little once any value is negative.
        let positive = row.operator.name == "SumLn";
        let at = |fraction| {
            if positive { within(part, fraction).abs() + 1.0 } else { within(part, fraction) }
        };
        let mut draw = || match self.data {
            Data::Random if part.is_float() => {
                at(random.f64()) * f64::from(1 << random.u8(..30)) / 32768.0
            }
            Data::Random => at(random.f64()),
            Data::Few => at(f64::from(random.u8(3..6)) / 8.0),
            Data::Small => f64::from(random.i8(-3..10)),
            Data::Offset => {
                if part.is_float() {
                    1e6 + 0.1 * random.f64()
                } else {
                    at(0.99) - f64::from(random.u8(..2))
                }
            }
            Data::Special(index) => specials[index],
            Data::Sprinkled if random.u8(..8) == 0 => specials[random.usize(..specials.len())],
            Data::Planted | Data::Sprinkled => at(0.3 + 0.4 * random.f64()),
        };
        let mut values: Vec<_> =
            (0..self.width * self.height * per_pixel).map(|_| draw()).collect();
        if self.data == Data::Planted {
            for (index, from) in (0..per_pixel).flat_map(|index| [(index, 0.05), (index, 0.75)]) {
                let (x, y) =
                    (near_an_end(self.width, 33, random), near_an_end(self.height, 2, random));
                values[(y * self.width + x) * per_pixel + index] = at(from + 0.2 * random.f64());
            }
        }
        values
    }

    /// It keeps none, few, half, most or all of the pixels, with any byte but 0.
    fn mask(&self, random: &mut Rng) -> Vec<f64> {
        let kept = [0, 2, 16, 16, 16, 29, 29, 32][random.usize(..8)];
        let byte = |_| {
            if random.u8(..32) < kept {
                [1.0, 2.0, 127.0, 128.0, 255.0][random.usize(..5)]
            } else {
                0.0
            }
        };
        (0..self.width * self.height).map(byte).collect()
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
    fn add_at(&mut self, width: usize, height: usize, data: Data, at: (Placement, usize)) {
        let signal = self.row.domain() == Domain::Signal;
        let (width, height) = if signal { (width * height, 1) } else { (width, height) };
        let ((placement, skew), seed) = (at, self.random.u64(..));
        self.list.push(Case { width, height, data, placement, skew, seed });
    }

    pub fn add(&mut self, width: usize, height: usize, data: Data) {
        let placement = self.placement(width);
        self.add_at(width, height, data, placement);
    }

    /// Dense rows, rows that are all aligned alike, or rows with any padding; planes alike
    /// or apart.
    fn placement(&mut self, width: usize) -> (Placement, usize) {
        let alike = width.next_multiple_of(16) - width + 16;
        let padding =
            [0, alike, self.random.usize(1..20), self.random.usize(1..20)][self.random.usize(..4)];
        let bottom_up = self.random.u8(..6) == 0 && self.bottom_up;
        let skew = if self.random.bool() { 0 } else { self.random.usize(1..9) };
        (Placement { offset: self.random.usize(..17), padding, bottom_up }, skew)
    }

    /// Each kind of data and each special value, on small inputs.
    pub fn with_values(mut self) -> Self {
        for data in [Data::Planted, Data::Random, Data::Few, Data::Small, Data::Sprinkled] {
            for (width, height) in [(2, 1), (37, 5), (211, 43)] {
                self.add(width, height, data);
            }
        }
        self.add(211, 43, Data::Offset);
        for index in 0..specials(self.row.element().part()).len() {
            self.add(19, 3, Data::Special(index));
        }
        self
    }

    /// Sizes on both sides of a vector, a warp, a block and the most that one block takes; every
    /// offset; and narrow, wide and tall shapes.
    pub fn with_boundaries(mut self) -> Self {
        let pixel_bytes = self.row.pixel_bytes();
        let needs_two =
            self.row.outputs().any(|output| output.statistic == Statistic::SampleStdDev);
        let mut widths = vec![1, 2, 3];
        for vectors in [1, 2, 3, 6, 32, 256, 512, 1024, 2048, 4096] {
            let pixels = (vectors * 16usize).div_ceil(pixel_bytes);
            widths.extend([pixels.max(2) - 1, pixels, pixels + 1]);
        }
        for width in widths.into_iter().filter(|&width| width > 1 || !needs_two) {
            self.add_at(width, 1, Data::Planted, Default::default());
            self.add(width, 3, Data::Planted);
        }
        for offset in 0..=16 {
            let (placement, skew) = self.placement(71);
            self.add_at(71, 7, Data::Planted, (Placement { offset, ..placement }, skew));
        }
        for (width, height) in
            [(1, 4099), (5, 2053), (16, 1025), (17, 513), (47, 255), (640, 48), (20_011, 2)]
        {
            self.add(width, height, Data::Planted);
        }
        self.add(333, 77, Data::Few);
        self
    }

    /// Inputs of a few dozen blocks.
    pub fn with_grids(mut self) -> Self {
        let pixels = (1 << 19) / self.row.pixel_bytes();
        self.add(pixels / 16, 16, Data::Few);
        self.add(pixels / 16, 16, Data::Offset);
        self.add(13, pixels / 13, Data::Planted);
        self
    }

    /// Inputs that fill a large GPU, for up to a few rounds of its threads.
    pub fn with_full_grids(mut self) -> Self {
        let pixels = |bytes: usize| bytes / self.row.pixel_bytes() / self.row.sources().count();
        let (medium, large) = (pixels(4_500_000), pixels(11 << 20));
        self.add(medium / 4 + 1, 4, Data::Planted);
        self.add_at(
            1021,
            medium / 1021,
            Data::Planted,
            (Placement { offset: 3, padding: 5, bottom_up: false }, 3),
        );
        let shifted = Placement { offset: 1, ..Placement::default() };
        self.add_at(large / 64, 64, Data::Planted, (shifted, 0));
        self
    }
}
