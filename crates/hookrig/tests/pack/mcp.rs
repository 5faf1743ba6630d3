//! The MCP server, over its real transport.

use serde_json::json;

use crate::world::{World, assert_holds, nothing};

#[test]
fn the_schemas_stay_under_six_kilobytes_and_the_kill_switch_empties_them() {
    let mut world = World::new();
    let tools = world.mcp().request("tools/list", &json!({}))["tools"].to_string();
    assert_holds(&tools, &["state_clear", "notepad_read", "project_memory_read", "wiki_query"]);
    assert!(tools.len() < 6000, "{} bytes", tools.len());
    world.variables.push(("DISABLE_OMC", "true".into()));
    assert_eq!(world.mcp().request("tools/list", &json!({}))["tools"], json!([]));
}

#[test]
fn one_call_completes_a_loop() {
    for (tool, arguments) in
        [("state_clear", json!({"mode": "ralph"})), ("state_write", json!({"phase": "complete"}))]
    {
        let world = World::new();
        world.prompt("ralph ultrawork: fix the tests");
        let mut mcp = world.mcp();
        assert_holds(
            &mcp.call("state_read", json!({"mode": "ralph"})),
            &["ralph (0/100)", "> ralph ultrawork: fix the tests"],
        );
        assert_eq!(mcp.call(tool, arguments), "Ended ralph and ultrawork.");
        assert_eq!(world.work_and_stop(), nothing());
    }
}

#[test]
fn a_call_without_an_id_never_ends_a_neighbours_loop() {
    let world = World::new();
    let mut mcp = world.mcp();
    for id in ["first", "second"] {
        world.fire("UserPromptSubmit", json!({"prompt": "ralph: fix it", "session_id": id}));
    }
    assert_holds(&mcp.try_call("state_clear", json!({})).unwrap_err(), &["session_id"]);
    assert_eq!(mcp.call("state_clear", json!({"session_id": "first"})), "Ended ralph.");
    world.tool("PreToolUse", "mcp__plugin_hookrig-pack_t__state_clear", json!({}));
    assert_eq!(mcp.call("state_clear", json!({})), "No mode is active.");
    assert_eq!(
        mcp.call("state_list_active", json!({})),
        "ralph (0/100): ralph: fix it [session second]"
    );
}

#[test]
fn bad_arguments_are_named_and_change_nothing() {
    let world = World::new();
    world.prompt("ultragoal: move to gRPC");
    let mut mcp = world.mcp();
    for (tool, arguments, cause) in [
        ("state_write", json!({"goals": ["a"], "done": [2]}), "no goal 2"),
        ("state_read", json!({"session_id": "../x"}), "no session id"),
        ("state_clear", json!({"mode": "team"}), "unknown variant"),
        ("notepad_write_priority", json!({"content": "x".repeat(501)}), "500 characters"),
        ("notepad_write_working", json!({"text": "x"}), "it takes: content"),
        ("wiki_read", json!({"page": "../.."}), "a letter or a digit"),
    ] {
        assert_holds(&mcp.try_call(tool, arguments).unwrap_err(), &[cause]);
    }
    assert!(!mcp.call("state_read", json!({})).contains("goals"));
    assert_eq!(mcp.call("notepad_read", json!({})), "The notepad is empty.");
}

#[test]
fn pages_grow_are_found_and_can_be_removed() {
    let world = World::new();
    let mut mcp = world.mcp();
    mcp.call(
        "wiki_add",
        json!({"title": "../Retry: \"policy\"", "content": "Three tries.", "tags": ["http"]}),
    );
    mcp.call("wiki_add", json!({"title": "retry policy", "content": "With jitter."}));
    mcp.call("wiki_add", json!({"title": "인증", "content": "Plain HTTP is refused."}));
    assert_eq!(
        mcp.call("wiki_read", json!({"page": "retry-policy"})),
        "# ../Retry: \"policy\"\n\nThree tries.\n\nWith jitter."
    );
    assert!(mcp.call("wiki_query", json!({"query": "http"})).starts_with("retry-policy:"));
    mcp.call("wiki_delete", json!({"page": "retry-policy"}));
    assert_eq!(mcp.call("wiki_list", json!({})), "인증: 인증");
}

#[test]
fn a_note_can_be_forgotten() {
    let world = World::new();
    let mut mcp = world.mcp();
    mcp.call("project_memory_add_directive", json!({"directive": "Use tabs"}));
    mcp.call("project_memory_add_note", json!({"content": "Use port 81"}));
    assert_holds(
        &mcp.try_call("project_memory_forget", json!({"content": "Use"})).unwrap_err(),
        &["2 notes"],
    );
    mcp.call("project_memory_forget", json!({"content": "tabs"}));
    assert_eq!(
        mcp.call("project_memory_read", json!({})),
        "Project notes, newest first:\n- Use port 81"
    );
}
