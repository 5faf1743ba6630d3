//! The few styles that all output shares. `{STYLE}` starts one, and `{STYLE:#}` ends it.

use anstyle::{AnsiColor, Style};

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();
