//! The smallest image and sound that are still real files.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub const PIXEL: &[u8] = include_bytes!("../assets/pixel.png");
pub const SILENCE: &[u8] = include_bytes!("../assets/silence.wav");

pub fn pixel_base64() -> String {
    BASE64_STANDARD.encode(PIXEL)
}
