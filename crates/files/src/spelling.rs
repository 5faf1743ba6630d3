//! The other ways in which a shell or a model writes a path, on Windows and under WSL above all.
//!
//! These work on text, so the tests of any system can try the spellings of all.

use std::net::IpAddr;
use std::sync::LazyLock;

use crate::environment::Environment;

/// The kind of system, as far as paths differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Unix,
    /// Linux inside Windows, where the drives are folders in `/mnt`.
    Wsl,
    Windows,
}

impl System {
    pub fn current() -> Self {
        static CURRENT: LazyLock<System> = LazyLock::new(|| {
            let environment = Environment::of_this_process();
            let is_set = |name| environment.get(name).is_some();
            if cfg!(windows) {
                System::Windows
            } else if cfg!(target_os = "linux")
                && ["WSL_DISTRO_NAME", "WSL_INTEROP"].into_iter().any(is_set)
            {
                System::Wsl
            } else {
                System::Unix
            }
        });
        *CURRENT
    }
}

/// The letter and the rest of `C:\a` or `C:/a`.
pub fn split_drive(path: &str) -> Option<(char, &str)> {
    let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter, path[1..].strip_prefix(':')?.strip_prefix(['/', '\\'])?))
}

/// `C:/a` for `/c/a`, where the drives are in one of the folders `mounts`, such as `/mnt/`.
pub fn drive_from_mount(path: &str, mounts: &[&str]) -> Option<String> {
    mounts.iter().find_map(|mount| {
        let rest = path.strip_prefix(mount)?;
        let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
        let is_drive = drive.len() == 1 && drive.starts_with(|c: char| c.is_ascii_alphabetic());
        is_drive.then(|| format!("{}:/{rest}", drive.to_ascii_uppercase()))
    })
}

/// `C:/a` for the `/c/a` of Git Bash, the `/mnt/c/a` of WSL and the `/cygdrive/c/a` of Cygwin.
pub fn drive_from_shell_path(path: &str) -> Option<String> {
    drive_from_mount(path, &["/", "/mnt/", "/cygdrive/"])
}

/// `/c/a` for `C:\a`, which is how Git Bash and permission rules write it. As on Windows, no `..`
/// leads above the drive.
pub fn mount_from_drive(path: &str) -> Option<String> {
    let (letter, rest) = split_drive(path)?;
    Some(append_names(format!("/{}", letter.to_ascii_lowercase()), rest))
}

/// `C:\a` for `\\localhost\c$\a`. Windows shares each drive under its letter and a `$`, and its own
/// folder as `ADMIN$`. Another machine's share gives `None`, and so does any other path.
pub fn drive_from_own_share(path: &str, environment: &Environment) -> Option<String> {
    let path = path.replace('\\', "/");
    let rest = path.strip_prefix("//")?;
    let rest = match rest.split_at_checked(6) {
        Some((start, rest)) if matches!(&*start.to_lowercase(), "?/unc/" | "./unc/") => rest,
        _ => rest,
    };
    let (server, rest) = rest.split_once('/')?;
    let rest = rest.trim_start_matches('/');
    let (share, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let top = match share.to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z', b'$'] => format!("{}:", char::from(*letter)),
        b"ADMIN$" => environment.get("SystemRoot")?.to_owned(),
        _ => return None,
    };
    // Without a separator, `C:` would be the current folder of that drive.
    let local = append_names(top, rest).replace('/', "\\");
    let local = if local.ends_with(':') { local + "\\" } else { local };
    is_this_machine(server, environment).then_some(local)
}

/// Goes by the name alone, since a guard must not wait for the network.
fn is_this_machine(server: &str, environment: &Environment) -> bool {
    let server = server.trim_end_matches('.').to_lowercase();
    // A path cannot hold a colon, so Windows writes `::1` as `--1.ipv6-literal.net`.
    let address = match server.strip_suffix(".ipv6-literal.net") {
        Some(address) => address.replace('-', ":"),
        None => server.trim_matches(['[', ']']).to_owned(),
    };
    let variable = |name| environment.get(name).map(str::to_lowercase);
    let is_own_name = |name: String| {
        let with_domain = variable("USERDNSDOMAIN").map(|domain| format!("{name}.{domain}"));
        server == name || with_domain.as_ref() == Some(&server)
    };
    server == "localhost"
        || address.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
        || variable("COMPUTERNAME").is_some_and(is_own_name)
}

/// Adds each name of `rest` to `top`, after a slash. No `..` leads above `top`.
fn append_names(top: String, rest: &str) -> String {
    let mut names = Vec::new();
    for name in rest.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.iter().fold(top, |path, name| format!("{path}/{name}"))
}

