//! Readings that rest on how the layers lie, and the doubts that they leave.

use std::sync::Arc;

use super::{counts, object_layer};
use crate::diagnostic::Severity;
use crate::level::rules::{Role, Rule, RuleEdit, Rulebook};
use crate::level::{Level, rules_that_state};
use crate::map::Marking;
use crate::physics::{Kind, Kinds};
use crate::testing::{csv_layer, level, marked, tmx};

const HILL: [&str; 6] = ["........", "........", "........", "......11", "...11111", "11111111"];
const LEDGE: [&str; 6] = ["........", ".111....", "........", "........", "........", "........"];
const HILL_TRACED: [[u32; 4]; 3] = [[0, 80, 48, 16], [48, 64, 48, 32], [96, 48, 32, 48]];

fn tiles(name: &str, rows: &[&str]) -> String {
    let cells: Vec<String> =
        rows.concat().chars().map(|cell| cell.to_digit(10).unwrap_or(0).to_string()).collect();
    csv_layer(name, &cells.join(","))
}

fn rects(name: &str, attributes: &str, rects: &[[u32; 4]]) -> String {
    let object = |[x, y, width, height]: &[u32; 4]| {
        format!(r#"<object {attributes} x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
    };
    object_layer(name, &rects.iter().map(object).collect::<String>())
}

fn read(layers: &[String]) -> Arc<Level> {
    level(&tmx([8, 6], "", &layers.concat()))
}

/// The kinds on each layer, and how many doubts there are.
fn reading(level: &Level) -> (Vec<String>, usize) {
    let kinds = level.terrain.layers.iter().map(|layer| layer.kinds().without(Kinds::TRIGGERS));
    (
        kinds.map(|kinds| if kinds == Kinds::NONE { String::new() } else { kinds.words() }).collect(),
        level.doubts.len(),
    )
}

fn expect(kinds: &[&str], doubts: usize) -> (Vec<String>, usize) {
    (kinds.iter().map(|kind| (*kind).to_owned()).collect(), doubts)
}

#[test]
fn shapes_that_trace_a_layer_are_the_collision_and_a_room_around_it_is_not() {
    assert_eq!(
        reading(&read(&[tiles("tiles", &HILL), rects("geom", "", &HILL_TRACED)])),
        expect(&["", "solid"], 0)
    );
    let rooms = [[0, 0, 48, 96], [48, 0, 48, 96], [96, 0, 32, 96]];
    assert_eq!(reading(&read(&[tiles("tiles", &HILL), rects("rooms", "", &rooms)])).0, ["solid", ""]);
}

#[test]
fn platforms_are_solid_where_they_are_all_the_ground_and_one_may_have_no_height() {
    let floor = [[0, 80, 128, 0]];
    let level = read(&[
        tiles("tiles", &HILL),
        rects("things", r#"class="platform""#, &[&floor[..], &HILL_TRACED[1..]].concat()),
    ]);
    assert_eq!(
        (reading(&level), level.colliders(Kind::Solid.into()).count()),
        (expect(&["", "solid"], 0), 3)
    );
}

#[test]
fn thin_strips_beside_the_terrain_are_one_way_and_whole_cells_leave_a_doubt() {
    let beside_the_hill = |layer: String| reading(&read(&[tiles("Terrain", &HILL), layer]));
    assert_eq!(beside_the_hill(rects("Platforms", "", &[[16, 16, 48, 4]])), expect(&["solid", "one-way"], 0));
    assert_eq!(beside_the_hill(tiles("Platforms", &LEDGE)), expect(&["solid", "one-way"], 1));
    assert_eq!(beside_the_hill(tiles("Bricks", &LEDGE)), expect(&["solid", "solid"], 0));
    assert_eq!(reading(&read(&[tiles("Platforms", &LEDGE)])), expect(&["solid"], 0));
}

#[test]
fn a_layer_that_would_bury_the_spawn_and_the_pickups_is_a_backdrop() {
    let wall = ["1111111.", "1111111.", "1111111.", "........", "........", "........"];
    let coins = rects("coins", "", &[[0, 16, 8, 8], [32, 16, 8, 8], [64, 16, 8, 8]]);
    let player = rects("start", r#"name="player""#, &[[16, 32, 12, 14]]);
    assert_eq!(
        reading(&read(&[tiles("walls", &wall), tiles("ground", &HILL), coins, player])),
        expect(&["", "solid", "", ""], 1)
    );
}

#[test]
fn many_unlike_tile_objects_beside_the_ground_are_scenery() {
    let of_pictures = |pictures: u32| {
        let objects: String = (0..80)
            .map(|at| {
                format!(r#"<object gid="{}" x="{at}" y="16" width="16" height="16"/>"#, 1 + at % pictures)
            })
            .collect();
        reading(&read(&[tiles("terrain", &HILL), object_layer("ground objects", &objects)]))
    };
    assert_eq!(
        [of_pictures(16), of_pictures(2)],
        [expect(&["solid", ""], 1), expect(&["solid", "solid"], 0)]
    );
}

#[test]
fn markers_and_values_that_nothing_explains_are_named() {
    let rows = ["........", ".222....", "........", "......11", "...11111", "11111111"];
    let hidden = read(&[tiles("collision", &rows).replace("<layer ", r#"<layer visible="0" "#)]);
    assert!(hidden.doubts[0].reason.contains("tile 1 of `t`"), "{:?}", hidden.doubts);
    let values = level(&tmx(
        [8, 6],
        &(marked(0, "collision", "1") + &marked(1, "collision", "2")),
        &tiles("main", &rows),
    ));
    assert!(values.doubts[0].reason.contains("`collision = 2`"), "{:?}", values.doubts);
}

fn confirmed(level: &Level, changed: &[(usize, Role)]) -> Level {
    let mut rulebook = Rulebook::default();
    rulebook.apply(&RuleEdit::AddAll(rules_that_state(&level.matters(), &changed.iter().copied().collect())));
    level.with_rulebook(rulebook).unwrap()
}

fn guess_of(level: &Level) -> Option<Severity> {
    level.guess().map(|guess| guess.severity)
}

#[test]
fn answers_state_the_collision_and_keep_the_finer_marks_of_other_levels() {
    let with_platforms = |row| {
        let rows = ["........", row, "........", "........", "........", "........"];
        level(&tmx(
            [8, 6],
            &marked(1, "ladder", "true"),
            &(tiles("Terrain", &HILL) + &tiles("Platforms", &rows)),
        ))
    };
    let first = with_platforms(".111....");
    let kinds: Vec<Role> = first.matters().iter().map(|matter| matter.rule.kind).collect();
    assert_eq!((kinds, guess_of(&first)), (vec![Role::Solid, Role::OneWay], Some(Severity::Warning)));
    let as_proposed = confirmed(&first, &[]);
    assert_eq!((counts(&as_proposed), guess_of(&as_proposed)), (vec![15, 3, 0, 0, 0], None));

    let next =
        with_platforms(".112....").with_rulebook(confirmed(&first, &[(1, Role::Solid)]).rulebook).unwrap();
    assert_eq!((counts(&next), guess_of(&next)), (vec![17, 0, 0, 1, 0], None));
}

#[test]
fn confirming_changes_no_collider() {
    for demo in crate::level::DEMOS {
        let level = crate::testing::demo(demo.name);
        if level.file.map.marking != Marking::Physics {
            let again = confirmed(&level, &[]);
            assert_eq!(
                (super::bounds(&again), counts(&again)),
                (super::bounds(&level), counts(&level)),
                "{}",
                demo.name
            );
        }
    }
}

#[test]
fn only_a_solid_property_with_nothing_against_it_is_no_guess() {
    let guess = |property, layers: &[String]| {
        guess_of(&level(&tmx([8, 6], &marked(0, property, "true"), &layers.concat())))
    };
    assert_eq!(guess("solid", &[tiles("main", &HILL)]), None);
    assert_eq!(guess("collides", &[tiles("main", &HILL)]), Some(Severity::Note));
    assert_eq!(guess("solid", &[tiles("background", &LEDGE), tiles("main", &HILL)]), Some(Severity::Note));
    assert_eq!(guess("other", &[tiles("ground", &HILL)]), Some(Severity::Note));
    assert_eq!(guess("other", &[tiles("one", &HILL), tiles("two", &LEDGE)]), Some(Severity::Warning));
}

#[test]
fn ground_of_the_users_own_takes_the_place_of_what_was_taken_for_want_of_any() {
    let level = read(&[tiles("one", &HILL), tiles("two", &LEDGE)]);
    let rules = vec![Rule { layer: Some("two".to_owned()), ..Rule::new(Role::Solid) }];
    let told = level.with_rulebook(Rulebook { rules, ..Rulebook::default() }).unwrap();
    assert_eq!(
        (reading(&level).0, reading(&told), guess_of(&told)),
        (expect(&["solid", ""], 0).0, expect(&["", "solid"], 0), None)
    );
}

#[test]
fn one_object_called_floor_does_not_leave_a_level_without_its_ground() {
    let opts_out = r#"<properties><property name="nocollide" value="true"/></properties><data"#;
    let floor = rects("things", r#"name="floor""#, &[[0, 0, 16, 16]]);
    for backdrop in [tiles("sky", &LEDGE).replace("<data", opts_out), tiles("sky", &LEDGE)] {
        assert_eq!(
            reading(&read(&[backdrop, tiles("Foreground", &HILL), floor.clone()])).0,
            ["", "solid", "solid"]
        );
    }
}

#[test]
fn of_two_layers_with_no_names_the_ground_is_the_one_that_buries_nothing() {
    let wall = ["........", "11111111", "11111111", "11111111", "11111111", "11111111"];
    let things = rects("things", r#"name="exit""#, &[[16, 64, 16, 16]])
        + &rects("more", r#"name="ladder""#, &[[0, 32, 16, 48]]);
    assert_eq!(reading(&read(&[tiles("a", &HILL), tiles("b", &wall), things])).0[..2], ["solid", ""]);
}

#[test]
fn a_mark_that_a_coin_has_too_is_for_touching_and_an_enemys_spawn_is_not_the_players() {
    let both = r#"<tile id="0"><properties><property name="collidable" value="true"/><property name="solid" value="true"/></properties></tile>"#;
    let coin = r#"<object name="coin" width="8" height="8"><properties><property name="collidable" value="true"/></properties></object>"#;
    let rows = ["........", ".22.....", "........", "........", "........", "11111111"];
    let layers = [
        tiles("main", &rows),
        object_layer("things", coin),
        rects("enemies", r#"name="spawn""#, &[[96, 64, 8, 8]]),
        rects("zones", r#"name="start_zone""#, &[[16, 64, 8, 8]]),
    ];
    let level = level(&tmx([8, 6], &(both.to_owned() + &marked(1, "collidable", "true")), &layers.concat()));
    assert_eq!((counts(&level)[0], level.rulings[1].objects[0].kinds), (8, Kind::Pickup.into()));
    assert_eq!((level.spawn.object, guess_of(&level)), (Some((3, 0)), Some(Severity::Note)));
}
