//! A project's languages and commands, as its manifests suggest them.
//!
//! This costs a few file look-ups, so it is done afresh each time and is never out of date.

use std::collections::BTreeMap;
use std::path::Path;

use crate::file;

#[derive(Default)]
pub(crate) struct Stack {
    pub(crate) names: Vec<&'static str>,
    /// By purpose: `build`, `test` or `lint`.
    pub(crate) commands: BTreeMap<String, String>,
}

const PURPOSES: [&str; 3] = ["build", "test", "lint"];

/// The manifests, the language, and its usual commands in the order of [`PURPOSES`].
const CONVENTIONS: &[(&str, &str, [&str; 3])] = &[
    ("Cargo.toml", "Rust", ["cargo build", "cargo test", "cargo clippy"]),
    ("go.mod", "Go", ["go build ./...", "go test ./...", "go vet ./..."]),
    ("pom.xml", "Java (Maven)", ["mvn package", "mvn test", ""]),
    ("gradlew", "JVM (Gradle)", ["./gradlew build", "./gradlew test", ""]),
    ("mix.exs", "Elixir", ["mix compile", "mix test", ""]),
    ("Package.swift", "Swift", ["swift build", "swift test", ""]),
    ("build.zig", "Zig", ["zig build", "zig build test", ""]),
    ("deno.json deno.jsonc", "Deno", ["", "deno test", "deno lint"]),
    ("pubspec.yaml", "Dart", ["", "", "dart analyze"]),
    ("CMakeLists.txt", "C or C++ (CMake)", ["", "", ""]),
    ("Gemfile", "Ruby", ["", "", ""]),
    ("composer.json", "PHP", ["", "", ""]),
];
const FRAMEWORKS: [&str; 8] =
    ["react", "next", "vue", "svelte", "express", "vite", "vitest", "jest"];
const NODE_MANAGERS: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
const PYTHON_RUNNERS: [(&str, &str); 2] = [("uv.lock", "uv run "), ("poetry.lock", "poetry run ")];

pub(crate) fn detect(root: &Path) -> Stack {
    let mut stack = Stack::default();
    // What a project declares for itself comes before what is usual for its language.
    if let Ok(makefile) = file::read(&root.join("Makefile")) {
        for purpose in PURPOSES {
            if makefile.lines().any(|line| line.starts_with(&format!("{purpose}:"))) {
                stack.suggest(purpose, &format!("make {purpose}"));
            }
        }
    }
    stack.add_node(root);
    for (manifests, name, commands) in CONVENTIONS {
        if manifests.split(' ').any(|manifest| root.join(manifest).exists()) {
            stack.names.push(name);
            for (purpose, command) in PURPOSES.iter().zip(commands) {
                stack.suggest(purpose, command);
            }
        }
    }
    stack.add_python(root);
    stack
}

impl Stack {
    fn suggest(&mut self, purpose: &str, command: &str) {
        if !command.is_empty() {
            self.commands.entry(purpose.to_owned()).or_insert_with(|| command.to_owned());
        }
    }

    fn add_node(&mut self, root: &Path) {
        let manifest = file::read_object(&root.join("package.json")).unwrap_or_default();
        if manifest.is_empty() {
            return;
        }
        let is_typed = root.join("tsconfig.json").exists();
        self.names.push(if is_typed { "TypeScript" } else { "JavaScript" });
        let declares = |table: &str, name: &str| {
            manifest.get(table).is_some_and(|table| table.get(name).is_some())
        };
        let is_used =
            |name: &&str| declares("dependencies", name) || declares("devDependencies", name);
        self.names.extend(FRAMEWORKS.into_iter().filter(is_used));
        let manager = by_lockfile(root, &NODE_MANAGERS).unwrap_or("npm");
        for purpose in PURPOSES.into_iter().filter(|purpose| declares("scripts", purpose)) {
            self.suggest(purpose, &format!("{manager} run {purpose}"));
        }
    }

    fn add_python(&mut self, root: &Path) {
        let manifests = ["pyproject.toml", "requirements.txt", "setup.py"]
            .map(|name| file::read(&root.join(name)).ok());
        if manifests.iter().all(Option::is_none) {
            return;
        }
        self.names.push("Python");
        let runner = by_lockfile(root, &PYTHON_RUNNERS).unwrap_or_default();
        for (purpose, tool, command) in
            [("test", "pytest", "pytest"), ("lint", "ruff", "ruff check")]
        {
            if manifests.iter().flatten().any(|manifest| manifest.contains(tool)) {
                self.suggest(purpose, &format!("{runner}{command}"));
            }
        }
    }
}

/// The first tool whose lockfile the project has.
fn by_lockfile(root: &Path, tools: &[(&str, &'static str)]) -> Option<&'static str> {
    tools.iter().find(|(lockfile, _)| root.join(lockfile).exists()).map(|(_, tool)| *tool)
}
