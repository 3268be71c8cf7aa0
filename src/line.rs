//! Text in a buffer of fixed size, so that a message can be made when memory has run out.

use std::ffi::CStr;
use std::fmt;
use std::io::Write;

const MOST_BYTES: usize = 1024;

#[derive(Debug)]
pub struct Line {
    bytes: [u8; MOST_BYTES + 1],
    length: usize,
}

impl Line {
    /// Longer text is cut short.
    pub fn new(text: impl fmt::Display) -> Line {
        let mut bytes = [b'\n'; MOST_BYTES + 1];
        let mut rest = &mut bytes[..MOST_BYTES];
        let _ = write!(rest, "{text}");
        let length = MOST_BYTES - rest.len();
        Line { bytes, length }
    }

    pub fn text(&self) -> &str {
        self.bytes[..self.length].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    pub fn with_newline(&self) -> &[u8] {
        &self.bytes[..=self.length]
    }
}

/// Text that ends in its only NUL, as a C string. It is for constants.
pub const fn c_str(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("one NUL, at the end"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters_and_keeps_its_newline() {
        assert_eq!(Line::new("short").with_newline(), b"short\n");
        let line = Line::new("€".repeat(MOST_BYTES));
        assert_eq!(line.text(), "€".repeat(MOST_BYTES / 3));
        assert_eq!(line.with_newline().last(), Some(&b'\n'));
    }
}
