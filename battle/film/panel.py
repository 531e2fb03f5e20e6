"""The film's words: the scoreboard, the caption with its dice, the turn's ribbon, and the title and result cards.

Each is laid out on a canvas of its own width, and scaled to the pixels that it is given.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from battle.film.lettering import BOLD, REGULAR, bgr, measure, plain, shorten, wrap, write
from battle.film.paint import fill, rounded_box
from battle.overlay.palette import INK, ORANGE, PAPER, SKY, YELLOW, tint
from battle.story.scoreboard import SideScore
from rules.story import Die
from vision.frame import Pixels

WIDTH, UPRIGHT_WIDTH, PAD = 440, 640, 30
DIE, MOST_DICE = 42, 24
TUMBLES = 8  # the steps in which dice come to rest
MUTED, CREAM, SLATE, DUSK = "#9aa5b1", "#f3ead3", "#39424c", "#3a4e6c"
ACCENTS = {"fight": ORANGE, "verdict": YELLOW, "move": SKY, "result": PAPER, "remark": CREAM}

_SIZES = (36, 32, 28, 25, 22, 19, 16, 13, 10)  # of a caption, which shrinks until all of it fits
_LEADING, _EARLIER_SIZE, _SIDE_HEIGHT = 1.27, 23, 84
_PIPS = [(-1, 1), (1, -1), (-1, -1), (1, 1), (-1, 0), (1, 0)]


@dataclass(frozen=True)
class Caption:
    title: str
    heading: str  # such as "Turn 3"
    sides: Sequence[SideScore]
    text: str = ""
    kind: str = ""
    author: str = ""
    dice: Sequence[Die] = ()
    tumble: int = TUMBLES
    earlier: Sequence[str] = ()  # the newest first


@dataclass(frozen=True)
class TitleCard:
    heading: str
    text: str
    small: Sequence[str] = ()


class _Canvas:
    def __init__(self, pixels: Pixels, width: float) -> None:
        self.pixels, self.zoom = pixels, pixels.shape[1] / width
        self.width, self.height = width, pixels.shape[0] / self.zoom

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        fill(self.pixels, [rounded_box((x, y), (x + width, y + height), radius) * self.zoom], colour)

    def text(
        self, text: str, x: float, y: float, size: float, colour: str, weight: int = REGULAR, align: float = 0
    ) -> None:
        write(self.pixels, text, (x * self.zoom, y * self.zoom), size * self.zoom, bgr(colour), weight, align)

    def rows(self, rows: Sequence[str], x: float, y: float, size: float, colour: str) -> float:
        """Gives the height below them."""
        for number, row in enumerate(rows):
            self.text(row, x, y + (number + 0.5) * size * _LEADING, size, colour)
        return y + len(rows) * size * _LEADING


def _side(canvas: _Canvas, side: SideScore, x: float, y: float, width: float) -> None:
    score = str(side.strength if side.points is None else side.points)
    room = width - measure(score, 40, BOLD) - 14
    canvas.text(shorten(side.name, 26, room, BOLD), x, y + 14, 26, PAPER, BOLD)
    canvas.text(score, x + width, y + 18, 40, PAPER, BOLD, 1)
    note = "points" if side.points is not None else f"{side.lost} lost" if side.lost else ""
    canvas.text(note, x + width, y + 47, 17, MUTED, align=1)
    canvas.text(shorten(side.players, 19, width - measure(note, 17) - 10), x, y + 44, 19, MUTED)
    canvas.box(x, y + 60, width, 10, SLATE, 5)
    if side.strength:
        canvas.box(
            x, y + 60, max(10, width * side.strength / (side.strength + side.lost)), 10, side.colour, 5
        )


def _scoreboard(canvas: _Canvas, caption: Caption, top: float, across: int) -> float:
    inner = canvas.width - 2 * PAD
    canvas.text(shorten(caption.title, 23, inner), PAD, top + 12, 23, MUTED)
    canvas.text(caption.heading, PAD, top + 62, 52, PAPER, BOLD)
    width = (inner - 24 * (across - 1)) / across
    for number, side in enumerate(caption.sides):
        row, column = divmod(number, across)
        _side(canvas, side, PAD + column * (width + 24), top + 112 + row * _SIDE_HEIGHT, width)
    return top + 112 + -(-len(caption.sides) // across) * _SIDE_HEIGHT


def _die(canvas: _Canvas, die: Die, x: float, y: float) -> None:
    """One that missed is dark, so that hits can be counted without telling hues apart."""
    face, marking = {True: (YELLOW, INK), False: (SLATE, MUTED), None: (PAPER, INK)}[die.hit]
    side = DIE - 5
    canvas.box(x, y, side, side, face, 7 if die.sides == 6 else side / 2)
    if die.sides != 6:
        canvas.text(str(die.score), x + side / 2, y + side / 2, 21, marking, BOLD, 0.5)
        return
    for across, down in _PIPS[: die.score // 2 * 2] + [(0, 0)] * (die.score % 2):
        canvas.box(x + side / 2 + across * 10 - 3.5, y + side / 2 + down * 10 - 3.5, 7, 7, marking, 3.5)


def _dice(canvas: _Canvas, caption: Caption, left: float, top: float, across: int) -> None:
    """Of too many to draw, the hits are shown first."""
    dice = list(caption.dice)
    if len(dice) > MOST_DICE:
        dice = sorted(dice, key=lambda die: not die.hit)[: MOST_DICE - 2]
    for number, die in enumerate(dice):
        x, y = left + number % across * DIE, top + number // across * DIE
        if (left_to_go := TUMBLES - caption.tumble - number % 3) > 0:
            die = Die(sides=die.sides, score=(die.score + left_to_go * 5 + number) % die.sides + 1)
            y -= left_to_go * (1.5 if left_to_go % 2 else 0.4)
        _die(canvas, die, x, y)
    if more := len(caption.dice) - len(dice):
        row, column = divmod(len(dice), across)
        canvas.text(f"+{more}", left + column * DIE + 4, top + (row + 0.45) * DIE, 25, MUTED)


def _words(canvas: _Canvas, caption: Caption, top: float, bottom: float) -> None:
    left, width, y = PAD + 18, canvas.width - 2 * PAD - 18, top
    across = int(width // DIE)
    below = (
        -(-min(len(caption.dice), MOST_DICE) // across) * DIE
        + 18 * bool(caption.dice)
        + 34 * bool(caption.author)
    )
    if caption.text or below:
        for size in _SIZES:
            rows = wrap(caption.text, size, width - 14 * (caption.kind == "card"))
            if len(rows) * size * _LEADING + below + 28 <= bottom - top:
                break
        height = len(rows) * size * _LEADING
        if caption.kind == "card":
            canvas.box(PAD, top, canvas.width - 2 * PAD, height + 28, CREAM, 14)
            y = canvas.rows(rows, left, top + 14, size, INK) + 14
        else:
            canvas.box(PAD, top + 2, 5, height + below - 4, ACCENTS.get(caption.kind, SLATE), 2)
            y = canvas.rows(rows, left, top, size, PAPER)
        if caption.author:
            canvas.text(shorten(f"— {caption.author}", 23, width), left, y + 18, 23, MUTED)
        _dice(canvas, caption, left, y + 18, across)
        y += below + 30
    for text in caption.earlier:
        rows = wrap(text, _EARLIER_SIZE, width)
        if y + len(rows) * _EARLIER_SIZE * _LEADING > bottom:
            break
        y = canvas.rows(rows, left, y, _EARLIER_SIZE, MUTED) + 18


def draw_beside(pixels: Pixels, caption: Caption) -> None:
    """Fills the panel at the table's side."""
    pixels[:] = plain(pixels.shape[1], pixels.shape[0], bgr(INK))
    canvas = _Canvas(pixels, WIDTH)
    y = _scoreboard(canvas, caption, 36, 1 if len(caption.sides) <= 3 else 2)
    _words(canvas, caption, y + 24, canvas.height - PAD)