/// A Windows path without the `\\?\` that lifts the limit on its length.
pub fn without_long_prefix(path: &str) -> Option<String> {
    let rest = [r"\\?\", r"\\??\", "//?/"].iter().find_map(|prefix| path.strip_prefix(prefix))?;
    match rest.split_once(['/', '\\']) {
        Some((first, share)) if first.eq_ignore_ascii_case("UNC") => Some(format!(r"\\{share}")),
        _ => split_drive(rest).map(|_| rest.to_owned()),
    }
}

/// The path of a file URL, from what follows its `file://`, as the URL standard reads it.
pub fn path_of_file_url(address: &str, system: System) -> String {
    let address = address.trim_end_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "");
    let address = address.split(['?', '#']).next().unwrap_or_default().replace('\\', "/");
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    // In `file://C:/a` and `file://C|/a`, what stands for the host is the drive.
    let is_drive = |name: &str| matches!(name.as_bytes(), [letter, b':' | b'|'] if letter.is_ascii_alphabetic());
    let (host, path) = match address.split_once('/').unwrap_or((&address, "")) {
        (drive, _) if is_drive(drive) => ("", decoded(&address)),
        (host, path) => (host, decoded(path)),
    };
    let path = match path.split('/').next() {
        Some(drive) if is_drive(drive) => path.replacen(drive, &drive.replace('|', ":"), 1),
        _ => path.into_owned(),
    };
    match system {
        System::Windows if host.is_empty() || host.eq_ignore_ascii_case("localhost") => path,
        System::Windows => format!("//{host}/{path}"),
        System::Unix | System::Wsl => format!("/{path}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_and_its_mount_lead_to_each_other() {
        for (path, wanted) in [
            ("/c/a/b", Some("C:/a/b")),
            ("/mnt/d", Some("D:/")),
            ("/mnt/data/a", None),
            ("/cd/a", None),
            ("c/a", None),
        ] {
            assert_eq!(drive_from_mount(path, &["/", "/mnt/"]).as_deref(), wanted, "{path}");
        }
        for (path, wanted) in [
            (r"C:\a\\b/./c", Some("/c/a/b/c")),
            (r"d:/../a/../b", Some("/d/b")),
            (r"C:\", Some("/c")),
            ("C:a", None),
            ("é:/a", None),
            ("", None),
        ] {
            assert_eq!(mount_from_drive(path).as_deref(), wanted, "{path}");
        }
    }

    #[test]
    fn an_administrative_share_of_this_machine_is_its_drive() {
        let environment = Environment::from_iter([
            ("COMPUTERNAME", "DESK"),
            ("USERDNSDOMAIN", "CORP.TEST"),
            ("SystemRoot", r"C:\Windows"),
        ]);
        for (path, wanted) in [
            (r"\\localhost\c$\secret", Some(r"C:\secret")),
            ("//LocalHost./D$/a/b", Some(r"D:\a\b")),
            (r"\\localhost\\c$\\a", Some(r"C:\a")),
            (r"\\localhost\c$", Some(r"C:\")),
            (r"\\127.0.0.1\c$\a", Some(r"C:\a")),
            (r"\\127.8.9.1\c$\a", Some(r"C:\a")),
            (r"\\0--1.ipv6-literal.net\c$\a", Some(r"C:\a")),
            ("//[::1]/c$/a", Some(r"C:\a")),
            (r"\\desk\c$\a", Some(r"C:\a")),
            (r"\\desk.corp.test\c$\a", Some(r"C:\a")),
            (r"\\?\UNC\localhost\c$\a", Some(r"C:\a")),
            (r"\\.\unc\localhost\c$\a", Some(r"C:\a")),
            (r"\\localhost\admin$\..\System32", Some(r"C:\Windows\System32")),
            (r"\\localhost\public\a", None),
            (r"\\localhost\cd$\a", None),
            (r"\\localhost.other.test\c$\a", None),
            (r"\\desktop\c$\a", None),
            (r"\\192.0.2.1\c$\a", None),
            (r"\localhost\c$\a", None),
            (r"\\ééééé", None),
        ] {
            assert_eq!(drive_from_own_share(path, &environment).as_deref(), wanted, "{path}");
        }
    }

    #[test]
    fn the_long_prefix_goes() {
        for (path, wanted) in [
            (r"\\?\C:\a", Some(r"C:\a")),
            ("//?/C:/a", Some("C:/a")),
            (r"\\?\unc\server\share\a", Some(r"\\server\share\a")),
            (r"\\?\Volume{1}\a", None),
        ] {
            assert_eq!(without_long_prefix(path).as_deref(), wanted, "{path}");
        }
    }

    #[test]
    fn a_file_url_gives_the_systems_path() {
        for (address, system, wanted) in [
            ("/a%20b?q#f", System::Unix, "/a b"),
            ("localhost/a\\b", System::Unix, "/a/b"),
            ("", System::Unix, "/"),
            ("/C:/a%20b", System::Windows, "C:/a b"),
            ("/c%3A/a", System::Windows, "c:/a"),
            ("C|/a", System::Windows, "C:/a"),
            ("LOCALHOST/C:\\a", System::Windows, "C:/a"),
            ("server/share/a", System::Windows, "//server/share/a"),
        ] {
            assert_eq!(path_of_file_url(address, system), wanted, "{address}");
        }
    }
}
