//! A cost model for kernels whose blocks move down vertical strips of an image. Each strip is cut
//! into bands of consecutive steps, and one block processes each band.

/// There are `columns` strips of `steps` steps each.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub columns: u64,
    pub steps: u32,
}

/// Returns the number of steps per band, from 1 to `most`, that minimises the estimated time of one
/// launch for all of `works`, whose first is the tallest. The estimate is the number of waves of
/// blocks times the cost of one block. Starting a block costs as much as `start_cost` steps.
pub fn best_band(works: &[Work], start_cost: u32, resident_blocks: u32, most: u32) -> u32 {
    let duration = |band: &u32| {
        let blocks_of =
            |work: &Work| work.columns.saturating_mul(work.steps.div_ceil(*band).into());
        let blocks = works.iter().map(blocks_of).fold(0, u64::saturating_add);
        blocks.div_ceil(resident_blocks.into()).saturating_mul((band + start_cost).into())
    };
    (1..=most.min(works[0].steps)).min_by_key(duration).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_fill_whole_waves() {
        let band = |columns, steps| best_band(&[Work { columns, steps }], 1, 264, 32);
        assert_eq!(band(2, 32), 1, "a small image is spread as widely as it can be");
        assert_eq!(band(8, 135), 5, "1920x1080 takes one wave");
        assert_eq!(band(264, 64), 32, "a full GPU starts as few bands as it may");
    }
}
