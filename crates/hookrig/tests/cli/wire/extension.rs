//! Plays the extension's part towards a real `hookrig serve`.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Map, Value, json};

use crate::sandbox::Sandbox;

pub struct Extension {
    sandbox: Sandbox,
    host: Value,
    engine: Option<(Child, Lines<BufReader<ChildStdout>>)>,
    pub session: Value,
    /// What the engine has asked to have back: for the folder, the session and the last call.
    remembered: Value,
    state: Value,
    saved: Value,
    action: Value,
}

impl Extension {
    pub fn start(table: &Value) -> Self {
        let mut sandbox = Sandbox::new("home", "project");
        sandbox.search_path = std::env::var_os("PATH");
        sandbox.variables.push(("IN", sandbox.path("in").display().to_string()));
        let group = |row: &Value| {
            let handler = if row[1].is_string() {
                json!({"type": "command", "command": row[1]})
            } else {
                row[1].clone()
            };
            json!({"matcher": row[0], "hooks": [handler]})
        };
        let groups = |(event, rows): (&String, &Value)| {
            (event.clone(), rows.as_array().unwrap().iter().map(group).collect())
        };
        let hooks: Map<_, _> =
            table["hooks"].as_object().into_iter().flatten().map(groups).collect();
        sandbox
            .write("home/.claude/settings.json", &json!({"hooks": hooks}))
            .write_text("project/.git/HEAD", "");
        table.get("files").inspect(|files| sandbox.write_all(files));

        let folder = sandbox.path("project");
        let mut host = json!({"version": "1", "pid": 1, "interactive": false, "approximate": false, "distrustsProject": false, "details": {}});
        overlay(&mut host, &table["host"]);
        let session = json!({"key": 1, "workspace": folder, "cwd": folder, "id": "s", "promptId": "p1", "skills": [], "toolCalls": 0});
        Self {
            sandbox,
            host,
            engine: None,
            session,
            remembered: Value::Null,
            state: Value::Null,
            saved: Value::Null,
            action: Value::Null,
        }
    }

    /// Sends the step's event. Gives its `reply`, its `effects` and the hooks' `inputs`.
    pub fn play(&mut self, step: &Value) -> Value {
        let root = self.sandbox.root.display().to_string();
        let step = step
            .to_string()
            .replace("<<root>>", &root)
            .replace(r#""$action""#, &self.action.to_string())
            .replace(r#""$saved""#, &self.saved.to_string());
        let step: Value = serde_json::from_str(&step).unwrap();
        overlay(&mut self.session, &step["session"]);
        self.sandbox.write_text("in", "");
        step.get("files").inspect(|files| self.sandbox.write_all(files));
        let (mut asked, mut statuses) = (Value::Null, Vec::new());
        self.send(&json!({"request": {"id": 1, "session": self.session, "state": self.state[self.session["key"].to_string()], "event": step["event"]}}));
        loop {
            let line =
                self.engine.as_mut().unwrap().1.next().expect("the engine has ended").unwrap();
            let mut message: Value = serde_json::from_str(&line).unwrap();
            match message["type"].as_str().unwrap() {
                "state" => self.state[message["session"].to_string()] = message["state"].clone(),
                "remember" => self.remembered = message["state"].take(),
                "hostRequest" => {
                    asked = message["body"].take();
                    self.send(&json!({"answer": {"id": message["id"], "value": step["answer"], "error": null}}));
                }
                "status" => {
                    statuses.push(message["status"]["text"].as_str().unwrap_or("").to_owned())
                }
                "failure" => panic!("{message}"),
                "reply" => {
                    let reply = &message["reply"];
                    self.saved = reply
                        .get("then")
                        .unwrap_or(reply)
                        .get("saved")
                        .unwrap_or(&self.saved)
                        .clone();
                    let action = reply["items"][0]["actions"].as_array().and_then(|all| all.last());
                    self.action = action.map_or(Value::Null, |action| action["words"].clone());
                    (message["asked"], message["statuses"]) = (asked, statuses.into());
                    let inputs = fs::read_to_string(self.sandbox.path("in")).unwrap();
                    message["inputs"] = inputs
                        .lines()
                        .map(|line| serde_json::from_str::<Value>(line).unwrap())
                        .collect();
                    return serde_json::from_str(
                        &without_project_folder(&message.to_string()).replace(&root, "<<root>>"),
                    )
                    .unwrap();
                }
                _ => {}
            }
        }
    }

    /// Reads on until the engine sends a message of this type.
    pub fn wait_for(&mut self, kind: &str) -> Value {
        let lines = &mut self.engine.as_mut().unwrap().1;
        let mut messages = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["type"] == kind).expect("the engine has ended")
    }

    /// The next message starts another engine.
    pub fn kill_engine(&mut self) {
        if let Some((mut child, _)) = self.engine.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }

    pub fn send(&mut self, message: &Value) {
        if self.engine.is_none() {
            let mut child = self.sandbox.start(&["serve"]);
            let lines = BufReader::new(child.stdout.take().unwrap()).lines();
            self.engine = Some((child, lines));
            self.send(&json!({"configure": {"workspace": self.session["workspace"], "host": self.host, "remembered": self.remembered}}));
        }
        writeln!(self.engine.as_mut().unwrap().0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Extension {
    fn drop(&mut self) {
        self.kill_engine();
    }
}

/// The folder of a project's transcripts is named after the sandbox, and so differs in each.
fn without_project_folder(text: &str) -> String {
    let mut parts = text.split("/hookrig/projects/");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |all, part| {
        all + "/hookrig/projects/PROJECT" + &part[part.find('/').unwrap_or(0)..]
    })
}

fn overlay(object: &mut Value, fields: &Value) {
    object.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
}
