use nalgebra::Rotation3;

use super::Vector;
use crate::Azimuth;

/// Where a mesh is seen from. The camera looks at its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Which way the mesh then faces.
    pub azimuth: Azimuth,
    /// Degrees above the mesh's horizontal.
    pub elevation: f64,
    /// Degrees that the picture is turned anticlockwise.
    pub roll: f64,
    /// In lengths of the mesh's longest side. Under 1 counts as 1, which is still outside it.
    pub distance: f64,
}

impl Camera {
    /// An upright camera at an ordinary distance.
    pub fn new(azimuth: Azimuth, elevation: f64) -> Self {
        Self { azimuth, elevation, roll: 0.0, distance: 2.5 }
    }

    /// From the mesh's axes to the camera's: x to the right, y up and z towards the camera.
    pub(super) fn rotation(self) -> Rotation3<f32> {
        let about = |axis, degrees: f64| Rotation3::from_axis_angle(&axis, degrees.to_radians() as f32);
        about(Vector::z_axis(), self.roll)
            * about(Vector::x_axis(), self.elevation)
            * about(Vector::y_axis(), -self.azimuth.degrees())
    }

    /// Each point's place on the image plane, with y down, and the reciprocal of its depth.
    pub(super) fn project(self, points: &[Vector]) -> Vec<Vector> {
        let (rotation, distance) = (self.rotation(), self.distance.max(1.0) as f32);
        let project = |point| {
            let turned: Vector = rotation * point;
            Vector::new(turned.x, -turned.y, 1.0) / (distance - turned.z)
        };
        points.iter().map(project).collect()
    }
}
