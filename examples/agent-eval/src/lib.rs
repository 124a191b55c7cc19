//! Has a model call the same tools behind plain rmcp and behind `failure-first`.
//!
//! A [`task`] is played as an [`episode`] between a [`model`] and one [`arm`]. Both arms wrap the
//! same [`office`], so [`grade`] can judge by what happened there, whatever the replies look like.
//! Each episode becomes a [`record`], and records from any number of runs make one [`report`].

pub mod arm;
pub mod episode;
pub mod grade;
pub mod model;
pub mod office;
pub mod record;
pub mod report;
pub mod run;
pub mod task;
