use data_url::DataUrl;
use gltf::mesh::Mode;
use gltf::{Gltf, buffer, image};
use nalgebra::Matrix4;
use percent_encoding::percent_decode_str;

use super::Vector;
use super::mesh::{MAX_TRIANGLES, Material, Mesh, Triangle, decode_texture, missing, unreadable};
use crate::Result;

/// Deeper than any real scene, and so the end of one whose nodes form a loop.
const MAX_NODES: usize = 1_000_000;

impl Mesh {
    /// Reads the scene of a `.gltf` or `.glb` file. `beside` gives the bytes of a file that it names.
    pub fn from_gltf(bytes: &[u8], beside: impl Fn(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let Gltf { document, mut blob } = Gltf::from_slice(bytes).map_err(unreadable)?;
        let fetch = |uri: &str| {
            if let Ok(inline) = DataUrl::process(uri) {
                return Ok(inline.decode_to_vec().map_err(unreadable)?.0);
            }
            let name = percent_decode_str(uri).decode_utf8_lossy();
            beside(&name).ok_or_else(|| missing(&name))
        };
        let buffers = document.buffers().map(|buffer| match buffer.source() {
            buffer::Source::Bin => blob.take().ok_or_else(|| unreadable("its binary part is missing")),
            buffer::Source::Uri(uri) => fetch(uri),
        });
        let buffers = buffers.collect::<Result<Vec<_>>>()?;

        let (mut textures, mut materials) = (vec![None; document.images().len()], vec![Material::default()]);
        for material in document.materials().map(|material| material.pbr_metallic_roughness()) {
            let mut texture = None;
            if let Some(image) = material.base_color_texture().map(|info| info.texture().source()) {
                if textures[image.index()].is_none() {
                    textures[image.index()] = Some(match image.source() {
                        image::Source::Uri { uri, .. } => decode_texture(&fetch(uri)?)?,
                        image::Source::View { view, .. } => {
                            let bytes = buffers[view.buffer().index()]
                                .get(view.offset()..)
                                .and_then(|rest| rest.get(..view.length()));
                            decode_texture(bytes.ok_or_else(|| unreadable("a texture is cut short"))?)?
                        }
                    });
                }
                texture = textures[image.index()].clone();
            }
            // glTF's factors are linear light, and textures and pictures are gamma-encoded.
            let colour = Vector::from_fn(|channel, _| material.base_color_factor()[channel].max(0.0).powf(1.0 / 2.2));
            materials.push(Material { colour, texture });
        }

        let scene = document.default_scene().or_else(|| document.scenes().next());
        let mut pending: Vec<_> =
            scene.iter().flat_map(|scene| scene.nodes()).map(|node| (node, Matrix4::identity())).collect();
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for visited in 0.. {
            let Some((node, outer)) = pending.pop().filter(|_| triangles.len() <= MAX_TRIANGLES) else { break };
            if visited > MAX_NODES {
                return Err(unreadable("its nodes form a loop"));
            }
            let transform = outer * Matrix4::from(node.transform().matrix());
            pending.extend(node.children().map(|child| (child, transform)));
            for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                append(&primitive, &buffers, transform, &mut points, &mut triangles)?;
            }
        }
        Self::new(&points, triangles, materials)
    }
}

fn append(
    primitive: &gltf::Primitive<'_>,
    buffers: &[Vec<u8>],
    transform: Matrix4<f32>,
    points: &mut Vec<Vector>,
    triangles: &mut Vec<Triangle>,
) -> Result<()> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let first = points.len() as u32;
    let positions = reader.read_positions().ok_or_else(|| unreadable("its points are missing or cut short"))?;
    points.extend(positions.map(|point| transform.transform_point(&point.into()).coords));
    let set = primitive.material().pbr_metallic_roughness().base_color_texture().map_or(0, |info| info.tex_coord());
    let places: Vec<[f32; 2]> =
        reader.read_tex_coords(set).map(|places| places.into_f32().collect()).unwrap_or_default();
    let order: Vec<u32> = reader
        .read_indices()
        .map_or_else(|| (0..points.len() as u32 - first).collect(), |read| read.into_u32().collect());
    let corners: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => order.as_chunks().0.to_vec(),
        Mode::TriangleStrip => order.windows(3).map(|three| [three[0], three[1], three[2]]).collect(),
        Mode::TriangleFan => order.windows(2).skip(1).map(|two| [order[0], two[0], two[1]]).collect(),
        _ => Vec::new(),
    };
    triangles.extend(corners.into_iter().map(|corners| Triangle {
        corners: corners.map(|corner| corner.saturating_add(first)),
        texture_places: corners.map(|corner| places.get(corner as usize).copied().unwrap_or_default()),
        material: primitive.material().index().map_or(0, |index| index as u32 + 1),
    }));
    Ok(())
}
