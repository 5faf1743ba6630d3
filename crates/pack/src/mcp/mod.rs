//! The MCP server `t`, through which the model reads and changes what the hooks use.

mod memory;
mod modes;
mod wiki;

use anyhow::{Context, Result, bail, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::feature::Switches;
use crate::state::mode::Mode;
use crate::{Project, plugin};

const MAX_ARGUMENT_CHARS: usize = 4000;

/// Serves on stdin and stdout until the client leaves.
pub fn serve(project: Project) -> Result<()> {
    let is_on = Switches::read(&project.machine).disabled_by.is_none();
    let all = [modes::TOOLS, memory::TOOLS, wiki::TOOLS].into_iter().flatten();
    let tools = if is_on { all.collect() } else { Vec::new() };
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        Server { project, tools }.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    })
}

/// Every schema is sent with every request to the model, so each is written small by hand.
struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    run: fn(&Project, &Arguments) -> Result<String>,
}

/// A name, which ends in `?` if it is optional, and a type.
type Parameter = (&'static str, Kind);

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Texts,
    Numbers,
    Mode,
}

impl Tool {
    fn describe(&self) -> rmcp::model::Tool {
        let property = |&(name, kind): &Parameter| {
            let schema = match kind {
                Kind::Text => json!({"type": "string"}),
                Kind::Texts => json!({"type": "array", "items": {"type": "string"}}),
                Kind::Numbers => json!({"type": "array", "items": {"type": "integer"}}),
                Kind::Mode => json!({"type": "string", "enum": Mode::ALL.map(Mode::name)}),
            };
            (name.trim_end_matches('?').to_owned(), schema)
        };
        let properties: Map<_, _> = self.parameters.iter().map(property).collect();
        let mut schema = rmcp::model::object(json!({"type": "object", "properties": properties}));
        let names = self.parameters.iter().map(|(name, _)| *name);
        let required: Vec<_> = names.filter(|name| !name.ends_with('?')).collect();
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        rmcp::model::Tool::new(self.name, self.description, schema)
    }

    fn call(&self, project: &Project, mut arguments: Map<String, Value>) -> Result<String> {
        let names: Vec<_> =
            self.parameters.iter().map(|(name, _)| name.trim_end_matches('?')).collect();
        let added_by_agent = project.machine.agents.added_arguments;
        // Some models send null for "not given".
        arguments
            .retain(|name, value| !added_by_agent.contains(&name.as_str()) && !value.is_null());
        if let Some(unknown) = arguments.keys().find(|key| !names.contains(&key.as_str())) {
            bail!("{} has no parameter {unknown:?}; it takes: {}", self.name, names.join(", "));
        }
        (self.run)(project, &Arguments { tool: self.name, values: arguments })
    }
}

struct Arguments {
    tool: &'static str,
    values: Map<String, Value>,
}

impl Arguments {
    fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        serde_json::from_value(self.values.get(name).cloned().unwrap_or_default())
            .with_context(|| format!("bad {name:?}"))
    }

    fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.optional(name)?.with_context(|| format!("{name:?} is missing"))
    }

    /// Text that is to be stored. Too much is refused, since cutting it would lose some unseen.
    fn note(&self, name: &str) -> Result<String> {
        let text: String = self.required(name)?;
        ensure!(!text.trim().is_empty(), "{name:?} is empty");
        ensure!(
            text.chars().count() <= MAX_ARGUMENT_CHARS,
            "{name:?} is longer than {MAX_ARGUMENT_CHARS} characters; use the wiki"
        );
        Ok(text)
    }
}

struct Server {
    project: Project,
    tools: Vec<&'static Tool>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(plugin::NAME, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|tool| tool.describe()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.name == request.name) else {
            let message = format!("there is no tool {:?}", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let result = match tool.call(&self.project, request.arguments.unwrap_or_default()) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(result.into())
    }
}

fn or_else(text: String, when_empty: &str) -> String {
    if text.is_empty() { when_empty.to_owned() } else { text }
}
