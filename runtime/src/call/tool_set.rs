//! A set of tools that no server has yet, and how `tools![..]` finds the tool of a function.

use std::any::TypeId;
use std::fmt;

use super::Tool;

/// Collects functions that have `#[failure_first_tool]` into a [`ToolSet`].
///
/// Name each as you would to call it: by a path, or by a name that `use` brought in (but not under
/// another name, with `as`). A tool that no `tools![..]` names gets rustc's "never used" warning.
///
/// ```
/// use failure_first::prelude::*;
///
/// mod clock {
///     /// Gives the seconds since 1970.
///     #[failure_first::failure_first_tool(
///         effect(read_only),
///         timeout(cancel, after = "1s"),
///         truncate(max_bytes = 512),
///     )]
///     pub async fn now() -> Result<u64, std::time::SystemTimeError> {
///         Ok(std::time::UNIX_EPOCH.elapsed()?.as_secs())
///     }
/// }
///
/// let set = tools![clock::now].prefixed("clock");
/// assert!(set.names().eq(["clock_now"]));
/// ```
#[macro_export]
macro_rules! tools {
    ($($tools:tt)*) => {
        $crate::__private::tool_set! { $crate; $($tools)* }
    };
}

/// Some tools, from [`tools!`](crate::tools) or a [`#[toolbox]`](crate::toolbox).
#[derive(Clone, Default)]
#[must_use = "a tool set does nothing until a server has it"]
pub struct ToolSet {
    pub(crate) members: Vec<Member>,
    pub(crate) problems: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Member {
    pub name: String,
    pub tool: Tool,
    pub group: Option<Group>,
}

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    /// Set for a group that the model enables itself.
    pub purpose: Option<String>,
}

impl ToolSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names every tool `{prefix}_{name}`.
    pub fn prefixed(mut self, prefix: &str) -> Self {
        for member in &mut self.members {
            member.name = format!("{prefix}_{}", member.name);
        }
        self
    }

    /// Adds the tools of `other`.
    pub fn and(mut self, other: Self) -> Self {
        self.members.extend(other.members);
        self.problems.extend(other.problems);
        self
    }

    /// Puts the tools in a group, which a [`Handle`](crate::Handle) can enable and disable as one.
    pub fn group(self, name: &str) -> Self {
        self.in_group(&Group { name: name.to_owned(), purpose: None })
    }

    /// Puts the tools in a group that is not listed, and so costs no tokens, until it is needed.
    ///
    /// The server lists a tool `enable_tools`, whose description gives `name` and `purpose`. Once
    /// a model has called it, the group is listed for every caller whom the policy allows it.
    pub fn on_demand(self, name: &str, purpose: &str) -> Self {
        self.in_group(&Group { name: name.to_owned(), purpose: Some(purpose.to_owned()) })
    }

    fn in_group(mut self, group: &Group) -> Self {
        self.members.iter_mut().for_each(|member| member.group = Some(group.clone()));
        self
    }

    /// The names of the tools.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    #[doc(hidden)]
    pub fn __push(&mut self, tool: Tool) {
        self.members.push(Member { name: tool.contract.name.to_owned(), tool, group: None });
    }

    #[doc(hidden)]
    pub fn __add<const NAME: u64, M: Declared, F: 'static>(&mut self, _: &F, name: &str, _: fn(M))
    where
        Registry: Names<NAME, M, F>,
    {
        self.add_function(M::tool(), TypeId::of::<F>(), name);
    }

    fn add_function(&mut self, tool: Option<Tool>, function: TypeId, name: &str) {
        if let Some(tool) = tool
            && tool.function == Some(function)
        {
            return self.__push(tool);
        }
        self.problems.push(format!(
            "`{name}` in tools![..] is not the tool of that name: add #[failure_first_tool] to it, \
             or name the tool by the path of the module that declares it"
        ));
    }
}

impl fmt::Debug for ToolSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.names()).finish()
    }
}

/// Implemented by the marker type of a tool.
pub trait Declared {
    fn tool() -> Option<Tool>;
}

/// The type on which each tool implements [`Names`].
pub struct Registry;

/// Says that `Marker` is a tool whose function has a name with this hash. `F` is there for the message.
#[diagnostic::on_unimplemented(
    message = "this function is not a tool",
    label = "not declared as a tool under this name",
    note = "add #[failure_first_tool] to it; if it has that and was imported with `as`, name it by its path"
)]
pub trait Names<const NAME: u64, Marker, F> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be shared between calls",
    label = "not `Send + Sync + 'static`",
    note = "calls run on several threads: use Arc for Rc, and Mutex or an atomic for RefCell and Cell"
)]
pub trait SharedState: Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> SharedState for T {}
