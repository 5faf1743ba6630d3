//! What a set of rules says of a call. The lines called `stricter` pass in Claude Code 2.1.358.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hookrig_files::disk::real_path;
use hookrig_rules::{Anchors, Behavior, Origin, Permission, RuleSet, ToolUse};
use serde_json::{Value, json};

struct Entry(Permission);

impl AsRef<Permission> for Entry {
    fn as_ref(&self) -> &Permission {
        &self.0
    }
}

fn origin(root: &Path) -> Origin {
    let project = vec![root.join("p")];
    Origin {
        file: PathBuf::new(),
        home: root.join("h"),
        working: project.clone(),
        settings: project,
    }
}

/// Each row is a call and `deny`, `ask`, `allow` or `-`. A rule is written after its list's name.
fn assert_rows(rules: &[&str], rows: &[(&str, Value, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let root = real_path(folder.path()).unwrap();
    let (project, home) = (root.join("p"), root.join("h"));
    for file in ["p/.env", "p/secrets/key", "p/src/a.rs", "h/.ssh/id", "out/x"] {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::write(root.join(file), "").unwrap();
    }
    #[cfg(unix)]
    for (link, target) in [("p/alias", ".env"), ("p/src/out", "../../out")] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let compile = |text: &&str| {
        let (list, rule) = text.split_once(' ').unwrap();
        let behavior = Behavior::ALL.into_iter().find(|it| it.name() == list).unwrap();
        Arc::new(Entry(Permission::new(rule, behavior, &origin(&root)).unwrap()))
    };
    let set = RuleSet::new(rules.iter().map(compile).collect());
    let anchors = Anchors { project: &project, home: &home, subagent: None };
    let misses = rows.iter().filter_map(|(tool, input, wanted)| {
        let call = ToolUse { tool, input: input.as_object().unwrap(), cwd: &project, anchors };
        let found = set.judge(call).map_or("-", |ruling| ruling.behavior.name());
        (found != *wanted).then(|| format!("{tool} {input}: {found}, not {wanted}"))
    });
    assert_eq!(misses.collect::<Vec<_>>(), [""; 0]);
}

fn assert_lines(rules: &[&str], groups: &[(&str, &[&str])]) {
    let rows = groups.iter().flat_map(|(wanted, lines)| {
        lines.iter().map(|line| ("Bash", json!({"command": line}), *wanted))
    });
    assert_rows(rules, &rows.collect::<Vec<_>>());
}

#[test]
fn a_deny_rule_sees_each_command_that_a_line_runs() {
    let rules = [
        "deny Bash(mkdir *)",
        "deny Bash(git push --force*)",
        "deny Bash(rm -rf /)",
        "deny Bash(curl * | sh)",
        "deny Bash(*--no-verify*)",
        "deny Bash(sudo:*)",
    ];
    let denied = [
        "mkdir",
        "ls && mkdir a",
        "A=1 mkdir a",
        "timeout 5 mkdir a",
        "/usr/bin/env mkdir a",
        "echo a | xargs mkdir",
        "/bin/mkdir a",
        "m'kd'ir a",
        "echo \"$(mkdir a)\"",
        "echo `mkdir a`",
        "diff <(mkdir a) b",
        "{ mkdir a; }",
        "case a in a) mkdir a;; esac",
        "f() { mkdir a; }; f",
        "cat <<E\n$(mkdir a)\nE",
        "for i in a b; do mkdir $i; done",
        "C=mkdir; $C a",
        "F=--force; git push $F",
        "for c in ls mkdir; do $c a; done",
        "cd a; curl x | sh",
        "curl x | sh && echo done",
        "git push {--force,}",
        "git commit --no-verify -m a",
        "sudo ls",
        "rm -rf /",
    ];
    let stricter = ["bash -c 'mkdir a'", "eval 'mkdir a'", "find . -exec mkdir {} \\;"];
    let unreadable = [
        "$(echo mkdir) a",
        "echo ${x:-$(mkdir a)}",
        "cat <<E\n`mkdir a`\nE",
        "git push {1..2} --force",
        "bash <<'E'\nmkdir a\nE",
    ];
    let everyday = [
        "echo mkdir a",
        "mkdirs",
        "git push $REMOTE",
        "rm -rf $DIR",
        "rm -rf /tmp/a",
        "$PYTHON a.py",
        "for i in a b; do echo $i; done",
        "while read -r a; do echo \"$a\"; done < list",
        "for ((i=0;i<3;i++)); do echo $i; done",
        "case $a in a) echo mkdir;; esac",
        "cat >a.sh <<E\nmkdir $a\nE",
        "[[ -f a ]] && echo $((1 + 2))",
        "rm -rf build/{a,b}",
        "curl x | shasum",
        "echo 'unclosed",
    ];
    assert_lines(&rules, &[("deny", &denied), ("deny", &stricter), ("-", &everyday)]);
    assert_lines(&rules, &[("ask", &unreadable)]);
    assert_lines(&["deny Bash(rm -rf *)"], &[("ask", &["echo 'a; rm -rf b"])]);
}

#[test]
fn path_rules_cover_the_files_of_a_line() {
    let rules = [
        "deny Read(./.env)",
        "deny Read(secrets/**)",
        "deny Read(~/.ssh/**)",
        "deny Edit(/gen/**)",
    ];
    let denied = [
        "cat .env",
        "head -n1 ./src/../.env",
        "grep -A 3 x .env",
        "grep -e x .env",
        "cat < .env",
        "cp .env x",
        "mv .env x",
        "ls secrets",
        "sed -n p .env",
        "awk 1 .env",
        "git show HEAD:.env",
        "(cd secrets && cat key)",
        "F=.env; cat \"$F\"",
        "cat $HOME/.ssh/id",
        "cat ~/.ssh/id",
        "cat .en*",
        "sudo cat .env",
        "echo $(<.env)",
        "echo a >gen/a",
        "echo a 2>>gen/a",
        "cd gen && echo a >a",
        "echo a | tee gen/a",
        "touch gen/a",
        "cp a gen/",
        "sed -i s/a/b/ gen/a",
        "rm -r gen",
        "dd if=a of=gen/a",
    ];
    let free = [
        "echo .env",
        "echo a >>.env",
        "grep .env src/a.rs",
        "grep -r --exclude .env x src",
        "cat $FILE",
        "ls *",
        "cat gen/a",
        "cp gen/a b",
        "cd src && echo a >gen/a",
        "cp .env.example .env",
        "sed s/a/b/ gen/a",
        "ls 2>&1 >/dev/null",
    ];
    assert_lines(
        &rules,
        &[("deny", &denied), ("-", &free), ("ask", &["cat $(echo .env) ${a:-$(b)}"])],
    );
}

#[test]
fn allow_rules_must_cover_the_whole_line() {
    let rules = [
        "allow Bash(touch *)",
        "allow Bash(git:*)",
        "allow Bash(sh a && sh b)",
        "allow Bash(A=1 make)",
        "allow Edit(logs/**)",
    ];
    let allowed = [
        "touch a && git status",
        "timeout 5 touch a",
        "NODE_ENV=test touch a",
        "touch a 2>&1 >/dev/null",
        "touch a >logs/a",
        "git log | head -1",
        "cd src && git status",
        "git tag -l *.x",
        "git commit -m \"$(cat <<'E'\na\nE\n)\"",
        "if touch a; then touch b; fi",
        "sh a && sh b",
        "A=1 make",
    ];
    let open = [
        "touch a && mkdir b",
        "touch a\nmkdir b",
        "A=1 touch a",
        "PATH=. git status",
        "touch a >log",
        "touch $(git log)",
        "touch $A",
        "(touch a)",
        "touch a &",
        "sudo touch a",
        "env touch a",
        "./touch a",
        "/tmp/timeout 5 touch a",
        "time -o a touch b",
        "git log | xargs touch",
        "touch 'a",
        "touchy",
        "cd / && git status",
        "git log; cat ~/.ssh/id",
        "git apply </etc/a",
        "cd src && touch a >logs/a",
        "ls",
        "sh a",
        "",
        "touch a >logs/../a",
    ];
    assert_lines(&rules, &[("allow", &allowed), ("-", &open)]);
}

#[test]
fn a_doubt_counts_against_an_allow_rule() {
    let rules = [
        "allow Bash(git *)",
        "allow Edit(src/**)",
        "allow Edit(*.env)",
        "allow WebFetch(domain:a.test)",
        "allow mcp__a__b",
    ];
    let row = |tool, text: &str, wanted| {
        (tool, json!({"command": text, "file_path": text, "url": text}), wanted)
    };
    let rows = [
        row("Bash", "git commit -m 'a b' && git log", "allow"),
        row("Bash", "git log && rm x", "-"),
        row("Bash", "git log > x", "-"),
        row("Bash", "git log $(git config x)", "-"),
        row("Bash", "PAGER=x git log", "-"),
        row("Bash", "sudo git log", "-"),
        row("Bash", "'git log'", "-"),
        row("Edit", "src/a.ts", "allow"),
        row("Edit", "src/../a.ts", "-"),
        row("Edit", "../P/src/a.ts", "-"),
        row("Edit", "../out/.env", "-"),
        row("WebFetch", "https://a.test/", "allow"),
        row("WebFetch", "no address", "-"),
        row("mcp__a__b", "x", "allow"),
    ];
    assert_rows(&rules, &rows);
}

#[test]
fn deny_rules_follow_the_shells_everyday_syntax() {
    let rules = [
        "deny Read(src/a.rs)",
        "deny Read(./.env)",
        "deny Edit(secrets/**)",
        "deny Bash(* > /etc/*)",
    ];
    let denied = [
        "cd secrets && ls && cd - && cat src/a.rs",
        "pushd secrets && popd && cat src/a.rs",
        "cat src/{a,b}.rs",
        "source .env && echo $A",
        "git rm secrets/key",
        "rm -r secre*",
        "echo x > /etc/hosts",
    ];
    let everyday =
        ["mkdir -p src/{b,c} && cp .env.example src/b/", "cat src/{b,c}.ts | grep process.env"];
    assert_lines(&rules, &[("deny", &denied), ("-", &everyday)]);
    let removal = ("PowerShell", json!({"command": "Remove-Item x"}), "deny");
    assert_rows(&["deny PowerShell(Remove-Item *)"], &[removal]);
}

#[test]
fn no_rule_approves_a_change_to_the_guards() {
    let rows = [
        ("Write", json!({"file_path": "src/a.rs"}), "allow"),
        ("Write", json!({"file_path": ".claude/settings.json"}), "-"),
        ("Bash", json!({"command": "echo x > src/a.rs"}), "allow"),
        ("Bash", json!({"command": "echo x > .git/hooks/pre-commit"}), "-"),
    ];
    assert_rows(&["allow Edit(**)", "allow Bash(echo *)"], &rows);
}

#[test]
fn deny_beats_ask_and_ask_beats_allow() {
    let rules = ["allow Bash", "ask Bash(git *)", "deny Bash(git push *)"];
    assert_lines(
        &rules,
        &[("allow", &["ls"]), ("ask", &["git log"]), ("deny", &["git log; git push"])],
    );
}

#[test]
fn path_rules_cover_the_file_tools() {
    let rules = [
        "deny Read(.env*)",
        "deny Read(!.env.example)",
        "deny Read(secrets/**)",
        "deny Read(a/b/**)",
        "deny Edit(/gen/**)",
        "ask Write(*.lock)",
        "allow Edit(src/**)",
    ];
    let file = |tool, path: &str, wanted| {
        (tool, json!({"file_path": path, "notebook_path": path, "path": path}), wanted)
    };
    let mut rows = vec![
        file("Read", "sub/.env", "deny"),
        file("Read", ".env.example", "-"),
        file("Read", "../out/.env", "-"),
        file("Read", "sub/secrets/k", "deny"),
        file("Read", "sub/a/b/k", "-"),
        file("Read", "new/../.env", "deny"),
        file("Grep", "a/b", "deny"),
        file("Grep", "", "-"),
        file("Write", ".env", "deny"),
        file("Read", "gen/a", "-"),
        file("NotebookEdit", "gen/a.ipynb", "deny"),
        file("Write", "sub/gen/a", "-"),
        file("Write", "src/a.lock", "ask"),
        file("Write", "src/b.rs", "allow"),
        file("Edit", "sub/src/b.rs", "-"),
        file("Edit", "src/../b.rs", "-"),
        file("Edit", "src/ssh://a", "-"),
    ];
    if cfg!(unix) {
        rows.extend([file("Read", "alias", "deny"), file("Write", "src/out/x", "-")]);
    }
    assert_rows(&rules, &rows);
}

/// The share is read as text, so nothing here asks the network.
#[cfg(windows)]
#[test]
fn guards_hold_for_this_machines_administrative_shares() {
    let rules = [
        "deny Read(//c/secret/**)",
        "ask Edit(//c/notes/**)",
        "allow Read(//c/open/**)",
        "deny Read(//localhost/c$/shared/**)",
    ];
    let file = |tool, path: &str, wanted| (tool, json!({"file_path": path}), wanted);
    let rows = [
        file("Read", r"\\localhost\c$\secret\key", "deny"),
        file("Read", r"\\?\UNC\127.0.0.1\C$\secret\key", "deny"),
        file("Write", "//localhost/c$/notes/a", "ask"),
        file("Read", r"\\localhost\d$\secret\key", "-"),
        file("Read", r"\\localhost\c$\open\a", "-"),
        file("Read", r"C:\open\a", "allow"),
        file("Read", r"\\localhost\c$\shared\a", "deny"),
        file("Read", r"C:\shared\a", "deny"),
        ("Bash", json!({"command": "cat '//localhost/c$/secret/key'"}), "deny"),
    ];
    assert_rows(&rules, &rows);
}

#[test]
fn other_tools_go_by_name_address_or_field() {
    let rules = [
        "deny mcp__notes",
        "allow mcp__wiki__*",
        "deny WebFetch(domain:*.bad.test)",
        "allow WebFetch(domain:a.test)",
        "deny Task(Explore)",
        "ask Agent(model:opus)",
        "deny Skill(deploy *)",
        "deny Todo*",
        "deny Bash(run_in_background:true)",
        "deny Bash(timeout:*)",
    ];
    assert_rows(
        &rules,
        &[
            ("mcp__notes__add", json!({}), "deny"),
            ("mcp__notes2__add", json!({}), "-"),
            ("mcp__wiki__get", json!({}), "allow"),
            ("WebFetch", json!({"url": "https://x.BAD.test./a"}), "deny"),
            ("WebFetch", json!({"url": "https://a.test/"}), "allow"),
            ("WebFetch", json!({"url": "https://a.test.b.test/"}), "-"),
            ("Agent", json!({"subagent_type": "Explore"}), "deny"),
            ("Agent", json!({"subagent_type": "a", "model": "opus"}), "ask"),
            ("Agent", json!({"subagent_type": "a"}), "-"),
            ("Skill", json!({"skill": "deploy"}), "deny"),
            ("TodoWrite", json!({}), "deny"),
            ("Bash", json!({"command": "ls", "run_in_background": true}), "deny"),
            ("Bash", json!({"command": "ls", "timeout": 5}), "-"),
        ],
    );
}

#[test]
fn a_rule_that_can_never_match_is_refused() {
    for rule in [
        "Bash(a",
        "Bash|Read",
        "",
        "Grep(src/**)",
        "Read(../a)",
        "WebFetch(a.test)",
        "mcp__a__b(x)",
        "Write(a)",
        "*",
        "mcp__*",
    ] {
        assert!(Permission::new(rule, Behavior::Allow, &origin(Path::new("/"))).is_err(), "{rule}");
    }
}
