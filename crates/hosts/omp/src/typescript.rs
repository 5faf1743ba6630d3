//! Keeps the extension's `wire.ts` files the same as the Rust types.

use hookrig_harness::generated::{assert_declares, declarations};
use hookrig_host::wire::{Replies, ToEngine, ToExtension, VERSION};
use hookrig_protocol::Event;

use crate::wire::{OmpFacts, OmpRequest, Preview};

#[test]
fn the_core_has_the_current_types() {
    let types = declarations::<(ToEngine, ToExtension, Replies)>();
    let events: Vec<_> = Event::ALL.iter().map(|event| format!("\"{event}\"")).collect();
    let events = events.join(" | ");
    let text = format!(
        "export const VERSION = \"{VERSION}\";\n\nexport type HookEvent = {events};\n\n{types}"
    );
    assert_declares("extension/core/wire.ts", "crates/host/src/wire", &text);
}

#[test]
fn omps_extension_has_the_current_types() {
    let types = declarations::<(OmpFacts, OmpRequest, Preview)>();
    assert_declares("extension/omp/wire.ts", "crates/hosts/omp/src/wire.rs", &types);
}
