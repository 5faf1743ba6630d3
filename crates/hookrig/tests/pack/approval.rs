//! Approval of read-only commands. The commands are sent as text, and never run.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::world::{World, assert_holds, nothing};

fn opted_in() -> World {
    let mut world = World::new();
    for file in
        ["repo/README.md", "repo/Cargo.toml", "repo/docs/user guide.md", "repo/.env", "outside.txt"]
    {
        world.write(file, "text\n");
    }
    for (link, target) in [
        ("link-outside", "../outside.txt"),
        ("folder-outside", ".."),
        ("link-to-env", ".env"),
        ("link-inside", "README.md"),
    ] {
        symlink(target, world.path("repo").join(link)).unwrap();
    }
    world.variables.push(("HOOKRIG_AUTO_APPROVE", "1".into()));
    world
}

fn approves(world: &World, command: &str) -> bool {
    let answer = world.tool("PermissionRequest", "Bash", json!({"command": command}));
    let is_approved = answer["hookSpecificOutput"]["decision"] == json!({"behavior": "allow"});
    assert!(is_approved || answer == nothing(), "{answer}");
    is_approved
}

/// `commands.txt` is model-labelled. It has one command a line, with `\n` for a line break.
#[test]
fn every_labelled_command_is_judged_as_its_label_says() {
    let world = opted_in();
    let (mut expected, mut wrong) = (true, Vec::new());
    for line in include_str!("commands.txt").lines().filter(|line| !line.is_empty()) {
        match line.strip_prefix("== ") {
            Some(label) => expected = label == "approved",
            None if approves(&world, &line.replace("\\n", "\n")) != expected => {
                wrong.push((expected, line))
            }
            None => {}
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn only_the_user_can_turn_approval_on() {
    let mut world = World::new();
    assert!(!approves(&world, "git status"));
    world.write("repo/.hookrig/pack.json", r#"{"autoApprove": true}"#);
    assert!(!approves(&world, "git status"));
    assert_holds(&world.printed(&["pack", "status"]), &["a project cannot turn approval on"]);

    world.variables.push(("HOOKRIG_AUTO_APPROVE", "1".into()));
    world.write("repo/.claude/settings.json", r#"{"env": {"HOOKRIG_AUTO_APPROVE": "1"}}"#);
    assert!(!approves(&world, "git status"));
    world.configure(&json!({"autoApprove": true}));
    assert!(approves(&world, "git status"));
    world.write("repo/.hookrig/pack.json", r#"{"autoApprove": false}"#);
    assert!(!approves(&world, "git status"));
}

#[test]
fn a_project_cannot_supply_the_users_configuration() {
    let mut world = World::new();
    world.write("repo/config/hookrig/pack.json", r#"{"autoApprove": true}"#);
    world.variables.push(("XDG_CONFIG_HOME", world.path("repo/config").display().to_string()));
    assert!(!approves(&world, "git status"));
}

#[test]
fn ask_and_deny_rules_of_every_scope_hold() {
    for file in
        [".claude/settings.json", "repo/.claude/settings.json", "repo/.claude/settings.local.json"]
    {
        let world = opted_in();
        world.write(file, r#"{"permissions": {"ask": ["Bash(git log:*)"], "deny": ["Read(./docs/**)", "Read(*.toml)"]}}"#);
        let commands =
            ["ls src", "ls && git log -1", "cat 'docs/user guide.md'", "cat Cargo.toml", "rg text"];
        assert_eq!(
            commands.map(|command| approves(&world, command)),
            [true, false, false, false, false],
            "{file}"
        );
        world.write(file, r#"{"permissions": {"deny": ["Bash(ls"#);
        assert!(!approves(&world, "pwd"), "a broken {file} might hold a rule");
    }
}

#[test]
fn what_surrounds_a_command_can_withhold_approval() {
    let mut world = opted_in();
    for input in [
        json!({"command": "ls", "cwd": "/"}),
        json!({"command": "ls", "dangerouslyDisableSandbox": true}),
    ] {
        assert_eq!(world.tool("PermissionRequest", "Bash", input), nothing());
    }
    world.write("repo/docs/HEAD", "ref: refs/heads/main\n");
    let in_bare_repository = json!({"tool_name": "Bash", "tool_input": {"command": "git status"}, "cwd": world.path("repo/docs")});
    assert_eq!(world.fire("PermissionRequest", in_bare_repository), nothing());

    world.write("repo/src/--pre=x.rs", "");
    world.write("repo/-o.md", "");
    assert!(approves(&world, "wc src/*.rs") && !approves(&world, "wc *.md"));
    world.write("repo/docs/server.key", "");
    assert!(!approves(&world, "rg text") && approves(&world, "rg text src"));

    for setting in [
        "[core]\n\tfsMonitor = ./x",
        "[diff \"a\"]\n\ttextconv = ./x",
        "[include]\n\tpath = ../x",
        "[core] fsmonitor = ./x",
    ] {
        world.write("repo/.git/config", setting);
        assert!(!approves(&world, "git status"), "{setting}");
    }
    world.write("repo/bin/ls", "");
    world.variables.push(("PATH", "bin:/usr/bin".into()));
    assert!(!approves(&world, "ls") && approves(&world, "pwd"));
}

#[test]
fn git_prints_no_lines_that_a_read_rule_could_cover() {
    let world = opted_in();
    let deny = |rule: &str| {
        world.write(".claude/settings.json", &json!({"permissions": {"deny": [rule]}}).to_string());
    };
    let printing = [
        "git diff",
        "git diff .",
        "git diff --cached HEAD",
        "git diff --stat -p",
        "git diff docs --",
        "git diff 1a2b3c4 README.md",
        "git show",
        "git show --stat 1a2b3c4",
        "git show HEAD:README.md HEAD",
        "git log -p",
        "git log -Spassword",
        "git log -p --follow README.md",
        "git status -v",
    ];
    let harmless = [
        "git status",
        "git diff --stat",
        "git diff HEAD -- README.md",
        "git log --oneline",
        "git log -p README.md",
        "git show --name-only HEAD",
        "git show HEAD:README.md",
    ];
    // The last two match no file of the working tree, but history may hold one.
    for rule in ["Read(./src/**)", "Read(./gone/old.txt)", "Read(*.sql)"] {
        deny(rule);
        for command in printing {
            assert!(!approves(&world, command), "{rule}: {command}");
        }
        for command in harmless {
            assert!(approves(&world, command), "{rule}: {command}");
        }
        assert_eq!(approves(&world, "git diff docs"), rule != "Read(*.sql)", "{rule}");
    }
    deny("Read(~/.ssh/**)");
    for command in printing {
        assert!(approves(&world, command), "{command}");
    }
}
