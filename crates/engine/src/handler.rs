//! One entry of a group's `hooks` list: what to run, and how.

use std::time::Duration;

use serde_json::{Map, Value};

use hookrig_files::document::{Document, Node};
use hookrig_files::finding::{Finding, nearest};
use hookrig_rules::Rule;

/// Each handler type with its own fields.
pub const TYPES: [(&str, &[&str]); 5] = [
    ("command", &["command", "args", "shell", "async", "asyncRewake", "onFailure"]),
    ("http", &["url", "headers", "allowedEnvVars", "onFailure"]),
    ("mcp_tool", &["server", "tool", "input", "onFailure"]),
    ("prompt", &["prompt", "model", "continueOnBlock"]),
    ("agent", &["prompt", "model"]),
];
pub const COMMON_FIELDS: [&str; 5] = ["type", "if", "timeout", "statusMessage", "once"];
/// Longer timeouts are as good as none, and would overflow a deadline.
const LONGEST_TIMEOUT: f64 = 30.0 * 24.0 * 3600.0;

#[derive(Clone, Debug)]
pub struct Handler {
    pub action: Action,
    pub rule: Option<Rule>,
    pub timeout: Option<Duration>,
    pub status_message: Option<String>,
    pub once: bool,
    /// `onFailure: "block"`.
    pub fails_closed: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    Http(Http),
    McpTool(McpTool),
    Prompt(Judge),
    Agent(Judge),
}

#[derive(Clone, Debug)]
pub struct Command {
    pub text: String,
    /// With these, `text` is a program and no shell runs.
    pub args: Option<Vec<String>>,
    pub shell: Shell,
    pub timing: Timing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Sh,
    Bash,
    PowerShell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Awaited,
    Async,
    AsyncRewake,
}

#[derive(Clone, Debug)]
pub struct Http {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub allowed_variables: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct McpTool {
    pub server: String,
    pub tool: String,
    pub input: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct Judge {
    pub prompt: String,
    pub model: Option<String>,
    pub continue_on_block: bool,
}

impl Action {
    /// The handler's `type`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Command(_) => "command",
            Self::Http(_) => "http",
            Self::McpTool(_) => "mcp_tool",
            Self::Prompt(_) => "prompt",
            Self::Agent(_) => "agent",
        }
    }

    /// Every field that this type of handler reads.
    pub fn fields(&self) -> impl Iterator<Item = &'static str> + use<> {
        let kind = self.kind();
        let own = TYPES.into_iter().filter(move |(name, _)| *name == kind).flat_map(|(_, own)| own);
        COMMON_FIELDS.into_iter().chain(own.copied())
    }

    /// What it runs or calls. Two handlers with one summary, `if` rule and owner are the same.
    pub fn summary(&self) -> String {
        match self {
            Self::Command(Command { text, args: None, shell: Shell::PowerShell, .. }) => {
                format!("powershell: {text}")
            }
            Self::Command(Command { text, args: None, .. }) => text.clone(),
            Self::Command(Command { text, args: Some(args), .. }) => format!("{text} {args:?}"),
            Self::Http(Http { url, allowed_variables, .. }) if allowed_variables.is_empty() => {
                format!("POST {url}")
            }
            Self::Http(http) => {
                format!("POST {} with ${}", http.url, http.allowed_variables.join(" $"))
            }
            Self::McpTool(McpTool { server, tool, input }) => {
                format!("mcp_tool: {server} {tool} {}", Value::from(input.clone()))
            }
            Self::Prompt(judge) | Self::Agent(judge) => {
                format!("{}: {}", self.kind(), judge.prompt)
            }
        }
    }
}

impl Handler {
    pub fn parse(document: &Document, node: &Node) -> Result<Self, Finding> {
        let fields = Fields { document, node };
        if node.members().is_none() {
            let message = format!("a handler must be an object, not {}", node.describe());
            return Err(fields.fault(
                node,
                &message,
                r#"Write {"type": "command", "command": "…"}"#,
            ));
        }
        let action = fields.action()?;
        Ok(Self {
            fails_closed: fields.fails_closed(&action)?,
            action,
            rule: fields.rule()?,
            timeout: fields.optional("timeout", "a number of seconds above 0", |node| {
                let seconds = node.scalar()?.as_f64().filter(|seconds| *seconds > 0.0)?;
                Some(Duration::from_secs_f64(seconds.min(LONGEST_TIMEOUT)))
            })?,
            status_message: fields.text("statusMessage")?,
            once: fields.flag("once")?,
        })
    }

    pub fn timing(&self) -> Timing {
        match &self.action {
            Action::Command(command) => command.timing,
            _ => Timing::Awaited,
        }
    }
}

struct Fields<'a> {
    document: &'a Document,
    node: &'a Node,
}

type Checked<T> = Result<T, Finding>;

