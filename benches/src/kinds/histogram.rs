//! Histograms of 256 bins, on random pixels, a photograph and a constant image. A `fine` one has
//! 65,536 bins, and an `uneven` one has levels that follow a fourth power.

use super::{Timed, random_bytes};
use crate::shape::Shape;
use rnpp_catalog::histogram::{self, Histogram, Levels};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case, Piece, Values};
use rnpp_harness::{number, photograph};

pub fn functions() -> Vec<Timed> {
    let timed = |row: Histogram| {
        let timed = Timed::new(row.signature(), &[], move |shape| case(row, shape));
        Timed { usual: usual(row), share: 7, ..timed }
    };
    histogram::rows().into_iter().map(timed).collect()
}

fn usual(row: Histogram) -> Vec<String> {
    let mut data = vec!["random", "photograph", "constant"];
    if row.levels == Levels::Range && row.element == Type::F32 {
        data.push("random uneven");
    }
    if row.element == Type::U16 && row.layout == Layout::C1 {
        data.extend(["random fine", "constant fine"]);
    }
    let of_size = |size| data.iter().map(move |data| format!("{size} {data}"));
    ["1920x1080", "8192x8192"].into_iter().flat_map(of_size).collect()
}

fn case(row: Histogram, shape: &Shape) -> Case {
    let (size, bins) = (shape.size, if shape.has("fine") { 65_536 } else { 256 });
    let channels = row.layout.channels();
    let (lower, span) = match row.element {
        Type::U8 => (0.0, 256.0),
        Type::S16 => (-32_768.0, 65_536.0),
        _ => (0.0, 65_536.0),
    };
    let noise = random_bytes(2 * 100_003, 1);
    let high = if shape.has("photograph") {
        photograph::region([0, 180], [size[0], 24], channels)
    } else if shape.has("constant") {
        vec![250]
    } else {
        noise[100_003..].to_vec()
    };
    // For types wider than a byte, the pattern gives the high byte and the low byte is noise.
    let value = |(&high, &low): (&u8, &u8)| {
        lower + (f64::from(high) + f64::from(low) / 256.0) * span / 256.0
    };
    let values: Vec<_> = high.iter().zip(noise.iter().cycle()).map(value).collect();
    let power = if shape.has("uneven") { 4 } else { 1 };
    let levels: Vec<_> =
        (0..=bins).map(|level| lower + span * (level as f64 / bins as f64).powi(power)).collect();
    let mut case = Case::default()
        .with_image(
            "Src",
            Buffer::source(row.element, channels, size, number::encode(row.element, &values)),
        )
        .with_size("oSizeROI", size[0], size[1])
        .with_buffer("levels", Buffer::row(Values::of_reals(row.level(), &levels)))
        .with_buffer("counts", Buffer::output(Type::S32, 1, [bins, channels]));
    let each = |piece: Piece| vec![piece; channels];
    for (name, mut pieces) in [
        (
            "pHist",
            (0..channels)
                .map(|index| Piece::Address("counts".into(), (4 * bins * index) as u64))
                .collect(),
        ),
        ("pLevels", each(Piece::address("levels"))),
        ("nLevels", each(Piece::ints(&[bins as i32 + 1]))),
        ("nLowerLevel", each(Piece::ints(&[lower as i32]))),
        ("nUpperLevel", each(Piece::ints(&[(lower + span) as i32]))),
    ] {
        case = if channels == 1 {
            case.with(name, pieces.remove(0))
        } else {
            case.with_host_array(name, pieces)
        };
    }
    case.with_buffer("pBuffer", Buffer::scratch(row.size_query()))
}
