use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::diagnostic::Code;
use crate::files::archive;
use crate::physics::Kind;
use crate::project::{BundleContents, Opened, Options, PackedBundle, open};
use crate::sim::Recording;
use crate::testing::{csv_layer, marked, png, take};

/// A map in `game/levels`, whose tileset and picture are in `game/art`. `more` goes among its layers.
fn write_level(folder: &Path, tileset_path: &str, more: &str) -> PathBuf {
    for name in ["game/levels", "game/art"] {
        fs::create_dir_all(folder.join(name)).unwrap();
    }
    let tiles = marked(0, "solid", "true");
    let tileset = format!(
        r#"<tileset name="t" tilewidth="16" tileheight="16"><image source="t.png"/>{tiles}</tileset>"#
    );
    fs::write(folder.join("game/art/t.tsx"), tileset).unwrap();
    fs::write(folder.join("game/art/t.png"), png(16, 16)).unwrap();
    let layer = csv_layer("main", "0,0,0,0,1,1");
    let map = format!(
        r#"<map width="2" height="3" tilewidth="16" tileheight="16"><tileset firstgid="1" source="{tileset_path}"/>{layer}{more}</map>"#
    );
    let path = folder.join("game/levels/a.tmx");
    fs::write(&path, map).unwrap();
    path
}

fn packed_with(map: &Path, included: &[PathBuf]) -> crate::diagnostic::Result<PackedBundle> {
    let level = open(map, &Options::default()).unwrap().level;
    let run = take(&level, "", Some([2.0, 0.0]), "20; 30 right jump");
    let recording = Recording::new(&level, &run, None).unwrap();
    let included: BTreeSet<PathBuf> = included.iter().cloned().collect();
    PackedBundle::new(&level, recording, Some(7), &BundleContents::of(&level.file)?, &included)
}

fn packed(map: &Path) -> PackedBundle {
    packed_with(map, &[]).unwrap()
}

/// The name and the contents of every entry.
fn all_text_of(bundle: &PackedBundle) -> String {
    let entries = archive::unpack(&bundle.bytes, Code::BadBundle).unwrap();
    entries.iter().map(|(name, bytes)| format!("{name}\n{}\n", String::from_utf8_lossy(bytes))).collect()
}

fn name_of(folder: &tempfile::TempDir) -> &str {
    folder.path().file_name().unwrap().to_str().unwrap()
}

fn opened_from(folder: &Path, bytes: &[u8]) -> crate::diagnostic::Result<Opened> {
    fs::write(folder.join("sent"), bytes).unwrap();
    open(&folder.join("sent"), &Options::default())
}

#[test]
fn a_level_is_whole_in_its_bundle_however_it_names_its_files() {
    for written in ["../art/t.tsx", "..\\ART\\t.tsx", "../../game/art/t.tsx", "FOLDER/game/art/t.tsx"] {
        let folder = tempfile::tempdir().unwrap();
        let bundle = packed(&write_level(
            folder.path(),
            &written.replace("FOLDER", folder.path().to_str().unwrap()),
            "",
        ));
        assert_eq!(bundle.names, ["art/t.png", "art/t.tsx", "levels/a.tmx"], "{written}");
        assert!(!all_text_of(&bundle).contains(name_of(&folder)) && !all_text_of(&bundle).contains("game"));
        fs::remove_dir_all(folder.path().join("game")).unwrap();
        let opened = opened_from(folder.path(), &bundle.bytes).unwrap();
        assert_eq!((opened.verify().unwrap().fault, opened.opening_frame), (None, Some(7)), "{written}");
        assert!(opened.level.file.map.images[0].file.is_some(), "{written}");

        assert_eq!(packed(&folder.path().join("sent")).bytes, bundle.bytes, "{written}");
    }
}

#[test]
fn a_file_that_a_map_names_but_that_is_no_part_of_a_level_is_not_sent() {
    for name in ["diary.txt", "Keys.cs", "Login.tsx"] {
        let folder = tempfile::tempdir().unwrap();
        let more = format!(
            r#"<imagelayer><image source="../art/t.tsx.{name}"/></imagelayer><tileset firstgid="9" source="../{name}"/>"#
        );
        let map = write_level(folder.path(), "../art/t.tsx", &more);
        fs::write(folder.path().join("game").join(name), "private").unwrap();
        fs::write(folder.path().join(format!("game/art/t.tsx.{name}")), "private").unwrap();
        assert_eq!(packed(&map).names, ["art/t.png", "art/t.tsx", "levels/a.tmx"], "{name}");
    }
}

