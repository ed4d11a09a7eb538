//! Lints, reach and the glitch hunt, each worked out in the background from what the view asks for.

use crate::process::locked;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use glam::Vec2;

use crate::finding::Finding;
use crate::geom::Aabb;
use crate::lint;
use crate::map::Artwork;
use crate::physics::settings::{Overrides, key};
use crate::search::hunt::{Hunt, HuntOptions, hunt};
use crate::search::reach::{
    Advice, Difference, Extent, Goal, JumpSlack, Reach, ReachOptions, ReachRequest, SoFar, Stand, Verdict,
    preview,
};
use crate::search::{Arena, PlayEnd, lives_in};
use crate::session::{Scenario, Session};
use crate::sim::{Event, Script, Start, Take};
use crate::source::{GoingBack, Takes};
use crate::task::{Derived, Progress};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CheckTab {
    #[default]
    Problems,
    Reach,
    Hunt,
}

/// What the user has asked for. Taking a wish back cancels its work.
#[derive(Default)]
pub(super) struct Wishes {
    pub tab: CheckTab,
    pub wants_reach: bool,
    pub reach_options: ReachOptions,
    /// In place of the spawn.
    pub start: Option<Vec2>,
    /// Taken as soon as there is a search to route in.
    pub route_to: Option<Goal>,
    /// The seed of the hunt to show.
    pub hunt_seed: Option<u64>,
    pub shows_silenced: bool,
    /// From a play that is no longer on the timeline.
    pub guides: Vec<Script>,
}

/// A search, with what is drawn of it.
pub(super) struct Explored {
    pub reach: Arc<Reach>,
    pub stands: Vec<Stand>,
    pub traps: Vec<Aabb>,
    /// What has become unreachable and reachable since the settings were saved, if they have changed.
    pub changes: Option<[Difference; 2]>,
}

pub(super) struct Routed {
    pub goal: Goal,
    pub verdict: Verdict,
    /// The verdict, as far as its basis lets it be stated.
    pub words: String,
    pub jumps: Vec<JumpSlack>,
    /// The middle of the body in each frame.
    pub path: Vec<Vec2>,
}

impl Routed {
    pub(super) fn is_on_the_timeline(&self, session: &Session) -> bool {
        let run = session.timeline();
        self.verdict
            .route()
            .is_some_and(|route| route.take.script.frames() == run.last() && route.take == run.take())
    }
}

#[derive(Default)]
pub(super) struct Checks {
    lints: Derived<Scenario, Vec<Finding>>,
    explored: Derived<(Scenario, Overrides, ReachOptions), (Explored, Arc<Reach>)>,
    /// Set by the search that is running, once it has something to show.
    latest: Arc<Mutex<Option<SoFar>>>,
    so_far: Option<SoFar>,
    /// The ground under settings that the search on show has yet to catch up with.
    previewed: Derived<(Scenario, ReachOptions), Vec<Stand>>,
    /// The search under the saved settings, which outlives many changes to the present ones.
    baseline: Option<((Scenario, ReachOptions), Arc<Reach>)>,
    /// About the search that is on show.
    advised: Derived<(), Advice>,
    routed: Derived<Goal, Routed>,
    hunted: Derived<(Scenario, u64), Hunt>,
}

/// How a piece of background work stands.
pub(super) struct WorkStatus<'a, T> {
    pub value: Option<&'a T>,
    pub progress: Option<&'a Progress>,
    pub error: Option<&'a crate::diagnostic::Diagnostic>,
}

fn status_of<K: PartialEq, T: Send + 'static>(derived: &Derived<K, T>) -> WorkStatus<'_, T> {
    WorkStatus { value: derived.value(), progress: derived.progress(), error: derived.error() }
}

