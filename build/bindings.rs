//! Rewrites the committed bindings from `include/`. Only this needs libclang.

pub fn regenerate() {
    println!("cargo::rerun-if-changed=include");
    bindgen::builder()
        .header("include/host.h")
        .header("include/layout.h")
        .generate_comments(true)
        .clang_arg("-fparse-all-comments")
        .layout_tests(false)
        .use_core()
        .disable_header_comment()
        .raw_line("//! Generated from `include/` by `cargo check --features bindgen`. Do not edit.")
        .generate()
        .expect("bindgen reads the headers")
        .write_to_file("src/plugin/bindings.rs")
        .expect("the bindings are writable");
}
