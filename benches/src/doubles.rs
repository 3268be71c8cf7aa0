//! Counts each function's FP64 operations per byte with Nsight Compute.
//!
//! Conversions to and from doubles are as slow as FP64 arithmetic, but the hardware counts them
//! with the other work of the XU pipe. So the two pipes' counters give a lower and an upper bound.
//! Only where the limit lies between those are the kernels instrumented to count each opcode, which
//! takes far longer.

use crate::bench::{self, Bench};
use crate::kinds::{self, Timed};
use crate::report::table;
use crate::results::RNPP;
use crate::run::Selection;
use crate::timing::{Call, Effort};
use anyhow::{Context, Result, bail, ensure};
use rnpp_harness::call::Case;
use rnpp_harness::cu;
use rnpp_harness::cuda::{Gpu, sys};
use rnpp_harness::library::{self, Npp};
use std::collections::HashMap;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, mem, ptr};

/// With more FP64 operations per byte than this, a GPU with few FP64 units may fall behind its
/// memory.
const LIMIT: f64 = 0.1;

/// The table lists at least this many functions.
const LISTED: usize = 10;

/// These metrics count the instructions of whole warps.
const PIPES: [&str; 2] = ["sm__inst_executed_pipe_fp64.sum", "sm__inst_executed_pipe_xu.sum"];
const OPCODES: &str = "sass__inst_executed_per_opcode_with_modifier_all";
const WARP: f64 = 32.0;

const ONE_CALL: Effort = Effort { samples: 1, microseconds: 0.0 };

