//! The `unstuck` program. Its commands are in the library, beside the private modules that they use.

fn main() -> std::process::ExitCode {
    unstuck::cli_main()
}
