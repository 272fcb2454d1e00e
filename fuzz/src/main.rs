//! Feeds libFuzzer's inputs to the reader that `READER` names.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unstuck::fuzz(&READER, bytes));
