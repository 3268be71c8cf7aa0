//! Every image function on rows so far apart that the last lie past 2^32 bytes. They must give
//! the bits that they give when they are close.

use crate::any::{FUNCTIONS, Function};
use crate::subject::Purpose;
use crate::world::{Backend, report};
use anyhow::{Result, ensure};
use rnpp_harness::call::{Buffer, Callable, Case, Contents, Piece, Place};
use rnpp_harness::memory::ALIGNMENT;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// From the first row to the last.
const SPAN: usize = 5 << 30;

/// The host takes too long with more.
const MOST_HOST_PIXELS: usize = 40_000;

/// With fewer rows no step would reach.
fn is_spread(buffer: &Buffer) -> bool {
    buffer.height > 3
}

pub fn check(on: &mut Backend, kind: &str) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let is_host = std::ptr::eq(on.npp, &on.world.host);
    let mut owner = if is_host { on.world.on_host() } else { on.world.on_gpu()? };
    let block = owner.memory.reserve(SPAN + (1 << 20))?.next_multiple_of(ALIGNMENT as u64);
    let mut failures = Vec::new();
    for function in FUNCTIONS.iter().filter(|function| function.kind == kind) {
        for case in function.cases(Purpose::Sanitizer) {
            let source = &case.buffers[0].1;
            if !is_spread(source) || is_host && source.width * source.height > MOST_HOST_PIXELS {
                continue;
            }
            let mut outputs = |span| outputs(on, function, &case, block, span);
            if outputs(0)? != outputs(SPAN)? {
                failures.push(format!("{}: {}", function.signature.name, case.name));
            }
            on.world.count("calls with rows past 2^32 bytes");
        }
    }
    report(failures)
}

/// The images lie side by side in `block`, each with a step that covers about `span`.
fn outputs(
    on: &mut Backend,
    function: &Function,
    case: &Case,
    block: u64,
    span: usize,
) -> Result<Vec<Vec<u8>>> {
    let (context, mut places) = (on.memory.context(), BTreeMap::new());
    let images = || case.buffers.iter().map(|(_, buffer)| buffer).filter(|it| is_spread(it));
    let slot = images().map(Buffer::row_bytes).fold(0, usize::max).next_multiple_of(ALIGNMENT);
    // One more slot keeps close rows from lying end to end.
    let (least_step, mut slots) = (slot * (images().count() + 1), (block..).step_by(slot));
    on.memory.clear();
    for (name, buffer) in &case.buffers {
        let bytes = match &buffer.contents {
            Contents::Pixels(_) => buffer.values().bytes,
            Contents::Pieces(pieces) => Piece::join(pieces, &places)?,
            Contents::Scratch(query) => {
                vec![0; Callable::scratch_bytes(on.npp, query, case, &context)?]
            }
        };
        let (origin, step) = if is_spread(buffer) {
            let step = (span / (buffer.height - 1) / least_step).max(1) * least_step;
            let (origin, from) = (slots.next().expect("they do not end"), bytes.as_ptr() as u64);
            let row = buffer.row_bytes();
            // SAFETY: the rows lie in the block, in a slot of their own.
            unsafe { on.memory.copy_rows((origin, step), (from, row), row, buffer.height)? };
            (origin, step)
        } else {
            (on.memory.place(&bytes)?, buffer.row_bytes())
        };
        places.insert(name.clone(), Place { origin, step: step as i32, bytes: bytes.len() });
    }
    // SAFETY: the arguments name what was just laid out.
    let status =
        unsafe { Callable::new(on.npp, &function.signature, false, case, &places)?.call(&context) };
    ensure!(status == 0, "{} returned {status}", function.signature.name);
    let read = |(name, buffer): &(String, Buffer)| {
        let (Place { origin, step, bytes }, row) = (places[name], buffer.row_bytes());
        let mut rows = vec![0u8; bytes];
        let to = (rows.as_mut_ptr() as u64, row);
        // SAFETY: these are the output's rows, and `rows` has room for them.
        unsafe { on.memory.copy_rows(to, (origin, step as usize), row, buffer.height)? };
        Ok(rows)
    };
    case.buffers.iter().filter(|(_, buffer)| buffer.written).map(read).collect()
}
