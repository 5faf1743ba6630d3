//! The files that `tts` writes, and that `generate_image` sends to a provider.

use serde_json::{Value, json};

use super::{CallContext, Input, View, list, paths, text};

pub fn views(input: &Input, context: CallContext<'_>) -> Vec<View> {
    let view = |name: &str, path: &str, content: Option<&str>| {
        let claude = json!({"file_path": paths::resolve(path, context), "content": content});
        View::new(name, input, claude)
    };
    let output = input.get("output_path").and_then(Value::as_str);
    let images = list(input, "input").iter();
    let reads = images.filter_map(|image| Some(view("Read", image["path"].as_str()?, None)));
    reads.chain(output.map(|path| view("Write", path, Some(text(input, "text"))))).collect()
}
