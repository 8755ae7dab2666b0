use super::Vector;
use super::mesh::{Material, Mesh, Triangle, decode_texture, unreadable};
use crate::Result;

impl Mesh {
    /// Reads a Wavefront OBJ file. `beside` gives the bytes of a file that it names: its
    /// materials, or a texture. An OBJ is often shared without those, and is then plain grey.
    pub fn from_obj(bytes: &[u8], beside: impl Fn(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        let options =
            tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, ..Default::default() };
        let (models, library) = tobj::load_obj_buf(&mut text(bytes).as_bytes(), &options, |path| {
            let bytes = beside(&path.to_string_lossy()).ok_or(tobj::LoadError::OpenFileFailed)?;
            tobj::load_mtl_buf(&mut text(&bytes).as_bytes())
        })
        .map_err(unreadable)?;

        let mut materials = vec![Material::default()];
        for material in library.unwrap_or_default() {
            let texture = material
                .diffuse_texture
                .and_then(|name| beside(&name))
                .map(|bytes| decode_texture(&bytes))
                .transpose()?;
            let plain = material.diffuse.map_or(Material::default().colour, Vector::from);
            materials.push(Material { colour: if texture.is_some() { Vector::repeat(1.0) } else { plain }, texture });
        }
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for tobj::Model { mesh, .. } in models {
            let material = mesh.material_id.map(|id| id + 1).filter(|id| *id < materials.len()).unwrap_or(0) as u32;
            let place = |corner: usize| {
                let [across, up] = *mesh.texcoords.as_chunks().0.get(*mesh.texcoord_indices.get(corner)? as usize)?;
                Some([across, 1.0 - up])
            };
            triangles.extend(mesh.indices.as_chunks::<3>().0.iter().enumerate().map(|(index, corners)| Triangle {
                corners: corners.map(|corner| corner + points.len() as u32),
                texture_places: std::array::from_fn(|corner| place(3 * index + corner).unwrap_or_default()),
                material,
            }));
            points.extend(mesh.positions.as_chunks().0.iter().copied().map(Vector::from));
        }
        Self::new(&points, triangles, materials)
    }
}
