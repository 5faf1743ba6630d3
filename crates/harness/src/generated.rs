//! Keeps the repository's generated text the same as the code that it describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

/// Fails unless a file is what `generate` makes of it. With `UPDATE_GENERATED`, makes it so.
pub fn assert_current(path: &str, generate: impl FnOnce(&str) -> String) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    let found = fs::read_to_string(&file).unwrap_or_default();
    let wanted = generate(&found);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        return fs::write(&file, wanted).unwrap();
    }
    assert!(
        found == wanted,
        "{path} is out of date; run: UPDATE_GENERATED=1 cargo test --workspace current"
    );
}

/// A table in Markdown.
pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let opening = [head.map(str::to_owned), [(); N].map(|()| "---".to_owned())];
    let lines: Vec<_> =
        opening.into_iter().chain(rows).map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.concat()
}

/// The page, with `text` between the marks of its generated part `name`.
pub fn fill(page: &str, name: &str, text: &str) -> String {
    let (start, end) = (format!("<!-- generated: {name} -->\n"), "<!-- end -->");
    let (before, rest) = page.split_once(&start).expect("the page has that part");
    format!("{before}{start}{text}{end}{}", rest.split_once(end).expect("the part ends").1)
}

/// Fails unless a file of the extension holds these declarations, which come from `source`.
pub fn assert_declares(file: &str, source: &str, declarations: &str) {
    let text = format!(
        "// Generated from {source}. To update: UPDATE_GENERATED=1 cargo test --workspace --lib\n\n{declarations}"
    );
    assert_current(file, |_| text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect());
}

/// The TypeScript declarations of the types in the tuple `Roots`, and of all types that they use.
pub fn declarations<Roots: TS + 'static>() -> String {
    struct Found(BTreeMap<String, String>);
    impl TypeVisitor for Found {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            // Built-in types such as `String` have no file, and need no declaration.
            if T::output_path().is_some() {
                let (name, text) = (T::ident(&Config::new()), T::decl(&Config::new()));
                if self.0.insert(name, format!("export {text}\n")).is_none() {
                    T::visit_dependencies(self);
                }
            }
        }
    }
    let mut found = Found(BTreeMap::new());
    Roots::visit_generics(&mut found);
    found.0.into_values().collect::<Vec<_>>().join("\n")
}
