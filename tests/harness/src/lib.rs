//! Calls any NPP through its C ABI.
