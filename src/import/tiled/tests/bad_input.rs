use std::io::Write;
use std::path::Path;

use base64::Engine;

use super::{codes, loaded};
use crate::import::tiled::read::load;
use crate::testing::{csv_layer, files, png, tmx};

fn refusal(text: &str) -> String {
    load(&files(&[("a", text)]), Path::new("a"), None).err().expect("it should be refused").to_string()
}

fn json(layers: &str) -> String {
    format!(
        r#"{{"type": "map", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [{layers}]}}"#
    )
}

#[test]
fn a_fault_names_the_file_the_place_and_the_cause() {
    let object =
        |attributes: &str| tmx([1, 1], "", &format!("<objectgroup>\n<object {attributes}</objectgroup>"));
    let cases = [
        (String::new(), "a: the file is empty"),
        (
            "hello".into(),
            "a: line 1: this is not JSON, XML, or a Lua or JavaScript export, so it is not a Tiled file",
        ),
        (
            "{\n\"type\": \"map\",\n\"width\": ".into(),
            "a: line 3: the file ends too early (EOF while parsing a value at line 3 column 9)",
        ),
        ("<map>\n<layer>".into(), "a: line 2: the file ends too early: <layer> is never closed"),
        (
            json("").replace(r#""tilewidth": 16"#, r#""tilewidth": 0"#),
            "a: tilewidth: expected a whole number from 1 to 32768, found 0",
        ),
        (
            json(r#"{"name": "l", "data": [1]}"#),
            "a: layers[0].data: layer `l` has 1 cells of data, but 2×1 needs 2",
        ),
        (
            json(r#"{"name": "l", "data": [1, -4]}"#),
            "a: layers[0].data[1]: expected a whole number from 0 to 4294967295, found -4",
        ),
        (json(r#"{"objects": [{"x": 1e30}]}"#), "a: layers[0].objects[0].x: 1e30 is outside ±1e8"),
        (json("7"), "a: layers[0]: expected an object, found 7"),
        (tmx([2, 1], "", &csv_layer("l", "1,x")), "a: line 3, data: value 2 of the data is `x`, not a gid"),
        (object(r#"x="left"/>"#), "a: line 4, x: expected a finite number, found `left`"),
        (
            object(r#"><polygon points="0,0 4"/></object>"#),
            "a: line 4, polygon: `4` is not a point such as 8,4",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(refusal(&text), expected);
    }
}

#[test]
fn a_file_of_another_kind_is_named_as_what_it_is() {
    let cases = [
        (r#"<tileset name="t"/>"#, "tileset"),
        (r#"{"name": "t", "tilewidth": 8, "tileheight": 8}"#, "tileset"),
        ("<template><object/></template>", "object template"),
        (r#"{"maps": []}"#, "world"),
        (r#"{"propertyTypes": []}"#, "project"),
    ];
    for (text, noun) in cases {
        assert!(
            refusal(text).starts_with(&format!("a: this is a Tiled {noun}, not a map")),
            "{}",
            refusal(text)
        );
    }
}

#[test]
fn what_can_be_left_out_is_a_warning() {
    let layers = r#"{"type": "hologram", "name": "h"}, {"name": "l", "mode": "multiply", "data": [0, 99]}"#;
    let loaded = loaded(&[("a", &json(layers))]);
    assert_eq!(codes(&loaded), ["unknown-layer-type", "unknown-tile", "blend-mode"]);
    assert_eq!(loaded.map.layers.len(), 1);
    assert!(loaded.diagnostics[1].message.contains("gid 99 at (1, 0)"));
}

#[test]
fn sizes_past_the_limits_are_refused_before_any_data_is_read() {
    let layer = |side: u32| {
        format!(
            r#"{{"name": "l", "width": {side}, "height": {side}, "data": "not even base64", "encoding": "base64"}}"#
        )
    };
    assert!(
        refusal(&json(&layer(100_000)))
            .contains("the layer has 10000000000 cells, and the limit is 67108864")
    );
    assert!(
        refusal(&json(&vec![layer(4096); 17].join(","))).contains("layers[16]: the layers pass the limit")
    );
    assert!(
        refusal(&json(&(r#"{"layers": ["#.repeat(500) + &"]}".repeat(500))))
            .contains("nested more than 120 levels")
    );
    assert!(refusal(&format!("<map>{}", "<group>".repeat(100_000))).contains("nested more than 120 levels"));
}

#[test]
fn decompression_stops_at_the_size_of_the_layer() {
    let mut bomb = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![0; 1 << 22]).unwrap();
    // Cut short, so that reading it to the end would fail in another way.
    let data = base64::engine::general_purpose::STANDARD.encode(&bomb.finish().unwrap()[..2000]);
    let layer = format!(r#"{{"name": "l", "encoding": "base64", "compression": "zlib", "data": "{data}"}}"#);
    assert!(refusal(&json(&layer)).ends_with("has more than 2 cells of data, but 2×1 needs 2"));
}

#[test]
fn an_image_that_is_too_large_is_refused_by_its_header() {
    let files = files(&[("a", &tmx([1, 1], "", ""))]).with("t.png", png(40_000, 1));
    let loaded = load(&files, Path::new("a"), None).unwrap();
    assert!(
        loaded.diagnostics[0].message.contains("it is 40000×1, and the limit is"),
        "{:?}",
        loaded.diagnostics
    );
    assert_eq!(loaded.map.images[0].file, None);
}

#[test]
fn a_place_that_is_not_a_number_is_never_read_as_zero_in_silence() {
    let in_xml =
        |object: &str| tmx([1, 1], "", &format!("<objectgroup>{object}<object x='5'/></objectgroup>"));
    let in_json = |object: &str| json(&format!(r#"{{"objects": [{object}, {{"x": 5}}]}}"#));
    let cases = [
        (in_xml("<object x='nan' y='nan'/>"), "line 3, x: expected a number, found `nan`"),
        (in_xml("<object><polygon points='0,0 nan,4'/></object>"), "line 3, polygon: expected numbers"),
        (in_json(r#"{"y": null}"#), "layers[0].objects[0].y: expected a number, found null"),
        (in_json(r#"{"polyline": [{"x": null}]}"#), "layers[0].objects[0].polyline[0].x: expected a number"),
    ];
    for (text, start) in cases {
        let loaded = loaded(&[("a", &text)]);
        assert_eq!(codes(&loaded), ["bad-value"]);
        assert!(
            loaded.diagnostics[0].to_string().starts_with(&format!("a: {start}")),
            "{}",
            loaded.diagnostics[0]
        );
        let kept: Vec<f32> = loaded.map.layers[0].objects().iter().map(|object| object.position.x).collect();
        assert_eq!(kept, [5.0]);
    }
    for layer in [
        r#"{"offsetx": null, "data": [0, 0]}"#,
        r#"{"chunks": [{"x": null, "width": 1, "height": 1, "data": [0]}]}"#,
        r#"{"objects": [{"width": null}]}"#,
    ] {
        assert_eq!(codes(&loaded(&[("a", &json(layer))])), ["bad-value"], "{layer}");
    }
}

#[test]
fn a_value_that_changes_only_the_picture_never_refuses_a_map() {
    let with = |attribute: &str| {
        loaded(&[("a", &tmx([1, 1], "", "").replace("<map ", &format!("<map {attribute} ")))])
    };
    let named = with("backgroundcolor='SkyBlue'");
    assert_eq!(
        (named.map.background, codes(&named)),
        (Some(crate::map::Color([135, 206, 235, 255])), vec![])
    );
    assert_eq!(codes(&with("backgroundcolor='plaid'")), ["bad-value"]);
    assert_eq!(codes(&with("renderorder='inside-out'")), ["bad-value"]);
}

#[test]
fn a_map_with_more_values_than_are_kept_at_first_is_read_whole() {
    let objects = vec![r#"{"x":1,"y":2,"width":3,"height":4}"#; 101_000].join(",");
    let loaded = loaded(&[("a", &json(&format!(r#"{{"objects": [{objects}]}}"#)))]);
    let objects = loaded.map.layers[0].objects();
    assert_eq!((objects.len(), objects[100_999].size.y), (101_000, 4.0));
}
