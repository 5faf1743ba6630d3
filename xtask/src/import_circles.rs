//! A test that no sibling modules import each other in a circle, in any crate of the workspace.
//!
//! What a module's children import counts as its own import. A module may use its parent and its
//! children, and test modules may use anything.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, Macro, UseTree};

use crate::workspace;

/// The segments of a path. Those of a module start below the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path in its code and its `use` items, as written.
    paths: Vec<Segments>,
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    defined: BTreeSet<String>,
}

/// Collects the modules of one crate.
struct Reader<'a> {
    /// The folder of the crate's root file.
    folder: &'a Path,
    current: Segments,
    modules: BTreeMap<Segments, Module>,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn read_source(&mut self, source: &str) {
        self.visit_file(&syn::parse_file(source).expect("the source is valid Rust"));
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree) {
        let joined = |ident: &syn::Ident| [prefix, &[ident.to_string()]].concat();
        let (path, name) = match tree {
            UseTree::Path(it) => return self.read_use(&joined(&it.ident), &it.tree),
            UseTree::Group(it) => return it.items.iter().for_each(|it| self.read_use(prefix, it)),
            UseTree::Glob(_) => (prefix.to_vec(), None),
            UseTree::Name(it) if it.ident == "self" => (prefix.to_vec(), prefix.last().cloned()),
            UseTree::Name(it) => (joined(&it.ident), Some(it.ident.to_string())),
            UseTree::Rename(it) => (joined(&it.ident), Some(it.rename.to_string())),
        };
        let module = self.module();
        module.paths.push(path.clone());
        if let Some(name) = name {
            module.imports.insert(name, path);
        } else {
            module.globs.push(path);
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(it) => Some(&it.ident),
            Item::Enum(it) => Some(&it.ident),
            Item::Fn(it) => Some(&it.sig.ident),
            Item::Static(it) => Some(&it.ident),
            Item::Struct(it) => Some(&it.ident),
            Item::Trait(it) => Some(&it.ident),
            Item::Type(it) => Some(&it.ident),
            _ => None,
        };
        self.module().defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.attrs.iter().any(is_for_tests) {
            return;
        }
        self.current.push(item.ident.to_string());
        self.modules.entry(self.current.clone()).or_default();
        if item.content.is_some() {
            visit::visit_item_mod(self, item);
        } else {
            let path = self.folder.join(self.current.join("/"));
            let source = fs::read_to_string(path.with_extension("rs"))
                .or_else(|_| fs::read_to_string(path.join("mod.rs")));
            self.read_source(&source.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.read_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a variable, or has come by a `use`.
        if path.segments.len() > 1 {
            let segments = path.segments.iter().map(|segment| segment.ident.to_string());
            self.module().paths.push(segments.collect());
        }
        visit::visit_path(self, path);
    }

    /// A macro's arguments have no syntax tree, so its paths are found in their text.
    fn visit_macro(&mut self, call: &Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        for path in words.filter(|word| word.contains("::")) {
            self.module().paths.push(path.split("::").map(str::to_owned).collect());
        }
        visit::visit_macro(self, call);
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.meta.require_list().is_ok_and(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        list.path.is_ident("cfg") && (condition == "test" || condition.starts_with("all(test,"))
    })
}

/// Follows a path that stands in `start`, through any re-exports, until it leaves the ancestors of
/// `user`. Gives the module that it enters there, or nothing if it names no other module's item.
fn follow(
    modules: &BTreeMap<Segments, Module>,
    user: &[String],
    start: &[String],
    path: &[String],
) -> Option<Segments> {
    let mut at = start.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            _ if modules.contains_key(&child) && user.starts_with(&child) => at = child,
            _ if modules.contains_key(&child) => return Some(child),
            _ => {
                let Module { imports, globs, .. } = &modules[&at];
                // In `use anyhow::anyhow`, the first name is a crate's.
                if let Some(import) = imports.get(name).filter(|import| import[0] != *name) {
                    return follow(modules, user, &at, &[import, &path[index + 1..]].concat());
                }
                let source = globs.iter().find(|glob| {
                    let below = glob.strip_prefix(&["self".to_owned()]).unwrap_or(glob);
                    modules.get(&[&at, below].concat()).is_some_and(|it| it.defined.contains(name))
                });
                return follow(modules, user, &at, source?);
            }
        }
    }
    None
}