impl Fields<'_> {
    fn action(&self) -> Checked<Action> {
        Ok(match self.required("type")?.as_str() {
            "command" => Action::Command(self.command()?),
            "http" => Action::Http(self.http()?),
            "mcp_tool" => Action::McpTool(McpTool {
                server: self.required("server")?,
                tool: self.required("tool")?,
                input: self
                    .optional("input", "an object", |node| node.to_value().as_object().cloned())?
                    .unwrap_or_default(),
            }),
            "prompt" => Action::Prompt(self.judge()?),
            "agent" => Action::Agent(self.judge()?),
            other => {
                let types = TYPES.map(|(name, _)| name);
                let remedy = match nearest(other, types) {
                    Some(near) => format!("Write {near:?}"),
                    None => format!("Use one of {}", types.join(", ")),
                };
                let node = self.node.get("type").unwrap_or(self.node);
                return Err(self.fault(node, &format!("{other:?} is not a handler type"), &remedy));
            }
        })
    }

    fn command(&self) -> Checked<Command> {
        let shell =
            self.optional("shell", r#""bash" or "powershell""#, |node| match node.as_str()? {
                "bash" => Some(Shell::Bash),
                "powershell" => Some(Shell::PowerShell),
                _ => None,
            })?;
        let timing = match (self.flag("async")?, self.flag("asyncRewake")?) {
            (_, true) => Timing::AsyncRewake,
            (true, false) => Timing::Async,
            (false, false) => Timing::Awaited,
        };
        Ok(Command {
            text: self.required("command")?,
            args: self.optional("args", "a list of strings", Node::as_strings)?,
            shell: shell.unwrap_or(Shell::Sh),
            timing,
        })
    }

    fn http(&self) -> Checked<Http> {
        let headers = self.optional("headers", "an object of strings", |node| {
            let members = node.members()?.iter();
            members.map(|m| Some((m.key.clone(), m.value.as_str()?.to_owned()))).collect()
        })?;
        let allowed = self.optional("allowedEnvVars", "a list of strings", Node::as_strings)?;
        self.optional("url", "an http:// or https:// address", |node| {
            node.as_str().filter(|url| url.starts_with("http://") || url.starts_with("https://"))
        })?;
        Ok(Http {
            url: self.required("url")?,
            headers: headers.unwrap_or_default(),
            allowed_variables: allowed.unwrap_or_default(),
        })
    }

    fn judge(&self) -> Checked<Judge> {
        Ok(Judge {
            prompt: self.required("prompt")?,
            model: self.text("model")?,
            continue_on_block: self.flag("continueOnBlock")?,
        })
    }

    fn fails_closed(&self, action: &Action) -> Checked<bool> {
        if !action.fields().any(|field| field == "onFailure") {
            return Ok(false);
        }
        let choice = self.optional("onFailure", r#""block" or "continue""#, |node| {
            node.as_str().filter(|text| matches!(*text, "block" | "continue"))
        })?;
        Ok(choice == Some("block"))
    }

    fn rule(&self) -> Checked<Option<Rule>> {
        let Some(text) = self.text("if")?.filter(|text| !text.is_empty()) else { return Ok(None) };
        Rule::parse(&text).map(Some).map_err(|why| {
            Finding::error(
                "invalid-if-rule",
                self.document.locate(self.node.span_of("if")),
                format!("the rule {text:?} never fires: {why}"),
                "Write one rule for one tool, such as Bash(git push *), and a handler for each rule",
            )
        })
    }

    fn required(&self, name: &str) -> Checked<String> {
        let text = self.text(name)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| {
            let remedy = match name {
                "type" => r#"Add "type": "command""#.to_owned(),
                _ => format!("Add {name:?}"),
            };
            self.fault(self.node, &format!("this handler has no {name:?}"), &remedy)
        })
    }

    fn text(&self, name: &str) -> Checked<Option<String>> {
        self.optional(name, "a string", |node| node.as_str().map(str::to_owned))
    }

    fn flag(&self, name: &str) -> Checked<bool> {
        Ok(self.optional(name, "true or false", Node::as_bool)?.unwrap_or(false))
    }

    fn optional<'n, T>(
        &'n self,
        name: &str,
        wanted: &str,
        read: impl Fn(&'n Node) -> Option<T>,
    ) -> Checked<Option<T>> {
        let Some(node) = self.node.get(name) else { return Ok(None) };
        read(node).map(Some).ok_or_else(|| {
            let found = node.scalar().map_or_else(|| node.describe().to_owned(), Value::to_string);
            self.fault(node, &format!("{name:?} cannot be {found}"), &format!("Make it {wanted}"))
        })
    }

    fn fault(&self, node: &Node, message: &str, remedy: &str) -> Finding {
        let message = format!("{message}, so the handler is skipped");
        Finding::error("invalid-handler", self.document.locate(&node.span), message, remedy)
    }
}
