#[derive(Clone, Copy, Debug)]
pub struct Fidelity;

pub fn signatures() -> Vec<crate::Signature> {
    Vec::new()
}
