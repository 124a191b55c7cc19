//! What a model can vary in a call, and so what a reply may advise it to change.

use super::Contract;

impl Contract {
    /// Whether the author declared a parameter that the model sends. Those of paging do not count.
    pub(crate) fn takes_arguments(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.member(0).is_some())
    }
}
