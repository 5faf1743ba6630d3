//! The extension ends an engine that answers no ping, so a request must not hold one up.

use serde_json::json;

use super::extension::Extension;

#[test]
fn a_ping_is_answered_while_a_request_waits() {
    let judge = json!({"type": "prompt", "prompt": "Is it done?"});
    let mut extension = Extension::start(&json!({"hooks": {"Stop": [["", judge]]}}));
    let event = json!({"type": "stop", "lastMessage": "", "backgroundTasks": []});
    extension.send(&json!({"request": {"id": 1, "session": extension.session, "event": event}}));
    let asked = extension.wait_for("hostRequest");

    extension.send(&json!("ping"));
    extension.wait_for("pong");

    let verdict = r#"{"ok": false, "reason": "not yet"}"#;
    extension.send(&json!({"answer": {"id": asked["id"], "value": verdict, "error": null}}));
    assert_eq!(extension.wait_for("reply")["reply"]["type"], "block");
}