def draw_around(above: Pixels, below: Pixels, caption: Caption) -> None:
    """Fills the strips over and under an upright film's table."""
    for pixels in (above, below):
        pixels[:] = plain(pixels.shape[1], pixels.shape[0], bgr(INK))
    across = max(2, len(caption.sides))
    _scoreboard(_Canvas(above, UPRIGHT_WIDTH * max(1, across / 3)), caption, 26, across)
    canvas = _Canvas(below, UPRIGHT_WIDTH)
    _words(canvas, caption, 22, canvas.height - 16)


def draw_ribbon(picture: Pixels, text: str) -> None:
    """Announces a turn across the top of the table."""
    canvas = _Canvas(picture, 1080 * picture.shape[1] / picture.shape[0])
    middle, width = canvas.width / 2, measure(text, 56, BOLD) + 120
    canvas.box(middle - width / 2, 60, width, 96, tint(INK, 0.88), 16)
    canvas.text(text, middle, 108, 56, PAPER, BOLD, 0.5)


def dimmed(picture: Pixels) -> Pixels:
    """Blurred and darkened, to lie behind something else."""
    height, width = picture.shape[:2]
    soft = cv2.GaussianBlur(picture, (0, 0), min(height, width) / 400)
    return np.asarray(cv2.multiply(soft, plain(width, height, bgr(DUSK)), scale=1 / 255), np.uint8)


def _card_rows(card: TitleCard, width: float) -> list[tuple[str, int, str, int]]:
    large = 104 if width > 1000 else 84
    rows = [(row, large, PAPER, BOLD) for row in wrap(card.heading, large, width, BOLD, most=3)]
    rows += [("", 50, ORANGE, REGULAR)]
    rows += [(row, 44, PAPER, REGULAR) for row in wrap(card.text, 44, width, most=6)]
    small = [row for text in card.small for row in wrap(text, 30, width, most=3)]
    return [*rows, (" ", 16, PAPER, REGULAR), *((row, 30, CREAM, REGULAR) for row in small[:8])]


def carded(backdrop: Pixels, card: TitleCard) -> Pixels:
    """Large words over a picture."""
    canvas = _Canvas(dimmed(backdrop), 1920 if backdrop.shape[1] > backdrop.shape[0] else 1080)
    rows, middle = _card_rows(card, canvas.width * 0.84), canvas.width / 2
    y = canvas.height / 2 - sum(row[1] for row in rows) * 0.68
    for text, size, colour, weight in rows:
        if text:
            canvas.text(text, middle, y + size * 0.68, size, colour, weight, 0.5)
        else:
            canvas.box(middle - 60, y + 24, 120, 6, colour, 3)
        y += size * 1.36
    return canvas.pixels


def titled(picture: Pixels, card: TitleCard) -> Pixels:
    """The words along the foot of a picture that is left bright, for a video site to show small."""
    canvas = _Canvas(picture.copy(), 1920)
    rows = wrap(card.heading, 124, 1760, BOLD, most=2)
    top = canvas.height - 170 - 140 * len(rows)
    canvas.box(0, top, 1920, canvas.height - top, tint(INK, 0.82))
    canvas.box(0, top, 1920, 10, ORANGE)
    for number, row in enumerate(rows):
        canvas.text(row, 80, top + 105 + 140 * number, 124, PAPER, BOLD)
    canvas.text(shorten(card.text, 60, 1760), 80, canvas.height - 85, 60, CREAM)
    return canvas.pixels
