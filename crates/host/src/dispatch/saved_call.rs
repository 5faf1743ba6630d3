//! Which calls a judgement covers.
//!
//! A call's id is not enough to know it again: the model's provider chooses ids, and another
//! extension may change the input after hooks have judged it.

use std::collections::BTreeMap;

use hookrig_files::text::sha256;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tools::Tools;
use crate::wire::Call;

/// What the extension keeps for a call from its judgement to its result, and cannot read.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SavedCall {
    /// The host's own notes for describing the result, if hooks want it.
    pub before: Option<Value>,
    /// The call as it was judged, where that will be needed.
    pub judged: Option<Fingerprint>,
    /// A hook, or the user at a hook's request, has said yes to it.
    pub approved: bool,
    /// Read rules may take files out of its result.
    pub is_filtered: bool,
}

impl SavedCall {
    pub fn read(saved: Value) -> Self {
        serde_json::from_value(saved).unwrap_or_default()
    }

    pub fn approves(&self, call: &Call, tools: &dyn Tools) -> bool {
        self.approved && self.judged == Some(Fingerprint::of(call, tools))
    }

    /// Whether this is the call that was judged, apart from the defaults that the host has added.
    pub fn has_judged(&self, call: &Call, tools: &dyn Tools) -> bool {
        self.judged.as_ref().is_some_and(|judged| {
            let Fingerprint { tool, fields } = Fingerprint::of(call, tools);
            judged.tool == tool
                && judged.fields.iter().all(|(name, hash)| fields.get(name) == Some(hash))
        })
    }
}

/// A call's tool, and a hash of each field that bears on what it does.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    tool: String,
    fields: BTreeMap<String, String>,
}

impl Fingerprint {
    pub fn of(call: &Call, tools: &dyn Tools) -> Self {
        let hash = |(name, value): (&String, &Value)| {
            // A string may be a whole file, and is not copied. The prefix tells "1" from 1.
            if let Value::String(text) = value {
                return (name.clone(), format!("text {}", sha256(text)));
            }
            let mut value = value.clone();
            value.sort_all_objects();
            (name.clone(), sha256(value.to_string()))
        };
        let fields = call.input.iter().filter(|(name, _)| !tools.is_incidental(call, name));
        Self { tool: call.name.clone(), fields: fields.map(hash).collect() }
    }
}
