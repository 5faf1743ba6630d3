//! A UserPromptSubmit hook: when the prompt has the word "tldr", it tells the model to be brief.
//! Bad input, an error or a panic exits with 0, and the prompt is sent.

use hookrig_protocol::{Answer, Input, events::UserPromptSubmit};

const CONTEXT: &str = "The user wants the short version: answer in three sentences or fewer.";

fn main() {
    hookrig_protocol::run(|input: Input<UserPromptSubmit>| {
        let mut words = input.prompt.split(|character: char| !character.is_alphanumeric());
        if words.any(|word| word.eq_ignore_ascii_case("tldr")) {
            Ok(Answer::context(CONTEXT))
        } else {
            Ok(Answer::none())
        }
    })
}