impl Checks {
    pub(super) fn lints(&self) -> WorkStatus<'_, Vec<Finding>> {
        status_of(&self.lints)
    }

    pub(super) fn explored(&self) -> WorkStatus<'_, Explored> {
        let WorkStatus { value, progress, error } = status_of(&self.explored);
        WorkStatus { value: value.map(|(explored, _)| explored), progress, error }
    }

    pub(super) fn so_far(&self) -> Option<&SoFar> {
        self.explored.progress().and(self.so_far.as_ref())
    }

    pub(super) fn take_up_what_is_known(&mut self) {
        self.so_far = locked(&self.latest).take().or(self.so_far.take());
    }

    pub(super) fn previewed(&self) -> Option<&[Stand]> {
        self.previewed.value().map(Vec::as_slice)
    }

    pub(super) fn advised(&self) -> WorkStatus<'_, Advice> {
        status_of(&self.advised)
    }

    pub(super) fn routed(&self) -> WorkStatus<'_, Routed> {
        status_of(&self.routed)
    }

    pub(super) fn hunted(&self) -> WorkStatus<'_, Hunt> {
        status_of(&self.hunted)
    }

    pub(super) fn is_busy(&self) -> bool {
        [
            self.lints.progress(),
            self.explored.progress(),
            self.previewed.progress(),
            self.advised.progress(),
            self.routed.progress(),
            self.hunted.progress(),
        ]
        .iter()
        .any(Option::is_some)
    }

    /// During a drag only reach is kept up, since the drag needs the cores.
    pub(super) fn update(
        &mut self,
        session: &Session,
        artwork: &Arc<Artwork>,
        wishes: &mut Wishes,
        is_dragging: bool,
    ) {
        // First, so that what follows from a search begins in the frame in which it ends. No other frame may come.
        self.previewed.poll(Duration::ZERO);
        self.take_up_what_is_known();
        if self.explored.poll(Duration::ZERO) {
            self.advised = Derived::default();
            self.previewed = Derived::default();
            self.baseline = self.explored.key().zip(self.explored.value()).map(
                |((now, saved, options), (_, baseline))| ((as_saved(now, saved), *options), baseline.clone()),
            );
        }
        match (session.source().is_settled(), is_dragging) {
            (false, _) => {}
            (true, true) => self.follow_a_drag(session, wishes),
            (true, false) => self.ask(session, artwork, wishes),
        }
        self.lints.poll(Duration::ZERO);
        self.hunted.poll(Duration::ZERO);
        self.advised.poll(Duration::ZERO);
        self.routed.poll(Duration::ZERO);
    }

    /// Previews follow one another, each with the latest settings. The search itself runs whenever the drag rests.
    fn follow_a_drag(&mut self, session: &Session, wishes: &Wishes) {
        let options = wishes.reach_options;
        let scenario = without_respawn(scenario_of(session, wishes));
        let is_searched = self.explored.key().is_some_and(|(searched, ..)| *searched == scenario);
        // A game has nothing that could keep up.
        let is_slow = scenario.source.abilities().going_back == GoingBack::ByReplay;
        if !wishes.wants_reach || is_slow || is_searched || self.previewed.progress().is_some() {
            return;
        }
        if self.previewed.key().is_some_and(|(previewed, _)| *previewed == scenario) {
            return self.ask_for_reach(scenario, session, wishes);
        }
        self.explored.cancel();
        self.advised = Derived::default();
        self.previewed.ask((scenario, options), |(Scenario { source, take, .. }, _)| {
            let (source, take) = (source.clone(), take.clone());
            move |progress: &Progress| preview(&options.arena(&source, take)?, options, progress)
        });
    }

    fn ask(&mut self, session: &Session, artwork: &Arc<Artwork>, wishes: &mut Wishes) {
        let scenario = scenario_of(session, wishes);

        // Problems are those of the user's files.
        self.lints.ask(without_the_sketch(&scenario), |Scenario { source, take, .. }| {
            let (model, Take { overrides, .. }) = take.clone().modelled(source);
            let artwork = artwork.clone();
            move |progress: &Progress| lint::lint(&model.level, &artwork, &overrides, progress)
        });
        match wishes.hunt_seed {
            None => self.hunted = Derived::default(),
            Some(seed) => self.hunted.ask((scenario.clone(), seed), |_| {
                let Scenario { source, take, .. } = scenario.clone();
                let guides = guides_in(session, wishes);
                move |progress: &Progress| {
                    let mut arena = Arena::new(&source, take)?;
                    arena.guides = guides;
                    hunt(&arena, HuntOptions { seed, ..HuntOptions::default() }, progress)
                }
            }),
        }
        if !wishes.wants_reach {
            (self.explored, self.previewed, self.advised, self.routed, self.baseline, wishes.route_to) =
                Default::default();
            return;
        }
        self.ask_for_reach(scenario, session, wishes);
        if self.explored.progress().is_some() {
            return;
        }
        let Some((explored, _)) = self.explored.value() else {
            return;
        };
        self.advised.ask((), |()| {
            let reach = explored.reach.clone();
            move |progress: &Progress| {
                if reach.end_of_play() == Some(PlayEnd::Stopped) {
                    progress.wrap_up();
                }
                reach.advice(progress)
            }
        });
        if let Some(goal) = wishes.route_to.take() {
            let reach = explored.reach.clone();
            self.routed = Derived::default();
            self.routed.ask(goal.clone(), |_| {
                move |progress: &Progress| {
                    let verdict = reach.route_to(&goal, progress)?;
                    let jumps = verdict
                        .route()
                        .map(|route| reach.slack_of(route, &goal, progress))
                        .transpose()?
                        .flatten();
                    let mut path = Vec::new();
                    if let Some(route) = verdict.route() {
                        route.take.play(&reach.arena.source, |simulation, _| {
                            path.push(simulation.player().bounds().center());
                            Ok(true)
                        })?;
                    }
                    Ok(Routed {
                        path,
                        goal,
                        words: reach.words_for(&verdict),
                        verdict,
                        jumps: jumps.unwrap_or_default(),
                    })
                }
            });
        }
    }

    fn ask_for_reach(&mut self, scenario: Scenario, session: &Session, wishes: &Wishes) {
        let options = wishes.reach_options;
        let saved = without_respawn(as_saved(&scenario, session.saved_overrides())).take.overrides;
        let scenario = without_respawn(scenario);
        self.explored.ask((scenario, saved, options), |(now, saved, _)| {
            // A game owns its settings, so no change of ours is one to it.
            let before = if now.source.abilities().takes < Takes::Changes {
                now.clone()
            } else {
                as_saved(now, saved)
            };
            let now = now.clone();
            let known = self
                .baseline
                .as_ref()
                .filter(|(key, _)| *key == (before.clone(), options))
                .map(|(_, reach)| reach.clone());
            self.advised = Derived::default();
            self.routed = Derived::default();
            self.so_far = None;
            self.latest = Arc::default();
            let latest = self.latest.clone();
            let guides = guides_in(session, wishes);
            move |progress: &Progress| {
                let explore = |Scenario { source, take, .. }: &Scenario, show: Option<&dyn Fn(SoFar)>| {
                    let goals = Goal::pickups_and_exits(&source.level);
                    let mut arena = options.arena(source, take.clone())?;
                    arena.guides.clone_from(&guides);
                    Reach::new(
                        ReachRequest { goals, arena, options, extent: Extent::Everywhere, show },
                        progress,
                    )
                };
                let reach = match &known {
                    Some(baseline) if now == before => baseline.clone(),
                    _ => Arc::new(explore(&now, Some(&|so_far| *locked(&latest) = Some(so_far)))?),
                };
                let baseline = match known {
                    Some(baseline) => baseline,
                    None if now == before => reach.clone(),
                    None => Arc::new(explore(&before, None)?),
                };
                let changes = (now != before).then(|| [baseline.beyond(&reach), reach.beyond(&baseline)]);
                Ok((
                    Explored { stands: reach.ground.stands(), traps: reach.traps(), changes, reach },
                    baseline,
                ))
            }
        });
    }
}

