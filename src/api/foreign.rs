//! Memory and streams that another library owns.
