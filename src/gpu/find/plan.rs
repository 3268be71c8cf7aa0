//! Chooses the kernel that ranks the windows, by the estimates of template matching.

use super::tuning::{BYTE_TILE_ROWS, FLOAT_TILE_ROWS};
use crate::gpu::matching::cost::Cost;
use crate::gpu::matching::plan;
use crate::gpu::matching::tuning::{MOST_WORD_TERMS, TILE_WIDTH};
use crate::job::find::{SPARE_KEYS, Windows};
use crate::job::matching::Job;
use rnpp_catalog::Layout;
use rnpp_catalog::matching::Matching;

/// In every shape, a block sums all channels of its windows.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Each block ranks tiles like those of the tall kernel of template matching.
    Tiles,
    /// Each block ranks one window.
    Single,
    /// Each block ranks a tile with this width and height, on the tensor cores.
    Tensor([u32; 2]),
}

/// Returns the fastest shape that can sum the windows. Large templates of bytes may have none if the
/// tensor kernel is not among the choices.
pub fn shape(sums: &Job, multiprocessors: u32, has_tensor: bool) -> Option<Shape> {
    let cost = Cost { job: sums, multiprocessors };
    let has_keys = sums.scores.width * sums.scores.height <= SPARE_KEYS;
    let plain = if has_keys && plan::suits_single(sums, multiprocessors) {
        Some((Shape::Single, cost.of_single()))
    } else {
        let fits_words = sums.row.element.bytes() > 1 || sums.area() <= MOST_WORD_TERMS;
        fits_words.then(|| (Shape::Tiles, cost.of_tiles()))
    };
    let one_channel = Job { row: Matching { layout: Layout::C1, ..sums.row }, ..*sums };
    let (cost, channels) = (Cost { job: &one_channel, ..cost }, sums.row.layout.channels() as f32);
    let tiles = plan::TENSOR_TILES.into_iter().filter(|_| has_tensor && plan::fits_integers(sums));
    let tensors = tiles.map(|tile| (Shape::Tensor(tile), channels * cost.of_tensor(tile)));
    plain.into_iter().chain(tensors).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(shape, _)| shape)
}

/// Returns the width and the height of a tile of [`Shape::Tiles`], in windows.
pub fn tile(sums: &Job) -> [u32; 2] {
    let most = if sums.row.element.bytes() == 1 { BYTE_TILE_ROWS } else { FLOAT_TILE_ROWS };
    let rows = plan::tile_rows(sums, plan::Shape::Tall).min(most);
    [TILE_WIDTH / sums.row.layout.channels() as u32, rows]
}

/// Returns the grid of [`Shape::Tiles`]. It has no more blocks than scratch has keys.
pub fn tiles_grid(sums: &Job, windows: Windows, resident_blocks: u32) -> [u32; 3] {
    let [columns, rows] = tile(sums);
    let across = (windows.width as u32).div_ceil(columns);
    let [_, down, _] = plan::grid(sums, rows, resident_blocks);
    [across, down.min(windows.most_keys() as u32 / across), 1]
}

/// Returns the grid of [`Shape::Tensor`]. No tile is smaller than a cell, so each block has a key.
pub fn tensor_grid(windows: Windows, [columns, rows]: [u32; 2]) -> [u32; 3] {
    [(windows.width as u32).div_ceil(columns) * (windows.height as u32).div_ceil(rows), 1, 1]
}
