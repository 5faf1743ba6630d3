//! Keeps the extension's types and the manual's tables the same as this crate.

use hookrig_harness::generated::{assert_current, assert_declares, declarations, fill, table};
use serde_json::json;

use crate::tools::table::{READING_TOOLS, Row, TABLE};
use crate::wire::{PiFacts, PiRequest, PluginParts};

#[test]
fn pis_extension_has_the_current_types() {
    let types = declarations::<(PiFacts, PiRequest, PluginParts)>();
    let text = format!("export const READING_TOOLS = {};\n\n{types}", json!(READING_TOOLS));
    assert_declares("extension/pi/wire.ts", "crates/hosts/pi/src/wire.rs", &text);
}

#[test]
fn the_manual_has_the_current_table_of_pis_tools() {
    let row = |row: &Row| {
        let shown =
            if row.shown_as.is_empty() { "Harmless".to_owned() } else { row.shown_as.join(", ") };
        [format!("`{}`", row.tool), shown, row.note.to_owned()]
    };
    let tools = table(["pi's tool", "Hooks see", "Notes"], TABLE.iter().map(row));
    assert_current("docs/pi.md", |page| fill(page, "tools", &tools));
}
