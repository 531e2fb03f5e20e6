"""The film's words: the panel beside the table, the turn's ribbon, and the title and result cards.

Lengths here are for a film 1080 pixels high, and `zoom` scales them to any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from battle.film.lettering import BOLD, REGULAR, bgr, measure, plain, shorten, wrap, write
from battle.film.paint import fill, rounded_box
from battle.overlay.palette import INK, ORANGE, PAPER, SKY, YELLOW, tint
from rules.story import Die, Line
from vision.frame import Pixels

WIDTH, PAD = 440, 30
TEXT, LEADING, DIE = 27, 35, 38
MOST_ROWS, MOST_DICE = 7, 27  # for one line of the log
TOP, BOTTOM = 200, 990  # of the space for the log
MUTED, CREAM, SLATE, DUSK = "#9aa5b1", "#f3ead3", "#39424c", "#3a4e6c"
ACCENTS = {"fire": ORANGE, "melee": ORANGE, "loss": YELLOW, "verdict": YELLOW, "move": SKY, "result": PAPER}

_INNER = WIDTH - 2 * PAD - 18
_ACROSS = _INNER // (DIE + 2)
_PIPS = [(-1, 1), (1, -1), (-1, -1), (1, 1), (-1, 0), (1, 0)]


@dataclass(frozen=True)
class Caption:
    title: str
    heading: str  # such as "Turn 3"
    lines: Sequence[Line]
    sides: Sequence[tuple[str, str]]  # the name and colour of each


@dataclass(frozen=True)
class TitleCard:
    heading: str
    text: str
    small: Sequence[str] = ()


def _rows(line: Line) -> list[str]:
    return wrap(line.text, TEXT, _INNER - (14 if line.topic == "card" else 0), most=MOST_ROWS)


def height_of(line: Line) -> int:
    dice_rows = -(-min(len(line.dice), MOST_DICE) // _ACROSS)
    return len(_rows(line)) * LEADING + dice_rows * (DIE + 4) + (62 if line.topic == "card" else 26)


class _Canvas:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels, self.zoom = pixels, pixels.shape[0] / 1080

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        fill(self.pixels, [rounded_box((x, y), (x + width, y + height), radius) * self.zoom], colour)

    def text(
        self, text: str, x: float, y: float, size: float, colour: str, weight: int = REGULAR, align: float = 0
    ) -> None:
        write(self.pixels, text, (x * self.zoom, y * self.zoom), size * self.zoom, bgr(colour), weight, align)

    def die(self, die: Die, x: float, y: float) -> None:
        """One that missed is dark, so that hits can be counted without telling hues apart."""
        face, marking = {True: (YELLOW, INK), False: (SLATE, MUTED), None: (PAPER, INK)}[die.hit]
        side = DIE - 3
        self.box(x, y, side, side, face, 7 if die.sides == 6 else side / 2)
        if die.sides != 6:
            self.text(str(die.score), x + side / 2, y + side / 2, 21, marking, BOLD, 0.5)
            return
        for across, down in _PIPS[: die.score // 2 * 2] + [(0, 0)] * (die.score % 2):
            self.box(x + side / 2 + across * 9 - 3.5, y + side / 2 + down * 9 - 3.5, 7, 7, marking, 3.5)

    def line(self, line: Line, y: float) -> None:
        height, colour = height_of(line) - 22, PAPER
        if line.topic == "card":
            self.box(PAD, y, WIDTH - 2 * PAD, height, CREAM, 14)
            y, colour = y + 18, INK
        else:
            self.box(PAD, y + 2, 5, height - 4, ACCENTS.get(line.topic, SLATE), 2)
        for row in _rows(line):
            self.text(row, PAD + 18, y + LEADING / 2 + 2, TEXT, colour)
            y += LEADING
        shown = line.dice if len(line.dice) <= MOST_DICE else line.dice[: MOST_DICE - 2]
        places = [
            (PAD + 18 + n % _ACROSS * (DIE + 2), y + 8 + n // _ACROSS * (DIE + 4)) for n in range(MOST_DICE)
        ]
        for die, place in zip(shown, places, strict=False):
            self.die(die, *place)
        if more := len(line.dice) - len(shown):
            self.text(f"+{more}", places[-2][0] + 4, places[-2][1] + DIE / 2, TEXT, MUTED)


def panel(caption: Caption, size: tuple[int, int]) -> Pixels:
    """Shows as many of the latest lines as fit."""
    canvas = _Canvas(plain(*size, bgr(INK)))
    canvas.text(shorten(caption.title, 23, WIDTH - 2 * PAD), PAD, 54, 23, MUTED)
    canvas.text(caption.heading, PAD, 114, 60, PAPER, BOLD)
    canvas.box(PAD, TOP - 28, WIDTH - 2 * PAD, 2, SLATE)
    lines, y = list(caption.lines[-12:]), TOP
    while sum(map(height_of, lines)) > BOTTOM - TOP:
        del lines[0]
    for line in lines:
        canvas.line(line, y)
        y += height_of(line)
    sides = caption.sides[:4]
    for number, (name, colour) in enumerate(sides):
        x, y = PAD + number % 2 * 195, 1040 - 32 * ((len(sides) - 1) // 2 - number // 2)
        canvas.box(x, y - 10, 20, 20, colour, 4)
        canvas.text(shorten(name, 22, 155), x + 30, y, 22, MUTED)
    return canvas.pixels


def ribboned(frame: Pixels, text: str) -> Pixels:
    """Announces a turn across the top of the table."""
    canvas = _Canvas(frame.copy())
    middle, width = (1920 - WIDTH) / 2, measure(text, 56, BOLD) + 120
    canvas.box(middle - width / 2, 60, width, 96, tint(INK, 0.88), 16)
    canvas.text(text, middle, 108, 56, PAPER, BOLD, 0.5)
    return canvas.pixels


def carded(backdrop: Pixels, card: TitleCard) -> Pixels:
    """Large words over a blurred and darkened picture."""
    height, width = backdrop.shape[:2]
    soft = cv2.GaussianBlur(backdrop, (0, 0), height / 400)
    canvas = _Canvas(np.asarray(cv2.multiply(soft, plain(width, height, bgr(DUSK)), scale=1 / 255), np.uint8))
    rows = [(row, 104, PAPER, BOLD) for row in wrap(card.heading, 104, 1600, BOLD, most=2)]
    rows += [("", 50, ORANGE, REGULAR)]
    rows += [(row, 44, PAPER, REGULAR) for row in wrap(card.text, 44, 1500, most=3)]
    small = [row for text in card.small for row in wrap(text, 30, 1500, most=2)]
    rows += [(" ", 16, PAPER, REGULAR), *((row, 30, CREAM, REGULAR) for row in small[:8])]
    y = 540 - sum(row[1] for row in rows) * 0.68
    for text, size, colour, weight in rows:
        if text:
            canvas.text(text, 960, y + size * 0.68, size, colour, weight, 0.5)
        else:
            canvas.box(900, y + 24, 120, 6, colour, 3)
        y += size * 1.36
    return canvas.pixels
