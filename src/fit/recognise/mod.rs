//! Recognising a game from its log: the engine and the settings under which a replay of its keys follows it.

mod climb;
mod contest;
mod guess;
mod moves;
mod rivals;

use self::climb::{simplify, unpinned};
use self::contest::{Contest, contenders, is_loose, is_recognised};
use self::guess::{Scorer, change, with};
use self::moves::{Evidence, whole_arc_moves};
use self::rivals::against_the_rest;
use super::changed;
use super::matching::HeldLog;
use super::measure::{Flight, MeasuredSize, Pace, Track, rate_shown};
use super::samples::TraceOptions;
use crate::diagnostic::Result;
use crate::engine;
use crate::physics::settings::{Overrides, Preset, SETTINGS, Setting, key};
use crate::physics::{Anchor, Settings};

/// These are given in every fit, changed or not.
const ALWAYS_GIVEN: [&str; 6] =
    [key::gravity, key::run_speed, key::jump_speed, key::body_width, key::body_height, key::rate];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    /// Of the engine that fits or, where none does, of the closest.
    pub preset: &'static str,
    /// What completes the preset.
    pub settings: Overrides,
    /// What differs from the settings that were given.
    pub changes: Overrides,
    /// Up to the first difference.
    pub matched_frames: usize,
    /// Whether it follows every frame that was fitted.
    pub is_whole: bool,
    /// Whether it follows all of the log, but for a few moves such as a dash.
    pub is_recognised: bool,
    /// The log is too coarsely rounded to bear out the engine or the numbers exactly.
    pub is_rough: bool,
    /// Over the frames that match.
    pub mean_error_px: f32,
    /// The settings that the log does not pin down.
    pub unpinned: Vec<&'static str>,
    /// The log may as well give the centre of a body that is twice the size.
    pub may_be_centred: bool,
    /// The presets of other engines that follow this log just as well.
    pub rivals: Vec<&'static str>,
    /// What the log itself shows of gravity and speeds, whatever made it.
    pub measured: Overrides,
}

pub(super) fn recognise(log: HeldLog<'_>, given: &Overrides) -> Result<Fit> {
    log.progress.begin("Recognising the engine", None);
    let log = log.beginning();
    let matcher = log.under(given)?;
    let scorer = Scorer::of(log, given)?;
    let rate = rate_shown(&matcher.samples, !log.trace.has_no_clock());
    let timed = with(given, &rate.map(|rate| change(key::rate, rate)).unwrap_or_default());
    let evidence = evidence(log, &log.for_any_engine(&timed)?)?;

    let exactly = TraceOptions { epsilon_px: Some(0.01), ..*log.options };
    let exact = Scorer { log: HeldLog { options: &exactly, ..log }, noise_px: 1e-6, ..scorer };
    let mut contenders = contenders(&scorer, &evidence, &timed)?;
    let contest = Contest { scorer, exact, evidence: &evidence, given, timed: &timed };
    let (scorer, best) = contest.run(&mut contenders)?;
    let (mut best, rivals) = against_the_rest(&scorer, &evidence, best, &contenders)?;
    if !best.preset.is_an_engine() {
        best.guess = simplify(&scorer, best.guess, &log.level.settings_with(&timed))?;
    }

    let settings = best.guess.settings;
    let differing = |base: Settings, is_kept: &dyn Fn(&Setting) -> bool| {
        let mut overrides = Overrides::default();
        for setting in
            SETTINGS.iter().filter(|setting| setting.get(&settings) != setting.get(&base) || is_kept(setting))
        {
            overrides.set(setting, Some(setting.get(&settings)));
        }
        overrides
    };
    let mut unpinned = unpinned(&scorer, &best.guess)?;
    unpinned.extend(rate.is_none().then_some(key::rate));

    let completing = |preset: &Preset| {
        let own = preset.overrides();
        let is_kept = |setting: &Setting| {
            ALWAYS_GIVEN.contains(&setting.key)
                || (given.get(setting).is_some() && own.get(setting).is_none())
        };
        differing(log.level.settings_with(&own), &is_kept)
    };
    // The tile solver has two presets, and is told as changes to the nearer.
    let classic = Preset::named("classic")?;
    let distance = |preset: &Preset| completing(preset).iter().count();
    let is_classic_nearer = !best.preset.is_an_engine() && distance(classic) < distance(best.preset);
    let preset = if is_classic_nearer { classic } else { best.preset };
    let is_recognised = is_recognised(&scorer, &best.guess);
    Ok(Fit {
        preset: preset.name,
        settings: completing(preset),
        changes: differing(log.level.settings_with(given), &|_| false),
        matched_frames: best.guess.matched_frames,
        is_whole: scorer.is_whole(&best.guess),
        is_recognised,
        is_rough: is_loose(&scorer, &settings),
        mean_error_px: best.guess.matched_error_px,
        unpinned,
        may_be_centred: false,
        rivals: if is_recognised { rivals } else { Vec::new() },
        measured: with(&Overrides::default(), &evidence.speeds(&settings)),
    })
}

/// Whether the log matches just as well if its point is the centre of a body twice the size, and not the corner of this one.
pub(super) fn fits_at_the_centre_too(log: HeldLog<'_>, given: &Overrides, fit: &Fit) -> Result<bool> {
    let options = TraceOptions { point: Anchor::Center, ..*log.options };
    let scorer = Scorer::of(HeldLog { options: &options, ..log.beginning() }, given)?;
    let overrides = changed(given, &fit.changes);
    let size = 2.0 * log.level.settings_with(&overrides).body_size();
    let doubled = [change(key::body_width, size.x), change(key::body_height, size.y)].concat();
    Ok(scorer.score(with(&overrides, &doubled))?.is_some_and(|guess| scorer.is_whole(&guess)))
}

fn evidence(log: HeldLog<'_>, overrides: &Overrides) -> Result<Evidence> {
    let terrain = &log.level.terrain;
    let settings = log.level.settings_with(overrides);
    let matcher = log.under(overrides)?;
    let size = MeasuredSize::of(
        &matcher.samples,
        log.options.point,
        matcher.rounding_px,
        engine::surroundings(terrain, &settings),
    );

    let lengths = [
        (
            key::body_width,
            size.widths
                .first()
                .map(|width| width.value as f32)
                .or(Some(size.widest.min(settings.body_width))),
        ),
        (key::body_height, size.heights.first().map(|height| height.value as f32)),
    ];
    let sized = with(
        overrides,
        &lengths.into_iter().filter_map(|(key, length)| Some((key, length?.to_string()))).collect(),
    );
    let settings = log.level.settings_with(&sized);
    let matcher = log.under(&sized)?;
    let tracks = [0, 1].map(|lag| {
        Track::new(&matcher.samples, lag, matcher.rounding_px, engine::surroundings(terrain, &settings))
    });
    let flight = tracks.each_ref().map(Flight::of);
    let is_in_whole_pixels = log.trace.position_step == 1.0;
    Ok(Evidence {
        size,
        whole_arcs: if is_in_whole_pixels { whole_arc_moves(&tracks[0], &flight[0]) } else { Vec::new() },
        flight,
        running: tracks.each_ref().map(Pace::of),
        scale: log.level.scale,
    })
}

impl Fit {
    /// The preset, and all that completes it.
    pub(crate) fn overrides(&self) -> Overrides {
        changed(&Preset::named(self.preset).map(Preset::overrides).unwrap_or_default(), &self.settings)
    }

    pub(crate) fn engine_in_words(&self) -> &'static str {
        engine::of(self.overrides().applied_to(Settings::default()).solver).profile().name
    }
}
