//! A hook's answer, limited by its type to what the event accepts.

use std::fmt;
use std::marker::PhantomData;

use serde_json::Value;

use crate::capability::{
    AnswersServer, Blockable, DecidesPermission, SetsTitle, TakesContext, WatchesPaths,
};
use crate::wire::{Action, Behavior, Block, Permission, Reply, Specific, Verdict};
use crate::{Payload, events};

/// What a hook says to the event `E`.
///
/// A constructor makes the one decision, and the `with_` methods add to it:
///
/// ```
/// # use hookrig_protocol::{Answer, events::*};
/// let answer = Answer::<Stop>::block("The tests still fail.").with_message("Going on.");
/// assert_eq!(
///     answer.to_string(),
///     r#"{"systemMessage":"Going on.","decision":"block","reason":"The tests still fail."}"#,
/// );
/// ```
///
/// An answer that its event would ignore does not compile. A tool that has run cannot be denied:
///
/// ```compile_fail,E0599
/// # use hookrig_protocol::{Answer, events::*};
/// Answer::<PostToolUse>::deny("Too late.");
/// ```
///
/// Nobody reads context when the session ends:
///
/// ```compile_fail,E0599
/// # use hookrig_protocol::{Answer, events::*};
/// Answer::<SessionEnd>::none().with_context("Goodbye.");
/// ```
///
/// A session's start cannot be blocked:
///
/// ```compile_fail,E0599
/// # use hookrig_protocol::{Answer, events::*};
/// Answer::<SessionStart>::block("Not today.");
/// ```
///
/// And one event's answer is not another's:
///
/// ```compile_fail,E0308
/// # use hookrig_protocol::{Answer, Hook, Input, events::*};
/// Hook::new().on(|_: Input<Stop>| Ok(Answer::<PreToolUse>::allow()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Answer<E> {
    json: Reply,
    /// Takes the place of the JSON, for the few answers that JSON cannot give.
    plain: Option<Printed>,
    event: PhantomData<fn() -> E>,
}

/// What the process gives the agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Printed {
    /// Text on stdout, and exit code 0.
    Stdout(String),
    /// A reason on stderr, and exit code 2.
    Refusal(String),
}

pub(crate) const NOTHING: &str = r#"{"continue":true,"suppressOutput":true}"#;

impl<E: Payload> Answer<E> {
    /// Says nothing, and lets the agent go on.
    pub fn none() -> Self {
        Self { json: Reply::default(), plain: None, event: PhantomData }
    }

    /// Stops the agent altogether. From PreToolUse, the call itself still runs.
    pub fn halt(reason: impl Into<String>) -> Self {
        let mut answer = Self::none();
        answer.json.r#continue = Some(false);
        answer.json.stop_reason = Some(reason.into());
        answer
    }

    /// Shows the user a notice, which the model does not read.
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        self.json.system_message = Some(message.into());
        self
    }

    /// Has the agent write an escape sequence, such as a bell, to the terminal.
    pub fn with_terminal_sequence(mut self, sequence: impl Into<String>) -> Self {
        self.json.terminal_sequence = Some(sequence.into());
        self
    }

    fn specific(mut self, change: impl FnOnce(&mut Specific)) -> Self {
        let specific = self.json.hook_specific_output.get_or_insert_default();
        specific.hook_event_name = Some(E::EVENT.name());
        change(specific);
        self
    }

    fn plain(printed: Printed) -> Self {
        Self { plain: Some(printed), ..Self::none() }
    }
}

impl<E> Answer<E> {
    pub(crate) fn printed(&self) -> Printed {
        match &self.plain {
            Some(printed) => printed.clone(),
            None if self.json == Reply::default() => Printed::Stdout(NOTHING.to_owned()),
            None => Printed::Stdout(
                serde_json::to_string(&self.json).expect("every key of an answer is a string"),
            ),
        }
    }
}

impl<E: Payload> Default for Answer<E> {
    fn default() -> Self {
        Self::none()
    }
}

/// The text that the hook prints.
impl<E> fmt::Display for Answer<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Printed::Stdout(text) | Printed::Refusal(text)) = self.printed();
        formatter.write_str(&text)
    }
}

impl<E: TakesContext> Answer<E> {
    /// Gives the model `text` to read. On Stop and SubagentStop, this keeps the agent working.
    pub fn context(text: impl Into<String>) -> Self {
        Self::none().with_context(text)
    }

    /// Adds a paragraph for the model to read. Empty text adds nothing.
    pub fn with_context(self, text: impl Into<String>) -> Self {
        let text = text.into();
        if text.is_empty() {
            return self;
        }
        self.specific(|specific| match &mut specific.additional_context {
            Some(context) => context.extend(["\n\n", &text]),
            none => *none = Some(text),
        })
    }
}

impl<E: Blockable> Answer<E> {
    /// Refuses what was about to happen. On Stop the agent works on, and after a tool the model
    /// reads `reason` beside the result.
    pub fn block(reason: impl Into<String>) -> Self {
        let mut answer = Self::none();
        answer.json.decision = Some(Block::Block);
        answer.json.reason = Some(reason.into());
        answer
    }
}

impl<E: DecidesPermission> Answer<E> {
    /// Lets the action go ahead without asking the user. The user's deny rules still hold.
    pub fn allow() -> Self {
        Self::permission(Permission::Allow, None)
    }

    /// Refuses the action. The model reads `reason`.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self::permission(Permission::Deny, Some(reason.into()))
    }

    /// Asks the user. With nobody to ask, this refuses.
    pub fn ask(reason: impl Into<String>) -> Self {
        Self::permission(Permission::Ask, Some(reason.into()))
    }

    fn permission(decision: Permission, reason: Option<String>) -> Self {
        Self::none().specific(|specific| {
            specific.permission_decision = Some(decision);
            specific.permission_decision_reason = reason;
        })
    }
}

