//! A level's layers, values and classes of object, each with the kind that it was given, for the user to confirm.

use std::collections::{BTreeMap, BTreeSet};

use super::Level;
use super::questions::subjects;
use super::rules::marks::strongest_mark_on;
use super::rules::{AppliesTo, Role, Rule, Ruling, Subject};
use crate::map::{PackedTile, TileRef};
use crate::physics::Kind;

const MOST_PICTURES: usize = 3;

/// Things that are answered for together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matter {
    /// It picks them out, and has their kind.
    pub rule: Rule,
    /// The commonest of their tiles.
    pub pictures: Vec<TileRef>,
    /// Each with its layer.
    pub tiles: BTreeSet<(usize, PackedTile)>,
    pub objects: Vec<(usize, usize)>,
    pub cells: usize,
    /// The reason for their kind, or for doubting it.
    pub remark: String,
    pub is_in_doubt: bool,
}

impl Matter {
    /// Those that pick out less of a layer come before those that pick out more.
    fn breadth(&self) -> u8 {
        let rule = &self.rule;
        let conditions = [
            rule.ids.is_some(),
            rule.value.is_some(),
            rule.property.is_some(),
            rule.is_specific(),
            rule.has_shapes,
        ];
        conditions.iter().take_while(|has| !**has).count() as u8
    }

    /// An object that is only touched has no bearing on what collides.
    fn is_about_collision(&self) -> bool {
        let collides =
            matches!(self.rule.kind, Role::Solid | Role::OneWay | Role::Slope | Role::Ladder | Role::Hazard);
        collides || self.is_in_doubt || (self.cells > 0 && self.rule.kind == Role::Decoration)
    }
}

impl Level {
    /// In the order of the map's layers.
    pub(crate) fn matters(&self) -> Vec<Matter> {
        let map = &self.file.map;
        let mut matters: Vec<Matter> = Vec::new();
        let mut places = BTreeMap::new();
        for (index, (layer, rulings)) in map.layers.iter().zip(&self.rulings).enumerate() {
            let count_of =
                |packed: &PackedTile| self.file.censuses[index].get(packed).copied().unwrap_or_default();
            let mut things: Vec<_> = subjects(map, layer, rulings).enumerate().collect();
            things.retain(|(_, (subject, ..))| !subject.is_text());
            things.sort_by_key(|(_, (.., packed))| std::cmp::Reverse(packed.as_ref().map(count_of)));
            for (at, (subject, ruling, packed)) in things {
                let (rule, doubt) = self.topic_of(&subject, ruling);
                let place = *places.entry((rule.conditions(), rule.kind)).or_insert(matters.len());
                if place == matters.len() {
                    let why = ruling
                        .deciding
                        .or(ruling.applied.first().copied())
                        .map(|rule| self.rules[rule].why.as_str());
                    let remark = doubt.or(why).unwrap_or("Nothing says that it collides.").to_owned();
                    let (pictures, tiles, objects) = Default::default();
                    matters.push(Matter {
                        rule,
                        pictures,
                        tiles,
                        objects,
                        cells: 0,
                        remark,
                        is_in_doubt: doubt.is_some(),
                    });
                }
                let matter = &mut matters[place];
                matter.cells += packed.as_ref().map_or(0, count_of);
                matter.tiles.extend(packed.map(|packed| (index, packed)));
                matter.objects.extend(subject.object.map(|_| (index, at)));
                let is_new = |tile: &TileRef| {
                    !matter.pictures.iter().any(|old| (old.tileset, old.id) == (tile.tileset, tile.id))
                };
                let picture =
                    subject.tile.filter(|tile| matter.pictures.len() < MOST_PICTURES && is_new(tile));
                matter.pictures.extend(picture);
            }
        }
        matters
    }

    /// The rule for this thing and its like on its layer, with the reason for any doubt about them.
    fn topic_of(&self, subject: &Subject<'_>, ruling: &Ruling) -> (Rule, Option<&str>) {
        let deciding = ruling.deciding.or(ruling.applied.first().copied()).map(|rule| &self.rules[rule].rule);
        let kind = match deciding.map(|rule| rule.kind) {
            Some(Role::NotSolid | Role::Unchanged) | None if ruling.kinds.has(Kind::Hazard) => Role::Hazard,
            Some(Role::NotSolid | Role::Unchanged) | None => Role::Decoration,
            Some(kind) => kind,
        };
        let doubts = self
            .doubts
            .iter()
            .filter(|doubt| !ruling.is_the_users(&self.rules) && doubt.about.speaks_for(subject));
        let doubt = doubts.max_by_key(|doubt| (doubt.about.ids.is_some(), doubt.about.value.is_some()));
        let of_the_doubt = doubt.map(|doubt| &doubt.about).filter(|rule| rule.is_specific());
        let named =
            |value: u32| if subject.name.is_empty() { value.to_string() } else { subject.name.to_owned() };
        let of_value = subject.value().map(|value| Rule { value: Some(named(value)), ..Rule::default() });
        let has_a_class = subject.object.is_some() && !subject.class.is_empty();
        let of_class = has_a_class.then(|| Rule { class: Some(subject.class.to_owned()), ..Rule::default() });
        let conditions = of_value
            .or(of_the_doubt.or(deciding.filter(|rule| rule.is_specific())).cloned())
            .or_else(|| strongest_mark_on(subject))
            .or(of_class)
            .unwrap_or_else(|| deciding.filter(|rule| rule.layer.is_some()).cloned().unwrap_or_default());
        let usual = if subject.object.is_some() { AppliesTo::Objects } else { AppliesTo::Tiles };
        let rule = Rule {
            kind,
            map: None,
            on: conditions.on.or(Some(usual)),
            layer: subject.layer.map(|layer| layer.name.clone()),
            except_layers: Vec::new(),
            ..conditions.without_its_mechanism()
        };
        // Another level may have a ladder or a spike among these, which is to stay one.
        let rule = Rule { unmarked: subject.value().is_none() && rule.speaks_for(subject), ..rule };
        (rule, doubt.map(|doubt| doubt.reason.as_str()))
    }
}

/// The rules that state these matters, in the order in which they are to be tried. `changed` has the kinds that the user has put right.
pub(crate) fn rules_that_state(matters: &[Matter], changed: &BTreeMap<usize, Role>) -> Vec<Rule> {
    let mut stated: Vec<_> = matters.iter().enumerate().collect();
    stated.retain(|(at, matter)| matter.is_about_collision() || changed.contains_key(at));
    stated.sort_by_key(|(_, matter)| (matter.breadth(), matter.rule.kind));
    let rule = |(at, matter): (usize, &Matter)| Rule {
        kind: changed.get(&at).copied().unwrap_or(matter.rule.kind),
        ..matter.rule.clone()
    };
    stated.into_iter().map(rule).collect()
}
