//! Values that callers rely on: an exact copy scores 1, no correlation leaves [-1, 1], and the
//! samples' magnitude makes no difference.

use super::cases::{self, Scene};
use super::judge;
use super::model::Model;
use crate::world::{Backend, World};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::matching::{self, Border, Matching, Measure};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case, Values};
use rnpp_harness::number;

pub type Sizes = [[usize; 2]; 2];

/// A source and a template for each kernel but the tensor kernel: a window for each thread, a column
/// of windows, a window after a pass for its mean, short tiles, a block for each window, and tall
/// tiles.
const EACH_KERNEL: [Sizes; 6] = [
    [[12, 5], [3, 2]],
    [[12, 11], [3, 5]],
    [[50, 3], [43, 1]],
    [[45, 12], [34, 10]],
    [[26, 27], [24, 25]],
    [[3, 1500], [2, 17]],
];

fn normalised_rows() -> impl Iterator<Item = Matching> {
    matching::rows().into_iter().filter(|row| row.measure != Measure::Products && !row.is_scaled())
}

/// With `change(x, y, sample)` for each sample of the source or the template.
pub fn changed(case: Case, image: &str, change: impl Fn(usize, usize, f64) -> f64) -> Case {
    let old = case.buffer(&format!("p{image}"));
    let (element, samples) = (old.values().part, old.values().reals());
    let (size, across) = ([old.width, old.height], samples.len() / old.height);
    let samples = samples.iter().enumerate().map(|(at, &it)| change(at % across, at / across, it));
    let bytes = number::encode(element, &samples.collect::<Vec<_>>());
    let buffer = Buffer::source(element, across / old.width, size, bytes).placed(old.placement);
    case.with_image(image, buffer)
}

pub fn shortest_examples(on: &mut Backend) -> Result<()> {
    let examples: [(&str, &[f64], &[f64], f32); 5] = [
        ("CrossCorrValid_Norm_8u32f", &[5., 6.], &[5., 6.], 1.),
        ("CrossCorrValid_NormLevel_8u32f", &[0., 5.], &[0., 5.], 1.),
        ("SqrDistanceValid_Norm_8u32f", &[3.], &[1.], 4. / 3.),
        ("CrossCorrValid_NormLevel_32f", &[1e-20, 3e-20], &[1e-20, 3e-20], 1.),
        ("CrossCorrValid_NormLevel_32f", &[1e19, 3e19], &[1e19, 3e19], 1.),
    ];
    for (name, source, template, right) in examples {
        let row =
            normalised_rows().find(|row| row.name() == format!("nppi{name}_C1R")).context(name)?;
        let buffer = |values| Buffer::row(Values::of_reals(row.element, values));
        let case = cases::case(&row, Scene::Noise, [[source.len(), 1], [template.len(), 1]], 0)
            .with_image("Src", buffer(source))
            .with_image("Tpl", buffer(template));
        let got = on.outputs(&row.signature(), &case)?[0].reals();
        ensure!(got == [f64::from(right)], "{name} of {source:?} and {template:?} is {got:?}");
    }
    Ok(())
}

/// The template is cut from the source, and then for signed types also negated.
pub fn copies_score_one(on: &mut Backend) -> Result<()> {
    let more: [Sizes; 3] = [[[9, 9], [8, 8]], [[140, 20], [9, 9]], [[36, 1300], [33, 20]]];
    let wanted = |row: &Matching| row.measure != Measure::Distance && row.border == Border::Valid;
    for row in normalised_rows().filter(wanted) {
        let scenes = [Scene::Noise, Scene::Photograph, Scene::Bright, Scene::Stars];
        for (turn, sizes) in EACH_KERNEL.into_iter().chain(more).enumerate() {
            for scene in scenes {
                let (channels, [x, y]) = (row.layout.channels(), cases::cut_at(sizes[0], sizes[1]));
                let case = cases::case(&row, scene, sizes, turn % 4);
                let source = case.buffer("pSrc").values().reals();
                let under =
                    |at: usize, down: usize| source[((y + down) * sizes[0][0] + x) * channels + at];
                let copy = changed(case, "Tpl", |at, down, _| under(at, down));
                let negated = changed(copy.clone(), "Tpl", |_, _, sample| -sample);
                let first = (y * copy.buffer("pDst").width + x) * channels;
                check_copy(on, &row, &copy, Some(first))?;
                if row.element.is_float() {
                    check_copy(on, &row, &negated, None)?;
                }
            }
        }
    }
    Ok(())
}

