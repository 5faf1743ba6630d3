//! The engine's end of the wire: what it sends, and the host requests that it waits on.

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use hookrig_engine::cancel::{Cancel, Interrupted};
use hookrig_engine::lock;
use hookrig_files::text::printable;
use serde::Deserialize;
use serde_json::Value;

use crate::wire::{Effects, HostRequest, ToExtension, UserNotice};

type Answer = Result<Value, String>;

pub struct Connection {
    output: Mutex<BufWriter<Box<dyn Write + Send>>>,
    /// `None` once the extension is gone.
    waiting: Mutex<Option<HashMap<u32, Sender<Option<Answer>>>>>,
    last_id: AtomicU32,
}

impl Connection {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        let waiting = Mutex::new(Some(HashMap::new()));
        let output: Box<dyn Write + Send> = Box::new(output);
        Self { output: Mutex::new(BufWriter::new(output)), waiting, last_id: AtomicU32::new(0) }
    }

    pub fn send(&self, message: &ToExtension) {
        self.send_buffered(message);
        self.flush();
    }

    pub fn flush(&self) {
        let _ = lock(&self.output).flush();
    }

    /// Each write wakes the agent, which may then take the processor from the thread with its answer.
    pub fn send_buffered(&self, message: &ToExtension) {
        let mut line = serde_json::to_vec(message).unwrap_or_else(|error| {
            // A path that is not Unicode. The request must still get an answer.
            let id = if let ToExtension::Reply { id, .. } = message { *id } else { 0 };
            serde_json::to_vec(&ToExtension::Failure { id, message: error.to_string() })
                .unwrap_or_default()
        });
        line.push(b'\n');
        // Hooks may be finishing after the agent has gone.
        let _ = lock(&self.output).write_all(&line);
    }

    /// Tells every session of something that has just gone wrong.
    pub fn warn(&self, texts: impl IntoIterator<Item = String>) {
        let notices: Vec<_> = texts.into_iter().map(|text| UserNotice::warning(&text)).collect();
        if !notices.is_empty() {
            self.send(&ToExtension::Late {
                session: None,
                effects: Effects { notices, ..Effects::default() },
            });
        }
    }

    /// Says all that is wrong in a folder now, or without one, in every folder.
    pub fn set_warnings(&self, workspace: Option<&Path>, texts: &[String]) {
        self.send(&ToExtension::Warnings {
            workspace: workspace.map(Path::to_owned),
            texts: texts.iter().map(|text| printable(text).into_owned()).collect(),
        });
    }

    /// Answers a line that cannot be read, so that nothing waits for it.
    pub fn refuse(&self, line: &[u8], error: &serde_json::Error) {
        #[derive(Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum Awaited {
            Request { id: u32 },
            Answer { id: u32 },
            Configure { workspace: PathBuf },
        }
        let message = format!("the engine cannot read what the extension sent: {error}");
        match serde_json::from_slice(line) {
            Ok(Awaited::Request { id }) => self.send(&ToExtension::Failure { id, message }),
            Ok(Awaited::Answer { id }) => self.take_answer(id, Err(message)),
            Ok(Awaited::Configure { workspace }) => {
                let message = format!("{message}. If their releases differ, install hookrig again");
                self.send(&ToExtension::Unusable { workspace, message });
            }
            Err(_) => self.warn([message]),
        }
    }

    pub fn ask(
        &self,
        request: Option<u32>,
        body: HostRequest,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Interrupted> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed);
        let outcome = cancel.wait_for(timeout, |sender| {
            match lock(&self.waiting).as_mut() {
                Some(waiting) => drop(waiting.insert(id, sender)),
                None => drop(sender.send(None)),
            }
            self.send(&ToExtension::HostRequest { id, request, body });
        });
        if lock(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&id)).is_some() {
            self.send(&ToExtension::Abandon { id });
        }
        outcome
    }

    pub fn take_answer(&self, id: u32, result: Answer) {
        if let Some(sender) = lock(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&id)) {
            let _ = sender.send(Some(result));
        }
    }

    /// No host request will be answered any more.
    pub fn close(&self) {
        for sender in lock(&self.waiting).take().into_iter().flat_map(HashMap::into_values) {
            let _ = sender.send(None);
        }
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.waiting).is_none()
    }
}