#[test]
fn no_path_of_the_sender_is_sent_wherever_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let top = folder.path().display();
    let more = format!(
        r#"<!-- drawn in {top}/game --><editorsettings><export target="C:\Users\someone\out.json"/></editorsettings>
           <imagelayer><image source='../../../someone/gone.png'/></imagelayer>"#
    );
    let map = write_level(folder.path(), "../art/t.tsx", &more);
    let project = json!({"commands": [{"command": "upload someone"}], "folders": [top.to_string()], "propertyTypes": []});
    fs::write(folder.path().join("game/game.tiled-project"), project.to_string()).unwrap();
    let picture = [png(16, 16), format!("{top}/game/art/t.psd").into_bytes()].concat();
    fs::write(folder.path().join("game/art/t.png"), picture).unwrap();

    let bundle = packed(&map);
    let text = all_text_of(&bundle);
    assert!(!text.contains("someone") && !text.contains(name_of(&folder)), "{text}");
    let opened = opened_from(folder.path(), &bundle.bytes).unwrap();
    assert_eq!(opened.verify().unwrap().fault, None);
    assert!(opened.level.file.map.images[0].file.is_some());
}

#[test]
fn a_file_from_outside_the_project_is_sent_only_if_it_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let more = r#"<imagelayer><image source="../../someone/passport.png"/></imagelayer>"#;
    let map = write_level(folder.path(), "../art/t.tsx", more);
    let outside = |name: &str| folder.path().join("someone").join(name);
    fs::create_dir(outside("")).unwrap();
    fs::write(outside("passport.png"), png(4, 4)).unwrap();
    assert_eq!(packed(&map).names, ["art/t.png", "art/t.tsx", "levels/a.tmx"]);

    write_level(folder.path(), "../../someone/t.tsx", more);
    for name in ["t.tsx", "t.png"] {
        fs::rename(folder.path().join("game/art").join(name), outside(name)).unwrap();
    }
    let refusal = packed_with(&map, &[]).err().unwrap().message;
    assert!(refusal.contains("`../someone/t.tsx`, which is outside the project"), "{refusal}");
    let bundle = packed_with(&map, &["t.tsx", "t.png", "passport.png"].map(outside)).unwrap();
    assert!(!all_text_of(&bundle).contains("someone"));
    let opened = opened_from(folder.path(), &bundle.bytes).unwrap();
    assert_eq!(opened.verify().unwrap().fault, None);
    assert!(opened.level.file.map.images.iter().all(|image| image.file.is_some()));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_bring_a_file_into_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let map = write_level(folder.path(), "../art/t.tsx", "");
    fs::rename(folder.path().join("game/art/t.png"), folder.path().join("passport.png")).unwrap();
    std::os::unix::fs::symlink("../../passport.png", folder.path().join("game/art/t.png")).unwrap();
    assert_eq!(packed(&map).names, ["art/t.tsx", "levels/a.tmx"]);
}

const SCRIPTED_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://body.gd" id="body"]
[ext_resource type="Script" path="res://rail.gd" id="rail"]
[sub_resource type="GDScript" id="spring"]
script/source = "const LIFT = -650.0 # secret
func _on_body_entered(body):
	body.velocity.y = LIFT
