use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::*;

fn thing(id: u32, role: ThingRole, at: Vec2) -> Thing {
    let form = ThingForm {
        node: format!("Thing{id}"),
        type_name: String::new(),
        role,
        layer_bits: 1,
        mask_bits: 1,
        tags: Vec::new(),
        passes: Vec::new(),
        shapes: Vec::new(),
    };
    Thing::new(id, Arc::new(form), Affine2::from_translation(at))
}

/// Things move, come and go, the player is replaced, and so are its variables.
fn busy_frames(count: usize) -> Vec<Arc<FrameFacts>> {
    let mut dice = fastrand::Rng::with_seed(7);
    let mut frames = vec![Arc::new(FrameFacts::default())];
    for frame in 1..count {
        let before = &frames[frame - 1];
        let mut facts = FrameFacts { world_before: before.world.clone(), ..FrameFacts::clone(before) };
        let at = Vec2::new(frame as f32 * 1.7, dice.f32());
        facts.world.put(thing(1000 + frame as u32 / 500, ThingRole::Player, at));
        facts.world.put(thing(dice.u32(..70), ThingRole::Actor, at));
        facts.world.remove(dice.u32(..70));
        if frame % 500 == 0 {
            facts.variables = Arc::default();
            facts.scene = format!("level {frame}").into();
        }
        facts.set_variable(format!("timer{}", frame / 500).into(), Variable::Number(frame as f64 / 60.0));
        facts.set_variable("aim".into(), Variable::Pair(at));
        facts.set_variable("state".into(), Variable::Text(["run", "fly"][frame / 40 % 2].into()));
        frames.push(Arc::new(facts));
    }
    frames
}

fn assert_the_same(kept: &FrameFacts, told: &FrameFacts) {
    assert!(
        kept.world.things().eq(told.world.things())
            && kept.world_before.things().eq(told.world_before.things())
    );
    assert_eq!(
        (kept.world.player(), &kept.variables, &kept.scene),
        (told.world.player(), &told.variables, &told.scene)
    );
}

#[test]
fn a_long_history_gives_back_every_frame_and_goes_on_from_any() {
    let frames = busy_frames(2000);
    let mut history = FactHistory::default();
    for facts in &frames {
        history.push(facts.clone());
    }
    assert!(history.bytes() > 0, "some of it is packed");
    for frame in (0..frames.len()).rev() {
        assert_the_same(&history.get(frame).unwrap(), &frames[frame]);
    }
    history.drop_frames_after(300);
    assert!(history.get(301).is_none());
    history.push(frames[1999].clone());
    assert_the_same(&history.get(300).unwrap(), &frames[300]);
    assert_the_same(&history.get(301).unwrap(), &frames[1999]);
}

#[test]
fn a_track_has_a_variable_only_while_the_player_does() {
    let mut history = FactHistory::default();
    for facts in busy_frames(600) {
        history.push(facts);
    }
    let tracks = &history.tracks;
    assert_eq!([0, 120, 500].map(|frame| tracks.number("timer0", frame)), [None, Some(2.0), None]);
    assert_eq!(tracks.number("aim.x", 10), Some(17.0));
    assert_eq!(tracks.words("state").unwrap().at(50), Some((&"fly".into(), 40)));
}
