pub fn functions() -> Vec<super::Timed> {
    Vec::new()
}
