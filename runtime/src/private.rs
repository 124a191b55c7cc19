//! What generated code and `failure-first-verify` name. None of it is public API, and any release may change it.

use std::error::Error;
use std::marker::PhantomData;

pub use std::sync::Arc;

pub use failure_first_macros::tool_set;
pub use rmcp::model::MetaObject;
pub use serde_json::Value;

pub use crate::call::tool_set::{Declared, Names, Registry, SharedState, ToolSet};
pub use crate::call::{Tool, body};
pub use crate::contract::{
    Bounds, Breaker, By, Classifier, Code, Contract, Derived, Effect, Errors, Failure, Field, Form,
    Format, Inherited, Keep, Layout, Literal, Number, Output, OutputKind, Paging, Pattern, Rate,
    Registration, Shape, Tagging, Timeout, ToolFailure, Variant, transparent,
};
pub use crate::input::{
    Borrowed, Check, Codec, Decoder, Each, Injected, Native, Opaque, ToolInput, trial,
};
pub use crate::mcp::questions::*;
pub use crate::output::{ByDisplay, ByError, ByInto, Conversion, Json, ToolOutput};
#[cfg(feature = "testing")]
pub use crate::testing::checker::check_arguments;
#[cfg(feature = "testing")]
pub use crate::testing::rehearsal::{
    BodyFuture, Described, Rehearsal, describe_tools, is_asked_to_stop,
};
#[cfg(feature = "testing")]
pub use crate::{contract::text::count, work::STOP_GRACE};

use rmcp::handler::server::wrapper::Parameters;
use serde::de::DeserializeOwned;

use crate::output::Returned;

pub mod checklist {
    pub use crate::contract::checklist::*;
}

/// The type of `icons = ..`.
pub type Icons = Vec<rmcp::model::Icon>;

