//! The program `failure-first`. It lives in the library, where `boundary-lab` can reach it too.

fn main() -> std::process::ExitCode {
    failure_first_verify::program::main()
}
