//! `hookrig pack export`, `import`, `install` and `status`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::support::assert_holds;
use crate::sandbox::Sandbox;

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn an_export_is_the_whole_plugin_and_can_be_repeated_by_its_own_binary() {
    let sandbox = Sandbox::for_pack();
    sandbox.printed(&["pack", "export", "../out"]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugin");
    for file in files_below(&source) {
        let exported = sandbox.path("out").join(file.strip_prefix(&source).unwrap());
        assert_eq!(fs::read(&exported).ok(), fs::read(&file).ok(), "{}", exported.display());
    }
    let command = fs::read_to_string(sandbox.path("out/commands/ralph.md")).unwrap();
    assert_holds(&command, &["---\ndescription:", "acceptance criteria", "$ARGUMENTS"]);
    let again = sandbox
        .command(sandbox.path("out/bin/hookrig"))
        .args(["pack", "export", "../out"])
        .output()
        .unwrap();
    assert!(again.status.success(), "{again:?}");
}

#[test]
fn an_export_never_writes_among_other_files() {
    let sandbox = Sandbox::for_pack();
    let output = sandbox.feed(&["pack", "export", "."], b"");
    assert_holds(&String::from_utf8_lossy(&output.stderr), &["holds other files"]);
    assert!(!output.status.success() && !sandbox.path("repo/.mcp.json").exists());
}

#[test]
fn install_names_the_agent_that_it_cannot_find() {
    let mut sandbox = Sandbox::for_pack();
    sandbox.variables.push(("PATH", "/nonexistent".into()));
    let output = sandbox.feed(&["pack", "install", "omp"], b"");
    assert_eq!(output.status.code(), Some(1));
    assert_holds(&String::from_utf8_lossy(&output.stderr), &["found no `omp` on the PATH"]);
}

#[test]
fn an_import_copies_everything_once() {
    let sandbox = Sandbox::for_pack();
    sandbox.write_text(
        "repo/.omc/notepad.md",
        "# Notepad\r\n<!-- managed -->\r\n\r\n## Priority Context\r\nPort 81\r\n\r\n## Working Memory\r\n### 2026-01-02 10:00\r\nTried A\r\n\r\n\
         ### 2026-01-03 10:00\r\nTried B\r\n\r\n## MANUAL\r\nAsk ops first\r\n",
    );
    let memory = json!({
        "build": {"testCommand": "just test", "lintCommand": null},
        "customNotes": [{"content": "Spans are bytes"}],
        "userDirectives": [{"directive": "Use tabs"}],
        "hotPaths": [{"path": "src/a.rs", "accessCount": 4}],
    });
    sandbox.write_text("repo/.omc/project-memory.json", &memory.to_string());
    sandbox.write_text(
        "repo/.omc/wiki/auth.md",
        "---\ntitle: \"Auth flow\"\ntags: [\"a\"]\nschemaVersion: 1\n---\nTokens rotate.",
    );
    sandbox.write_text("repo/.omc/wiki/index.md", "# Index");
    assert_eq!(
        sandbox.printed(&["pack", "import"]),
        "Imported 4 notes, 4 memory items and 1 wiki page\n"
    );
    assert_eq!(
        sandbox.printed(&["pack", "import"]),
        "Imported 0 notes, 0 memory items and 0 wiki pages\n"
    );
    assert_holds(
        &sandbox.start_context("startup"),
        &[
            "> Port 81",
            "- Tried B\n- Tried A",
            "Permanent notes:\n- Ask ops first",
            "test `just test`",
            "Spans are bytes",
            "Use tabs",
            "src/a.rs",
            "auth: Auth flow",
        ],
    );
}

#[test]
fn an_import_names_what_it_cannot_read_and_takes_the_rest() {
    let sandbox = Sandbox::for_pack();
    assert!(!sandbox.feed(&["pack", "import"], b"").status.success());
    sandbox.write_text("old/project-memory.json", "{\"build\": ");
    sandbox.write_text("old/notepad.md", "A loose note");
    let output = sandbox.feed(&["pack", "import", "../old"], b"");
    assert_eq!(output.status.code(), Some(1));
    assert_holds(
        &String::from_utf8_lossy(&[output.stdout, output.stderr].concat()),
        &["1 note,", "project-memory.json"],
    );
}

#[test]
fn a_task_cannot_drive_the_terminal() {
    let sandbox = Sandbox::for_pack();
    sandbox.prompt("ralph: fix \x1b]0;title\x07 it");
    let printed = sandbox.printed(&["pack", "status"]) + &sandbox.printed(&["pack", "cancel"]);
    assert!(printed.contains("ralph: fix") && !printed.contains(['\x1b', '\x07']), "{printed:?}");
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    let sandbox = Sandbox::for_pack();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookrig"));
    let output = command.args(["pack", "status"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn the_manuals_configuration_and_feature_names_are_valid() {
    let manual = include_str!("../../../../../docs/pack-reference.md");
    let between = |start, end| manual.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let first_cells =
        between("| Feature |", "\n\n").lines().filter_map(|row| row.split('|').nth(1));
    let features: Vec<_> =
        first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert_eq!(features.len(), 23);

    let mut sandbox = Sandbox::for_pack();
    sandbox.write_text(".config/hookrig/pack.json", between("```jsonc", "```"));
    assert_holds(&sandbox.printed(&["pack", "status"]), &["approval  on"]);
    sandbox.variables.push(("HOOKRIG_SKIP_HOOKS", features.join(",")));
    let status = sandbox.printed(&["pack", "status"]);
    assert!(status.contains("approval  off") && !status.contains("problem"), "{status}");
}

#[test]
fn an_import_lets_nothing_expire_but_working_notes() {
    let sandbox = Sandbox::for_pack();
    let long = "x".repeat(501);
    sandbox.write_text(
        "repo/.omc/notepad.md",
        &format!(
            "## Priority Context\n{long}\n## Working Memory\n### 2026-01-02T10:00:00.000Z\n\
             ### 200 responses\n```\n# a comment\n```\n## Decisions\nUse pg\n"
        ),
    );
    sandbox.printed(&["pack", "import"]);
    assert_holds(&sandbox.printed(&["pack", "import"]), &["0 notes"]);
    assert_eq!(
        sandbox.mcp().call("notepad_read", json!({})),
        format!(
            "Permanent notes:\n- ## Decisions Use pg\n- {long}\n\n\
             Working notes, newest first:\n- ### 200 responses ``` # a comment ```"
        )
    );
}

#[test]
fn an_import_refuses_text_that_it_would_garble() {
    let sandbox = Sandbox::for_pack();
    fs::create_dir_all(sandbox.path("repo/.omc/wiki")).unwrap();
    let files = ["notepad.md", "project-memory.json", "wiki/menu.md"];
    for file in files {
        let content = b"{\"customNotes\": [{\"content\": \"caf\xe9\"}]}";
        fs::write(sandbox.path("repo/.omc").join(file), content).unwrap();
    }
    let output = sandbox.feed(&["pack", "import"], b"");
    assert_eq!(output.stdout, b"Imported 0 notes, 0 memory items and 0 wiki pages\n");
    assert_holds(&String::from_utf8_lossy(&output.stderr), &files);
}

#[test]
fn a_path_cannot_drive_the_terminal() {
    let sandbox = Sandbox::for_pack();
    let folder = "a\x1b[2J\u{202e}\nb";
    sandbox.write_text(format!("{folder}/.omc/project-memory.json"), "{");
    for arguments in [&["status"][..], &["cancel"], &["import"], &["export", &format!("x{folder}")]]
    {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookrig"));
        let output =
            command.arg("pack").args(arguments).current_dir(sandbox.path(folder)).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            printed.contains("[2J")
                && !printed.contains(['\x1b', '\u{202e}'])
                && !printed.contains("\nb"),
            "{printed:?}"
        );
    }
}

#[test]
fn install_warns_only_of_an_omc_that_would_run() {
    let mut sandbox = Sandbox::for_pack();
    sandbox.write_text("bin/claude", "#!/bin/sh\n");
    fs::set_permissions(sandbox.path("bin/claude"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.variables.push(("PATH", sandbox.path("bin").display().to_string()));
    let id = "oh-my-claudecode@omc";
    let hook = json!({"command": "node /lib/oh-my-claude-sisyphus/stop.mjs"});
    for (settings, plugins, warns) in [
        (json!({}), json!({id: [{}]}), true),
        (json!({"enabledPlugins": {id: true}}), json!({}), true),
        (json!({"hooks": {"Stop": [{"hooks": [hook]}]}}), json!({}), true),
        (json!({"enabledPlugins": {id: false}}), json!({id: [{}]}), false),
        (json!({"extraKnownMarketplaces": {"oh-my-claudecode": {}}}), json!({}), false),
        (json!({}), json!({"oh-my-claudecode-themes@x": [{}], id: [{"enabled": false}]}), false),
    ] {
        sandbox.write_text(".claude/settings.json", &settings.to_string());
        sandbox.write_text(
            ".claude/plugins/installed_plugins.json",
            &json!({"plugins": plugins}).to_string(),
        );
        let output = sandbox.feed(&["pack", "install", "claude"], b"");
        assert!(output.status.success(), "{output:?}");
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(said.contains("installed too"), warns, "{settings} {plugins}");
    }

    sandbox.write_text(
        "moved/plugins/installed_plugins.json",
        &json!({"plugins": {id: [{}]}}).to_string(),
    );
    sandbox.variables.push(("PI_CONFIG_DIR", "moved".into()));
    let output = sandbox.feed(&["pack", "install", "claude"], b"");
    assert_holds(&String::from_utf8_lossy(&output.stderr), &["installed too", "moved/plugins"]);
}

#[test]
fn an_import_keeps_a_directives_context_and_priority_and_names_what_it_leaves() {
    let sandbox = Sandbox::for_pack();
    let memory = json!({
        "userDirectives": [{"directive": "Never push", "context": "on main", "priority": "high"}, {"directive": "Use tabs"}],
        "conventions": {"namingStyle": "camelCase"},
    });
    sandbox.write_text("repo/.omc/project-memory.json", &memory.to_string());
    sandbox.write_text("repo/.omc/plans/auth.md", "A plan");
    sandbox.write_text(".claude/CLAUDE.md", "<!-- OMC:START -->\nDelegate.\n<!-- OMC:END -->");
    // The first release imported the directive alone.
    sandbox.mcp().call("project_memory_add_directive", json!({"directive": "Never push"}));
    assert_holds(
        &sandbox.printed(&["pack", "status"]),
        &[".omc has not been imported", "CLAUDE.md tells"],
    );
    let output = sandbox.feed(&["pack", "import"], b"");
    assert!(output.status.success());
    assert_holds(&String::from_utf8_lossy(&output.stderr), &[".omc/plans", "conventions in"]);
    assert_eq!(
        sandbox.mcp().call("project_memory_read", json!({})),
        "The user's standing instructions:\n- [high priority] Never push (context: on main)\n- Use tabs"
    );
    assert!(!sandbox.printed(&["pack", "status"]).contains("not been imported"));
}
