//! On the host.
