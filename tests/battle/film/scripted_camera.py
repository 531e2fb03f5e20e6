"""A camera, a clock and a live tracker that tests can drive by hand."""

import time

import numpy as np

from support.aiming import looking_at
from vision.frame import Frame
from vision.sources.arrival import Arrival
from vision.sources.feed import Status

SIZE = (320, 240)
CAMERA = looking_at((36, 24), (36, 24, 60), SIZE, 240)


def numbered(number):
    """A picture that shows its number as the place of a white bar."""
    pixels = np.full((SIZE[1], SIZE[0], 3), 60, np.uint8)
    pixels[:, number % 70 * 4 : number % 70 * 4 + 24] = 250
    return pixels


def number_on(pixels):
    return round(np.argmax(pixels[100, :, 1] > 150) / 4)


def arrival(pixels, packet=None):
    return Arrival(lambda: Frame(pixels[..., 1], lambda: pixels), pixels.shape[1::-1], packet)


class ScriptedCamera:
    """Stands in for a live tracker with one camera, and for the journal's clock."""

    def __init__(self, camera=CAMERA, now=1000.0):
        self.now, self.aimed = now, camera
        self.statuses, self.fixes, self.taps = [Status("camera", "live")], {}, []
        self.sources = ["camera"]

    def clock(self):
        return self.now

    def camera(self, _source):
        return self.aimed

    def tap(self, callback):
        self.taps.append(callback)
        return self.taps.clear

    def deliver(self, delivery, step=0.1, wait=True):
        for callback in self.taps:
            callback(0, 0, delivery)
            thread = callback.__self__
            while wait and thread.is_alive() and not thread._waiting.empty():
                time.sleep(0.001)
        self.now += step
