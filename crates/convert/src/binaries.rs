//! The engines that an extension ships, one for each platform.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hookrig_host::package::platform;

use super::{Request, cannot};

/// As JavaScript's `${process.platform}-${process.arch}` spells them.
const PLATFORMS: [&str; 6] =
    ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-arm64", "win32-x64"];
const HEADER_LENGTH: u64 = 4096;

/// Files by platform. One that was given replaces this program's own.
pub fn choose(request: &Request) -> Result<BTreeMap<String, PathBuf>> {
    let mut binaries = BTreeMap::new();
    for (name, file) in &request.binaries {
        let is_known = PLATFORMS.contains(&name.as_str());
        ensure!(is_known, "{name:?} is not a platform; use {}", PLATFORMS.join(", "));
        let header = header(file).with_context(cannot("read", file))?;
        ensure!(is_for(name, &header), "{} is not a program for {name}", file.display());
        let earlier = binaries.insert(name.clone(), file.clone());
        ensure!(earlier.is_none(), "--binary names {name} twice");
    }
    binaries.entry(platform()).or_insert_with(|| request.engine.clone());
    Ok(binaries)
}

fn header(file: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    if file.metadata()?.is_file() {
        File::open(file)?.take(HEADER_LENGTH).read_to_end(&mut header)?;
    }
    Ok(header)
}

/// Compares the format and the processor in an ELF, Mach-O or PE header.
fn is_for(platform: &str, header: &[u8]) -> bool {
    let has =
        |at: usize, bytes: &[u8]| header.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    let is_arm = platform.ends_with("arm64");
    if platform.starts_with("linux") {
        has(0, b"\x7fELF") && has(18, if is_arm { b"\xb7\0" } else { b"\x3e\0" })
    } else if platform.starts_with("darwin") {
        let is_universal = has(0, b"\xca\xfe\xba\xbe");
        is_universal
            || (has(0, b"\xcf\xfa\xed\xfe") && has(4, if is_arm { b"\x0c" } else { b"\x07" }))
    } else {
        let Some(&[low, high]) = header.get(60..62) else { return false };
        let at = usize::from(u16::from_le_bytes([low, high]));
        has(0, b"MZ") && has(at, if is_arm { b"PE\0\0\x64\xaa" } else { b"PE\0\0\x64\x86" })
    }
}
