"""The overlay: one display list, in table inches, that the page paints as SVG and OpenCV paints into video."""
