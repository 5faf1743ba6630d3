//! What hooks are shown of each kind of call, and what becomes of their changes.

use hookrig_host::tools::Translation;

use super::*;

/// A project with a few files, and a host that gives one answer to every request.
struct Project {
    folder: tempfile::TempDir,
    answer: Value,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("src")).unwrap();
        for file in [".env", "a b", "src/a.js"] {
            std::fs::write(folder.path().join(file), "key=PRIVATE\nport=80\n").unwrap();
        }
        Self { folder, answer: Value::Null }
    }

    fn answering(answer: Value) -> Self {
        Self { answer, ..Self::new() }
    }

    fn translate<T>(&self, call: &Call, then: impl FnOnce(OmpCall<'_>, CallContext<'_>) -> T) -> T {
        let (cwd, ask_host) = (self.folder.path(), &|_| Ok(self.answer.clone()));
        let context = CallContext { cwd, home: cwd, configuration: None, ask_host };
        let translation = OmpCall::translate_call(call, context).unwrap();
        // A hook for a name that is not announced would never be asked.
        let names = table::names_of(call);
        for form in (0..translation.views.len()).flat_map(|index| translation.forms(index)) {
            assert!(form.views.iter().all(|view| names.contains(&view.name)), "{form:?} {names:?}");
        }
        then(translation, context)
    }

    fn line(&self, view: &View) -> String {
        let fields = [
            "new_source",
            "command",
            "file_path",
            "url",
            "subagent_type",
            "path",
            "pattern",
            "subject",
        ];
        let main = fields.iter().find_map(|field| view.input.get(*field)?.as_str()).unwrap_or("");
        let line =
            format!("{} {main}", view.name).replace(self.folder.path().to_str().unwrap(), "@");
        if line.contains("@\\") { line.replace(std::path::MAIN_SEPARATOR, "/") } else { line }
    }

    /// Each part, as its tool and its main field.
    fn parts(&self, tool: &str, input: Value) -> Vec<String> {
        self.translate(&call(tool, input), |it, _| {
            it.views.iter().map(|view| self.line(view)).collect()
        })
    }

    fn forms(&self, call: &Call, index: usize) -> Vec<String> {
        self.translate(call, |it, _| {
            let forms = it.forms(index);
            forms.iter().flat_map(|form| form.views.iter()).map(|view| self.line(view)).collect()
        })
    }

    /// OMP's input after a hook has set one field of one part.
    fn rewrite(
        &self,
        call: &Call,
        index: usize,
        field: &str,
        value: &str,
    ) -> Result<Value, String> {
        self.translate(call, |translation, context| {
            let mut inputs: Vec<_> = translation.views.iter().map(|it| it.input.clone()).collect();
            inputs[index].insert(field.to_owned(), value.into());
            translation.rewrite(&inputs, context).map(Value::from)
        })
    }
}

fn call(tool: &str, input: Value) -> Call {
    Call { name: tool.to_owned(), input: object(input), ..Call::default() }
}

fn python(code: &str) -> Value {
    json!({"language": "py", "code": code})
}

#[test]
fn a_cell_is_its_interpreter_and_its_shell_lines() {
    for (code, wanted) in [
        ("x = 1", &["Bash python3 -c 'x = 1'"][..]),
        ("# note\r\n  !git \\\r\npush\r\n!ls", &["Bash git push", "Bash ls"]),
        ("%%bash\nrm a\nrm b", &["Bash rm a\nrm b"]),
        ("%pip install x", &["Bash pip install x"]),
        ("a = !ls", &["Bash python3 -c 'a = !ls'", "Bash ls"]),
        ("a = b != c", &["Bash python3 -c 'a = b != c'"]),
        ("!ls\x0cgo()", &["Bash python3 -c '!ls\x0cgo()'", "Bash ls"]),
        ("%%capture\n!ls", &["Bash python3 -c '%%capture\n!ls'", "Bash ls"]),
    ] {
        assert_eq!(Project::new().parts("eval", python(code)), wanted, "{code:?}");
    }
    let negation = json!({"language": "js", "code": "!done"});
    assert_eq!(Project::new().parts("eval", negation), ["Bash bun -e '!done'"]);
}

#[test]
fn a_cells_helpers_are_found_in_its_text() {
    for (code, wanted) in [
        ("print(read('.env', limit=3))", &["Read @/.env"][..]),
        ("const p = \"a b\"; await read(p)", &["Read @/a b"]),
        ("print(f\"{read(path='.env')}\")", &["Read @/.env"]),
        ("print(\"it's\", read('.env'))", &["Read @/.env"]),
        ("write('n', '''a, (b''')", &["Write @/n"]),
        ("%%writefile n\n!text", &["Write @/n"]),
        ("agent(f'Do {x}', agent='scout')", &["Agent Explore"]),
        ("await agent(`Do it`, { label: 'a', agent: \"sonic\" })", &["Agent sonic"]),
        ("pool = workpool(name='n')", &["Agent general-purpose"]),
        ("f.read('x'); read(f'{a}'); read('skill://a'); print('the agent(s)')", &[]),
    ] {
        assert_eq!(Project::new().parts("eval", python(code))[1..], *wanted, "{code:?}");
    }
    let gaps = |code| Project::new().translate(&call("eval", python(code)), |it, _| it.gaps());
    assert!(gaps("agent('x', agent=kind)").contains(&table::COMPUTED_AGENT));
    assert!(!gaps("agent(prompt, agent='scout')").contains(&table::COMPUTED_AGENT));
}

