//! `install` and `uninstall`.

use std::fs;

use serde_json::json;

use super::{column, stdout};
use crate::sandbox::Sandbox;

const INSTALLED: &str = "home/.omp/agent/extensions/hookrig";

#[test]
fn install_and_uninstall_can_be_repeated_and_touch_nothing_else() {
    let scratch = Sandbox::with_project(
        &json!({"home/.omp/agent/extensions/mine.ts": "mine", "home/.omp/agent/config.yml": "a: 1"}),
    );
    let listing = |folder: &str| {
        let mut names: Vec<_> = fs::read_dir(scratch.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        names.sort();
        names
    };
    assert_eq!(column(&scratch.doctor()["warnings"], "rule"), ["not-installed"]);
    for _ in 0..2 {
        scratch.run("install");
        assert_eq!(listing("home/.omp/agent/extensions"), ["hookrig", "mine.ts"]);
    }
    assert_eq!(scratch.doctor()["warnings"], json!([]));
    for _ in 0..2 {
        scratch.run("uninstall");
        assert_eq!(listing("home/.omp/agent/extensions"), ["mine.ts"]);
    }
    assert_eq!(listing("home/.omp/agent"), ["config.yml", "extensions"]);
    assert_eq!(listing("home"), [".omp"]);
}

#[test]
fn each_profile_has_its_own_installation() {
    let scratch = Sandbox::with_project(&json!({}));
    scratch.run("install --profile team");
    stdout(scratch.hookrig("install").env("OMP_PROFILE", "work"));
    stdout(scratch.hookrig("install").env("PI_CODING_AGENT_DIR", scratch.path("moved")));
    for agent in ["home/.omp/profiles/team/agent", "home/.omp/profiles/work/agent", "moved"] {
        assert!(
            scratch.path(agent).join("extensions/hookrig/src/omp/hookrig.ts").is_file(),
            "{agent}"
        );
    }
    assert!(!scratch.path(INSTALLED).exists());
    assert!(scratch.fail("install --profile ../up").contains("not a profile name"));
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let scratch = Sandbox::with_project(&json!({format!("{INSTALLED}/index.ts"): "mine"}));
    for command in ["install", "uninstall"] {
        assert!(scratch.fail(command).contains("move it away"));
    }
    assert_eq!(fs::read_to_string(scratch.path(INSTALLED).join("index.ts")).unwrap(), "mine");
}

#[test]
fn an_unpacked_source_is_left_alone() {
    let scratch = Sandbox::with_project(&json!({
        format!("{INSTALLED}/package.json"): {"name": "hookrig", "version": "0.1.0"},
        format!("{INSTALLED}/Cargo.toml"): "",
    }));
    assert!(scratch.fail("uninstall").contains("move it away"));
}

#[test]
fn omps_own_files_are_read_as_strictly_as_omp_reads_them() {
    let package = "home/.omp/plugins/node_modules/hookrig/package.json";
    let manifest = format!(r#"{{"name": "hookrig", "version": "{}""#, env!("CARGO_PKG_VERSION"));
    for (text, is_loaded) in [
        (format!("{manifest}}}"), true),
        (format!("\u{feff}{manifest}}}"), true),
        (format!("{manifest},}}"), false),
    ] {
        let scratch = Sandbox::with_project(&json!({
            package: text,
            "project/.omp/plugin-overrides.json": r#"{"disabled": ["hookrig"]} // for now"#,
        }));
        let rule = if is_loaded { "engine-missing" } else { "not-installed" };
        assert_eq!(column(&scratch.doctor()["warnings"], "rule"), [rule], "{text}");
    }
}

#[test]
fn a_package_that_omp_leaves_out_is_named() {
    for (file, switch) in [
        (
            "home/.omp/plugins/omp-plugins.lock.json",
            json!({"plugins": {"hookrig": {"enabled": false}}}),
        ),
        ("project/.omp/plugin-overrides.json", json!({"disabled": ["hookrig"]})),
    ] {
        let scratch = Sandbox::with_project(&json!({
            "home/.omp/plugins/node_modules/hookrig/package.json": {"name": "hookrig", "version": "0.1.0"},
            file: switch,
        }));
        assert_eq!(column(&scratch.doctor()["warnings"], "rule"), ["package-disabled"], "{file}");
    }
}
