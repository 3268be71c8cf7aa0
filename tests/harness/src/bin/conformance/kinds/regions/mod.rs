pub fn subjects() -> Vec<Box<dyn crate::subject::Subject>> {
    Vec::new()
}

pub fn add_tests(_: &mut crate::Suite) {}

/// The most launches that a call may take: on a stream, and in a graph.
pub fn allowance(_: &rnpp_catalog::Signature) -> [usize; 2] {
    [1, 1]
}