"
[sub_resource type="Curve2D" id="curve"]
_data = { "points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0) }
[sub_resource type="RectangleShape2D" id="square"]
[node name="Level" type="Node2D"]
[node name="Spring" type="Area2D" parent="."]
script = SubResource("spring")
[node name="Shape" type="CollisionShape2D" parent="Spring"]
shape = SubResource("square")
[node name="Rail" type="Path2D" parent="."]
curve = SubResource("curve")
script = ExtResource("rail")
[node name="Follow" type="PathFollow2D" parent="Rail"]
[node name="Lift" type="AnimatableBody2D" parent="Rail/Follow"]
sync_to_physics = false
position = Vector2(0, 60)
[node name="Shape" type="CollisionShape2D" parent="Rail/Follow/Lift"]
shape = SubResource("square")
[node name="Body" type="CharacterBody2D" parent="."]
script = ExtResource("body")
[node name="Shape" type="CollisionShape2D" parent="Body"]
shape = SubResource("square")
"#;

#[test]
fn of_a_godot_project_only_what_was_read_is_sent_and_the_level_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let texts = [
        ("a.tscn", SCRIPTED_SCENE),
        ("project.godot", "config_version=5\n[addon]\nkey=\"secret\"\n[physics]\n2d/default_gravity=700\n"),
        ("base.gd", "const SPEED = 111.0\nconst KEY = \"secret\"\nvar keys = preload(\"res://keys.tres\")\n"),
        ("keys.tres", "[gd_resource format=3]\n[resource]\ntoken = \"secret\"\n"),
        (
            "body.gd",
            "extends \"base.gd\"\nfunc wall_jump(): # secret\n\tInput.get_axis()\n\tmove_and_slide()\n",
        ),
        ("rail.gd", "func _process(delta): # secret\n\t$Follow.progress += 50 * delta\n"),
    ];
    for (name, text) in texts {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let map = folder.path().join("a.tscn");
    let bundle = packed(&map);
    let text = all_text_of(&bundle);
    assert_eq!(bundle.names, ["a.tscn", "project.godot"]);
    assert!(
        !text.contains("secret") && !text.contains("func ") && !text.contains(name_of(&folder)),
        "{text}"
    );

    let reading = |opened: &Opened| {
        let file = &opened.level.file;
        let settings =
            file.map.stated_settings.iter().map(|own| format!("{}={} {}", own.key, own.value, own.citation));
        let notes = file.diagnostics.iter().map(|note| note.message.clone());
        settings.chain(notes).chain(crate::testing::deeds_of(&opened.level)).collect::<Vec<_>>().join("\n")
    };
    let sent = opened_from(folder.path(), &bundle.bytes).unwrap();
    assert_eq!(sent.verify().unwrap().fault, None);
    assert_eq!(reading(&sent), reading(&open(&map, &Options::default()).unwrap()));
    for fact in [
        "run_speed=111 base.gd, line 1",
        "gravity=700 project.godot, line 5",
        "wall jump",
        "650 px/s",
        "travels",
    ] {
        assert!(reading(&sent).contains(fact), "{fact}: {}", reading(&sent));
    }
    assert_eq!(packed(&folder.path().join("sent")).bytes, bundle.bytes);

    let with_code = packed_with(&map, &[folder.path().join("rail.gd"), map.clone()]).unwrap();
    assert_eq!(all_text_of(&with_code).matches("secret").count(), 2);
    assert_eq!(opened_from(folder.path(), &with_code.bytes).unwrap().verify().unwrap().fault, None);
}

#[test]
fn nothing_in_a_bundle_reaches_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let on_disk = folder.path().join("game/art/t.tsx");
    let map = write_level(folder.path(), on_disk.to_str().unwrap(), "");
    fs::write(folder.path().join("game/tileprobe.json"), r#"{"presets": {"secret": {}}}"#).unwrap();
    let whole = archive::unpack(&packed(&map).bytes, Code::BadBundle).unwrap();

    let mut entries = whole.clone();
    entries.remove("level/art/t.tsx");
    let opened = opened_from(folder.path(), &archive::pack(&entries).unwrap()).unwrap();
    assert_eq!(opened.level.cell_counts().get(&Kind::Solid).copied().unwrap_or_default(), 0);
    assert!(opened.level.file.map.images.iter().all(|image| image.file.is_none()));
    assert_eq!(opened.project.file(), None);

    for outside in [map.to_str().unwrap(), "level/../game/levels/a.tmx", "game/levels/a.tmx"] {
        let mut entries = whole.clone();
        let mut recording: serde_json::Value = serde_json::from_slice(&entries["run.tileprobe"]).unwrap();
        recording["map"] = json!(outside);
        entries.insert("run.tileprobe".to_owned(), recording.to_string().into_bytes());
        let error = opened_from(folder.path(), &archive::pack(&entries).unwrap()).err().unwrap();
        assert!(error.message.contains("which is not in it"), "{error}");
    }
}

#[test]
fn a_bad_bundle_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let good = packed(&write_level(folder.path(), "../art/t.tsx", "")).bytes;
    let with = |name: &str, content: &str| {
        let mut entries = archive::unpack(&good, Code::BadBundle).unwrap();
        entries.insert(name.to_owned(), content.into());
        archive::pack(&entries).unwrap()
    };
    // The unpacked size of the last entry, in the archive's directory.
    let declaring = |size: u32| {
        let at = good.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
        [&good[..at], &size.to_le_bytes(), &good[at + 4..]].concat()
    };
    let cases = [
        (good[..good.len() / 2].to_vec(), "damaged or cut short"),
        (with("../escape", ""), "leads outside"),
        (with("/etc/escape", ""), "leads outside"),
        (with("level\\..\\..\\escape", ""), "leads outside"),
        (with("bundle.json", r#"{"version": 9}"#), "from a newer tileprobe"),
        (with("run.tileprobe", "{}"), "not a tileprobe recording"),
        (archive::pack(&[("a.txt".to_owned(), Vec::new())].into()).unwrap(), "it has no bundle.json"),
        (declaring(0x7000_0000), "1024 MiB in all"),
        (declaring(5), "damaged or cut short"),
    ];
    for (bytes, cause) in cases {
        let error = opened_from(folder.path(), &bytes).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("sent"), "{cause}: {error}");
    }
}

#[test]
fn a_run_on_a_bundled_level_is_saved_and_opened_again_by_way_of_the_bundle() {
    let folder = tempfile::tempdir().unwrap();
    let bundle = packed(&write_level(folder.path(), "../art/t.tsx", ""));
    fs::remove_dir_all(folder.path().join("game")).unwrap();
    let opened = opened_from(folder.path(), &bundle.bytes).unwrap();
    let write = |name: &str| {
        opened.outputs().write_recording(&folder.path().join(name), &opened.source(), &opened.take, "")
    };
    assert_eq!(write("sent").unwrap_err().kind, Code::ProtectedFile);
    write("mine.tileprobe").unwrap();
    assert_eq!(
        open(&folder.path().join("mine.tileprobe"), &Options::default()).unwrap().verify().unwrap().fault,
        None
    );
}
