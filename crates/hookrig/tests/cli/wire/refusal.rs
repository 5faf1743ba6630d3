//! The extension waits for a folder to be loaded, so it must hear when that cannot happen.

use serde_json::json;

use super::extension::Extension;

#[test]
fn settings_that_the_engine_cannot_read_make_their_folder_unusable() {
    let mut extension = Extension::start(&json!({}));
    let folder = extension.session["workspace"].clone();
    extension.send(&json!({"configure": {"workspace": folder, "host": {"version": "1"}}}));
    extension.send(&json!("shutdown"));
    let refusal = extension.wait_for("unusable");
    assert_eq!(refusal["workspace"], folder);
    assert!(refusal["message"].as_str().unwrap().contains("missing field"), "{refusal}");
}