#[test]
fn a_rewrite_of_a_cell_is_carried_back_or_refused() {
    for (code, index, command, wanted) in [
        ("x = 1", 0, "python3 -c 'x = 2'", Some("x = 2")),
        ("x = 1\ny = !ls\nz = 2", 1, "ls -a", Some("x = 1\ny = !ls -a\nz = 2")),
        ("%%bash\nls", 0, "ls\npwd", Some("%%bash\nls\npwd")),
        ("x = 1", 0, "sandbox python3 -c 'x = 1'", None),
        ("x = 1", 0, "python3 -c 'x = 1' >log", None),
        ("!ls", 0, "ls\npwd", None),
        ("%pip install x", 0, "uv pip install x", None),
    ] {
        let found = Project::new().rewrite(&call("eval", python(code)), index, "command", command);
        assert_eq!(found, wanted.map(python).ok_or(bash::USE_BASH.to_owned()), "{command}");
    }
}

#[test]
fn other_ways_to_run_something_are_commands() {
    let project = Project::answering(json!({
        "application": "sh", "args": ["-c", "go on"], "branch": "pr-1", "remote": "fork", "remoteBranch": "main",
    }));
    for (tool, input, wanted) in [
        ("hub", json!({"op": "restart", "name": "n"}), "sh -c 'go on'"),
        ("debug", json!({"action": "evaluate", "expression": "shell rm a"}), "rm a"),
        ("debug", json!({"action": "set_breakpoint", "condition": "go()"}), "go()"),
        ("debug", json!({"action": "attach", "adapter": "gdb", "pid": 7}), "gdb attach --pid 7"),
        (
            "github",
            json!({"op": "pr_push", "forceWithLease": true}),
            "git push --force-with-lease fork pr-1:main",
        ),
        (
            "github",
            json!({"op": "pr_create", "title": "A b", "draft": true, "label": ["x", "y"]}),
            "gh pr create --title 'A b' --draft --label x --label y",
        ),
        (
            "github",
            json!({"op": "pr_checkout", "pr": "7", "force": true}),
            "gh pr checkout 7 --force",
        ),
        ("run_experiment", json!({}), "bash autoresearch.sh"),
        (
            "log_experiment",
            json!({"status": "keep", "description": "d"}),
            "git add -A && git commit -m d",
        ),
        ("log_experiment", json!({"status": "crash"}), "git reset --hard HEAD && git clean -fd"),
    ] {
        assert_eq!(project.parts(tool, input.clone()), [format!("Bash {wanted}")]);
        let rewritten = project.rewrite(&call(tool, input), 0, "command", "true");
        assert_eq!(rewritten.unwrap_err(), bash::USE_BASH);
    }
}

#[test]
fn each_path_of_a_search_is_a_part() {
    let project = Project::new();
    for (tool, path, wanted) in [
        ("grep", ".env; src", &["Grep .env", "Grep src"][..]),
        ("grep", ".env:1-5,missing", &["Grep .env", "Grep missing"]),
        ("grep", "\".env\" src", &["Grep .env", "Grep src"]),
        ("grep", "[\".env\", \"src\"]", &["Grep .env", "Grep src"]),
        ("grep", "a b", &["Grep a b"]),
        ("grep", "src/*.{js,ts}", &["Grep src/*.{js,ts}"]),
        ("glob", "*.a; *.{b,c}", &["Glob *.a", "Glob *.{b,c}"]),
        ("find", "src", &["Grep src"]),
        (
            "ast_grep",
            "https://a.test/x.js",
            &["Grep https://a.test/x.js", "WebFetch https://a.test/x.js"],
        ),
    ] {
        assert_eq!(project.parts(tool, json!({"path": path})), wanted, "{path}");
    }
    let preview = json!({"ops": [{"pat": "a", "out": "b"}], "paths": ["src/a.js", "src"]});
    assert_eq!(project.parts("ast_edit", preview), ["Read @/src/a.js", "Grep src"]);
    let of_a_file = project.forms(&call("ast_grep", json!({"pat": "a", "path": ".env"})), 0);
    assert_eq!(of_a_file, ["ast_grep .env", "Grep .env", "Read @/.env", "ast_grep .env"]);

    let search = call("grep", json!({"pattern": "k", "path": ".env:1-2; src"}));
    assert_eq!(project.rewrite(&search, 1, "path", "lib").unwrap()["path"], ".env:1-2; lib");
    assert!(project.rewrite(&search, 1, "pattern", "x").unwrap_err().contains("call of its own"));
}

