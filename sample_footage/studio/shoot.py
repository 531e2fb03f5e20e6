"""Stills, clips and their truth, from a folder with a `setup.toml` and a `scene.toml`."""

import json
import math
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
import shapely
from PIL import ExifTags, Image

from battle.setup import load_setup
from battle.sheets import tagged_stands
from sample_footage.studio.ground import SEASONS, paint_ground
from sample_footage.studio.hand import Sweep, arm, strokes
from sample_footage.studio.holders import CARD, holder, laid_anchor
from sample_footage.studio.scenery import scenery
from sample_footage.studio.shapes import Floats, Mesh, colour, join, sheet
from sample_footage.studio.tracer import Camera, Layer, Tracer, share_in_view
from sample_footage.studio.troops import Toml, stand_model
from vision.frame import Pixels

Poses = dict[str, list[float]]
COARSE = 8  # a trial picture this many times smaller shows where a frame differs from the bare table


def develop(light: Floats) -> Pixels:
    """RGB as a camera would give it: a little soft, and gamma-coded."""
    soft = cv2.GaussianBlur(np.clip(light * 1.04, 0, 1).astype(np.float32), (3, 3), 0.45)
    return np.asarray(cv2.convertScaleAbs(cv2.pow(soft, 1 / 2.2), alpha=255), np.uint8)


