//! The parameters that an rmcp tool takes, as parameters of ours.

use rmcp::handler::server::common::{Extension, RequestId};
use rmcp::handler::server::tool::ToolName;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{EmptyObject, Extensions, RequestMetaObject};
use rmcp::{Peer, RoleServer};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::RequestContext;
use crate::call::Context;
use crate::contract::{Bounds, Form, Layout, Shape, Variant};
use crate::input::{Check, Injected, ToolInput};

/// The macro flattens a parameter of this type.
impl<T: ToolInput> ToolInput for Parameters<T> {
    const SHAPE: Shape = T::SHAPE;
    const VARIANTS: &'static [Variant] = T::VARIANTS;
    const IS_CONVERTED: bool = T::IS_CONVERTED;

    fn decode(value: Value, bounds: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        T::decode(value, bounds, check).map(Self)
    }

    fn absent(injected: Injected<'_>) -> Option<Self> {
        T::absent(injected).map(Self)
    }
}

impl ToolInput for EmptyObject {
    const SHAPE: Shape = Shape::derived::<Self>(Layout::Struct, &[]);
    const VARIANTS: &'static [Variant] =
        &[Variant { name: "EmptyObject", aliases: &[], doc: "", form: Form::Struct, fields: &[] }];

    fn decode(value: Value, _: &Bounds, check: &mut Check<'_>) -> Option<Self> {
        check.derived(value, |_, _| Some(Self {}))
    }
}

/// Implements `ToolInput` for a type that is made from the call's [`Context`].
macro_rules! supplied {
    ($($type:ty $(where $parameter:ident)?: $shape:ident = |$context:ident| $value:expr;)*) => {$(
        impl<$($parameter: Clone + Send + Sync + 'static)?> ToolInput for $type {
            const SHAPE: Shape = Shape::$shape;

            fn decode(_: Value, _: &Bounds, _: &mut Check<'_>) -> Option<Self> {
                None
            }

            fn absent(injected: Injected<'_>) -> Option<Self> {
                let $context: Context = injected.get()?;
                Some($value)
            }
        }
    )*};
}

supplied! {
    RequestContext: Context = |context| with_own_token(&context)?;
    CancellationToken: Context = |context| context.work.stop.token();
    Extension<T> where T: Supplied = |context| Self(context.request()?.extensions.get().cloned()?);
    Extensions: Supplied = |context| context.request()?.extensions.clone();
    Peer<RoleServer>: Supplied = |context| context.request()?.peer.clone();
    RequestMetaObject: Supplied = |context| context.request()?.meta.clone();
    RequestId: Supplied = |context| Self(context.request()?.id.clone());
    ToolName: Supplied = |context| Self(context.work.tool.to_string().into());
}

/// rmcp's token knows nothing of the deadline, and is cancelled by the reply, though a task goes on.
fn with_own_token(context: &Context) -> Option<RequestContext> {
    let mut request = context.request()?.clone();
    request.ct = context.work.stop.token();
    Some(request)
}
