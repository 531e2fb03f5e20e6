"""Decodes films and looks for the overlay in them."""

import av
import numpy as np

from battle.film.lettering import bgr
from battle.film.screen import Screen


def rings(path):
    """When each sound in a film begins."""
    with av.open(path) as file:
        frames = list(file.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    loud = frames[0].time + np.flatnonzero(np.abs(samples) > 0.1) / frames[0].sample_rate
    return loud[np.diff(loud, prepend=-1) > 0.1].tolist()


class Film:
    def __init__(self, path, table=(72, 48)):
        with av.open(path) as file:
            [stream] = file.streams.video
            self.codec = stream.codec_context.name, stream.codec_context.pix_fmt
            self.chapters = [
                (float(c["start"] * c["time_base"]), c["metadata"]["title"]) for c in file.chapters()
            ]
            self.sound = next((each.codec_context.name for each in file.streams.audio), None)
            self.seconds = file.duration / av.time_base
            self.frames = list(file.decode(stream))
        self.screen = Screen(table, min(self.frames[0].height, self.frames[0].width))

    def at(self, time):
        return [frame for frame in self.frames if frame.time <= time][-1].to_ndarray(format="bgr24")

    def patch(self, time, point, inches, region=None):
        """The pixels within so many inches of a point on the table."""
        region = region or self.screen.whole
        scale = self.screen.picture_size[0] / region.width
        x, y, reach = (point[0] - region.left) * scale, (region.far - point[1]) * scale, inches * scale
        return self.at(time)[
            round(y - reach) : round(y + reach) + 1, round(x - reach) : round(x + reach) + 1
        ].astype(int)

    def shows(self, time, colour, point, region=None):
        """Whether a line of this colour passes the point. Thin lines lose some of their colour to compression."""
        hues = self.patch(time, point, 0.3, region)
        wanted = np.array(bgr(colour)) - np.mean(bgr(colour))
        return bool(((hues - hues.mean(axis=2, keepdims=True)) @ wanted / (wanted @ wanted)).max() > 0.25)

    def times(self):
        return np.arange(0, self.seconds, 0.2)
