//! Each target takes any input, and must neither panic nor hang.

mod pack;

use std::path::Path;
use std::sync::LazyLock;

use hookrig_engine::answer::Answer;
use hookrig_engine::configuration::Configuration;
use hookrig_engine::hook::Level;
use hookrig_engine::load::Loader;
use hookrig_engine::matcher::Matcher;
use hookrig_engine::process::{Ending, Output};
use hookrig_files::disk::Files;
use hookrig_files::document::parse_frontmatter;
use hookrig_files::environment::Places;
use hookrig_host::tools::CallContext;
use hookrig_host::wire::Call;
use hookrig_omp::tools::OmpCall;
use hookrig_rules::{Anchors, Rule, ToolUse};
use serde_json::json;

#[derive(Clone, Copy)]
pub enum Target {
    Text(fn(&str)),
    /// For a binary format, which needs the bytes that are not UTF-8.
    Bytes(fn(&[u8])),
}

impl Target {
    pub fn run(self, input: &[u8]) {
        match self {
            Self::Text(target) => target(&String::from_utf8_lossy(input)),
            Self::Bytes(target) => target(input),
        }
    }
}

pub const TARGETS: [(&str, Target); 15] = [
    ("settings", Target::Text(settings)),
    ("frontmatter", Target::Text(frontmatter)),
    ("answer", Target::Text(answer)),
    ("matching", Target::Text(matching)),
    ("shell", Target::Text(shell)),
    ("paths", Target::Text(paths)),
    ("pack-jsonc", Target::Text(pack::jsonc)),
    ("pack-notepad", Target::Text(pack::notepad)),
    ("pack-page", Target::Text(pack::page)),
    ("pack-keywords", Target::Text(pack::keywords)),
    ("pack-own-keyword", Target::Text(pack::own_keyword)),
    ("pack-approval", Target::Text(pack::command)),
    ("pack-approval-rule", Target::Text(pack::rule)),
    ("pack-git-config", Target::Text(pack::git_config)),
    ("pack-git-index", Target::Bytes(pack::git_index)),
];
const NOWHERE: &str = "/nowhere";

fn load(level: Level, text: &str) -> Configuration {
    let file = Path::new(NOWHERE).join("settings.json");
    let places = Places::new(&[("HOME", NOWHERE)].into_iter().collect()).expect("HOME is set");
    let mut loader = Loader::new(
        &places,
        Path::new(NOWHERE),
        Files::with_pinned([(file.clone(), Some(text.into()))].into()),
    );
    loader.add_settings(&file, level);
    loader.finish(|_| None)
}

fn settings(text: &str) {
    for finding in load(Level::Project, text).findings {
        assert!(text.get(finding.location.span).is_some(), "a finding lies outside its file");
    }
}

fn frontmatter(text: &str) {
    let mut findings = Vec::new();
    let document = parse_frontmatter(Path::new(NOWHERE), text, &mut findings);
    let spans = findings.into_iter().map(|finding| finding.location.span);
    for span in spans.chain(document.map(|document| document.root.span)) {
        assert!(text.get(span).is_some(), "a span lies outside its file");
    }
}

fn answer(text: &str) {
    static HOOKS: LazyLock<Configuration> = LazyLock::new(|| {
        let group = json!([{"hooks": [{"type": "command", "command": "x"}, {"type": "prompt", "prompt": "x"}]}]);
        let events = ["PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart", "Stop"];
        load(Level::Project, &json!({"hooks": events.into_iter().map(|event| (event, group.clone())).collect::<serde_json::Value>()}).to_string())
    });
    let output = Output { stdout: text.to_owned(), ..Ending::Exited(0).into() };
    for hook in &HOOKS.hooks {
        Answer::read(hook, &output);
    }
}

/// The first line is a matcher or a rule, and the rest is what it is tried on.
fn matching(text: &str) {
    let (pattern, subject) = text.split_once('\n').unwrap_or((text, "Bash"));
    if let Ok(matcher) = Matcher::parse(pattern) {
        matcher.matches(&hookrig_files::text::shortened(subject, 128));
    }
    if let Ok(rule) = Rule::parse(pattern) {
        let input =
            json!({"command": subject, "file_path": subject, "url": subject, "pattern": subject});
        let anchors = Anchors { project: Path::new("/"), home: Path::new("/"), subagent: None };
        rule.could_cover(&input, anchors);
        for list in ["deny", "allow"] {
            let settings = json!({"permissions": {list: [pattern]}}).to_string();
            let input = input.as_object().expect("it is an object");
            let call = ToolUse { tool: rule.tool(), input, cwd: Path::new(NOWHERE), anchors };
            load(Level::User, &settings).permissions.rules().judge(call);
        }
    }
}

fn shell(text: &str) {
    hookrig_rules::shell::rule_fires("git push *", text);
    hookrig_rules::shell::exit_1_is_an_answer(text);
}

fn paths(text: &str) {
    for name in ["read", "write", "edit"] {
        let input = [("path".to_owned(), text.into()), ("input".to_owned(), text.into())]
            .into_iter()
            .collect();
        let call = Call { name: name.to_owned(), input, ..Call::default() };
        OmpCall::translate_input(&call, CallContext::bare(Path::new(NOWHERE), Path::new(NOWHERE)));
    }
}

#[test]
fn every_target_has_seeds_and_survives_them() {
    for (name, target) in TARGETS {
        let seeds =
            std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name))
                .unwrap();
        let inputs: Vec<_> =
            seeds.map(|seed| std::fs::read(seed.unwrap().path()).unwrap()).collect();
        assert!(!inputs.is_empty(), "{name}");
        for input in inputs {
            target.run(&input);
        }
    }
}
