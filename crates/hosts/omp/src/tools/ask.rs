//! AskUserQuestion.

use serde_json::{Value, json};

use super::{Input, View, items, list, object, with_own};
use hookrig_host::wire::ToolResult;

pub fn view(input: &Input) -> View {
    let question = |own: &Value| {
        let option = |own: &Value| json!({"label": own["label"], "description": own["description"].as_str().unwrap_or_default()});
        let claude = json!({
            "question": own["question"],
            "header": own.get("header").unwrap_or(&own["id"]),
            "options": items(&own["options"]).iter().map(option).collect::<Vec<_>>(),
            "multiSelect": own["multi"] == true,
        });
        View::new("", &object(own.clone()), claude).input
    };
    View::new(
        "AskUserQuestion",
        input,
        json!({"questions": list(input, "questions").iter().map(question).collect::<Vec<_>>()}),
    )
}

pub fn rewrite(updated: &Input) -> Result<Input, String> {
    if let Some(answers) = updated.get("answers") {
        return Err(format!(
            "it answers for the user, so the questions are not put. The answers: {answers}"
        ));
    }
    let question = |(index, claude): (usize, &Value)| {
        let id = claude["id"].as_str().map_or_else(|| format!("q{}", index + 1), str::to_owned);
        let new = json!({"id": id, "multi": claude["multiSelect"]});
        with_own(new, &object(claude.clone()), &["question", "header", "options", "recommended"])
    };
    match list(updated, "questions") {
        [] => Err("it lacks \"questions\"".to_owned()),
        all => Ok(object(
            json!({"questions": all.iter().enumerate().map(question).collect::<Vec<_>>()}),
        )),
    }
}

pub fn response(view: &View, result: &ToolResult) -> Value {
    let details = &result.details;
    let replies =
        details["results"].as_array().map_or(std::slice::from_ref(details), Vec::as_slice);
    let answer = |reply: &Value| {
        let chosen = items(&reply["selectedOptions"]).iter().chain([&reply["customInput"]]);
        let chosen: Vec<_> = chosen.filter_map(Value::as_str).collect();
        Some((reply["question"].as_str()?.to_owned(), chosen.join(", ").into()))
    };
    json!({"questions": view.input["questions"], "answers": replies.iter().filter_map(answer).collect::<Input>()})
}
