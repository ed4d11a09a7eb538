use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::diagnostic::Code;
use crate::files::archive;
use crate::physics::Kind;
use crate::project::{Opened, Options, PackedBundle, open};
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

fn packed(map: &Path) -> PackedBundle {
    let level = open(map, &Options::default()).unwrap().level;
    let recording = Recording::new(&level, &take(&level, "", Some([2.0, 0.0]), "20"), None).unwrap();
    PackedBundle::new(&level, recording, "look", Some(7)).unwrap()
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
        fs::remove_dir_all(folder.path().join("game")).unwrap();
        let opened = opened_from(folder.path(), &bundle.bytes).unwrap();
        assert_eq!((opened.verify().unwrap(), opened.opening_frame), (None, Some(7)), "{written}");
        assert!(opened.level.file.map.images[0].file.is_some(), "{written}");

        let recording = Recording::new(&opened.level, &opened.take, None).unwrap();
        let again = PackedBundle::new(&opened.level, recording, "look", Some(7)).unwrap();
        assert_eq!(again.bytes, bundle.bytes, "{written}");
    }
}

#[test]
fn a_file_that_a_map_names_but_that_is_no_part_of_a_level_is_not_sent() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("diary.txt"), "private").unwrap();
    let more = r#"<imagelayer><image source="../../diary.txt"/></imagelayer><tileset firstgid="9" source="../../diary.txt"/>"#;
    let bundle = packed(&write_level(folder.path(), "../art/t.tsx", more));
    assert_eq!(bundle.names, ["art/t.png", "art/t.tsx", "levels/a.tmx"]);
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
        open(&folder.path().join("mine.tileprobe"), &Options::default()).unwrap().verify().unwrap(),
        None
    );
}
