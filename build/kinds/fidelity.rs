pub fn generate() -> super::Generated {
    super::Generated::new("")
}
