//! Keeps the extension's `wire.ts` files the same as the Rust types.

use hookrig_harness::generated::assert_declares;
use hookrig_host::wire::*;
use hookrig_protocol::Event;
use ts_rs::{Config, TS};

use crate::wire::*;

macro_rules! declarations {
    ($($type:ty),* $(,)?) => {
        [$(format!("export {}\n", <$type>::decl(&Config::new()))),*].join("\n")
    };
}

#[test]
fn the_core_has_the_current_types() {
    let types = declarations!(
        ToEngine,
        ToExtension,
        HostFacts,
        Request,
        Session,
        Agent,
        Skill,
        HostEvent,
        Call,
        McpName,
        TodoChange,
        Todo,
        ToolResult,
        BatchCall,
        Command,
        Invocation,
        Expansion,
        ShellSetup,
        Stopping,
        ContextUsage,
        TranscriptUpdate,
        Entry,
        EntryBody,
        Usage,
        Interest,
        Effects,
        UserNotice,
        HostRequest,
        Replies,
        Started,
        Decision,
        CallDecision,
        Clearance,
        Question,
        Sections,
        Row,
        Status,
        Menu,
        MenuItem,
        ItemState,
        MenuAction,
        PermissionDecision,
        Output,
        CompactionDecision
    );
    let events: Vec<_> = Event::ALL.iter().map(|event| format!("\"{event}\"")).collect();
    let events = events.join(" | ");
    let text = format!(
        "export const VERSION = \"{VERSION}\";\n\nexport type HookEvent = {events};\n\n{types}"
    );
    assert_declares("extension/core/wire.ts", "crates/host/src/wire", &text);
}

#[test]
fn omps_extension_has_the_current_types() {
    let types = declarations!(OmpFacts, PluginDir, Ability, OmpRequest, Preview, PreviewedFile);
    assert_declares("extension/omp/wire.ts", "crates/hosts/omp/src/wire.rs", &types);
}
