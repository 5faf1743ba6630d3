//! The files of a converted extension.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;

use super::{Conversion, bundle, cannot, report};
use hookrig_host::package::binary_path_on;
use hookrig_host::wire::VERSION;
use hookrig_omp::extension::EXTENSION;

const ENTRY_POINT: &str = include_str!("../../../extension/converted.ts");
/// Copying small files is all system calls, and gains little from more threads than this.
const COPIERS: usize = 4;

pub fn write(conversion: &Conversion, folder: &Path) -> Result<()> {
    write_program(conversion, folder).with_context(cannot("write in", folder))?;
    for (platform, binary) in &conversion.binaries {
        let copy = folder.join(binary_path_on(platform));
        let install = || -> io::Result<()> {
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            let mut file = File::create_new(&copy)?;
            io::copy(&mut File::open(binary)?, &mut file)?;
            // A download has often lost its mode.
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            Ok(())
        };
        install().with_context(cannot("copy", binary))?;
    }
    copy_resources(conversion, &folder.join(bundle::RESOURCES))
}

fn write_program(conversion: &Conversion, folder: &Path) -> io::Result<()> {
    fs::create_dir(folder.join(bundle::RESOURCES))?;
    EXTENSION.write_sources(folder)?;
    // OMP would call `index.ts` after its folder, and it keeps one extension of each name. So the
    // manifest names a copy whose name is this conversion's own. `omp -e` takes either file.
    let entry = format!("./{}.ts", conversion.extension_name());
    for name in ["index.ts", &entry] {
        // A package keeps below `src` what the repository keeps beside this file.
        fs::write(folder.join(name), ENTRY_POINT.replace("\"./omp/", "\"./src/omp/"))?;
    }
    let mut manifest = json!({
        "name": conversion.report.name,
        "version": VERSION,
        "private": true,
        "omp": {"extensions": [entry]},
        "hookrig": {"platforms": conversion.report.platforms},
    });
    // Node reads the hooks' scripts by this manifest, now that the source's own is gone.
    if conversion.selection.is_module {
        manifest["type"] = "module".into();
    }
    write_json(&folder.join("package.json"), &manifest)?;
    write_json(&folder.join(bundle::FILE), &conversion.bundle)?;
    write_json(&folder.join(report::FILE), &conversion.report)
}

fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let mut file = BufWriter::new(File::create_new(path)?);
    serde_json::to_writer_pretty(&mut file, value)?;
    file.write_all(b"\n")?;
    file.flush()
}

fn copy_resources(conversion: &Conversion, target: &Path) -> Result<()> {
    let (root, selection) = (&conversion.root, &conversion.selection);
    let copy_all = |paths: &[PathBuf], copy: fn(&Path, &Path) -> io::Result<()>| {
        paths.iter().try_for_each(|path| {
            let from = root.join(path);
            copy(&from, &target.join(path)).with_context(cannot("copy", &from))
        })
    };
    copy_all(&selection.folders, copy_folder)?;
    let copiers = thread::available_parallelism().map_or(1, usize::from).min(COPIERS);
    let shares = selection.files.chunks(selection.files.len().div_ceil(copiers).max(1));
    thread::scope(|scope| {
        let copiers: Vec<_> =
            shares.map(|share| scope.spawn(|| copy_all(share, copy_file))).collect();
        copiers.into_iter().try_for_each(|copier| {
            copier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if !metadata.is_dir() {
        return Err(changed());
    }
    fs::create_dir(to)?;
    // Its owner must be able to fill it now, and to delete it later.
    fs::set_permissions(to, permissions(&metadata, 0o700))
}

fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let mut options = File::options();
    // It may have become a link or a pipe since it was listed.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        (rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK).bits().cast_signed(),
    );
    let mut original = options.read(true).open(from)?;
    let metadata = original.metadata()?;
    if !metadata.is_file() {
        return Err(changed());
    }
    let mut copy = File::create_new(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_permissions(permissions(&metadata, 0))
}

/// The original's mode with `added`, and without set-id bits.
#[cfg(unix)]
fn permissions(original: &Metadata, added: u32) -> fs::Permissions {
    use std::os::unix::fs::PermissionsExt;
    fs::Permissions::from_mode(original.permissions().mode() & 0o777 | added)
}

#[cfg(not(unix))]
fn permissions(original: &Metadata, _added: u32) -> fs::Permissions {
    original.permissions()
}

fn changed() -> io::Error {
    io::Error::other("it changed during the conversion")
}
