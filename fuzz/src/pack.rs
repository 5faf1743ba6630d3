//! The pack's parsers of files, its keyword detector and its approval judge.
//!
//! Commands are only judged, never run, and no input chooses where a file is written.

use std::fs;
use std::path::Path;

use hookrig_pack::config::Config;
use hookrig_pack::{Machine, OtherAgents, Project, approval, import, keywords};
use serde_json::json;
use tempfile::TempDir;

const GIT_CONFIG: &str = "project/.git/config";
const SETTINGS: &str = ".claude/settings.json";

pub fn jsonc(text: &str) {
    import_file("project-memory.json", text);
}

pub fn notepad(text: &str) {
    import_file("notepad.md", text);
}

/// Rules and skills have the same header as a wiki page.
pub fn page(text: &str) {
    import_file("wiki/page.md", text);
}

pub fn keywords(prompt: &str) {
    detect(prompt, &Config::default());
}

/// The first line is a word that the user's file adds for ralph, and the rest is the prompt.
pub fn own_keyword(text: &str) {
    let (word, prompt) = text.split_once('\n').unwrap_or((text, text));
    let home = Home::new();
    home.write(".config/hookrig/pack.json", json!({"keywords": {word: "ralph"}}).to_string());
    detect(prompt, &Config::load(&Project::find(&home.machine, home.path())));
}

pub fn command(line: &str) {
    Home::with_project().approves(line);
}

/// The first line is a deny rule, and the rest is the command.
pub fn rule(text: &str) {
    let (rule, line) = text.split_once('\n').unwrap_or((text, "cat src/main.rs"));
    let home = Home::with_project();
    home.write(SETTINGS, json!({"permissions": {"deny": [rule]}}).to_string());
    home.approves(line);
}

pub fn git_config(text: &str) {
    let home = Home::with_project();
    home.write(GIT_CONFIG, text);
    home.approves("git status");
}

pub fn git_index(bytes: &[u8]) {
    let home = Home::new();
    home.write("index", bytes);
    // SHA-1 and SHA-256. An index does not say which it holds.
    for hash_bytes in [20, 32] {
        approval::index::submodules(&home.path().join("index"), hash_bytes);
    }
}

fn import_file(name: &str, text: &str) {
    let home = Home::new();
    home.write(&format!(".omc/{name}"), text);
    import::from(&home.path().join(".omc"), &Project::find(&home.machine, home.path()))
        .expect("a bad file is a problem to report, and no error");
}

fn detect(prompt: &str, config: &Config) {
    if let Some(command) = keywords::find(prompt, &config.vocabulary).until {
        assert!(prompt.contains(&command), "the until command is not as it was typed");
    }
}

/// A temporary home folder, on a machine where approval is on.
struct Home {
    machine: Machine,
    _folder: TempDir,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let home = folder.path();
        let variables =
            [("HOME", home), ("USERPROFILE", home), ("HOOKRIG_AUTO_APPROVE", Path::new("1"))];
        let mut machine = Machine::new(variables.into_iter().collect(), OtherAgents::default())
            .expect("HOME is set");
        machine.places.policy = home.join("policy");
        Self { machine, _folder: folder }
    }

    /// With a repository that has files to read, a secret, and links that lead in and out.
    fn with_project() -> Self {
        let home = Self::new();
        for name in [GIT_CONFIG, "project/README.md", "project/src/main.rs", "project/.env"] {
            home.write(name, "");
        }
        #[cfg(unix)]
        for (link, target) in [("project/in", "src"), ("project/out", "..")] {
            std::os::unix::fs::symlink(target, home.path().join(link)).expect("it can be written");
        }
        home
    }

    fn path(&self) -> &Path {
        &self.machine.places.home
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let file = self.path().join(name);
        fs::create_dir_all(file.parent().expect("it is in the home")).expect("it can be written");
        fs::write(file, content).expect("it can be written");
    }

    /// A rule that cannot be read is an error, which withholds approval.
    fn approves(&self, line: &str) -> bool {
        let cwd = self.path().join("project");
        let call = json!({"tool_name": "Bash", "tool_input": {"command": line}});
        let call = serde_json::from_value(call).expect("it is a tool call");
        let project = Project::find(&self.machine, &cwd);
        approval::approves(&project, &Config::default(), &cwd, &call).unwrap_or(false)
    }
}

/// A judge that refused everything at its first step would survive any input.
#[test]
fn the_judge_reads_the_command_the_rules_and_gits_configuration() {
    let home = Home::with_project();
    assert!(home.approves("git status && cat src/main.rs"));
    assert!(!home.approves("cat .env"));
    home.write(SETTINGS, r#"{"permissions": {"deny": ["Read(src/**)"]}}"#);
    assert!(home.approves("git status") && !home.approves("cat src/main.rs"));
    home.write(GIT_CONFIG, "[core]\npager = less\n");
    assert!(!home.approves("git status"));
}

#[test]
fn the_index_seeds_are_read_to_their_end() {
    let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds/pack-git-index");
    for (name, hash_bytes) in [("version-2", 20), ("version-3", 20), ("version-4-sha256", 32)] {
        let submodules = approval::index::submodules(&seeds.join(name), hash_bytes);
        assert_eq!(submodules, Some(vec!["src/vendor".to_owned()]), "{name}");
    }
}