/// For each module, the siblings that it imports, each with the first import that shows it.
type Graph = BTreeMap<Segments, BTreeMap<Segments, String>>;

fn graph_of(modules: &BTreeMap<Segments, Module>) -> Graph {
    let mut graph = Graph::new();
    for (user, module) in modules {
        for path in &module.paths {
            let Some(used) = follow(modules, user, user, path) else { continue };
            // A child of the user has no sibling among the user's ancestors.
            let Some(sibling) = user.get(..used.len()) else { continue };
            let import = format!("{} uses {}", user.join("::"), path.join("::"));
            graph.entry(sibling.to_vec()).or_default().entry(used).or_insert(import);
        }
    }
    graph
}

/// The imports of the shortest circle whose first module, by name, is `first`.
fn circle_from(graph: &Graph, first: &Segments) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([(first, Vec::new())]);
    while let Some((module, way)) = queue.pop_front() {
        for (next, import) in graph.get(module).into_iter().flatten() {
            let way = [&way[..], &[import.as_str()]].concat();
            if next == first {
                return Some(way.join(", "));
            }
            if next > first && seen.insert(next) {
                queue.push_back((next, way));
            }
        }
    }
    None
}

/// The circles of the crate whose root file has this source and lies in this folder.
fn circles(folder: &Path, source: &str) -> Vec<String> {
    let mut reader = Reader { folder, current: Vec::new(), modules: BTreeMap::new() };
    reader.read_source(source);
    let graph = graph_of(&reader.modules);
    graph.keys().filter_map(|first| circle_from(&graph, first)).collect()
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let targets = workspace::targets().unwrap();
    let products = targets.iter().filter(|it| it["kind"][0] == "lib" || it["kind"][0] == "bin");
    let roots: Vec<_> = products.filter_map(|it| it["src_path"].as_str()).map(Path::new).collect();
    assert!(roots.iter().any(|root| root.ends_with("crates/engine/src/lib.rs")), "{roots:?}");
    let mut found = Vec::new();
    for root in &roots {
        let circles = circles(root.parent().unwrap(), &fs::read_to_string(root).unwrap());
        found.extend(circles.iter().map(|circle| format!("{}: {circle}", root.display())));
    }
    assert!(found.is_empty(), "modules import each other in a circle:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_named_however_its_imports_are_spelt() {
    // Each source is completed by a module `b` that uses `crate::a::A`.
    for (source, closing_imports) in [
        ("mod a { use crate::b::B; }", Some("a uses crate::b::B")),
        ("mod a { use super::{b::{self as other}}; }", Some("a uses super::b::self")),
        ("mod a { use crate::b::*; }", Some("a uses crate::b")),
        ("mod a { fn f() -> Vec<crate::b::B> {} }", Some("a uses crate::b::B")),
        ("mod a { fn f() { json!({\"x\": crate::b::B}); } }", Some("a uses crate::b::B")),
        ("mod a { mod inner { use crate::b::B; } }", Some("a::inner uses crate::b::B")),
        ("pub use b::B as C; mod a { use crate::C; }", Some("a uses crate::C")),
        ("pub use self::b::*; mod a { use crate::B; }", Some("a uses crate::B")),
        (
            "mod a { use crate::c::C; } mod c { use crate::b::B; }",
            Some("a uses crate::c::C, c uses crate::b::B"),
        ),
        ("mod a { use anyhow::anyhow; use other::b::B; }", None),
        ("pub use b::*; struct Root; mod a { use crate::Root; }", None),
        ("mod a { use self::b::B; mod b { use super::A; } }", None),
        ("mod a { #[cfg(test)] mod tests { use crate::b::B; } }", None),
    ] {
        let whole = format!("{source} mod b {{ use crate::a::A; pub struct B; }}");
        let wanted = closing_imports.map(|imports| format!("{imports}, b uses crate::a::A"));
        assert_eq!(circles(Path::new(""), &whole), wanted.as_slice(), "{source}");
    }
    let nested = "mod up { mod a { use super::b::B; } mod b { use crate::up::a::A; } }";
    let wanted = "up::a uses super::b::B, up::b uses crate::up::a::A";
    assert_eq!(circles(Path::new(""), nested), [wanted]);
}
