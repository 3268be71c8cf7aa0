#[derive(Clone, Copy, Debug)]
pub struct Regions;

pub fn signatures() -> Vec<crate::Signature> {
    Vec::new()
}