class Studio:
    def __init__(self, folder: Path, draft: bool) -> None:
        self.folder, self.draft = folder, draft
        self.setup = tomllib.loads((folder / "setup.toml").read_text(encoding="utf-8"))
        self.scene = tomllib.loads((folder / "scene.toml").read_text(encoding="utf-8"))
        self.poses: Poses = self.scene["stands"]
        season = SEASONS[self.scene["season"]]
        checked = load_setup(folder / "setup.toml")
        family, tint = checked.table.tag_family, self.scene["tint"]
        holders = {stand.id: holder(stand, family, tint) for stand in tagged_stands(checked)}
        cards = [laid_anchor(anchor, checked.table.size, family) for anchor in checked.roster().anchors]
        self.stands: dict[str, Toml] = {}
        self.models: dict[str, Mesh] = {}
        for unit in self.setup["units"]:
            dress = {"model": "foot", "arm": "musket"}
            for key in (unit["side"], unit["type"], f"{unit['side']} {unit['type']}", unit["id"]):
                dress |= self.scene["dress"].get(key, {})
            for stand in unit["stands"]:
                if stand["id"] in self.poses:
                    self.stands[stand["id"]] = stand
                    model, card = stand_model(stand, dress, colour(season.basing)), holders.get(stand["id"])
                    self.models[stand["id"]] = join([model, card]) if card else model
        players = self.scene.get("clip", {}).get("players", ())
        self.goals: Poses = {stand: goal for player in players for stand, goal in player["moves"].items()}
        trodden = shapely.union_all(
            [
                shapely.MultiPoint(
                    [self.poses[stand][:2], self.goals.get(stand, self.poses[stand])[:2]]
                ).convex_hull.buffer(float(np.abs(model.points[:, :2]).max()) + 0.9)
                for stand, model in self.models.items()
            ]
        )
        standing = [self.stood(stand, pose) for stand, pose in self.poses.items() if stand not in self.goals]
        self.table = Layer(join([scenery(self.setup, self.scene, trodden), *cards, *standing]))
        self.tracer = Tracer(paint_ground(self.setup, season))

    def ground(self, x: float, y: float) -> float:
        hills = [piece for piece in self.setup.get("terrain", ()) if piece["kind"] == "hill"]
        under = (
            hill["height"] for hill in hills if shapely.contains_xy(shapely.Polygon(hill["outline"]), x, y)
        )
        return float(max(under, default=0))

    def stood(self, stand: str, pose: list[float], model: Mesh | None = None) -> Mesh:
        """A stand's model at x, y and facing, and lifted if the pose has a fourth value."""
        x, y, facing, *lift = pose
        return (model or self.models[stand]).placed(x, y, facing, self.ground(x, y) + sum(lift))

    def layers(self, poses: Poses, *hands: Mesh) -> list[Layer]:
        moving = [*(self.stood(stand, poses[stand]) for stand in self.goals), *hands]
        return [self.table, Layer(join(moving))] if moving else [self.table]

    def camera(self, name: str, size: list[int] | None = None) -> Camera:
        lens = self.scene["cameras"][name]
        width, height = (side // (2 if self.draft else 1) for side in size or lens["size"])
        return Camera(
            (width, height), lens["at"], lens["looks_at"], lens["roll"], lens["focal"], lens["distortion"]
        )

    def truth(self, camera: Camera, poses: Poses) -> Toml:
        layers, stands = self.layers(poses), {}
        grid = np.mgrid[-0.5:0.5:10j, -0.5:0.5:10j].reshape(2, -1).T
        for stand, pose in poses.items():
            shares = []
            for tag in self.stands[stand].get("tags", ()):
                face = sheet(np.column_stack([grid * tag["size"], np.zeros(len(grid))]), np.zeros(3))
                x, y = tag.get("at", (0, 0))
                face = face.placed(x, y, tag.get("turn", 0), tag.get("height", 0) + 2 * CARD)
                shares.append(share_in_view(layers, camera, self.stood(stand, pose, face).points))
            stands[stand] = {
                "x": pose[0],
                "y": pose[1],
                "facing": pose[2] % 360,
                "visible": max(shares, default=0),
            }
        return stands

    def write_truth(self, name: str, truth: Toml) -> None:
        (self.folder / f"{name}.truth.json").write_text(json.dumps(truth, indent=1) + "\n", encoding="utf-8")

    def still(self, name: str, rays: int) -> None:
        camera = self.camera(name)
        pixels = develop(self.tracer.picture(self.layers(self.poses), camera, 3 if self.draft else rays))
        grain = np.random.default_rng(0).normal(0, 1.2, (*pixels.shape[:2], 1))
        exif = Image.Exif()
        if self.scene["cameras"][name].get("exif"):
            on_film = camera.focal * camera.size[0] / math.hypot(*camera.size) * math.hypot(36, 24)
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = round(on_film)
        picture = Image.fromarray(np.clip(pixels + grain, 0, 255).astype(np.uint8))
        picture.save(self.folder / f"{name}.jpg", quality=88, optimize=True, exif=exif)
        self.write_truth(name, {"stands": self.truth(camera, self.poses)})

    def frames(self, camera: Camera, plan: list[Sweep], times: Floats) -> Iterator[Pixels]:
        """The bare table is traced once. Each frame traces only the pixels that what moves has changed."""
        players, samples = self.scene["clip"]["players"], 2 if self.draft else 8
        arms = [arm(player["sleeve"]) for player in players]
        small = replace(camera, size=(camera.size[0] // COARSE, camera.size[1] // COARSE))
        bare, bare_small = (self.tracer.picture([self.table], view, samples) for view in (camera, small))
        carried = {
            stand: replace(step, source=np.append(self.poses[stand], 0), goal=np.append(self.goals[stand], 0))
            for step in plan
            for stand in step.carries
        }
        shown, picture = None, develop(bare)
        for time in times:
            poses = self.poses | {stand: sweep.at(time).tolist() for stand, sweep in carried.items()}
            hand = next(((s.player, s.at(time).tolist()) for s in plan if s.start < time < s.end), None)
            if (poses, hand) != shown:
                shown, hands = (poses, hand), []
                if hand:
                    player, (x, y, _, lift) = hand
                    hands.append(arms[player].placed(x, y, players[player]["faces"], lift + 0.4))
                layers = self.layers(poses, *hands)
                changed = np.abs(self.tracer.picture(layers, small, samples) - bare_small).max(axis=2) > 0.004
                mask = cv2.dilate(changed.astype(np.uint8), np.ones((3, 3), np.uint8))
                pixels = np.flatnonzero(cv2.resize(mask, camera.size, interpolation=cv2.INTER_NEAREST))
                light = bare.copy()
                light.reshape(-1, 3)[pixels] = self.tracer.trace(layers, camera, pixels, samples)
                picture = develop(light)
            yield picture

    def clip(self) -> None:
        clip = self.scene["clip"]
        camera, plan, fps = self.camera(clip["camera"], clip["size"]), strokes(clip, self.poses), clip["fps"]
        times = np.arange(round((plan[-1].end + clip["rest"]) * fps)) / fps
        with av.open(self.folder / "clip.mp4", "w", options={"movflags": "+faststart"}) as film:
            video = film.add_stream("libx264", fps, options={"crf": "21", "preset": "veryfast", "g": "150"})
            video.width, video.height = camera.size
            for picture in self.frames(camera, plan, times):
                film.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            film.mux(video.encode())
        rests, poses, since = [], self.poses, 0.0
        for number, player in enumerate(clip["players"]):
            own = [stroke for stroke in plan if stroke.player == number]
            until = math.floor(own[0].start * fps) / fps
            rests.append({"from": since, "to": until, "stands": self.truth(camera, poses)})
            poses, since = poses | player["moves"], math.ceil(own[-1].end * fps) / fps
        rests.append({"from": since, "to": times[-1], "stands": self.truth(camera, poses)})
        moves = [
            {
                "stand": stand,
                "t": round(step.end, 2),
                "distance": round(math.dist(self.poses[stand][:2], self.goals[stand][:2]), 3),
            }
            for step in plan
            for stand in step.carries
        ]
        self.write_truth("clip", {"fps": fps, "rests": rests, "moves": moves, "removed": [], "knock": None})
