//! What an `AnimationPlayer` does to where nodes are.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::followers::PathFollower;
use super::keyframes::Keyframes;
use super::loader::Loader;
use super::numbers::ScriptNumbers;
use super::poses::Pose;
use super::record::GodotRecord;
use super::tree::Tree;
use crate::diagnostic::{Result, quoted, short};
use crate::geom::{Course, Waypoint};
use crate::map::Travel;

const SAMPLES_A_SECOND: f64 = 120.0;
const MOST_SAMPLES: f64 = 2400.0;
const MOVING_PROPERTIES: [&str; 5] = ["position", "position:x", "position:y", "progress", "progress_ratio"];
/// These change a collider too, in ways that are not followed.
const RESHAPING_PROPERTIES: [&str; 7] =
    ["rotation", "rotation_degrees", "scale", "skew", "global_position", "transform", "disabled"];

struct Clip {
    name: String,
    length_s: f64,
    loop_mode: u32,
    /// By node.
    tracks: BTreeMap<usize, Vec<AnimationTrack>>,
}

struct AnimationTrack {
    property: String,
    /// `None` if it cannot be followed.
    keys: Option<Keyframes>,
}

/// How a clip comes to be playing.
struct Playing {
    speed_scale: f32,
    assumed: Option<String>,
}

/// For each node that one of this player's animations moves.
pub(super) fn travels_by(
    loader: &mut Loader<'_>,
    tree: &Tree,
    poses: &[Pose],
    player: usize,
) -> Result<BTreeMap<usize, Travel>> {
    let mut clips = clips_of(loader, tree, player)?;
    let autoplay = tree.nodes[player].record.text("autoplay");
    // Of two that move one node, the later counts.
    clips.sort_by_key(|clip| (Some(clip.name.as_str()) == autoplay, clip.loop_mode != 0));
    let mut travels = BTreeMap::new();
    for clip in clips.iter().filter(|clip| !clip.tracks.is_empty()) {
        let playing = playing_of(loader, tree, player, clip)?;
        for (node, tracks) in &clip.tracks {
            let follower = PathFollower::at(loader, tree, poses, *node)?;
            let mover = AnimatedNode { tree, poses, node: *node, tracks, follower };
            travels.insert(*node, mover.travel(clip, playing.as_ref()));
        }
    }
    Ok(travels)
}

fn clips_of(loader: &mut Loader<'_>, tree: &Tree, player: usize) -> Result<Vec<Clip>> {
    let record = &tree.nodes[player].record;
    let Some(root) = tree.follow(player, record.text("root_node").unwrap_or("..")) else {
        return Ok(Vec::new());
    };
    let in_a_dictionary = record.get("libraries").into_iter().flat_map(|libraries| libraries.entries());
    let one_by_one = record
        .starting_with("libraries/")
        .into_iter()
        .map(|stored| (&stored.key["libraries/".len()..], stored));
    let mut clips = Vec::new();
    for (library_name, stored) in in_a_dictionary.chain(one_by_one) {
        let library = loader.resource(stored)?.record;
        for (name, stored) in library
            .get("_data")
            .into_iter()
            .flat_map(|data| data.entries())
            .filter(|(name, _)| *name != "RESET")
        {
            let name =
                if library_name.is_empty() { name.to_owned() } else { format!("{library_name}/{name}") };
            clips.push(clip_of(name, &loader.resource(stored)?.record, tree, root)?);
        }
    }
    Ok(clips)
}

fn clip_of(name: String, animation: &GodotRecord, tree: &Tree, root: usize) -> Result<Clip> {
    let mut clip = Clip {
        name,
        length_s: animation.number("length", 1.0)?.into(),
        loop_mode: animation.whole("loop_mode", 0)?,
        tracks: BTreeMap::new(),
    };
    for track in (0..).map(|index| format!("tracks/{index}")) {
        let Some(track_type) = animation.text(&format!("{track}/type")) else { break };
        let Some((path, property)) =
            animation.text(&format!("{track}/path")).and_then(|path| path.split_once(':'))
        else {
            continue;
        };
        let Some(node) = tree.follow(root, path) else { continue };
        let is_followed = MOVING_PROPERTIES.contains(&property) && track_type == "value";
        let matters = MOVING_PROPERTIES.contains(&property)
            || RESHAPING_PROPERTIES.contains(&property.split(':').next().unwrap_or_default());
        if !matters || !animation.flag(&format!("{track}/enabled"), true)? {
            continue;
        }
        let keys = Keyframes::of(animation, &track, (clip.loop_mode == 1).then_some(clip.length_s));
        let keys = if is_followed { keys? } else { keys.unwrap_or_default() };
        if keys.as_ref().is_none_or(Keyframes::ever_changes) {
            clip.tracks.entry(node).or_default().push(AnimationTrack {
                property: property.to_owned(),
                keys: if is_followed { keys } else { None },
            });
        }
    }
    Ok(clip)
}

/// What the node above an `AnimationPlayer` says of how a clip is played.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct PlayCues {
    assigned_scale: Option<f32>,
    /// A stored variable, where the script that would give it its meaning is missing.
    scale_by_its_name: Option<f32>,
    plays_when_ready: bool,
}

impl PlayCues {
    fn of(loader: &mut Loader<'_>, owner: &GodotRecord, clip: &Clip) -> Self {
        loader.script_fact(owner, &format!("playing {}", clip.name), |loader| {
            let numbers = ScriptNumbers::of_node(loader, owner);
            let assigned = numbers.lines().find_map(|line| line.split_once(".speed_scale = "));
            let named = numbers.named(&["speed_scale", "speed"]).map(|speed| speed.value);
            Self {
                assigned_scale: assigned.and_then(|(_, value)| numbers.value_of(value, 0.0)),
                scale_by_its_name: named.filter(|speed| *speed < 10.0 && numbers.scripts.is_empty()),
                plays_when_ready: numbers.does_when_ready(&format!("play(\"{}\"", clip.name)),
            }
        })
    }
}

