//! The builder methods for how much a client may send, and how much may run.

use super::Server;
use crate::contract::Limits;
use crate::input::SizeLimits;

impl Server {
    /// Puts an operator's figures in the place of those that the tools declare. The tool list
    /// states them, and calls are held to them.
    ///
    /// A tool that the server does not have, or a figure that its attribute could not hold, is an
    /// error when the server [starts](Self::check). Of two settings of one figure, the later holds.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.dispatcher.catalog.set_limits(&limits);
        if let Some(calls) = limits.max_running {
            self = self.with_max_running(calls.get());
        }
        if let Some(calls) = limits.max_running_per_caller {
            self = self.with_max_running_per_caller(calls.get());
        }
        self
    }

    /// Caps the calls that run at once, of all tools, tasks and stuck work included. Past it, a
    /// call gets `EXEC_BUSY`. A body that blocks holds a thread, so this caps those too.
    /// The default is 256.
    pub fn with_max_running(mut self, calls: usize) -> Self {
        self.dispatcher_mut().max_running.in_all.max = calls;
        self
    }

    /// Like [`with_max_running`](Self::with_max_running), for each caller, so that one cannot keep
    /// the others out. Anonymous callers count as one. By default there is no such cap.
    ///
    /// With it, a caller also gets no more than a tenth of the store's tasks, and over HTTP of the
    /// sessions and open requests, unless `calls` need more.
    pub fn with_max_running_per_caller(mut self, calls: usize) -> Self {
        self.dispatcher_mut().max_running.per_caller.max = Some(calls);
        self
    }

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
