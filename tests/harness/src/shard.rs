//! Splits a long run into parts.

/// Every Nth item from the Kth.
#[derive(Clone, Copy)]
pub struct Shard {
    k: usize,
    n: usize,
}

impl Shard {
    /// Reads `K/N`.
    pub fn parse(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((k, n)) if (1..=n).contains(&k) => Ok(Shard { k, n }),
            _ => Err(format!("the shard is {text:?}; write the second of five as 2/5")),
        }
    }

    pub fn pick<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.k - 1).step_by(self.n)
    }
}
