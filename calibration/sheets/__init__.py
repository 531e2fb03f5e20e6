"""Printed sheets at true size: anchor cards, stand tags and the lens board."""

from pathlib import Path

FONT_FILE = Path(__file__).with_name("DejaVuSans.ttf")
