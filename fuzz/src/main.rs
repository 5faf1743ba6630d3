//! Feeds libFuzzer's input to the target that `$TARGET` names. `fuzz/run` builds and starts it.

#![no_main]

use std::sync::LazyLock;

use hookrig_fuzz::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("TARGET").unwrap_or_default();
    let target = hookrig_fuzz::TARGETS.into_iter().find(|(name, _)| *name == wanted);
    target.expect("TARGET names a folder of fuzz/seeds").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET.run(bytes));
