//! What has been released, and must not change by accident: the replies and the public API.
//!
//! Each file of `cases/` has some tools and some calls of them. What the server answers is compared
//! with the file of the same name in `recordings/`, which was made with version 0.1.0. To change a
//! reply on purpose, or to add a case, rewrite the recordings and review the diff:
//!
//! ```sh
//! RECORD_REPLIES=1 cargo test --workspace --test behaviour released
//! ```

mod api;
mod cases;
mod client;
mod clock;
mod gate;
mod mask;
mod recording;
mod render;