pub fn count(selection: &Selection) -> Result<()> {
    let groups = alike(selection)?;
    let names: Vec<_> = groups.iter().map(|group| &*group[0]).collect();
    let pipes = profile(&names, &PIPES, number)?;
    let bounds: Vec<_> = pipes.iter().map(|counts| [counts[0], counts[0] + counts[1]]).collect();
    let undecided = names.iter().zip(&bounds).filter(|(_, it)| it[0] <= LIMIT && it[1] > LIMIT);
    let undecided: Vec<_> = undecided.map(|(&name, _)| name).collect();
    let conversions = profile(&undecided, &[OPCODES], conversions)?;

    let (mut rows, mut over, mut listed) = (Vec::new(), 0, 0);
    for (group, [least, most]) in groups.iter().zip(bounds) {
        let (name, count) = (&group[0], group.len());
        let exact = undecided.iter().position(|it| it == name).map(|at| least + conversions[at][0]);
        if exact.unwrap_or(most) > LIMIT {
            (over, listed) = (over + count, listed + 1);
        }
        let total = exact.map_or(format!("at most {most:.3}"), |exact| format!("{exact:.3}"));
        rows.push((exact.unwrap_or(least), format!("`{name}` | {count} | {least:.3} | {total}")));
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let all: usize = groups.iter().map(Vec::len).sum();
    println!("Of {all} functions, {over} exceed {LIMIT} operations per byte. The highest are:\n");
    let rows = rows.into_iter().take(listed.max(LISTED)).map(|row| row.1);
    print!("{}", table("Function | Functions alike | FP64 pipe | With conversions", 1, rows));
    Ok(())
}

fn open() -> Result<Bench> {
    Bench::new(vec![(RNPP.into(), Npp::rnpp(&library::rnpp_path()?)?)])
}

fn case(timed: &Timed) -> Result<Case> {
    let has_template = timed.signature.params.iter().any(|param| param.name == "pTpl");
    timed.of_size(if has_template { [2048; 2] } else { [8192; 2] })
}

/// Groups the functions without a 64-bit type. Those that launch the same kernels on buffers of the
/// same types are alike, and the first stands for the others.
fn alike(selection: &Selection) -> Result<Vec<Vec<String>>> {
    let (bench, mut groups, mut places) = (open()?, Vec::new(), HashMap::new());
    for (_, timed) in selection.functions()? {
        if timed.signature.name.contains("64") {
            continue;
        }
        let case = case(&timed)?;
        let types: Vec<_> = case.buffers.iter().map(|(_, it)| it.element.to_string()).collect();
        let staged = bench.stage(&timed.signature, &case, ONE_CALL)?;
        let kernels = kernels(&bench, &staged.contenders[0].call)?;
        let place = *places.entry((kernels, types)).or_insert(groups.len());
        groups.resize(places.len(), Vec::new());
        groups[place].push(timed.signature.name);
    }
    Ok(groups)
}

/// Returns the handles of the kernels that a call launches in a graph.
fn kernels(bench: &Bench, call: &Call) -> Result<Vec<(usize, usize)>> {
    let (stream, mut graph, mut count) = (bench.stream.handle(), ptr::null_mut(), 0);
    let (relaxed, mut kernels) =
        (sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED, Vec::new());
    // SAFETY: the stream is live, `nodes` has room for `count` handles, and zeros are valid for
    // every field of the parameters.
    unsafe {
        cu!(cuStreamBeginCapture_v2(stream, relaxed));
        call(0);
        cu!(cuStreamEndCapture(stream, &mut graph));
        cu!(cuGraphGetNodes(graph, ptr::null_mut(), &mut count));
        let mut nodes = vec![ptr::null_mut(); count];
        cu!(cuGraphGetNodes(graph, nodes.as_mut_ptr(), &mut count));
        for node in nodes {
            let mut params = mem::zeroed();
            // This fails for a node that is not a kernel.
            if sys::cuGraphKernelNodeGetParams_v2(node, &mut params).result().is_ok() {
                kernels.push((params.func as usize, params.kern as usize));
            }
        }
        cu!(cuGraphDestroy(graph));
    }
    ensure!(kernels.iter().any(|&handles| handles != (0, 0)), "a call launched no kernel");
    Ok(kernels)
}

fn number(text: &str) -> Result<u64> {
    text.replace(',', "").parse().with_context(|| format!("ncu gave {text:?} for a count"))
}

/// Adds up the XU instructions on doubles in a list such as `9 (F2F.F64.F32: 4; MUFU.RCP64H: 5)`.
fn conversions(text: &str) -> Result<u64> {
    let list = text.split_once('(').context("ncu listed no opcodes")?.1.trim_end_matches(')');
    let opcodes = list.split("; ").filter_map(|item| item.split_once(": "));
    let on_doubles = opcodes.filter(|(name, _)| name.contains(".F64") || name.contains("64H"));
    on_doubles.map(|(_, count)| number(count)).sum()
}

/// Runs [`call_each`] under ncu, and returns each function's operations per byte by each metric.
fn profile(
    names: &[&str],
    metrics: &[&str],
    parse: fn(&str) -> Result<u64>,
) -> Result<Vec<Vec<f64>>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let start = Instant::now();
    let mut ncu = Command::new("ncu");
    ncu.args(["--clock-control=none", "--cache-control=none", "--csv", "--page=raw"]);
    ncu.args(["--print-units=base", "--metrics", &metrics.join(",")]);
    if metrics == [OPCODES] {
        // This takes two passes. A second run is quicker than saving the memory before each kernel.
        ncu.args(["--print-metric-instances=details", "--replay-mode=application"]);
    }
    ncu.arg(env::current_exe()?).arg("call-each").args(names);
    let output = ncu.stderr(Stdio::inherit()).output().context("cannot run ncu")?;
    let text = String::from_utf8(output.stdout)?;
    eprintln!("ncu profiled {} calls in {:.0?}", names.len(), start.elapsed());
    let errors: Vec<_> = text.lines().filter(|line| line.starts_with("==ERROR")).collect();
    ensure!(output.status.success(), "ncu failed: {}", errors.join("\n"));

    // Every cell is quoted. The first row names the columns, and the second gives their units.
    let rows = text.lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"'));
    let rows: Vec<Vec<_>> = rows.map(|row| row.split("\",\"").collect()).collect();
    let [heads, _, launches @ ..] = &rows[..] else { bail!("ncu profiled no kernel") };
    let column = |name: &str| {
        heads.iter().position(|head| *head == name).with_context(|| format!("ncu gave no {name}"))
    };
    let stream = column("Stream")?;
    let calls: Vec<_> = launches.chunk_by(|a, b| a[stream] == b[stream]).collect();
    ensure!(calls.len() == names.len(), "{} of {} calls were profiled", calls.len(), names.len());
    let sizes = text.lines().filter_map(|line| line.strip_prefix("bytes "));
    let per_byte = |(call, bytes): (&[Vec<&str>], &str)| {
        let of_metric = |metric: &&str| {
            let counts = call.iter().map(|launch| parse(launch[column(metric)?]));
            Ok(WARP * counts.sum::<Result<u64>>()? as f64 / number(bytes)? as f64)
        };
        metrics.iter().map(of_metric).collect()
    };
    calls.into_iter().zip(sizes).map(per_byte).collect()
}

/// Calls each function once, and prints the bytes that it reads and writes. Two streams take turns,
/// so that the profiler's list of launches shows where each call begins.
pub fn call_each(names: &[String]) -> Result<()> {
    let mut bench = open()?;
    let mut other = Gpu::open()?.context("this needs a GPU")?.stream()?;
    let functions = kinds::functions().map(|(_, it)| (it.signature.name.clone(), it));
    let mut functions: HashMap<_, _> = functions.collect();
    for name in names {
        let timed = functions.remove(name).context("no such function")?;
        let case = case(&timed)?;
        let status = (bench.stage(&timed.signature, &case, ONE_CALL)?.contenders[0].call)(0);
        ensure!(status == 0, "{name} returned {status}");
        bench.stream.wait()?;
        println!("bytes {}", bench::traffic(&case).iter().sum::<u64>());
        mem::swap(&mut bench.stream, &mut other);
    }
    Ok(())
}