impl<E: SetsTitle> Answer<E> {
    /// Names the session.
    pub fn with_title(self, title: impl Into<String>) -> Self {
        self.specific(|specific| specific.session_title = Some(title.into()))
    }
}

impl<E: WatchesPaths> Answer<E> {
    /// Sets the absolute paths whose changes fire FileChanged.
    pub fn with_watched_paths(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.specific(|specific| {
            specific.watch_paths = Some(paths.into_iter().map(Into::into).collect());
        })
    }
}

impl<E: AnswersServer> Answer<E> {
    /// Submits the server's form with these values.
    pub fn accept(content: Value) -> Self {
        Self::action(Action::Accept).specific(|specific| specific.content = Some(content))
    }

    /// Declines the server's request.
    pub fn decline() -> Self {
        Self::action(Action::Decline)
    }

    /// Dismisses the server's request without a choice.
    pub fn cancel() -> Self {
        Self::action(Action::Cancel)
    }

    fn action(action: Action) -> Self {
        Self::none().specific(|specific| specific.action = Some(action))
    }
}

impl Answer<events::SessionStart> {
    /// Starts the session with this prompt.
    pub fn with_first_prompt(self, prompt: impl Into<String>) -> Self {
        self.specific(|specific| specific.initial_user_message = Some(prompt.into()))
    }

    /// Has the agent look for skills again, since the hook added some.
    pub fn with_skills_reloaded(self) -> Self {
        self.specific(|specific| specific.reload_skills = Some(true))
    }
}

impl Answer<events::UserPromptSubmit> {
    /// Leaves a blocked prompt out of the notice that the user sees.
    pub fn with_prompt_hidden(self) -> Self {
        self.specific(|specific| specific.suppress_original_prompt = Some(true))
    }
}

impl Answer<events::PreToolUse> {
    /// Ends a headless run before the call, which runs when the session is resumed.
    pub fn defer() -> Self {
        Self::permission(Permission::Defer, None)
    }

    /// Replaces the whole of the tool's input.
    pub fn with_input(self, input: Value) -> Self {
        self.specific(|specific| specific.updated_input = Some(input))
    }
}

impl Answer<events::PermissionRequest> {
    /// Approves the call in the user's place.
    pub fn approve() -> Self {
        Self::verdict(Behavior::Allow, Verdict::default())
    }

    /// Approves the call, with another input if one is given, and saves permission rules such as
    /// those of `permission_suggestions`.
    pub fn approve_with(input: Option<Value>, rules: Vec<Value>) -> Self {
        let updated_permissions = (!rules.is_empty()).then_some(rules);
        Self::verdict(
            Behavior::Allow,
            Verdict { updated_input: input, updated_permissions, ..Verdict::default() },
        )
    }

    /// Refuses the call in the user's place. The model reads `message`.
    pub fn refuse(message: impl Into<String>) -> Self {
        Self::verdict(
            Behavior::Deny,
            Verdict { message: Some(message.into()), ..Verdict::default() },
        )
    }

    /// Refuses the call and ends the turn.
    pub fn refuse_and_interrupt(message: impl Into<String>) -> Self {
        let message = Some(message.into());
        Self::verdict(
            Behavior::Deny,
            Verdict { message, interrupt: Some(true), ..Verdict::default() },
        )
    }

    fn verdict(behavior: Behavior, rest: Verdict) -> Self {
        let verdict = Verdict { behavior: Some(behavior), ..rest };
        Self::none().specific(|specific| specific.decision = Some(verdict))
    }
}

impl Answer<events::PermissionDenied> {
    /// Tells the model that it may try the call again.
    pub fn retry() -> Self {
        Self::none().specific(|specific| specific.retry = Some(true))
    }
}

impl Answer<events::PostToolUse> {
    /// Replaces what the model reads. For a built-in tool it needs the shape of `tool_response`.
    pub fn with_output(self, output: Value) -> Self {
        self.specific(|specific| specific.updated_tool_output = Some(output))
    }

    /// Gives `text` to the classifier that judges permissions in auto mode.
    pub fn with_classifier_context(self, text: impl Into<String>) -> Self {
        self.specific(|specific| specific.classifier_context = Some(text.into()))
    }
}

impl Answer<events::TaskCompleted> {
    /// Keeps the task open, by exit code 2. Nothing can be added to this answer.
    pub fn keep_open(reason: impl Into<String>) -> Self {
        Self::plain(Printed::Refusal(reason.into()))
    }
}

impl Answer<events::TeammateIdle> {
    /// Keeps the teammate working, by exit code 2. Nothing can be added to this answer.
    pub fn keep_working(reason: impl Into<String>) -> Self {
        Self::plain(Printed::Refusal(reason.into()))
    }
}

impl Answer<events::PreCompact> {
    /// Instructs the summariser, as plain text. Nothing can be added to this answer.
    pub fn instruct(instructions: impl Into<String>) -> Self {
        Self::plain(Printed::Stdout(instructions.into()))
    }
}

impl Answer<events::MessageDisplay> {
    /// Shows `text` in place of this part of the answer.
    pub fn display(text: impl Into<String>) -> Self {
        Self::none().specific(|specific| specific.display_content = Some(text.into()))
    }
}

impl Answer<events::WorktreeCreate> {
    /// Names the folder that the hook made, as plain text. Nothing can be added to this answer.
    pub fn created(path: impl Into<String>) -> Self {
        Self::plain(Printed::Stdout(path.into()))
    }
}
