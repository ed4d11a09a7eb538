//! Colours, fonts and spacing.

use egui::{Color32, FontFamily, FontId, TextStyle, Theme, ThemePreference, Visuals};

use crate::diagnostic::Severity;
use crate::map::Color;
use crate::physics::Kind;
use crate::session::CompanionId;

pub(super) const THEMES: [(ThemePreference, &str); 3] = [
    (ThemePreference::System, "Theme of the system"),
    (ThemePreference::Dark, "Dark theme"),
    (ThemePreference::Light, "Light theme"),
];

pub(super) const BODY: Color32 = Color32::WHITE;
pub(super) const INTENDED: Color32 = Color32::from_rgb(255, 240, 120);
pub(super) const TRIAL_X: Color32 = Color32::from_rgb(255, 150, 60);
pub(super) const TRIAL_Y: Color32 = Color32::from_rgb(90, 220, 255);
pub(super) const HIT: Color32 = Color32::from_rgb(255, 70, 90);
pub(super) const MISS: Color32 = Color32::from_rgb(90, 240, 130);
pub(super) const VELOCITY: Color32 = Color32::from_rgb(255, 120, 255);
pub(super) const TRAIL: Color32 = Color32::from_rgb(245, 245, 255);
pub(super) const PAIR: Color32 = Color32::from_rgb(255, 200, 40);
pub(super) const GLITCH: Color32 = Color32::from_rgb(240, 68, 84);
pub(super) const IGNORED: Color32 = Color32::from_rgb(255, 160, 70);
pub(super) const ASLEEP: Color32 = Color32::from_gray(170);
pub(super) const HIGHLIGHT: Color32 = Color32::from_rgb(255, 255, 160);
pub(super) const ACCENT: Color32 = Color32::from_rgb(70, 140, 235);
/// Behind the map, and behind any swatch of a colour that is meant to be seen on it.
pub(super) const CANVAS: Color32 = Color32::from_rgb(17, 18, 23);
pub(super) const SHADOW: Color32 = Color32::from_black_alpha(170);
/// For the x and y parts of a plot. Both read on light and dark.
pub(super) const SERIES: [Color32; 2] = [Color32::from_rgb(235, 135, 50), Color32::from_rgb(50, 165, 225)];

pub(super) const STANDING: Color32 = Color32::from_rgb(70, 235, 120);
pub(super) const TRAPPED: Color32 = Color32::from_rgb(255, 170, 40);
pub(super) const BY_GLITCH: Color32 = Color32::from_rgb(205, 120, 255);
pub(super) const GAINED: Color32 = Color32::from_rgb(70, 205, 255);
pub(super) const MECHANISM: Color32 = Color32::from_rgb(255, 190, 130);
pub(super) const LINK: Color32 = Color32::from_rgb(200, 165, 255);
pub(super) const SKETCH: Color32 = Color32::from_rgb(70, 255, 215);
pub(super) const ARC: Color32 = Color32::from_rgb(255, 225, 90);

/// They read on the map, and on the plots of both themes.
pub(super) fn companion_color(id: CompanionId) -> Color32 {
    let [r, g, b] = match id {
        CompanionId::Ghost => [150, 160, 195],
        CompanionId::Simulation => [40, 200, 170],
        CompanionId::Pin(slot) => [[240, 95, 170], [110, 195, 60], [165, 125, 255], [215, 175, 30]][slot % 4],
        CompanionId::Compared(slot) => {
            [[250, 85, 75], [40, 200, 170], [205, 110, 245], [225, 160, 30], [120, 190, 50], [245, 120, 190]]
                [slot % 6]
        }
    };
    Color32::from_rgb(r, g, b)
}

/// For a cause's card and pins, numbered from 1. None is a probe's red or green, and black reads on each.
pub(super) fn cause_color(number: usize) -> Color32 {
    const COLORS: [[u8; 3]; 4] = [[255, 150, 40], [225, 130, 255], [240, 235, 200], [90, 225, 235]];
    let [r, g, b] = COLORS[(number - 1) % COLORS.len()];
    Color32::from_rgb(r, g, b)
}

pub(super) fn color32(Color([r, g, b, a]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub(super) fn kind_color(kind: Kind) -> Color32 {
    color32(crate::scene::kind_color(kind))
}

pub(super) fn severity_color(visuals: &Visuals, severity: Severity) -> Color32 {
    match severity {
        Severity::Error => visuals.error_fg_color,
        Severity::Warning => visuals.warn_fg_color,
        Severity::Note => visuals.hyperlink_color,
    }
}

pub(super) fn install(context: &egui::Context) {
    // The proportional font has no arrows or minus sign, and the monospace one has.
    let mut fonts = egui::FontDefinitions::default();
    let monospace = fonts.families.get(&FontFamily::Monospace).and_then(|family| family.first()).cloned();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospace);
    context.set_fonts(fonts);

    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        // A bar that floats over the rows would take the clicks that are meant for their last button.
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            bar_inner_margin: 3.0,
            ..egui::style::ScrollStyle::solid()
        };
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.visuals.slider_trailing_fill = true;
        style.visuals.indent_has_left_vline = false;
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
    });
    context.style_mut_of(Theme::Dark, |style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(29, 31, 38);
        visuals.window_fill = Color32::from_rgb(35, 37, 45);
        visuals.extreme_bg_color = Color32::from_rgb(20, 21, 27);
        visuals.faint_bg_color = Color32::from_rgb(38, 41, 50);
        visuals.selection.bg_fill = Color32::from_rgb(48, 96, 168);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = Color32::from_rgb(255, 115, 115);
        visuals.warn_fg_color = Color32::from_rgb(255, 184, 84);
        visuals.weak_text_color = Some(Color32::from_rgb(146, 151, 166));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(205, 208, 218);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 55, 66);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_rgb(218, 221, 230);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(58, 62, 75);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(48, 51, 62);
    });
    context.style_mut_of(Theme::Light, |style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(45);
        style.visuals.weak_text_color = Some(Color32::from_gray(105));
        style.visuals.faint_bg_color = Color32::from_gray(236);
        style.visuals.hyperlink_color = Color32::from_rgb(15, 100, 200);
        style.visuals.error_fg_color = Color32::from_rgb(195, 30, 40);
        style.visuals.warn_fg_color = Color32::from_rgb(180, 95, 0);
    });
}