/// What the user has played of this level in their game, from its own start.
fn guides_in(session: &Session, wishes: &Wishes) -> Vec<Script> {
    let run = session.timeline();
    let is_played = run.source().abilities().going_back == GoingBack::ByReplay;
    let scene = run.level().file.underlay.as_ref().map(|underlay| &*underlay.scene);
    if !is_played {
        return Vec::new();
    }
    let on_the_timeline = if run.take().start.at.is_none() { lives_in(run, scene) } else { Vec::new() };
    [wishes.guides.clone(), on_the_timeline].concat()
}

fn scenario_of(session: &Session, wishes: &Wishes) -> Scenario {
    let mut setup = session.fresh_take(true);
    setup.events.retain(|(_, event)| matches!(event, Event::Layer { .. } | Event::Tune(_)));
    setup.start = Start { at: wishes.start, ..Start::default() };
    Scenario { source: session.source(), take: setup, trace: None }
}

/// A route through hazards sets this, and showing that route must not start another search.
fn without_respawn(mut scenario: Scenario) -> Scenario {
    if let Ok(respawn) = crate::physics::settings::Setting::named(key::respawn) {
        scenario.take.overrides.set(respawn, None);
    }
    scenario
}

fn as_saved(scenario: &Scenario, overrides: &Overrides) -> Scenario {
    let take = Take { overrides: overrides.clone(), ..scenario.take.clone() };
    Scenario { take, ..without_the_sketch(scenario) }
}

fn without_the_sketch(scenario: &Scenario) -> Scenario {
    Scenario {
        source: scenario.source.on(scenario.source.level.as_in_the_files().clone()),
        ..scenario.clone()
    }
}
