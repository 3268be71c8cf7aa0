//! Whether a program starts with privileges that its caller lacks. The loader then ignores
//! LD_PRELOAD and LD_LIBRARY_PATH.

use anyhow::Result;
use rustix::fs::{Mode, StatVfsMountFlags, getxattr, stat, statvfs};
use rustix::process::{getgid, getuid};
use rustix::thread::no_new_privs;
use std::path::Path;

/// Completes a sentence that starts with the program's name.
pub fn gained_by(program: &Path) -> Result<Option<&'static str>> {
    if statvfs(program)?.f_flag.contains(StatVfsMountFlags::NOSUID) {
        return Ok(None);
    }
    let file = stat(program)?;
    let allowed = no_new_privs() != Ok(true);
    let has = |bits| allowed && Mode::from_raw_mode(file.st_mode).contains(bits);
    Ok(if has(Mode::SUID) && file.st_uid != getuid().as_raw() {
        Some("is setuid")
    } else if has(Mode::SGID | Mode::XGRP) && file.st_gid != getgid().as_raw() {
        Some("is setgid")
    } else if !getuid().is_root() && getxattr(program, "security.capability", &mut [0; 64]).is_ok()
    {
        Some("has file capabilities")
    } else {
        None
    })
}
