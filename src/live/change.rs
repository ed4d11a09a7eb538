//! One frame's facts as a change from those of the frame before, which is how they are stored.

use std::sync::Arc;

use glam::Affine2;
use serde::{Deserialize, Serialize};

use super::packing::{NumberSeries, NumberVisitor, Numbers};
use super::{
    Cast, FrameFacts, GameEvent, LiveWorld, PlayerMove, ScriptFault, SeenContact, SeenSlide, Thing,
    ThingForm, Variable,
};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct whose fields are each left out of the file where they are empty.
macro_rules! sparse {
    ($(#[$about:meta])* $visibility:vis struct $name:ident { $($(#[$of_it:meta])* $field:ident: $kind:ty,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        $visibility struct $name {
            $($(#[$of_it])* #[serde(skip_serializing_if = "is_default")] $field: $kind,)+
        }
    };
}

sparse! {
    pub(crate) struct FactsChange {
        /// What a reset did to the world before the frame began.
        reset: WorldChange,
        world: WorldChange,
        scene: Option<Arc<str>>,
        slides: Vec<SeenSlide>,
        moves: Vec<PlayerMove>,
        contacts: Vec<SeenContact>,
        casts: Vec<Cast>,
        areas: Option<Arc<Vec<String>>>,
        entered: Vec<String>,
        /// Those that have another value. If `has_other_variables`, they are all that there are.
        variables: Vec<(Arc<str>, Variable)>,
        has_other_variables: bool,
        events: Vec<GameEvent>,
        errors: Vec<ScriptFault>,
        idle: bool,
        ending: Option<String>,
    }
}

sparse! {
    struct WorldChange {
        gone: Vec<u32>,
        things: Vec<(u32, Arc<ThingForm>, Affine2)>,
        moved: Vec<(u32, Affine2)>,
    }
}

impl WorldChange {
    fn between(before: &LiveWorld, after: &LiveWorld) -> Self {
        let gone = before.unlike_in(after).map(|thing| thing.id).filter(|id| after.get(*id).is_none());
        let mut change = Self { gone: gone.collect(), ..Self::default() };
        for thing in after.unlike_in(before) {
            if before.get(thing.id).is_some_and(|old| old.has_the_form_of(thing)) {
                change.moved.push((thing.id, thing.world_from_thing));
            } else {
                change.things.push((thing.id, thing.form.clone(), thing.world_from_thing));
            }
        }
        change
    }

    fn after(self, before: &LiveWorld) -> LiveWorld {
        let mut world = before.clone();
        for id in self.gone {
            world.remove(id);
        }
        for (id, form, world_from_thing) in self.things {
            world.put(Thing::new(id, form, world_from_thing));
        }
        for (id, world_from_thing) in self.moved {
            world.place(id, world_from_thing);
        }
        world
    }
}

impl FactsChange {
    pub(crate) fn between(before: &FrameFacts, after: &FrameFacts) -> Self {
        let names = |facts| FrameFacts::variable_names(facts);
        let has_other_variables = !names(before).eq(names(after));
        let is_new = |(at, own): &(usize, &(Arc<str>, Variable))| {
            has_other_variables || before.variables[*at].1 != own.1
        };
        Self {
            reset: WorldChange::between(&before.world, &after.world_before),
            world: WorldChange::between(&after.world_before, &after.world),
            scene: (after.scene != before.scene).then(|| after.scene.clone()),
            slides: after.slides.clone(),
            moves: after.moves.clone(),
            contacts: after.contacts.clone(),
            casts: after.casts.clone(),
            areas: (after.areas != before.areas).then(|| after.areas.clone()),
            entered: after.entered.clone(),
            variables: after
                .variables
                .iter()
                .enumerate()
                .filter(is_new)
                .map(|(_, own)| own.clone())
                .collect(),
            has_other_variables,
            events: after.events.clone(),
            errors: after.errors.clone(),
            idle: after.is_idle,
            ending: after.ending.clone(),
        }
    }

    pub(crate) fn after(self, before: &FrameFacts) -> FrameFacts {
        let world_before = self.reset.after(&before.world);
        let mut facts = FrameFacts {
            world: self.world.after(&world_before),
            world_before,
            scene: self.scene.unwrap_or_else(|| before.scene.clone()),
            slides: self.slides,
            moves: self.moves,
            contacts: self.contacts,
            casts: self.casts,
            areas: self.areas.unwrap_or_else(|| before.areas.clone()),
            entered: self.entered,
            variables: if self.has_other_variables { Arc::default() } else { before.variables.clone() },
            events: self.events,
            errors: self.errors,
            is_idle: self.idle,
            ending: self.ending,
        };
        for (name, value) in self.variables {
            facts.set_variable(name, value);
        }
        facts
    }
}

impl Numbers for FactsChange {
    fn visit(&mut self, visitor: &mut NumberVisitor<'_>) {
        for change in [&mut self.reset, &mut self.world] {
            let of_new_things = change.things.iter_mut().map(|(id, _, placing)| (*id, placing));
            for (id, placing) in
                change.moved.iter_mut().map(|(id, placing)| (*id, placing)).chain(of_new_things)
            {
                let Affine2 { matrix2, translation } = placing;
                let mut axes = [matrix2.x_axis, matrix2.y_axis];
                visitor.pairs(NumberSeries::Thing, id as usize, axes.iter_mut().chain([translation]));
                *matrix2 = glam::Mat2::from_cols(axes[0], axes[1]);
            }
        }
        for (at, SeenSlide { from, asked, to }) in self.slides.iter_mut().enumerate() {
            visitor.pairs(NumberSeries::Slide, at, [from, asked, to]);
        }
        for told in &mut self.moves {
            let line = told.lines.first().and_then(|line| line.line).unwrap_or_default();
            visitor.pairs(NumberSeries::MovePosition, line, told.position.iter_mut().flatten());
            visitor.pairs(NumberSeries::MoveVelocity, line, told.velocity.iter_mut().flatten());
        }
        for (at, contact) in self.contacts.iter_mut().enumerate() {
            visitor.pairs(NumberSeries::Contact, at, [&mut contact.at, &mut contact.normal]);
            visitor.number((NumberSeries::Depth, at, 0), &mut contact.depth);
        }
        for (at, cast) in self.casts.iter_mut().enumerate() {
            let of_its_shape = cast.shape.iter_mut().flat_map(|shape| shape.vectors_mut());
            visitor.pairs(
                NumberSeries::Cast,
                at,
                [&mut cast.from, &mut cast.to].into_iter().chain(of_its_shape),
            );
            visitor.pairs(
                NumberSeries::Hit,
                at,
                cast.hit.iter_mut().flat_map(|hit| [&mut hit.at, &mut hit.normal]),
            );
        }
        for (name, value) in &mut self.variables {
            if let Variable::Pair(pair) = value {
                visitor.pairs(NumberSeries::Variable, name.bytes().map(usize::from).sum(), [pair]);
            }
        }
    }
}
