#[derive(Clone, Copy, Debug)]
pub struct Find;

pub fn signatures() -> Vec<crate::Signature> {
    Vec::new()
}
