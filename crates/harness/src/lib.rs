//! Drives real agents against a scripted model.
