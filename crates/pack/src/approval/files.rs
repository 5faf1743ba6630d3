//! Which files an approved command may touch: the project's own, and none of its secrets.

use std::path::{Path, PathBuf};

use hookrig_files::environment::Environment;
use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;

use super::require;
use super::settings::Settings;
use crate::file::resolved;
use crate::text::is_in;

/// A search of more files than this is not worth the wait to prove.
const MAX_WALKED: usize = 20_000;

pub(super) struct Files<'a> {
    pub(super) environment: &'a Environment,
    pub(super) root: &'a Path,
    /// With links resolved.
    pub(super) cwd: PathBuf,
    pub(super) settings: &'a Settings,
}

impl Files<'_> {
    /// Where `operand` leads, if both it and that place are in the project and no secret.
    pub(super) fn confined(&self, operand: &str) -> Option<PathBuf> {
        let written = self.cwd.join(operand);
        let real = resolved(&written);
        let inside = real.strip_prefix(self.root).ok()?;
        // What is left of `..` follows a folder that does not exist, so its meaning is unknown.
        require(inside.iter().all(|name| name != "..") && !is_secret(inside))?;
        require(!is_secret(written.strip_prefix(self.root).unwrap_or(Path::new(operand))))?;
        require(
            !self.settings.restricts_reading(&real) && !self.settings.restricts_reading(&written),
        )?;
        Some(real)
    }

    /// The names in these places may be listed. With no operand, the place is the current folder.
    pub(super) fn may_list(&self, operands: &[&str]) -> Option<()> {
        or_here(operands).iter().try_for_each(|operand| self.confined(operand).map(drop))
    }

    /// These are regular files whose contents may be shown.
    pub(super) fn may_read(&self, operands: &[&str]) -> Option<()> {
        operands
            .iter()
            .try_for_each(|operand| require(*operand != "-" && self.confined(operand)?.is_file()))
    }

    /// Every file that a search of these places would open may be shown. `filter` sets the walk
    /// up to pass over what the program would.
    pub(super) fn may_search(
        &self,
        operands: &[&str],
        filter: impl Fn(&mut WalkBuilder) -> Option<()>,
    ) -> Option<()> {
        let mut count = 0;
        for operand in or_here(operands) {
            let (start, real_start) = (self.start_of_walk(operand)?, self.confined(operand)?);
            let mut walk = WalkBuilder::new(&start);
            filter(walk.current_dir(&self.cwd))?;
            let mut followed_links = Vec::new();
            for entry in walk.build() {
                let entry = entry.ok()?;
                let path = entry.path();
                count += 1;
                require(count <= MAX_WALKED)?;
                if entry.depth() == 0 {
                    continue;
                }
                if entry.path_is_symlink() && !entry.file_type()?.is_symlink() {
                    followed_links.push(path.to_owned());
                }
                if followed_links.iter().any(|link| path.starts_with(link)) {
                    self.confined(path.to_str()?)?;
                } else {
                    let below = path.strip_prefix(&start).ok()?;
                    require(
                        !is_secret(below)
                            && !self.settings.restricts_reading(&real_start.join(below))
                            && (start == real_start || !self.settings.restricts_reading(path)),
                    )?;
                }
            }
        }
        Some(())
    }

    /// Ripgrep matches its globs against a path as it was written, less one leading `./`. Other
    /// spellings with a needless part could make this walk pass over a file that it opens.
    fn start_of_walk(&self, operand: &str) -> Option<PathBuf> {
        require(!operand.contains("//"))?;
        let rest = if operand == "." { "" } else { operand.strip_prefix("./").unwrap_or(operand) };
        require(rest.split('/').all(|name| name != "."))?;
        Some(if rest.is_empty() { self.cwd.clone() } else { self.cwd.join(rest) })
    }

    /// Every file that a glob in the last part of a path could match, whatever the shell's options.
    pub(super) fn expand(&self, glob: &str) -> Option<Vec<String>> {
        let (folder, pattern) = glob.split_at(glob.rfind('/').map_or(0, |at| at + 1));
        let is_plain = |c: char| c.is_alphanumeric() || "._-*".contains(c);
        require(
            !folder.contains(['*', '?', '['])
                && pattern.chars().all(is_plain)
                && !pattern.contains("**")
                && !pattern.starts_with('.'),
        )?;
        let mut builder = OverrideBuilder::new("");
        let matcher = builder.case_insensitive(true).ok()?.add(pattern).ok()?.build().ok()?;
        let mut paths = Vec::new();
        for entry in self.confined(folder)?.read_dir().ok()? {
            let name = entry.ok()?.file_name().into_string().ok()?;
            if matcher.matched(&name, false).is_whitelist() {
                paths.push(format!("{folder}{name}"));
            }
        }
        require(!paths.is_empty() && paths.iter().all(|path| !path.starts_with('-')))?;
        Some(paths)
    }

    /// Whether `PATH` lets a file of the project stand in for the program.
    pub(super) fn shadows(&self, program: &str) -> bool {
        let path = self.environment.get("PATH").unwrap_or_default();
        let mut folders = std::env::split_paths(&path).map(|folder| self.cwd.join(folder));
        folders.any(|folder| {
            folder.join(program).is_file() && resolved(&folder).starts_with(self.root)
        })
    }
}

fn or_here<'a>(operands: &'a [&'a str]) -> &'a [&'a str] {
    if operands.is_empty() { &["."] } else { operands }
}

/// Whether any part of a path has a name that keys and passwords are commonly kept under.
fn is_secret(path: &Path) -> bool {
    const NAMES: &str = "\
        .git .ssh .aws .azure .gnupg .kube .docker .envrc .netrc _netrc .npmrc .pypirc .pgpass \
        .htpasswd .git-credentials .dev.vars .vault-token .mcp.json settings.local.json \
        kubeconfig auth.json token token.json token.txt wp-config.php";
    const EXTENSIONS: &str = "env pem key p8 p12 pfx ppk jks keystore kdbx gpg tfstate tfvars";
    const STARTS: &str = ".env id_rsa id_dsa id_ecdsa id_ed25519 service-account service_account";
    const STEMS: &str = "secret secrets credential credentials password passwords";
    const SOURCE: &str = "rs go py js jsx ts tsx java kt rb c h cpp cs swift";
    path.iter().map(|name| name.to_string_lossy().to_lowercase()).any(|name| {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let names_secrets = name.split(['.', '-', '_']).any(|word| is_in(STEMS, word));
        is_in(NAMES, &name)
            || name.split('.').skip(1).any(|extension| is_in(EXTENSIONS, extension))
            || STARTS.split(' ').any(|start| name.starts_with(start))
            // `src/password.rs` is code about secrets; `secrets.py` is often the secrets.
            || (names_secrets && (!is_in(SOURCE, extension) || name.starts_with("secrets.")))
    })
}
