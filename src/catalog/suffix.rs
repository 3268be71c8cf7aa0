//! The types that the end of a function's name states, such as `16s32s_Sfs`.

use crate::Type;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suffix {
    /// The type of the sources, or of the first where they differ.
    pub source: Type,
    /// The type of a second source that differs from the first.
    pub second: Option<Type>,
    /// The type of the result, if the name states one.
    pub result: Option<Type>,
    /// Whether the function takes a scale factor.
    pub is_scaled: bool,
}

/// An array of suffixes, of which any may be written as a bare [`Type`].
macro_rules! types {
    ($($each:expr),* $(,)?) => { &[$($each.suffix()),*] };
}
pub(crate) use types;

impl Type {
    pub(crate) const fn suffix(self) -> Suffix {
        Suffix { source: self, second: None, result: None, is_scaled: false }
    }

    pub(crate) const fn to(self, result: Type) -> Suffix {
        self.suffix().to(result)
    }

    pub(crate) const fn and(self, second: Type) -> Suffix {
        Suffix { second: Some(second), ..self.suffix() }
    }

    pub(crate) const fn sfs(self) -> Suffix {
        self.suffix().sfs()
    }
}

impl Suffix {
    pub(crate) const fn suffix(self) -> Suffix {
        self
    }

    pub(crate) const fn to(self, result: Type) -> Suffix {
        Suffix { result: Some(result), ..self }
    }

    pub(crate) const fn sfs(self) -> Suffix {
        Suffix { is_scaled: true, ..self }
    }

    /// The last type in the name, which is that of the result.
    pub fn last(self) -> Type {
        self.result.or(self.second).unwrap_or(self.source)
    }
}

/// Writes only the types, such as `16s32s`, without `_Sfs`.
impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = [Some(self.source), self.second, self.result];
        all.into_iter().flatten().try_for_each(|each| each.fmt(f))
    }
}
