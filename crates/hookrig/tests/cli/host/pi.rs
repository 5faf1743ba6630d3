//! The commands that are about pi, and how they choose their agent.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const COPY: &str = "home/.pi/agent/extensions/hookrig/package.json";

fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new("home", "project");
    sandbox.search_path = Some(sandbox.path("bin").into());
    sandbox.write_text("project/README", "").write_text("home/README", "");
    sandbox
}

fn doctor(sandbox: &Sandbox, flags: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("doctor --json {flags}"))).unwrap()
}

fn stderr(sandbox: &Sandbox, line: &str) -> String {
    String::from_utf8(sandbox.hookrig(line).output().unwrap().stderr).unwrap()
}

#[test]
fn commands_default_to_pi_where_only_pi_is_installed_and_install_never_does() {
    let sandbox = sandbox();
    assert_eq!(doctor(&sandbox, "")["host"], "OMP");
    sandbox.write_script(&format!("bin/pi{}", std::env::consts::EXE_SUFFIX), "#!/bin/sh\n");
    assert_eq!(doctor(&sandbox, "")["warnings"][0]["remedy"], "Run `hookrig install pi`");
    assert_eq!(doctor(&sandbox, "--host pi")["warnings"][0]["remedy"], "Run `hookrig install pi`");

    assert!(stderr(&sandbox, "install").contains("`hookrig install pi`"));
    assert!(!sandbox.path(COPY).exists());
    sandbox.run("install pi");
    assert_eq!(doctor(&sandbox, "")["host"], "OMP");
    assert_eq!(doctor(&sandbox, "--host pi")["host"], "pi");

    assert!(stderr(&sandbox, "uninstall").contains("`hookrig uninstall pi`"));
    assert_eq!(doctor(&sandbox, "")["host"], "pi");
    assert_eq!(doctor(&sandbox, "--profile team")["host"], "OMP");
    assert!(sandbox.fail("install pi --profile team").contains("PI_CODING_AGENT_DIR"));
    sandbox.run("uninstall pi");
    assert!(!sandbox.path(COPY).exists());
}

#[test]
fn the_doctor_names_what_pi_lacks_and_plugins_need_no_opt_in() {
    let sandbox = sandbox();
    let group = |matcher: &str| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": ":"}]}]);
    sandbox.write_all(&json!({
        "home/.claude/settings.json": {"hooks": {"SubagentStop": group(""), "PreToolUse": group("WebFetch")}},
        "home/.claude/plugins/installed_plugins.json": {"plugins": {"kit@shop": [{"scope": "user", "installPath": "<<root>>/kit"}]}},
        "kit/hooks/hooks.json": {"hooks": {"Stop": group("")}},
    }));
    let report = doctor(&sandbox, "--host pi");
    let stopped = report["will_not_run"].as_array().unwrap().iter();
    let mut reasons: Vec<_> = stopped.filter_map(|hook| hook["reason"].as_str()).collect();
    reasons.sort_unstable();
    assert_eq!(reasons, ["pi has no WebFetch tool", "pi never fires SubagentStop"]);
    assert_eq!(report["hooks"]["Stop"][0]["plugin"], "kit@shop");
}

#[test]
fn adoption_keeps_the_other_settings_and_is_undone() {
    const SETTINGS: &str = "home/.pi/agent/settings.json";
    let (sandbox, original) = (sandbox(), "{ \"theme\": \"dark\", \"skills\": [\"~/own\"] }\r\n");
    let text = || std::fs::read_to_string(sandbox.path(SETTINGS)).unwrap();
    sandbox.write_text(SETTINGS, original).write_text("home/.claude/commands/a.md", "A");
    assert!(sandbox.run("doctor --host pi").contains("install pi --adopt"));
    sandbox.run("install pi --adopt");
    assert!(sandbox.run("install pi --adopt").contains("Nothing more to adopt"));
    let [skills, commands] = ["skills", "commands"].map(|it| sandbox.path("home/.claude").join(it));
    let mut settings = sandbox.json(SETTINGS);
    assert_eq!(
        settings,
        json!({"theme": "dark", "skills": ["~/own", skills], "prompts": [commands]})
    );
    sandbox.run("uninstall pi");
    assert_eq!(text(), original);

    sandbox.run("install pi --adopt");
    settings["theme"] = "light".into();
    sandbox.write(SETTINGS, &settings).run("uninstall pi");
    assert_eq!(sandbox.json(SETTINGS), json!({"theme": "light", "skills": ["~/own"]}));

    sandbox.write_text(SETTINGS, "{broken");
    assert!(sandbox.fail("install pi --adopt").contains("not valid JSON"));
    assert_eq!(text(), "{broken");
}

#[test]
fn the_doctor_says_that_a_package_from_git_needs_its_own_version_of_the_engine() {
    let sandbox = sandbox();
    sandbox.write_text("source/Cargo.toml", "").write_all(&json!({
        "source/package.json": {"name": "hookrig", "version": "9.9.9"},
        "home/.pi/agent/settings.json": {"packages": ["<<root>>/source"]},
    }));
    let warning = &doctor(&sandbox, "--host pi")["warnings"][0];
    assert_eq!(warning["severity"], "error");
    assert!(warning["message"].as_str().unwrap().starts_with("pi needs hookrig 9.9.9 on the PATH"));
}