/// `first` is the index of the copy's first score. A flat window has no coefficient.
fn check_copy(on: &mut Backend, row: &Matching, case: &Case, first: Option<usize>) -> Result<()> {
    let (scores, model) = (on.outputs(&row.signature(), case)?[0].reals(), Model::new(row, case));
    let what = format!("{}, {}", row.name(), case.name);
    for (index, &score) in scores.iter().enumerate() {
        let is_copy =
            first.is_some_and(|first| (first..first + row.layout.results()).contains(&index));
        if if is_copy { score == 1.0 } else { score.abs() <= 1.0 } {
            continue;
        }
        let right = model.window(index).map(|window| model.score(&window));
        let has_none =
            |right: f64| right.is_nan() && score.is_nan() || right > 1e38 && right == score;
        ensure!(right.is_none_or(has_none), "{what}: [{index}] is {score}");
    }
    Ok(())
}

/// Sources and templates of floats from 1e-38 to 1e38, alike or far apart, and mixed in one source.
pub fn floats_of_any_magnitude(on: &mut Backend) -> Result<()> {
    let alike = [1e-38, 1e-30, 1e-20, 1e-11, 1e11, 1e19, 1e30, 1e36].map(|scale| [scale; 2]);
    let apart = [[1e-30, 1.], [1., 1e-30], [1e30, 1.], [1., 1e30], [1e-15, 1e15]];
    let wanted = |row: &Matching| {
        let forms = [(Border::Valid, Layout::C1), (Border::Same, Layout::C3)];
        row.element == Type::F32 && forms.contains(&(row.border, row.layout))
    };
    for row in normalised_rows().filter(wanted) {
        let mut check = |case: Case, what: String| {
            let model = Model::new(&row, &case);
            let right = model.output().context("the case is too large for the model")?;
            judge::admit(&model, &on.outputs(&row.signature(), &case)?, &[right])
                .with_context(|| format!("{}, {}, {what}", row.name(), case.name))
        };
        let kernels =
            if row.border == Border::Valid { &EACH_KERNEL[..] } else { &EACH_KERNEL[..4] };
        for &sizes in kernels {
            for scene in [Scene::Noise, Scene::Stripes] {
                let case = cases::case(&row, scene, sizes, 1);
                for scales in alike.into_iter().chain(apart) {
                    let case = changed(case.clone(), "Src", |_, _, sample| sample * scales[0]);
                    check(
                        changed(case, "Tpl", |_, _, sample| sample * scales[1]),
                        format!("{scales:?}"),
                    )?;
                }
                let bands = |y: usize| [1e-30, 1., 1e30][y * 3 / sizes[0][1]];
                check(changed(case, "Src", |_, y, sample| sample * bands(y)), "in bands".into())?;
            }
        }
    }
    Ok(())
}

/// The model cannot square these, but a power of two changes no coefficient.
pub fn doubles_of_any_magnitude(on: &mut Backend) -> Result<()> {
    let wanted = |row: &Matching| row.element == Type::F64 && row.border == Border::Valid;
    for row in normalised_rows().filter(wanted) {
        for sizes in EACH_KERNEL {
            let plain = cases::case(&row, Scene::Noise, sizes, 1);
            let model = Model::new(&row, &plain);
            let right = [model.output().context("the case is too large for the model")?];
            for powers in [[-990, -990], [-530, 0], [0, -530], [520, 520], [1000, -1000]] {
                let case = changed(plain.clone(), "Src", |_, _, it| it * 2f64.powi(powers[0]));
                let case = changed(case, "Tpl", |_, _, it| it * 2f64.powi(powers[1]));
                judge::admit(&model, &on.outputs(&row.signature(), &case)?, &right)
                    .with_context(|| format!("{}, {}, {powers:?}", row.name(), case.name))?;
            }
        }
    }
    Ok(())
}

/// While NPP's sums in floats are exact, so that only the last three steps round.
pub fn bytes_are_bit_identical_to_npp(world: &World) -> Result<()> {
    let wanted = |row: &Matching| row.element.bytes() == 1 && row.measure != Measure::Coefficient;
    let (mut backends, mut nvidia) = ([world.on_gpu()?, world.on_host()], world.on_nvidia()?);
    for row in normalised_rows().filter(wanted) {
        for sizes in [[[300, 200], [3, 3]], [[100, 90], [9, 13]]] {
            let case = cases::case(&row, Scene::Noise, sizes, 1);
            let right = nvidia.outputs(&row.signature(), &case)?;
            for on in &mut backends {
                crate::subject::compare::within(
                    &on.outputs(&row.signature(), &case)?,
                    &right,
                    |_| 0.0,
                )
                .with_context(|| format!("{}, {}", row.name(), case.name))?;
            }
        }
    }
    Ok(())
}
