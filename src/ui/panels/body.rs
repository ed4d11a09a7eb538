//! The bodies, and the selected one's values.

use egui::{ComboBox, DragValue, Ui};
use glam::Vec2;

use crate::diagnostic::short_pair;
use crate::physics::settings::{Setting, Value, key};
use crate::physics::{Anchor, Body, Choice, Collider};
use crate::session::Command;
use crate::sim::{BodySpec, Event, Start};
use crate::ui::pass::Pass;
use crate::ui::widgets::{FACT_NAME_WIDTH, capitalized, facts, fixed_label, hint, labelled, prose, section};

pub(super) fn show(ui: &mut Ui, pass: &mut Pass<'_>) {
    let session = pass.session();
    let world = &pass.session().now().world;
    let index = session.selected_body();
    let body = &world.bodies()[session.selected_body()];
    ui.horizontal_wrapped(|ui| {
        for other in 0..world.bodies().len() {
            if ui
                .selectable_label(
                    other == index,
                    if other == 0 { "Player".to_owned() } else { format!("Body {other}") },
                )
                .clicked()
            {
                pass.send(Command::Select(other));
            }
        }
    });
    ui.horizontal(|ui| {
        if ui
            .button("Add a body")
            .on_hover_text("Beside the selected one. The tool that places the body then moves it.")
            .clicked()
        {
            let spec = BodySpec { controlled: false, ..BodySpec::of(body) };
            pass.send(Command::Record(Event::Add {
                at: body.position + body.collider.size() * Vec2::new(1.5, -1.0),
                spec,
            }));
        }
        if ui
            .add_enabled(index > 0, egui::Button::new("Remove"))
            .on_disabled_hover_text("The player stays.")
            .clicked()
        {
            pass.send(Command::Record(Event::Remove { body: index }));
        }
    });

    section(ui, "State");
    let mut at = body.position;
    let mut velocity = body.velocity;
    let mut force = body.force;
    let reach = -Start::FARTHEST_PX..=Start::FARTHEST_PX;
    if vector_row(ui, "Top left", &mut at, reach.clone(), "px")
        | vector_row(ui, "Velocity", &mut velocity, reach.clone(), "px/s")
    {
        pass.send(Command::Record(Event::Teleport { body: index, at, velocity }));
    }
    if vector_row(ui, "Force", &mut force, reach, "kg·px/s², for one frame") {
        pass.send(Command::Record(Event::Push { body: index, force: force - body.force }));
    }
    let support = if body.is_climbing() {
        "on a ladder"
    } else if body.is_grounded() {
        "grounded"
    } else {
        "in the air"
    };
    let overlaps: Vec<String> = match &world.facts {
        Some(facts) => facts.areas.to_vec(),
        None => world.pairs().iter().filter_map(|pair| pass.level().other_in(*pair, index)).collect(),
    };
    let overlaps = if overlaps.is_empty() { "nothing".to_owned() } else { prose(&overlaps.join("\n")) };
    facts(
        ui,
        [
            ("Anchor at", short_pair(body.anchor_position())),
            ("Starts at", short_pair(body.start)),
            ("Support", support.to_owned()),
            ("Overlaps", overlaps),
        ],
    );

    section(ui, "Collider and mass");
    make_up(ui, pass, index, body);
}

fn make_up(ui: &mut Ui, pass: &mut Pass<'_>, index: usize, body: &Body) {
    let old = BodySpec::of(body);
    let mut spec = old;
    let mut size = spec.collider.size();
    let mut is_circle = matches!(spec.collider, Collider::Circle(_));
    ui.horizontal(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, "Collider");
        ui.selectable_value(&mut is_circle, false, "Box");
        ui.selectable_value(&mut is_circle, true, "Circle").on_hover_text(
            "The tile solver moves a circle as the box around it. Overlaps are tested with the circle.",
        );
    });
    vector_row(ui, "Size", &mut size, BodySpec::SIDE_PX, "px");
    spec.collider = if is_circle {
        Collider::Circle(if size.y == old.collider.size().y { size.x } else { size.y } / 2.0)
    } else {
        Collider::Box(size)
    };
    ui.horizontal(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, "Mass");
        labelled(
            ui.add(
                DragValue::new(&mut spec.mass)
                    .range(BodySpec::MASS)
                    .speed(0.02)
                    .suffix(" kg")
                    .update_while_editing(false),
            ),
            "Body mass",
        );
    });
    ui.horizontal(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, "Anchor");
        let combo = ComboBox::from_id_salt("anchor").selected_text(spec.anchor.word());
        labelled(
            combo
                .show_ui(ui, |ui| {
                    for anchor in Anchor::ALL {
                        ui.selectable_value(&mut spec.anchor, *anchor, anchor.word());
                    }
                })
                .response,
            "Body anchor",
        );
    });
    let flags = [
        (&mut spec.enabled, "enabled", "A disabled body is left alone and overlaps nothing."),
        (&mut spec.gravity, "uses gravity", "Whether gravity pulls it."),
        (&mut spec.trigger, "is a trigger", "A trigger reports overlaps, never blocks, and is not moved."),
        (&mut spec.controlled, "follows the keys", "Whether the movement keys drive it."),
    ];
    for (flag, label, help) in flags {
        ui.checkbox(flag, capitalized(label)).on_hover_text(help);
    }
    hint(ui, "Every change here is recorded, and can be undone.");
    if spec == old || !spec.mass.is_finite() {
        return;
    }
    // The player's size, mass and anchor are settings, so that they are saved and shared with the command line.
    let as_settings = |spec: &BodySpec| {
        let size = spec.collider.size();
        [
            (key::body_width, Value::Number(size.x)),
            (key::body_height, Value::Number(size.y)),
            (key::mass, Value::Number(spec.mass)),
            (key::anchor, Value::Word(spec.anchor.word())),
        ]
    };
    if index == 0 {
        for ((key, new), (_, was)) in as_settings(&spec).into_iter().zip(as_settings(&old)) {
            if let (Ok(setting), true) = (Setting::named(key), new != was) {
                pass.send(Command::Set(setting, Some(new)));
            }
        }
    }
    let is_all_in_settings = index == 0
        && !is_circle
        && matches!(old.collider, Collider::Box(_))
        && BodySpec { collider: old.collider, mass: old.mass, anchor: old.anchor, ..spec } == old;
    if !is_all_in_settings {
        pass.send(Command::Record(Event::Configure { body: index, spec }));
    }
}

pub(super) fn vector_row(
    ui: &mut Ui,
    label: &str,
    vector: &mut Vec2,
    range: std::ops::RangeInclusive<f32>,
    unit: &str,
) -> bool {
    let old = *vector;
    ui.horizontal(|ui| {
        fixed_label(ui, FACT_NAME_WIDTH, label).on_hover_text(unit);
        let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).min(84.0);
        for (part, axis) in [(&mut vector.x, "x"), (&mut vector.y, "y")] {
            let field = DragValue::new(part)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .update_while_editing(false)
                .clip_text(true);
            let field = field.custom_formatter(|number, _| crate::ui::slider::briefly(number as f32));
            labelled(ui.add_sized([width, ui.spacing().interact_size.y], field), &format!("{label} {axis}"))
                .on_hover_text(unit);
        }
    });
    if !vector.is_finite() {
        *vector = old;
    }
    *vector != old
}
