//! TodoWrite. OMP's `todo` takes one operation, and Claude's the whole list.

use serde_json::{Value, json};

use super::{Input, View, object};
use crate::wire::{Call, Todo};

pub fn view(call: &Call) -> View {
    let todos = call.todos.as_ref().map(|change| list(&change.after));
    View::new("TodoWrite", &call.input, json!({"todos": todos.unwrap_or_default()}))
}

/// Only `init` sets a whole list, and it cannot mark tasks as done.
pub fn rewrite(own: &Input, view: &View, updated: &Input) -> Result<Input, String> {
    if updated.get("todos") == view.input.get("todos") {
        return Ok(own.clone());
    }
    let todos = updated.get("todos").and_then(Value::as_array).ok_or("it lacks \"todos\"")?;
    let open = todos.iter().filter(|todo| todo["status"] != "completed");
    let items: Vec<_> = open.filter_map(|todo| todo["content"].as_str()).collect();
    Ok(object(if todos.is_empty() {
        json!({"op": "rm"})
    } else if items.is_empty() {
        json!({"op": "done"})
    } else {
        json!({"op": "init", "items": items})
    }))
}

pub fn response(call: &Call) -> Value {
    let lists = call.todos.as_ref().map(|change| (list(&change.before), list(&change.after)));
    let (old, new) = lists.unwrap_or_default();
    json!({"oldTodos": old, "newTodos": new})
}

fn list(todos: &[Todo]) -> Vec<Value> {
    let kept = todos.iter().filter(|todo| todo.status != "abandoned");
    kept.map(|todo| {
        let status = if todo.status == "blocked" { "pending" } else { &todo.status };
        json!({"content": todo.content, "status": status, "activeForm": todo.content})
    })
    .collect()
}
