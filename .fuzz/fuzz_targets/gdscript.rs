#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tileprobe::fuzzing::gdscript(text));
