"""The error for bad input on the camera's side."""


class PictureError(Exception):
    """A picture, camera, lens file or set of anchors can't be used. The message gives the cause and cure."""
