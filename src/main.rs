//! The `knight` command.

fn main() -> std::process::ExitCode {
    knight_moves::knight_main()
}
