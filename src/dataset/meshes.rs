use std::path::Path;

use super::disk::about;
use super::table::Table;
use crate::Result;
use crate::render::Mesh;

/// Reads an OBJ, glTF or GLB file, with the materials and textures that it names.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<Mesh> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|error| about(path, error))?;
    let beside = |name: &str| std::fs::read(path.with_file_name("").join(name.replace('\\', "/"))).ok();
    match path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
        .as_ref()
        .and_then(|extension| extension.to_str())
    {
        Some("obj") => Mesh::from_obj(&bytes, beside).map_err(|error| about(path, error)),
        Some("gltf" | "glb") => Mesh::from_gltf(&bytes, beside).map_err(|error| about(path, error)),
        _ => Err(about(path, "a mesh must be an .obj, .gltf or .glb file")),
    }
}

/// Reads every mesh in a table with the columns `mesh` and `category`, and gives each with its category.
pub fn read_meshes(path: impl AsRef<Path>) -> Result<Vec<(String, Mesh)>> {
    let table = Table::read(path.as_ref(), &["mesh", "category"])?;
    let meshes = table.rows().map(|row| {
        let mesh = read_mesh(row.path(row.required("mesh")?)).map_err(|error| row.fault(error))?;
        Ok((row.required("category")?.into(), mesh))
    });
    meshes.collect()
}
