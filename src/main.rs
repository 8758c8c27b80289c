//! The `flank` program.

fn main() -> std::process::ExitCode {
    flank::run_command_line()
}
