//! Keys, and what they open.

use std::collections::BTreeSet;

use super::givens::Givens;
use super::workings::{KeyClaim, Workings};
use crate::diagnostic::{Code, Diagnostic, Result, quoted};
use crate::level::rules::names::{plain, same};
use crate::map::PropertyValue;
use crate::physics::{KeyRing, Kind, NamedKey};

pub(super) fn read(givens: &Givens<'_>, workings: &mut Workings) {
    let name_in = |property: &str| {
        let value = givens.property(property).filter(|value| **value != PropertyValue::Bool(false))?;
        Some(value.to_string())
    };
    let is_set = |name: &String| !name.trim().is_empty();
    let key_property = name_in("key").filter(is_set);
    let is_of_the_class = givens.subject.classes().any(|class| same(class, "key"));
    workings.gate = givens.ruled(|rule| rule.gate.clone()).or_else(|| name_in("gate")).filter(is_set);
    workings.key = match (givens.ruled(|rule| rule.key.clone()), key_property) {
        (Some(name), _) => Some(name).filter(is_set).map(KeyClaim::Ruled),
        (None, Some(name)) if workings.mechanism.teleport.is_some() => {
            workings.gate.get_or_insert(name);
            None
        }
        (None, Some(name)) if is_of_the_class => Some(KeyClaim::Named(name)),
        (None, Some(name)) => Some(KeyClaim::Property(name)),
        (None, None) => Some(givens.subject.name.to_owned())
            .filter(|name| is_of_the_class && is_set(name))
            .map(KeyClaim::Named),
    };
    if workings.gate.is_some() && workings.mechanism.teleport.is_none() && givens.may_become_ground() {
        workings.ground = Some(Kind::Solid);
    }
}

/// Gives each key and gate its bit. A key that opens nothing is left as it was, unless a rule made it.
pub(super) fn pair(mut all_workings: Vec<&mut Workings>) -> Result<()> {
    let gates: BTreeSet<String> =
        all_workings.iter().filter_map(|workings| workings.gate.as_deref()).map(plain).collect();
    let claims: Vec<KeyClaim> = all_workings.iter().filter_map(|workings| workings.key.clone()).collect();
    let named_objects: BTreeSet<String> = claims
        .iter()
        .filter_map(|claim| if let KeyClaim::Named(name) = claim { Some(plain(name)) } else { None })
        .collect();
    let upheld = |claim: &KeyClaim| match claim {
        KeyClaim::Property(name) if named_objects.contains(&plain(name)) => None,
        KeyClaim::Property(name) | KeyClaim::Named(name) => {
            gates.contains(&plain(name)).then(|| name.clone())
        }
        KeyClaim::Ruled(name) => Some(name.clone()),
    };
    let keys: BTreeSet<String> = claims.iter().filter_map(upheld).map(|name| plain(&name)).collect();
    let names: Vec<&String> = keys.iter().chain(gates.difference(&keys)).collect();
    let named = |name: String| -> Result<NamedKey> {
        let bit = names.iter().position(|known| **known == plain(&name)).and_then(KeyRing::only);
        let too_many = || {
            Diagnostic::new(
                Code::OverLimit,
                format!("the level has more than {} different keys", KeyRing::MOST_KEYS),
            )
        };
        Ok(NamedKey { bit: bit.ok_or_else(too_many)?, name })
    };
    for workings in &mut all_workings {
        workings.mechanism.key = workings.key.as_ref().and_then(upheld).map(named).transpose()?;
        workings.mechanism.gate = workings.gate.clone().map(named).transpose()?;
        if let Some(name) = workings.gate.clone().filter(|name| !keys.contains(&plain(name))) {
            workings.warn(
                Code::BrokenLink,
                format!("nothing in this level is the key {}, so it never opens", quoted(&name)),
            );
        }
    }
    Ok(())
}
