//! Holds the kernels to NVIDIA's NPP at every scale factor from -16 to 16: on all 8- and 16-bit
//! inputs of one operand, on all pairs of bytes, and on all pairs of wider edge values.

use super::{cases, inputs, values};
use crate::subject::results::verdict;
use crate::world::{World, report};
use anyhow::Result;
use fastrand::Rng;
use rnpp_catalog::map::Row;
use rnpp_catalog::{Element, Role, Type};
use rnpp_harness::call::{Case, Placement, Values};
use rnpp_harness::number::{self, Number};

/// Random elements after the edges.
const RANDOM: usize = 16_384;

/// Tries of the other scalars at each scale factor, and in all where there is none.
const TURNS: [usize; 2] = [2, 24];

fn every_value(part: Type) -> Vec<Number> {
    let (least, greatest) = number::range(part);
    (least as i64..=greatest as i64).map(Number::Int).collect()
}

/// The parts of each source's elements. The first two real operands go through every pair.
fn sources(types: &[Type], rng: &mut Rng) -> Vec<Vec<Number>> {
    let parts = |ty: &Type| vec![ty.part(); ty.bytes() / ty.part().bytes()];
    let operands: Vec<_> = types.iter().flat_map(parts).collect();
    let is_whole = operands.iter().map(|part| part.bytes()).sum::<usize>() <= 2;
    let listed = |&part: &Type| if is_whole { every_value(part) } else { values::edges(part) };
    let lists: Vec<_> = operands.iter().map(listed).collect();
    let crossed: usize = lists.iter().take(2).map(Vec::len).product();
    let mut sources = vec![Vec::new(); types.len()];
    for index in 0..crossed + if is_whole { 0 } else { RANDOM } {
        let mut operand = 0;
        for (source, element) in sources.iter_mut().zip(types) {
            for _ in 0..1 + usize::from(element.is_pair()) {
                let list = &lists[operand];
                source.push(match operand {
                    _ if index >= crossed => values::random(element.part(), rng),
                    0 => list[index % list.len()],
                    1 => list[index / lists[0].len()],
                    _ => list[rng.usize(..list.len())],
                });
                operand += 1;
            }
        }
    }
    if let [part @ (Type::S32 | Type::S64)] = *types {
        sources[0].extend(close_calls(part));
    }
    sources
}

/// Integers at which a root or a logarithm is close to a tie or to a whole number.
fn close_calls(part: Type) -> impl Iterator<Item = Number> {
    let ties = |count: u32, step: u32| (0..count).map(move |k| f64::from(k * step) + 0.5);
    let roots = ties(3000, 11).chain(ties(1000, 3_000_017)).map(|root| root * root);
    let cube_roots = ties(1290, 1).map(|root| root.powi(3));
    let logarithms =
        (0..187).flat_map(|k| [f64::exp(f64::from(k) / 8.0), 10f64.powf(f64::from(k) / 20.0)]);
    let all = roots.chain(cube_roots).chain(logarithms);
    all.flat_map(move |value| [value, value + 1.0].map(|near| Number::new(part, near)))
}

/// The scalars to try at one scale factor.
fn scalars(row: &Row, scale: i64, rng: &mut Rng) -> Vec<Case> {
    let with_each = |name, values: &mut dyn Iterator<Item = i64>| {
        values.map(|value| Case::new("").with_int(name, value)).collect()
    };
    let element = |name| inputs::named(row, name).map(|param| param.element);
    let mode = ["eRoundMode", "nRndMode"].into_iter().find(|name| element(name).is_some());
    let has_scalars = ["nValue", "nLevel", "vDiv", "nParam"].iter().any(|n| element(n).is_some());
    match (mode, element("nValue")) {
        (Some(name), _) => with_each(name, &mut (0..3)),
        (_, Some(Element::Int)) => with_each("nValue", &mut (-1..35)),
        // An in-place form has its twin's kernel, so it takes each constant at only two scales.
        (_, Some(Element::Number(Type::U8))) if row.signature.name.ends_with("_ISfs") => {
            with_each("nValue", &mut (scale.rem_euclid(16)..256).step_by(16))
        }
        (_, Some(Element::Number(Type::U8))) => with_each("nValue", &mut (0..256)),
        _ if has_scalars => {
            let turns = TURNS[usize::from(!row.signature.has(Role::ScaleFactor))];
            let mut all: Vec<_> =
                (0..turns).map(|_| cases::scalars(row, rng.usize(..99), rng)).collect();
            // A constant of 1 lets the edge values through to the rounding.
            if let Some(Element::Number(element)) = element("nValue") {
                all.push(all[0].clone().with_element("nValue", element, &[1.0, 0.0]));
            }
            all
        }
        _ => vec![Case::new("")],
    }
}

pub fn against_nvidia(world: &World, row: &Row) -> Result<()> {
    let (mut ours, mut theirs, mut rng) = (world.on_gpu()?, world.on_nvidia()?, cases::rng(row));
    let types: Vec<_> = inputs::sources(row).iter().map(|&(_, element)| element).collect();
    let sources = sources(&types, &mut rng);
    let parts = |element: &Type| 1 + usize::from(element.is_pair());
    let length = types.first().map_or(100, |element| sources[0].len() / parts(element));
    let of_length = |length| {
        cases::with_buffers(Case::new(""), row, [length, 1], sources.clone(), Placement::default)
    };
    // The second case repeats the inputs, so that each of them also lies in a pack.
    let (mut case, mut long) = (of_length(length), of_length(cases::LONG.max(length + 1024)));
    let mut failures = Vec::new();
    for scale in if row.signature.has(Role::ScaleFactor) { -16..=16 } else { 0..=0 } {
        for scalars in scalars(row, scale, &mut rng) {
            let arguments = scalars.with_int("nScaleFactor", scale).arguments;
            case.arguments.extend(arguments.clone());
            long.arguments.extend(arguments);
            let got = ours.outputs(&row.signature, &case)?;
            let repeats = |(long, short): (&Values, &Values)| {
                long.bytes.chunks(short.bytes.len()).all(|part| short.bytes.starts_with(part))
            };
            if !ours.outputs(&row.signature, &long)?.iter().zip(&got).all(repeats) {
                failures.push(format!("a longer signal gives other bits at scale {scale}"));
            }
            let npp = theirs.outputs(&row.signature, &case)?;
            match super::judge(row, &case, [&got, &npp], true) {
                Ok(difference) => world.count(&format!("exhaustive {}", verdict(difference))),
                Err(mismatch) => failures.push(mismatch.to_string()),
            }
        }
    }
    report(failures)
}