/// The JSON of `meta = ..` or `icons = ..`, which the layers below the protocol hold in that form.
pub fn to_json(value: &impl serde::Serialize) -> Value {
    // By way of text, since `to_value` would widen `0.1_f32` to 0.10000000149.
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// Asks whether a type implements a trait, without an error if it does not.
///
/// An inherent constant hides a trait's constant of the same name, but only where the bounds of
/// its impl hold. Elsewhere the name means the stand-in from this trait, and the checklist, which
/// can say it better than an unmet bound, reports the type.
pub trait Fallback {
    type Of;

    const SHAPE: Shape = Shape::Unknown;
    const DECODER: Decoder<Self::Of> = Decoder::required(|_, _, _| None);
    const VARIANTS: &'static [Variant] = &[];
    const UNIT_NAME: fn(&Self::Of) -> Option<&'static str> = |_| None;
    const IS_CONVERTED: bool = false;
    const IS_PARAMETERS: bool = false;
    const IS_DESERIALIZE: bool = false;
    const FROM_JSON: fn(&Value) -> serde_json::Result<Self::Of> =
        |_| unreachable!("not IS_DESERIALIZE");
    const NONE: fn() -> Option<Self::Of> = || None;
    const TO_JSON: fn(&Self::Of) -> Value = |_| Value::Null;

    const IS_OUTPUT: bool = false;
    const OUTPUT: Output = Output::new(OutputKind::Unknown, None);
    const ERASE: fn(Self::Of) -> Returned = |_| unreachable!("refused by the checklist");

    const HOLDS: bool = false;

    const IS_ERROR: bool = false;
    const CLASSIFIER: Classifier = Classifier(|_| None);
    const DISPLAY: fn(&Self::Of) -> String = |_| std::any::type_name::<Self::Of>().to_owned();
}

pub struct InputProbe<C, T>(PhantomData<(C, T)>);
pub struct OutputProbe<T, C = ByInto>(PhantomData<(T, C)>);
pub struct QuestionProbe<Q, T>(PhantomData<(Q, T)>);
pub struct ErrorProbe<T>(PhantomData<T>);

/// Stands for a return type that cannot be named.
pub struct NoOutput;

impl<C, T> Fallback for InputProbe<C, T> {
    type Of = T;
}

impl<T, C> Fallback for OutputProbe<T, C> {
    type Of = T;
}

impl<Q, T> Fallback for QuestionProbe<Q, T> {
    type Of = T;
}

impl<T> Fallback for ErrorProbe<T> {
    type Of = T;
}

impl<C: Codec<T>, T> InputProbe<C, T> {
    pub const SHAPE: Shape = C::SHAPE;
    pub const DECODER: Decoder<T> = C::DECODER;
}

impl<T: ToolInput> InputProbe<Native, T> {
    pub const VARIANTS: &'static [Variant] = T::VARIANTS;
    pub const UNIT_NAME: fn(&T) -> Option<&'static str> = T::unit_name;
    pub const IS_CONVERTED: bool = T::IS_CONVERTED;
}

impl<T: serde::Serialize> InputProbe<Native, T> {
    pub const TO_JSON: fn(&T) -> Value = to_json;
}

impl<T: DeserializeOwned> InputProbe<Native, T> {
    pub const IS_DESERIALIZE: bool = true;
    pub const FROM_JSON: fn(&Value) -> serde_json::Result<T> = |json| T::deserialize(json);
}

impl<T> InputProbe<Native, Parameters<T>> {
    pub const IS_PARAMETERS: bool = true;
}

impl<T> InputProbe<Native, Option<T>> {
    pub const NONE: fn() -> Option<Option<T>> = || Some(None);
}

impl<T, C: Conversion<T>> OutputProbe<T, C> {
    pub const IS_OUTPUT: bool = true;
    pub const OUTPUT: Output = C::OUTPUT;
    pub const ERASE: fn(T) -> Returned = C::ERASE;
}

impl<Q: Question<T>, T> QuestionProbe<Q, T> {
    pub const HOLDS: bool = true;
}

impl<T: Error + 'static> ErrorProbe<T> {
    pub const IS_ERROR: bool = true;
    pub const DISPLAY: fn(&T) -> String = T::to_string;
}

impl<T: Error + ToolFailure + 'static> ErrorProbe<T> {
    pub const CLASSIFIER: Classifier = Classifier(|error| error.downcast_ref().map(T::to_failure));
}

/// `Yes` if `CONDITION` holds, else `No`.
pub type Either<const CONDITION: bool, Yes, No> = <If<CONDITION> as Choose<Yes, No>>::Chosen;

pub struct If<const CONDITION: bool>;

pub trait Choose<Yes, No> {
    type Chosen;
}

impl<Yes, No> Choose<Yes, No> for If<true> {
    type Chosen = Yes;
}

impl<Yes, No> Choose<Yes, No> for If<false> {
    type Chosen = No;
}

/// A default or an example that is no literal. Method lookup tries [`BySerde`] first, and then
/// [`ByName`], which serves an enum without `Serialize`. A value that neither can write is `null`,
/// which a server refuses when it starts.
pub struct AuthorsValue<'a, T>(pub &'a T);

pub trait BySerde {
    fn to_json(&self) -> Value;
}

pub trait ByName {
    fn to_json(&self) -> Value;
}

impl<T: serde::Serialize> BySerde for AuthorsValue<'_, T> {
    fn to_json(&self) -> Value {
        to_json(self.0)
    }
}

impl<T: ToolInput> ByName for &AuthorsValue<'_, T> {
    fn to_json(&self) -> Value {
        self.0.unit_name().into()
    }
}

/// A serde default with its JSON, which is `null` if it cannot be written.
pub fn with_json<T>(
    value: T,
    unit_name: fn(&T) -> Option<&'static str>,
    to_json: fn(&T) -> Value,
) -> (T, Value) {
    let json = unit_name(&value).map_or_else(|| to_json(&value), Value::from);
    (value, json)
}
