"""A camera with a real lens, and a small ray tracer on Mitsuba: one soft lamp and the light of the room."""

from dataclasses import dataclass
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

from sample_footage.studio.ground import BORDER, DOTS
from sample_footage.studio.shapes import Floats, Mesh

mi.set_variant("llvm_ad_rgb")


LAMP = (-0.55, 0.46, 0.7)  # towards the light
LAMP_COLOUR, ROOM_COLOUR = (0.79, 0.73, 0.63), (0.34, 0.38, 0.45)
ROOM_REACH = 2.5  # inches within which one thing shades another from the room's light
BATCH = 1 << 21


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]
    at: tuple[float, float, float]
    looks_at: tuple[float, float]
    roll: float  # degrees
    focal: float  # in picture widths
    distortion: float  # Brown's k1

    @property
    def axes(self) -> Floats:
        """Right, down and forward, as rows."""
        forward = np.array([*self.looks_at, 0]) - self.at
        forward = forward / np.linalg.norm(forward)
        right = np.cross(forward, (np.sin(np.radians(self.roll)), np.cos(np.radians(self.roll)), 0))
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(forward, right), forward])

    def shows(self, points: Floats) -> NDArray[np.bool_]:
        seen = (points - self.at) @ self.axes.T
        flat = seen[:, :2] / seen[:, 2:]
        bent = flat * (1 + self.distortion * (flat**2).sum(axis=1, keepdims=True))
        return np.asarray((np.abs(bent) * self.focal * self.size[0] < np.array(self.size) / 2).all(axis=1))

    def rays(self, column: Any, row: Any) -> Any:
        width, height = self.size
        bent = mi.Vector2f(column - width / 2, row - height / 2) / (self.focal * width)
        flat = bent
        for _ in range(6):
            flat = bent / (1 + self.distortion * dr.squared_norm(flat))
        right, down, forward = (mi.Vector3f(*axis) for axis in self.axes.tolist())
        return mi.Ray3f(mi.Point3f(*self.at), dr.normalize(right * flat.x + down * flat.y + forward))


class Layer:
    """A mesh ready to be traced. The table is one layer, built once; what moves is another."""

    def __init__(self, model: Mesh) -> None:
        mesh = mi.Mesh("model", len(model.points), len(model.faces), has_vertex_normals=True)
        buffers = mi.traverse(mesh)
        buffers["vertex_positions"] = mi.Float(model.points.astype(np.float32).ravel())
        buffers["faces"] = mi.UInt32(model.faces.astype(np.uint32).ravel())
        buffers.update()
        self.scene = mi.load_dict({"type": "scene", "model": mesh})
        self.colours = mi.Float(model.colours.astype(np.float32).ravel())


def blocked(layers: list[Layer], ray: Any) -> Any:
    hit = mi.Bool(False)
    for layer in layers:
        hit |= layer.scene.ray_test(ray, False, ~hit)
    return hit


def share_in_view(layers: list[Layer], camera: Camera, points: Floats) -> float:
    start = mi.Point3f(points.T.astype(np.float32))
    hidden = blocked(layers, mi.Ray3f(start, dr.normalize(mi.Point3f(*camera.at) - start))).numpy()
    return float((~hidden & camera.shows(points)).mean())


class Tracer:
    def __init__(self, ground: Floats) -> None:
        self.ground = mi.Texture2f(mi.TensorXf(ground))
        self.extent = ground.shape[1] / DOTS, ground.shape[0] / DOTS

    def picture(self, layers: list[Layer], camera: Camera, samples: int) -> Floats:
        width, height = camera.size
        return self.trace(layers, camera, np.arange(width * height), samples).reshape(height, width, 3)

    def trace(self, layers: list[Layer], camera: Camera, pixels: NDArray[np.intp], samples: int) -> Floats:
        """Linear RGB for these pixels. A pixel always gets the same rays, so a patch joins without a seam."""
        step = BATCH // samples
        batches = (pixels[start : start + step] for start in range(0, len(pixels), step))
        return np.concatenate([self._trace(layers, camera, batch, samples) for batch in batches])

    def _trace(self, layers: list[Layer], camera: Camera, pixels: NDArray[np.intp], samples: int) -> Floats:
        number = dr.arange(mi.UInt32, len(pixels) * samples)
        pixel = dr.gather(mi.UInt32, mi.UInt32(pixels.astype(np.uint32)), number // samples)

        def spread(use: int, stride: float) -> Any:
            """A lattice over the unit square, shifted at random for each pixel."""
            shift = mi.Point2f(*(mi.sample_tea_float32(pixel, mi.UInt32(2 * use + i)) for i in (0, 1)))
            point = shift + mi.Point2f(1 / samples, stride) * mi.Float(number % samples)
            return point - dr.floor(point)

        within = spread(0, 0.618034)
        ray = camera.rays(
            mi.Float(pixel % camera.size[0]) + within.x, mi.Float(pixel // camera.size[0]) + within.y
        )
        normal, paint = mi.Vector3f(0, 0, 1), mi.Color3f(0)
        ray.maxt = mi.Float(2000)
        for layer in layers:
            hit = layer.scene.ray_intersect(ray)
            found = hit.is_valid()
            ray.maxt = dr.select(found, hit.t, ray.maxt)
            normal = dr.select(found, mi.Vector3f(hit.sh_frame.n), normal)
            paint = dr.select(found, dr.gather(mi.Color3f, layer.colours, hit.prim_index, found), paint)
        normal = dr.select(dr.dot(normal, ray.d) > 0, -normal, normal)
        point = ray(ray.maxt) + normal * 0.003
        on_mat = mi.Point2f((point.x + BORDER[0]) / self.extent[0], (point.y + BORDER[1]) / self.extent[1])
        paint = dr.select(paint.x < 0, mi.Color3f(*self.ground.eval(on_mat)), paint)

        disc = mi.warp.square_to_uniform_disk_concentric(spread(1, 0.381966)) * 0.09
        to_lamp = dr.normalize(mi.Vector3f(*LAMP) + mi.Vector3f(disc.x, disc.y, 0))
        lamp = dr.select(blocked(layers, mi.Ray3f(point, to_lamp)), 0, dr.maximum(dr.dot(normal, to_lamp), 0))
        to_room = mi.Frame3f(normal).to_world(mi.warp.square_to_cosine_hemisphere(spread(2, 0.618034)))
        room = dr.select(blocked(layers, mi.Ray3f(mi.Ray3f(point, to_room), ROOM_REACH)), 0.45, 1)
        vignette = dr.dot(ray.d, mi.Vector3f(*camera.axes[2].tolist())) ** 0.6
        light = paint * (mi.Color3f(*LAMP_COLOUR) * lamp + mi.Color3f(*ROOM_COLOUR) * room) * vignette
        dr.eval(light)
        return np.stack([dr.block_sum(channel, samples).numpy() / samples for channel in light], axis=1)