#[test]
#[cfg_attr(windows, ignore = "its folder has no drive")]
fn a_folder_outside_the_project_is_a_cd() {
    let project = Project::new();
    assert_eq!(project.parts("bash", json!({"command": "ls", "cwd": "src"})), ["Bash ls"]);
    let outside = call("bash", json!({"command": "ls", "cwd": "/no where"}));
    assert_eq!(project.forms(&outside, 0), ["Bash cd '/no where' && ls"]);
    let kept = project.rewrite(&outside, 0, "command", "cd '/no where' && ls -a");
    assert_eq!(kept.unwrap(), json!({"command": "ls -a", "cwd": "/no where"}));
    let wrapped = project.rewrite(&outside, 0, "command", "time (cd '/no where' && ls)");
    assert_eq!(wrapped.unwrap(), json!({"command": "time (cd '/no where' && ls)"}));
}

#[test]
fn an_edit_has_the_forms_of_what_it_changes() {
    let notebook = |sources: &[&str]| {
        json!({"cells": sources.iter().map(|it| json!({"source": [it]})).collect::<Vec<_>>()})
            .to_string()
    };
    let file =
        |path: &str, after: Option<&str>| json!({"path": path, "after": after, "guessed": false});
    let cells = notebook(&["a", "B", "c", "d"]);
    let files = [
        file("new", Some("x")),
        file(".env", None),
        file("moved", Some("x")),
        file("n.ipynb", Some(&cells)),
    ];
    let project = Project::answering(json!({"mode": "hashline", "files": files}));
    std::fs::write(project.folder.path().join("n.ipynb"), notebook(&["a", "b", "c"])).unwrap();
    let edit = call("edit", json!({"input": ""}));
    assert_eq!(project.forms(&edit, 0), ["Write @/new", "Edit @/new"]);
    assert_eq!(project.forms(&edit, 1), ["Edit @/.env"]);
    assert_eq!(project.forms(&edit, 2), ["Edit @/moved", "Write @/moved"]);
    assert_eq!(project.forms(&edit, 3), ["NotebookEdit B", "NotebookEdit d", "Edit @/n.ipynb"]);
}

#[test]
fn a_change_of_the_list_is_also_one_of_each_task() {
    let task = |content: &str, status: &str| json!({"content": content, "status": status});
    let todos = json!({
        "before": [task("a", "pending"), task("b", "pending"), task("c", "pending")],
        "after": [task("a", "completed"), task("b", "pending"), task("d", "pending")],
    });
    let todo = Call { todos: serde_json::from_value(todos).unwrap(), ..call("todo", json!({})) };
    let wanted = ["TodoWrite ", "TaskUpdate a", "TaskCreate d", "TaskUpdate c"];
    assert_eq!(Project::new().forms(&todo, 0), wanted);
}

#[test]
fn an_allow_must_cover_all_that_the_call_does() {
    let command = json!({"mode": "lsp", "files": [{"path": ".env", "after": "", "guessed": true}]});
    for (tool, input, allowed, wanted) in [
        ("eval", python("!ls"), &[true][..], true),
        ("eval", python("!ls\ngo()"), &[false, true], false),
        ("eval", python("read('.env')"), &[false, true], false),
        ("eval", python("read('.env')"), &[true, false], true),
        ("debug", json!({"action": "evaluate", "expression": "kill"}), &[true], false),
        ("lsp", json!({"action": "code_actions", "apply": true}), &[true], false),
    ] {
        let is_covered = Project::answering(command.clone())
            .translate(&call(tool, input.clone()), |it, _| it.is_covered_by(allowed));
        assert_eq!(is_covered, wanted, "{input}");
    }
}

#[test]
fn an_edits_answer_can_lose_the_lines_that_it_quotes() {
    let files = [json!({"path": ".env", "after": "key=PRIVATE\nport=81\n", "guessed": false})];
    let project = Project::answering(json!({"mode": "hashline", "files": files}));
    let answer = "[.env#1A2B]\n1:key=PRIVATE\n2:port=81\n* 1|key=PRIV…\n- key=PRIVATE\nDone.";
    let result = ToolResult { content: text_blocks(answer), ..ToolResult::default() };
    let edit = call("edit", json!({"input": "PUT 2.=2:\n+port=81\n"}));
    let kept = project.translate(&edit, |it, _| it.without_quoted_lines(&result)).unwrap();
    let lines: Vec<_> = kept[0]["text"].as_str().unwrap().lines().collect();
    assert_eq!(lines[..lines.len() - 1], ["[.env#1A2B]", "2:port=81", "Done."]);
}

#[test]
fn what_the_table_lacks_is_a_gap() {
    for (tool, input, is_a_gap) in [
        ("deploy", json!({}), true),
        ("github", json!({"op": "pr_merge"}), true),
        ("github", json!({"op": "repo_view"}), false),
        ("mcp__server_tool", json!({}), false),
    ] {
        assert_eq!(table::row_of(&call(tool, input)).gap.is_some(), is_a_gap, "{tool}");
    }
}
