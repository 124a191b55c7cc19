//! Protocol messages written as JSON, the form in which the scenarios state them.

/// The rmcp type that the context asks for, from a JSON literal.
macro_rules! wire {
    ($($json:tt)+) => {
        serde_json::from_value(serde_json::json!($($json)+)).expect("the literal fits its type")
    };
}
pub(crate) use wire;
