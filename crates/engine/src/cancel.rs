//! Tells work on other threads to stop.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::lock;

/// Clones share one state.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    cancelled: bool,
    listeners: BTreeMap<u64, Box<dyn FnOnce() + Send>>,
    last_key: u64,
}

/// Dropping it removes the listener.
pub struct Listening<'a> {
    cancel: &'a Cancel,
    key: u64,
}

/// Why a wait ended without a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupted {
    Cancelled,
    TimedOut,
}

impl Cancel {
    pub fn cancel(&self) {
        let listeners = {
            let mut state = lock(&self.0);
            state.cancelled = true;
            std::mem::take(&mut state.listeners)
        };
        for listener in listeners.into_values() {
            listener();
        }
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.0).cancelled
    }

    /// Calls `listener` on cancellation, or at once if that has happened.
    #[must_use]
    pub fn on_cancel(&self, listener: impl FnOnce() + Send + 'static) -> Listening<'_> {
        let mut state = lock(&self.0);
        state.last_key += 1;
        let key = state.last_key;
        if state.cancelled {
            drop(state);
            listener();
        } else {
            state.listeners.insert(key, Box::new(listener));
        }
        Listening { cancel: self, key }
    }

    /// Calls `start` with the place to send a value, and waits for that value.
    pub fn wait_for<T: Send + 'static>(
        &self,
        timeout: Duration,
        start: impl FnOnce(Sender<Option<T>>),
    ) -> Result<T, Interrupted> {
        let (sender, receiver): (_, Receiver<Option<T>>) = mpsc::channel();
        let on_cancel = sender.clone();
        let _listening = self.on_cancel(move || drop(on_cancel.send(None)));
        start(sender);
        let value = receiver.recv_timeout(timeout).map_err(|_| Interrupted::TimedOut)?;
        value.ok_or(Interrupted::Cancelled)
    }
}

impl Drop for Listening<'_> {
    fn drop(&mut self) {
        lock(&self.cancel.0).listeners.remove(&self.key);
    }
}
