//! The builder methods for how much a client may send.

use super::Server;
use crate::input::SizeLimits;

impl Server {
    /// Caps the size of a call's arguments as compact JSON. The default is 4 MiB.
    ///
    /// More than that raises the [limit on values](Self::with_max_argument_values) in proportion,
    /// unless you set that too.
    pub fn with_max_argument_bytes(mut self, bytes: usize) -> Self {
        self.dispatcher_mut().argument_rules.size.bytes = bytes;
        if !self.settings.has_own_value_limit {
            self.dispatcher_mut().argument_rules.size.values = SizeLimits::values_for(bytes);
        }
        self
    }

    /// Caps how deep lists and objects nest in a call's arguments. The default is 32.
    pub fn with_max_argument_depth(mut self, levels: usize) -> Self {
        self.dispatcher_mut().argument_rules.size.depth = levels;
        self
    }

    /// Caps the values in a call's arguments, which is what decides their size in memory. A number,
    /// a string, a boolean or null counts as 1, a key as 2, a list as 3 and an object as 10.
    ///
    /// The default is 250,000: that many numbers, or 11,000 objects of four members. Each 10,000
    /// more let a call take up to 4 MB more.
    pub fn with_max_argument_values(mut self, values: usize) -> Self {
        self.dispatcher_mut().argument_rules.size.values = values;
        self.settings_mut().has_own_value_limit = true;
        self
    }

    /// Caps each of three things that [`serve_stdio`](Self::serve_stdio) holds: replies that the
    /// client has not read, requests in flight, and requests that wait for room in either. With
    /// the last one full, the server stops reading. The default is 16 MiB.
    #[cfg(feature = "stdio")]
    pub fn with_max_stdio_buffer_bytes(mut self, bytes: usize) -> Self {
        self.settings_mut().max_stdio_buffer_bytes = bytes;
        self
    }
}
