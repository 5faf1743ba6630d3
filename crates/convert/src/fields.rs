//! What the source's files say beside their hooks: settings, unknown fields and native bindings.

use std::path::Path;

use hookrig_engine::configuration::{Configuration, FileKind};
use hookrig_engine::handler::{COMMON_FIELDS, TYPES};
use hookrig_engine::load::MANIFEST;
use hookrig_engine::permissions::Behavior;
use hookrig_files::disk::Files;
use hookrig_files::document::{Document, Member, Node, parse_json};
use hookrig_host::bundle;
use serde_json::{Map, Value};

use super::report::{Binding, Disposition, Field, Place, Report, SourceKind};
use super::source::Source;

/// The settings that go with the hooks.
const CARRIED: [&str; 3] = ["disableAllHooks", "allowedHttpHookUrls", "httpHookAllowedEnvVars"];
const HOSTS: [&str; 2] = ["pi", "omp"];
const UNKNOWN: &str = "an unknown field, which the live bridge ignores too";

/// The JSON files that declare the source's hooks, and its manifest.
pub fn documents(source: &Source, configuration: &Configuration) -> Vec<Document> {
    let loaded = configuration.loaded.iter();
    let json = loaded.filter(|file| matches!(file.kind, FileKind::Settings | FileKind::Plugin));
    let mut paths: Vec<_> = json.map(|file| file.path.clone()).collect();
    paths.extend((source.kind == SourceKind::Plugin).then(|| source.root.join(MANIFEST)));
    paths.sort();
    paths.dedup();
    paths.iter().filter_map(|path| read(path)).collect()
}

/// A JSON file that is valid and behind no link.
pub fn read(path: &Path) -> Option<Document> {
    parse_json(path, &Files::without_links().read(path).ok()??, &mut Vec::new())
}

/// Lists every key that has no effect, and returns the settings that do.
pub fn take_settings(
    source: &Source,
    documents: &[Document],
    report: &mut Report,
) -> Map<String, Value> {
    let mut settings = Map::new();
    for document in documents {
        let mut file = File { document, root: &source.root, report };
        let is_manifest = document.path().ends_with(MANIFEST);
        for member in members(&document.root) {
            match (source.kind, member.key.as_str()) {
                (_, "hooks") => {}
                (SourceKind::Settings, "env") => file.variables(member),
                (SourceKind::Settings, "permissions") => file.permissions(member),
                (SourceKind::Settings, key) if CARRIED.contains(&key) => {
                    settings.insert(key.to_owned(), member.value.to_value());
                }
                (SourceKind::Plugin, "name") if is_manifest => {}
                (SourceKind::Plugin, "userConfig") if is_manifest => file.options(&member.value),
                _ => file.ignore(member, "only hooks are converted"),
            }
        }
        file.unknown_hook_fields();
        list_bindings(document, &source.root, report);
    }
    settings
}

/// Lists the native code for pi or OMP that a manifest declares.
pub fn list_bindings(document: &Document, root: &Path, report: &mut Report) {
    for member in members(&document.root) {
        add_binding(&member.key, Place::of(&document.locate(&member.key_span), root), report);
    }
}

/// Lists a folder that pi or OMP loads native code from, if `path` is one.
pub fn list_binding_folder(path: &Path, report: &mut Report) {
    if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_prefix('.')) {
        let name = name.trim_end_matches("-plugin").trim_end_matches("-extension");
        add_binding(name, Place::whole(path), report);
    }
}

fn add_binding(name: &str, place: Place, report: &mut Report) {
    if let Some(host) = HOSTS.into_iter().find(|host| *host == name) {
        report.bindings.push(Binding { place, host, disposition: Disposition::NotReused });
    }
}

fn members(node: &Node) -> &[Member] {
    node.members().unwrap_or_default()
}

struct File<'a> {
    document: &'a Document,
    root: &'a Path,
    report: &'a mut Report,
}

impl File<'_> {
    fn place(&self, member: &Member) -> Place {
        Place::of(&self.document.locate(&member.key_span), self.root)
    }

    fn warn(&mut self, rule: &'static str, member: &Member, message: &str, remedy: &str) {
        self.report.warn(rule, &self.place(member), message, remedy);
    }

    fn ignore(&mut self, member: &Member, reason: &'static str) {
        let (place, name) = (self.place(member), member.key.clone());
        self.report.fields.push(Field { place, name, disposition: Disposition::Ignored, reason });
    }

    fn permissions(&mut self, member: &Member) {
        self.ignore(member, "only hooks are converted");
        let lists = Behavior::ALL.into_iter().filter_map(|list| member.value.get(list.name()));
        let count = lists.flat_map(Node::one_or_many).count();
        if count > 0 {
            let message =
                format!("an extension carries no permission rules, and this file has {count}");
            let remedy =
                "Keep them in Claude Code's settings, where `hookrig install` applies them";
            self.warn("permission-rules", member, &message, remedy);
        }
    }

    fn variables(&mut self, env: &Member) {
        let (disposition, reason) = (Disposition::Excluded, "its value may be a secret");
        for variable in members(&env.value) {
            let (place, name) = (self.place(variable), format!("env.{}", variable.key));
            self.report.fields.push(Field { place, name, disposition, reason });
        }
        let names: Vec<_> = members(&env.value).iter().map(|one| one.key.as_str()).collect();
        if !names.is_empty() {
            let message =
                format!("\"env\" may hold secrets, so it is left out: {}", names.join(", "));
            let remedy =
                format!("Start OMP with those that hooks need, or add \"env\" to {}", bundle::FILE);
            self.warn("env", env, &message, &remedy);
        }
    }

    fn options(&mut self, offered: &Node) {
        for option in members(offered).iter().filter(|one| one.value.get("default").is_none()) {
            let message = format!("the option {:?} has no default, so it is unset", option.key);
            let remedy = format!("Give it a value under \"options\" in {}", bundle::FILE);
            self.warn("unset-option", option, &message, &remedy);
        }
    }

    fn unknown_hook_fields(&mut self) {
        let maps = self.document.root.get("hooks").into_iter().flat_map(Node::one_or_many);
        for group in maps.flat_map(members).flat_map(|event| event.value.one_or_many()) {
            let Some(handlers) = group.get("hooks").and_then(Node::items) else { continue };
            self.unknown_fields(group, &["matcher", "hooks"]);
            for handler in handlers {
                let kind = handler.get("type").and_then(Node::as_str);
                if let Some((_, own)) = TYPES.iter().find(|(name, _)| Some(*name) == kind) {
                    self.unknown_fields(handler, &[&COMMON_FIELDS[..], own].concat());
                }
            }
        }
    }

    fn unknown_fields(&mut self, node: &Node, known: &[&str]) {
        for member in members(node).iter().filter(|one| !known.contains(&one.key.as_str())) {
            self.ignore(member, UNKNOWN);
            let message = format!("the unknown field {:?} has no effect", member.key);
            self.warn(
                "unknown-field",
                member,
                &message,
                "Check its spelling, if it should have one",
            );
        }
    }
}
