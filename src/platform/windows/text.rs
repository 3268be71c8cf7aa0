//! UTF-16 text in a buffer of fixed size, for the names and paths that Windows takes.

use std::ffi::CStr;
use std::fmt::{self, Write};

/// Room for the text and its NUL. It is four times `MAX_PATH`.
const ROOM: usize = 1040;

/// Every unit after the text is NUL.
#[derive(PartialEq)]
pub struct Text {
    buffer: [u16; ROOM],
    length: usize,
}

impl Text {
    /// One of rnpp's own names, which are short and ASCII.
    pub fn of(name: &CStr) -> Text {
        Text::collect(name.to_bytes().iter().map(|&byte| byte.into())).expect("the name is short")
    }

    /// It is `None` if the units do not fit.
    pub fn collect(units: impl Iterator<Item = u16>) -> Option<Text> {
        let mut text = Text { buffer: [0; ROOM], length: 0 };
        for unit in units {
            *text.buffer[..ROOM - 1].get_mut(text.length)? = unit;
            text.length += 1;
        }
        Some(text)
    }

    /// Calls a function that writes text into a buffer and returns its length, as those of Windows
    /// do. It is `None` if the text is empty or does not fit.
    pub fn fill(write: impl FnOnce(*mut u16, u32) -> u32) -> Option<Text> {
        let mut buffer = [0; ROOM];
        let length = write(buffer.as_mut_ptr(), ROOM as u32) as usize;
        (1..ROOM).contains(&length).then_some(Text { buffer, length })
    }

    pub fn units(&self) -> &[u16] {
        &self.buffer[..self.length]
    }

    /// The text with a NUL after it.
    pub fn as_ptr(&self) -> *const u16 {
        self.buffer.as_ptr()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        char::decode_utf16(self.units().iter().copied())
            .try_for_each(|letter| f.write_char(letter.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
