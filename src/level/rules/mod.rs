//! Rules: data that says which tiles, layers or objects are which kind.

mod book;
pub(super) mod category;
mod doubt;
mod ids;
pub(crate) mod marks;
mod matching;
pub(crate) mod names;
mod propose;
mod reference;
mod rule;
mod ruling;
mod subject;
pub(super) mod vocabulary;

pub(crate) use book::{ActiveRule, Change, Origin, RuleEdit, Rulebook, matched};
pub(crate) use category::Category;
pub(crate) use doubt::Doubt;
pub(crate) use ids::IdRanges;
pub(super) use propose::{Proposal, propose};
pub(crate) use reference::Reference;
pub(crate) use rule::{AppliesTo, Role, Rule};
pub(crate) use ruling::{RuleIndex, Ruling, ruling_on};
pub(crate) use subject::Subject;
pub(super) use vocabulary::CRATE_WORDS;
