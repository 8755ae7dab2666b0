use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use viewfold::render::{Camera, Mesh};
use viewfold::{Azimuth, Picture};

use crate::assert_fails;

/// A grey wedge, with a red nose towards +Z.
const OBJ: &str = "mtllib wedge.mtl\nv -1 -1 -1\nv 1 -1 -1\nv 0 1 -1\nv 0 0 1\nv -.3 -.3 1\nv .3 -.3 1\nv 0 .3 1\nv 0 0 2\n\
    f 1 2 3\nf 1 2 4\nf 2 3 4\nf 1 3 4\nusemtl nose\nf 5 6 8\nf 6 7 8\nf 5 7 8\n";

fn view(mesh: &Mesh, degrees: f64, elevation: f64) -> Picture<'static> {
    mesh.view(Camera::new(Azimuth::new(degrees).unwrap(), elevation), [255; 3], 64, 64).0
}

/// The mean place of the pixels where this colour stands out.
fn centre(picture: &Picture<'_>, colour: usize) -> Option<(usize, usize)> {
    let vivid = |pixel: &[u8; 4]| (0..3).all(|other| other == colour || pixel[colour] / 2 > pixel[other]);
    let places: Vec<usize> =
        picture.pixels().iter().enumerate().filter(|(_, pixel)| vivid(pixel)).map(|(at, _)| at).collect();
    let mean = |part: fn(&usize) -> usize| places.iter().map(part).sum::<usize>().checked_div(places.len());
    mean(|at| at % 64).zip(mean(|at| at / 64))
}

#[test]
fn the_front_points_where_the_azimuth_says() {
    let mesh = Mesh::from_obj(OBJ.as_bytes(), |name| (name == "wedge.mtl").then(|| b"newmtl nose\nKd 1 0 0\n".into()))
        .unwrap();
    assert!(centre(&view(&mesh, 90.0, 0.0), 0).unwrap().0 < 24);
    assert!(centre(&view(&mesh, 270.0, 0.0), 0).unwrap().0 > 40);
    assert!(centre(&view(&mesh, 0.0, 60.0), 0).unwrap().1 > 40);
    assert_eq!(centre(&view(&mesh, 180.0, 0.0), 0), None);
}

#[test]
fn a_texture_stands_upright_in_both_formats() {
    // Red above blue.
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_raw(1, 2, vec![255, 0, 0, 0, 0, 255])
        .unwrap()
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let beside = |name: &str| match name {
        "two tones.png" => Some(png.get_ref().clone()),
        "sign.mtl" => Some(b"newmtl sign\nmap_Kd two tones.png\n".into()),
        _ => None,
    };
    let obj = "mtllib sign.mtl\nusemtl sign\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt .5 1\nf 1/1 2/2 3/3\n";
    // Upside down, until its node turns it.
    let numbers = [1.0f32, 1.0, 0.0, -1.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.5, 0.0];
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "rotation": [0, 0, 1, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "two%20tones.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{
            "byteLength": 60,
            "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(numbers.map(f32::to_le_bytes).concat())),
        }],
    })
    .to_string();
    for mesh in [Mesh::from_obj(obj.as_bytes(), beside), Mesh::from_gltf(gltf.as_bytes(), beside)] {
        let picture = view(&mesh.unwrap(), 0.0, 0.0);
        assert!(centre(&picture, 0).unwrap().1 < 30 && centre(&picture, 2).unwrap().1 > 34);
    }
    assert_fails(Mesh::from_gltf(gltf.as_bytes(), |_| None), &["two tones.png"]);
}

#[test]
fn a_bad_mesh_is_refused() {
    for text in
        ["", "hello", "v 0 0 0\nf 1 2 3", "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"]
    {
        assert_fails(Mesh::from_obj(text.as_bytes(), |_| None), &["mesh cannot be read"]);
        assert_fails(Mesh::from_gltf(text.as_bytes(), |_| None), &["mesh cannot be read"]);
    }
}
