//! Tables of wire events and the replies that they get, from the real engine and with no agent.
//!
//! Each YAML file here is a list of sessions. A session has:
//!
//! - `hooks`: for each event, a list of `[matcher, command]`. A command may be a whole handler.
//! - `files`, `host`: files below the root, and the host's facts that differ from the default.
//! - `steps`: each has an `event`, and may have the `session` fields that change from then on and
//!   the `answer` to the engine's host requests. `$saved` is what the last reply asked to have saved.
//!   What must come back is `reply`, `effects`, and `inputs`: the payloads that hooks appended to
//!   the file `$IN` during the step. These fit as the `has` of a case does. So do `asked`, the
//!   last host request, and `statuses`. A step's `files` are written first, and `$action` is the
//!   last action of the first item of the last `/hooks` menu.

mod extension;
mod ping;
mod refusal;
mod rest;
mod restart;

use std::fs;

use hookrig_harness::fits;
use serde_json::Value;

use self::extension::Extension;

fn sessions(table: &str) -> Vec<Value> {
    let file = format!("{}/tests/cli/wire/{table}.yaml", env!("CARGO_MANIFEST_DIR"));
    serde_saphyr::from_str(&fs::read_to_string(file).unwrap()).unwrap()
}

fn assert_table(table: &str) {
    for session in sessions(table) {
        let mut extension = Extension::start(&session);
        for (number, step) in (1..).zip(session["steps"].as_array().unwrap()) {
            let found = extension.play(step);
            let checks: Vec<_> = ["reply", "effects", "inputs", "asked", "statuses"]
                .into_iter()
                .filter(|it| step.get(it).is_some())
                .collect();
            let place = format!("{}, step {number}", session["about"]);
            assert!(!checks.is_empty(), "{place} expects nothing");
            for name in checks {
                let (wanted, found) = (&step[name], &found[name]);
                assert!(
                    fits(wanted, found).unwrap(),
                    "{place}: {name} is {found:#}\nand not {wanted:#}"
                );
            }
        }
    }
}

#[test]
fn tool_calls() {
    assert_table("tool-calls");
}

#[test]
fn approvals() {
    assert_table("approvals");
}

#[test]
fn interface() {
    assert_table("interface");
}

#[test]
fn stops() {
    assert_table("stops");
}

#[test]
fn lifecycle() {
    assert_table("lifecycle");
}

#[test]
fn rules() {
    assert_table("rules");
}

#[test]
fn expansion() {
    assert_table("expansion");
}

#[test]
fn payloads() {
    assert_table("payloads");
}
