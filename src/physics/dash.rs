//! A short, level burst of speed.

use super::assist_state::Countdown;
use super::{Body, Happening, Keys, Settings};

impl Body {
    /// Whether a press would begin a dash now.
    pub(crate) fn can_dash(&self, settings: &Settings) -> bool {
        let has_one_left = self.is_grounded()
            || self.is_climbing
            || f32::from(self.dash.used_in_the_air) < settings.air_dashes;
        settings.dash_speed > 0.0 && has_one_left && !self.dash.is_under_way && !self.dash.was_held
    }
}

/// Returns whether a dash has the body for this step, in place of the other keys.
#[inline(never)]
pub(super) fn takes_over(body: &mut Body, keys: Keys, dt: f32, settings: &Settings) -> bool {
    let has_footing = body.is_grounded() || body.is_climbing;
    if has_footing {
        body.dash.used_in_the_air = 0;
    }
    if !body.dash.is_under_way && keys.holds(Keys::LEFT) != keys.holds(Keys::RIGHT) {
        body.dash.faces_left = keys.holds(Keys::LEFT);
    }
    if keys.holds(Keys::DASH) && body.can_dash(settings) {
        body.dash.is_under_way = true;
        body.dash.left = Countdown(settings.dash_time.max(dt));
        body.dash.used_in_the_air = body.dash.used_in_the_air.saturating_add(u8::from(!has_footing));
        body.is_climbing = false;
        body.assists.is_jumping = false;
        body.happenings.insert(Happening::Dashed);
    }
    body.dash.was_held = keys.holds(Keys::DASH);
    if !body.dash.is_under_way {
        return false;
    }
    let direction = if body.dash.faces_left { -1.0 } else { 1.0 };
    let jumps_out_of_it = body.is_grounded() && keys.holds(Keys::JUMP) && !body.was_jump_held;
    if jumps_out_of_it || !body.dash.left.tick(dt) {
        body.dash.is_under_way = false;
        body.velocity.x = direction * settings.run_speed.min(body.velocity.x.abs());
        return false;
    }
    body.velocity.x = direction * settings.dash_speed;
    body.velocity.y = 0.0;
    body.was_jump_held = keys.holds(Keys::JUMP);
    // On the ground gravity stays, since some engines know their floor only by pressing on it.
    if !body.is_grounded() {
        body.gravity_share = 0.0;
        body.assists.coyote.tick(dt);
    }
    true
}
