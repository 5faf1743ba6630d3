//! The own interface of OMP or pi, in a tmux server that belongs to one stage.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::process::{Group, require, stdout_of, wait_until};
use crate::stage::or_panic;
use crate::{Host, Stage};

/// How long a key gets to take effect before it is pressed again.
const KEY_REPEAT: Duration = Duration::from_secs(3);

/// OMP in a terminal of 160 columns and 50 rows.
pub struct Terminal<'stage> {
    stage: &'stage Stage,
    server: Group,
    socket_folder: TempDir,
}

impl Stage {
    /// Starts OMP in a terminal. It does not wait for OMP, which may open a dialog as it starts.
    #[track_caller]
    pub fn terminal(&self) -> Terminal<'_> {
        self.terminal_of_size(160, 50)
    }

    #[track_caller]
    pub fn terminal_of_size(&self, columns: u16, rows: u16) -> Terminal<'_> {
        or_panic(Terminal::open(self, columns, rows))
    }
}

impl<'stage> Terminal<'stage> {
    fn open(stage: &'stage Stage, columns: u16, rows: u16) -> Result<Self> {
        ensure!(
            stage.host() != Host::Claude,
            "the terminal drives OMP and pi; use `chat` for Claude Code"
        );
        let socket_folder = TempDir::new()?;
        let socket = socket_folder.path().join("tmux");
        // In the foreground, so that the server is our child and its end can be awaited.
        let mut server = stage.command_for_agent(require("tmux")?.as_ref());
        server.args(["-D", "-f", "/dev/null", "-S"]).arg(&socket);
        let server = Group::spawn(server.stdin(Stdio::null()).stdout(Stdio::null()))?;
        let terminal = Self { stage, server, socket_folder };

        // The last screen stays readable after OMP exits.
        let configure = || terminal.tmux(&["set-option", "-g", "remain-on-exit", "on"]).is_ok();
        ensure!(wait_until(stage.limit(), configure), "tmux did not start");
        terminal.tmux(&["set-option", "-s", "escape-time", "0"])?;
        let mut session = terminal.client()?;
        session.args(["new-session", "-d", "-x", &columns.to_string(), "-y", &rows.to_string()]);
        stdout_of(session.arg(stage.agent_program()).args(stage.agent_args()))?;
        Ok(terminal)
    }

    /// Types a line and presses Enter, once OMP's editor shows the line.
    #[track_caller]
    pub fn submit(&self, line: &str) {
        self.type_text(line);
        self.press("Enter");
    }

    /// Types text into OMP's editor, and waits until it shows there. It must fit on one row.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        self.wait_for_editor();
        let before = self.screen().matches(text).count();
        // tmux reads an argument's last semicolon as the end of its command.
        let literal = text.strip_suffix(';').map_or(text.to_owned(), |start| format!(r"{start}\;"));
        or_panic(self.tmux(&["send-keys", "-l", "--", &literal]));
        self.wait_for_screen(text, |screen| screen.matches(text).count() > before);
    }

    /// Presses a key, by tmux's name for it: `Enter`, `Escape`, `Down`, `C-q`, `y`.
    #[track_caller]
    pub fn press(&self, key: &str) {
        or_panic(self.tmux(&["send-keys", key]));
    }

    /// Presses a key until it has had its effect. A dialog ignores keys in its first moment.
    #[track_caller]
    pub fn press_until(&self, key: &str, is_done: impl Fn() -> bool) {
        self.wait_for_screen(&format!("the effect of {key}"), |_| {
            self.press(key);
            wait_until(KEY_REPEAT, &is_done)
        });
    }

    /// Waits for a yes-or-no dialog with this text, moves up from No, and presses Enter.
    #[track_caller]
    pub fn answer_yes(&self, text: &str) {
        self.wait_for(text);
        let is_on_yes = || ["❯ Yes", "→ Yes"].iter().any(|it| self.screen().contains(it));
        self.wait_for_screen("a dialog on Yes", |screen| {
            // An Up between two dialogs recalls an old prompt, and the second waits behind that.
            self.press(if screen.contains("a question is waiting") { "C-u" } else { "Up" });
            wait_until(KEY_REPEAT, is_on_yes)
        });
        self.press("Enter");
    }

    /// Waits until the text is on the screen or has scrolled off it, and returns the screen.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.wait_for_screen(text, |screen| screen.contains(text))
    }

    /// Waits until the text is gone, as a closed dialog's is.
    #[track_caller]
    pub fn wait_for_gone(&self, text: &str) {
        self.wait_for_screen(&format!("the end of {text}"), |screen| !screen.contains(text));
    }

    /// The screen and its scrollback, as plain text.
    #[track_caller]
    pub fn screen(&self) -> String {
        or_panic(self.tmux(&["capture-pane", "-p", "-J", "-S", "-"]))
    }

    /// What a user sees now, without the scrollback.
    #[track_caller]
    pub fn visible(&self) -> String {
        or_panic(self.tmux(&["capture-pane", "-p"]))
    }

    /// [`Terminal::visible`], with the escape codes of its colours.
    #[track_caller]
    pub fn visible_in_colour(&self) -> String {
        or_panic(self.tmux(&["capture-pane", "-p", "-e", "-N"]))
    }

    /// Waits until OMP has exited.
    #[track_caller]
    pub fn wait_for_exit(&self) {
        self.wait_for_screen("OMP's exit", |_| {
            self.pane("#{pane_dead}").is_ok_and(|dead| dead == "1")
        });
    }

    /// Keys sent before OMP has taken over the terminal are echoed and may be lost.
    #[track_caller]
    fn wait_for_editor(&self) {
        let mark = if self.stage.host() == Host::Pi { crate::host::MODEL } else { "╰─" };
        self.wait_for_screen("the agent's editor", |screen| screen.contains(mark));
    }

    #[track_caller]
    fn wait_for_screen(&self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        let mut screen = String::new();
        let held = wait_until(self.stage.limit(), || {
            screen = self.screen();
            holds(&screen)
        });
        assert!(held, "waited in vain for {what:?}; the screen:\n{}", screen.trim_end());
        screen
    }

    fn pane(&self, format: &str) -> Result<String> {
        Ok(self.tmux(&["display-message", "-p", format])?.trim().to_owned())
    }

    fn tmux(&self, args: &[&str]) -> Result<String> {
        stdout_of(self.client()?.args(args))
    }

    /// A new session takes its PATH and folder from the client, so clients run on the stage too.
    fn client(&self) -> Result<Command> {
        let mut client = self.stage.command_for_agent(require("tmux")?.as_ref());
        client.args(["-u", "-N", "-S"]).arg(self.socket_folder.path().join("tmux"));
        Ok(client)
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        // OMP leads a process group of its own, which a hang-up alone would leave time to linger.
        if let Ok(pane) = self.pane("#{pane_dead} #{pane_pid}")
            && let Some(pid) = pane.strip_prefix("0 ")
            && let Some(pid) = pid.parse().ok().and_then(Pid::from_raw)
        {
            let _ = kill_process_group(pid, Signal::KILL);
        }
        if self.tmux(&["kill-server"]).is_ok() {
            self.server.wait(self.stage.limit());
        }
    }
}