/// `None` if something that happens in the game starts it.
fn playing_of(loader: &mut Loader<'_>, tree: &Tree, player: usize, clip: &Clip) -> Result<Option<Playing>> {
    let record = &tree.nodes[player].record;
    let own_scale = record.number("speed_scale", 1.0)?;
    let owner = tree.nodes[player].parent.map(|parent| &tree.nodes[parent].record);
    let cues = owner.map(|owner| PlayCues::of(loader, owner, clip)).unwrap_or_default();
    let speed_scale = cues.assigned_scale.unwrap_or(own_scale);
    if record.text("autoplay") == Some(&clip.name) || cues.plays_when_ready {
        return Ok(Some(Playing { speed_scale, assumed: None }));
    }
    if clip.loop_mode == 0 || record.text("autoplay").is_some() {
        return Ok(None);
    }
    let speed_scale = cues.assigned_scale.or(cues.scale_by_its_name).unwrap_or(own_scale);
    let speed = if speed_scale == own_scale {
        String::new()
    } else {
        format!(", with its speed of {} as the scale", short(speed_scale))
    };
    let assumed = format!(
        "only a script starts the animation {}, so it is taken to play from the start{speed}",
        quoted(&clip.name)
    );
    Ok(Some(Playing { speed_scale, assumed: Some(assumed) }))
}

struct AnimatedNode<'a> {
    tree: &'a Tree,
    poses: &'a [Pose],
    node: usize,
    tracks: &'a [AnimationTrack],
    follower: Option<PathFollower>,
}

impl AnimatedNode<'_> {
    fn travel(&self, clip: &Clip, playing: Option<&Playing>) -> Travel {
        let name = quoted(&clip.name);
        if let Some(track) = self.tracks.iter().find(|track| track.keys.is_none()) {
            return Travel::Unread(format!(
                "the animation {name} changes its {} in a way that is not followed",
                quoted(&track.property)
            ));
        }
        let Some(playing) = playing else {
            return Travel::Unread(format!("only a script knows when the animation {name} plays"));
        };
        let Some(course) = self.course(clip, playing.speed_scale.into()) else {
            return Travel::Unread(format!("the animation {name} takes no time"));
        };
        let turning = self
            .follower
            .as_ref()
            .filter(|follower| follower.turns)
            .map(|_| "it is taken not to turn along its path".to_owned());
        match playing.assumed.clone().or(turning) {
            Some(assumed) => Travel::Guessed(course, assumed),
            None => Travel::Known(course),
        }
    }

    fn all_keys(&self) -> impl Iterator<Item = (&str, &Keyframes)> {
        self.tracks.iter().filter_map(|track| Some((track.property.as_str(), track.keys.as_ref()?)))
    }

    fn course(&self, clip: &Clip, speed_scale: f64) -> Option<Course> {
        let is_straight = self.follower.is_none() && self.all_keys().all(|(_, keys)| keys.is_straight());
        let samples = if is_straight {
            1.0
        } else {
            (clip.length_s * SAMPLES_A_SECOND).ceil().clamp(1.0, MOST_SAMPLES)
        };
        let mut times_s: Vec<f64> =
            (0..=samples as usize).map(|sample| clip.length_s * sample as f64 / samples).collect();
        times_s.extend(
            self.all_keys()
                .flat_map(|(_, keys)| keys.times_s())
                .filter(|time_s| (0.0..clip.length_s).contains(time_s)),
        );
        times_s.sort_by(f64::total_cmp);
        times_s.dedup();
        let leaps = self.all_keys().any(|(_, keys)| keys.leaps());
        let mut waypoints = Vec::new();
        for time_s in times_s {
            let waypoint =
                |as_at_s| Waypoint { time_s: time_s / speed_scale, offset: self.offset_at(as_at_s) };
            waypoints.extend((leaps && time_s > 0.0).then(|| waypoint(time_s.next_down())));
            waypoints.push(waypoint(time_s));
        }
        if clip.loop_mode == 2 {
            let end_s = 2.0 * clip.length_s / speed_scale;
            let way_back: Vec<Waypoint> = waypoints
                .iter()
                .rev()
                .map(|point| Waypoint { time_s: end_s - point.time_s, ..*point })
                .collect();
            waypoints.extend(way_back);
        }
        Course::new(waypoints, clip.loop_mode != 0)
    }

    /// From where it is drawn, in the world.
    fn offset_at(&self, time_s: f64) -> Vec2 {
        let own = &self.tree.nodes[self.node];
        let drawn = own.record.vec2("position", Vec2::ZERO).unwrap_or_default();
        let mut position = drawn;
        for (property, keys) in self.all_keys() {
            let value = keys.value_at(time_s).as_vec2();
            match (property, &self.follower) {
                ("progress", Some(follower)) => return follower.offset_at(value.x),
                ("progress_ratio", Some(follower)) => {
                    return follower.offset_at(value.x * follower.curve.length());
                }
                ("position", _) => position = value,
                ("position:x", _) => position.x = value.x,
                ("position:y", _) => position.y = value.y,
                _ => {}
            }
        }
        let by = position - drawn;
        own.parent.map_or(by, |parent| self.poses[parent].world_from_node.transform_vector2(by))
    }
}
