"""A dispute's verdict as pictures to show or save."""

import numpy as np

from battle.disputes.photos import INSET_WIDTH, SHOWN_WIDTH, inset_region, line_shapes, photo_region
from battle.disputes.verdict import Inset, Verdict
from battle.film.lettering import BOLD, REGULAR, bgr, measure, plain, shorten, wrap, write
from battle.film.paint import paint
from battle.overlay import palette
from battle.overlay.illustration import decoded, encoded
from battle.overlay.shapes import Polygon, Polyline, Shape
from battle.saved.journal import NotFound
from battle.saved.saved_game import SavedGame
from rules.words import capital
from vision.frame import Pixels

MARGIN = 40  # pixels
CAPTION = 44
_HUES = {"within": "#5fd6ae", "beyond": "#ffb37a", "close": palette.YELLOW, "measured": palette.PAPER}
_GONE = "There is no such verdict. It may have been replaced by a ruling."


def verdict_photo(saved_game: SavedGame, number: int) -> bytes:
    """The frozen, enlarged photo with the measured line on it, as a JPEG."""
    verdict, jpeg = _stored(saved_game, number)
    return encoded(_photo(verdict, jpeg)) if verdict.reading else jpeg


def inset_photo(saved_game: SavedGame, number: int, index: int) -> bytes:
    """The camera's pixels with nothing drawn on them, as a JPEG."""
    reading = _stored(saved_game, number)[0].reading
    insets = reading.insets[index : index + 1] if reading else []
    if not insets or (jpeg := saved_game.journal.picture(insets[0].picture)) is None:
        raise NotFound("That verdict has no such inset.")
    return jpeg


def verdict_card(saved_game: SavedGame, number: int) -> bytes:
    """The photo with the answer under it and the insets beside it, as a PNG."""
    verdict, jpeg = _stored(saved_game, number)
    photo = _photo(verdict, jpeg)
    columns = [np.vstack([photo, _words(saved_game.worded(verdict), photo.shape[1])])]
    shifts = dict(enumerate(verdict.evidence.dragged))
    if insets := [
        _inset(verdict, inset, shifts.get(index, 0.0), picture)
        for index, inset in enumerate(verdict.reading.insets if verdict.reading else ())
        if (picture := saved_game.journal.picture(inset.picture))
    ]:
        columns += [plain(8, 1, bgr(palette.INK)), np.vstack(insets)]
    card = plain(
        sum(each.shape[1] for each in columns), max(each.shape[0] for each in columns), bgr(palette.INK)
    )
    left = 0
    for column in columns:
        card[: column.shape[0], left : left + column.shape[1]] = column
        left += column.shape[1]
    return encoded(card, ".png")


def _stored(saved_game: SavedGame, number: int) -> tuple[Verdict, bytes]:
    for verdict, photo in saved_game.verdicts():
        if verdict.id == number and (jpeg := saved_game.journal.picture(photo)):
            return verdict, jpeg
    raise NotFound(_GONE)


def _photo(verdict: Verdict, jpeg: bytes) -> Pixels:
    pixels = decoded(jpeg)
    if verdict.reading:
        region = photo_region(verdict)
        paint(pixels, region, line_shapes(verdict, region, SHOWN_WIDTH))
    return pixels


def _words(verdict: Verdict, width: int) -> Pixels:
    room, paper, hue = width - 2 * MARGIN, bgr(palette.PAPER), bgr(_HUES[verdict.outcome])
    heading = " · ".join(filter(None, (verdict.title, verdict.when)))
    lines = [(line, 34, BOLD, hue) for line in wrap(verdict.uncited(verdict.finding), 34, room, BOLD)]
    lines += [
        (line, 26, REGULAR, paper) for line in wrap(verdict.uncited(" ".join(verdict.details)), 26, room)
    ]
    top = 160.0
    panel = plain(
        width, round(top + MARGIN / 2 + sum(1.4 * size for _, size, _, _ in lines)), bgr(palette.INK)
    )
    write(panel, shorten(heading, 30, room), (MARGIN, 42), 30, paper)
    answer = f"{verdict.asked} {verdict.answer}" if verdict.asked else ""
    size = 68 * min(1.0, room / measure(f"{answer}    {verdict.value}", 68, BOLD))
    write(panel, answer, (MARGIN, 112), size, hue, BOLD)
    write(
        panel,
        verdict.value,
        (width - MARGIN if answer else MARGIN, 112),
        size,
        paper,
        BOLD,
        align=bool(answer),
    )
    for text, size, weight, colour in lines:
        write(panel, text, (MARGIN, top + 0.7 * size), size, colour, weight)
        top += 1.4 * size
    return panel


def _inset(verdict: Verdict, inset: Inset, shift: float, jpeg: bytes) -> Pixels:
    """Thin lines, and the name underneath, so that nothing hides the edge."""
    pixels, pixel = decoded(jpeg), inset.across / INSET_WIDTH
    dx, dy = (shift * way for way in inset.inward or (0, 0))
    white, yellow, dark = (
        palette.tint(palette.PAPER),
        palette.tint(palette.YELLOW),
        palette.tint(palette.INK, 0.6),
    )
    shapes: list[Shape] = [
        Polygon(
            rings=[[(x + dx, y + dy) for x, y in inset.outline]],
            stroke=palette.tint(palette.SKY),
            width=2 * pixel,
        ),
        *(Polyline(points=run, stroke=dark, width=5 * pixel) for run in (*verdict.guides, verdict.line)),
        *(Polyline(points=guide, stroke=white, width=2 * pixel, dash=7 * pixel) for guide in verdict.guides),
        Polyline(points=verdict.line, stroke=yellow, width=3 * pixel),
    ]
    paint(pixels, inset_region(inset), shapes)
    caption = plain(pixels.shape[1], CAPTION, bgr(palette.INK))
    name = capital(inset.name) + (", close-up" if inset.close_up else "")
    write(caption, shorten(name, 24, INSET_WIDTH - 20), (10, CAPTION / 2), 24, bgr(palette.PAPER))
    return np.vstack([pixels, caption])
