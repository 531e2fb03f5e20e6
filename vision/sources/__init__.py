"""Photos, videos, USB cameras and network streams, each as a run of upright frames."""

from vision.sources.addresses import redact
from vision.sources.pictures import read_picture
from vision.sources.source import Source, open_source, open_sources

__all__ = ["Source", "open_source", "open_sources", "read_picture", "redact"]
