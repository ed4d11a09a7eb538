use crate::project::{Options, open};
use crate::testing::take;

#[test]
fn recordings_that_another_hunt_saves_meanwhile_are_neither_replaced_nor_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let opened = open("demo:corner".as_ref(), &Options::default()).unwrap();
    let run = take(&opened.level, "", None, "5");
    let save = |notes: &mut dyn Iterator<Item = &'static str>| {
        let runs = notes.map(|note| ("embed", &run, note));
        opened.outputs().add_recordings(folder.path(), &opened.source(), runs).unwrap();
    };
    let other_hunt = |note: &&str| {
        if *note == "second" {
            save(&mut ["theirs", "shared"].into_iter());
        }
    };
    save(&mut ["first", "second", "shared"].into_iter().inspect(other_hunt));

    let note_of = |number: usize| {
        let path = folder.path().join(format!("corner-{number:03}-embed.tileprobe"));
        open(&path, &Options::default()).unwrap().recording.unwrap().note
    };
    assert_eq!([1, 2, 3, 4].map(note_of), ["first", "theirs", "shared", "second"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}
