use std::path::Path;

use super::{codes, gids, loaded};
use crate::import::holds_levels;
use crate::import::tiled::read::load;
use crate::testing::files;

const TMX: &str = include_str!("../../../../tests/data/everything.tmx");
/// Both were exported from that by Tiled 1.8, which knows no capsule, list or `class`.
const LUA: &str = include_str!("../../../../tests/data/everything.lua");
const JAVASCRIPT: &str = include_str!("../../../../tests/data/everything.js");

fn refusal(text: &str) -> String {
    load(&files(&[("a", text)]), Path::new("a"), None).err().expect("it should be refused").to_string()
}

#[test]
fn an_export_gives_the_model_of_the_map_that_it_came_from() {
    let original = loaded(&[("a.tmx", TMX)]).map;
    for text in [LUA, JAVASCRIPT] {
        let export = loaded(&[("a", text)]);
        assert!(codes(&export).is_empty(), "{:?}", export.diagnostics);
        let map = export.map;
        assert_eq!((map.background, map.render_order), (original.background, original.render_order));
        assert_eq!((&map.tilesets, &map.images), (&original.tilesets, &original.images));
        assert_eq!(map.layers[1], original.layers[1]);

        let objects = map.layers[2].objects();
        let original_objects = original.layers[2].objects();
        for index in [1, 4, 5, 6] {
            assert_eq!(objects[index], original_objects[index]);
        }
        assert_eq!(objects[3].geometry, original_objects[3].geometry);
        assert_eq!(objects[7].geometry, original_objects[7].geometry);
        for name in ["friction", "note", "stats"] {
            assert_eq!(objects[0].properties[name], original_objects[0].properties[name]);
        }
    }
}

#[test]
fn a_lua_map_may_have_chunks_comments_references_and_a_tileset_of_its_own() {
    let map = r#"-- edited by hand
        return { orientation = "orthogonal", tilewidth = 16, tileheight = 16, properties = { ["to"] = { id = 7 } },
          tilesets = { { name = "t", firstgid = 1, filename = "t.tsx", exportfilename = "t.lua" } }, --[[ a
          long one ]] layers = { { type = "tilelayer", encoding = "lua",
            chunks = { { x = -2, y = 0, width = 2, height = 1, data = { 1, 2, } } } } } }"#;
    let tileset = r#"return { name = 't', tilewidth = 16, tileheight = 16, image = "t.png",
        tiles = { { id = 1, type = "wall" } } }"#;
    let loaded = loaded(&[("a.lua", map), ("t.lua", tileset)]);
    assert_eq!((gids(&loaded), codes(&loaded)), (vec![1, 2], vec![]));
    assert_eq!((loaded.map.is_infinite, loaded.map.cells.min.x), (true, -2));
    assert_eq!(loaded.map.tilesets[0].tiles[&1].class, "wall");
    assert_eq!(loaded.map.properties["to"].as_number(), Some(7.0));
}

#[test]
fn code_is_refused_with_its_line_and_never_run() {
    assert_eq!(
        refusal("return {\n width = os.exit(3) }"),
        "a: line 2: expected a number, a string or a table, found `os.exit(3) }`; a Lua map is read as data, and never run"
    );
    assert!(refusal("return { width = 1 + 1 }").starts_with("a: line 1: expected `,` or `}`, found `+ 1 }`"));
    assert!(refusal("return {}\nprint(1)").starts_with("a: line 2: expected the end of the file"));
    assert!(refusal(&format!("return {}", "{".repeat(100_000))).contains("nested more than 120"));
    let call = refusal(&JAVASCRIPT.replace("\"height\":2", "\"height\":f()"));
    assert!(call.starts_with("a: line 13: not valid JSON") && call.ends_with("column 12"), "{call}");
}

#[test]
fn a_games_own_code_is_not_taken_for_a_level() {
    let code = "local map = { tilewidth = 16, \"layers\", \"tilewidth\" }\nreturn map";
    let files = files(&[("a.lua", LUA), ("a.js", JAVASCRIPT), ("main.lua", code), ("main.js", code)]);
    let is_level = ["a.lua", "a.js", "main.lua", "main.js"].map(|name| holds_levels(&files, Path::new(name)));
    assert_eq!(is_level, [true, true, false, false]);
}
