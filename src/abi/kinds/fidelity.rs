pub fn scratch_bytes(
    _: rnpp_catalog::fidelity::Fidelity,
    _: &crate::abi::arguments::Arguments,
) -> crate::error::Result<usize> {
    unreachable!("there are no rows")
}
