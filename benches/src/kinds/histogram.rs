//! Histograms of 256 bins, on random pixels, a photograph and a constant image.

use super::{Shapes, Timed, random_bytes};
use rnpp_catalog::histogram::{self, Histogram, Levels};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case, Piece, Values};
use rnpp_harness::{number, photograph};

pub fn functions() -> Vec<Timed> {
    let timed = |row: Histogram| Timed::new(row.signature(), move |shapes| cases(row, shapes));
    histogram::rows().into_iter().map(timed).collect()
}

fn cases(row: Histogram, shapes: Shapes) -> Vec<Case> {
    let mut cases = Vec::new();
    for size in shapes.images() {
        cases.extend(["random", "photograph", "constant"].map(|data| case(row, size, data, 256)));
        if row.levels == Levels::Range && row.element == Type::F32 {
            cases.push(case(row, size, "random uneven", 256));
        }
        if row.element == Type::U16 && row.layout == Layout::C1 {
            cases.extend(["random", "constant"].map(|data| case(row, size, data, 65_536)));
        }
    }
    cases
}

fn case(row: Histogram, size: [usize; 2], data: &str, bins: usize) -> Case {
    let channels = row.layout.channels();
    let (lower, span) = match row.element {
        Type::U8 => (0.0, 256.0),
        Type::S16 => (-32_768.0, 65_536.0),
        _ => (0.0, 65_536.0),
    };
    let noise = random_bytes(2 * 100_003, 1);
    let high = match data {
        "random" | "random uneven" => noise[100_003..].to_vec(),
        "photograph" => photograph::region([0, 180], [size[0], 24], channels),
        _ => vec![250],
    };
    // For types wider than a byte, the pattern gives the high byte and the low byte is noise.
    let value = |(&high, &low): (&u8, &u8)| {
        lower + (f64::from(high) + f64::from(low) / 256.0) * span / 256.0
    };
    let values: Vec<_> = high.iter().zip(noise.iter().cycle()).map(value).collect();
    let power = if data.ends_with("uneven") { 4 } else { 1 };
    let levels: Vec<_> =
        (0..=bins).map(|level| lower + span * (level as f64 / bins as f64).powi(power)).collect();
    let suffix = if bins == 256 { String::new() } else { format!(" {bins} bins") };
    let mut case = Case::new(format!("{}x{} {data}{suffix}", size[0], size[1]))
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
