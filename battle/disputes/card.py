"""A dispute's verdict as one picture to show or save."""

import numpy as np

from battle.film.lettering import BOLD, bgr, shorten, wrap, write
from battle.overlay import palette
from battle.overlay.illustration import decoded, encoded
from battle.saved.journal import NotFound
from battle.saved.saved_game import SavedGame

MARGIN = 40  # pixels
_HUES = {"within": "#5fd6ae", "beyond": "#ffb37a", "close": palette.YELLOW, "measured": palette.PAPER}


def verdict_photo(saved_game: SavedGame, number: int) -> bytes:
    """The frozen, enlarged photo with the measured line on it, as a JPEG."""
    photo = next((photo for verdict, photo in saved_game.verdicts() if verdict.id == number), None)
    if (jpeg := saved_game.journal.picture(photo)) is None:
        raise NotFound("There is no such verdict. It may have been replaced by a ruling.")
    return jpeg


def verdict_card(saved_game: SavedGame, number: int) -> bytes:
    """The photo with the reading, the limit and the rule under it, as a PNG."""
    photo = decoded(verdict_photo(saved_game, number))
    verdict = next(verdict for verdict, _ in saved_game.verdicts() if verdict.id == number)
    width = photo.shape[1]
    room, paper, words = width - 2 * MARGIN, bgr(palette.PAPER), saved_game.worded
    lines = [(shorten(f"{verdict.title} · {verdict.when}", 30, room), 30, 400, paper)]
    lines.append((words(verdict.value), 64, BOLD, paper))
    lines += [
        (line, 34, BOLD, bgr(_HUES[verdict.outcome])) for line in wrap(words(verdict.finding), 34, room, BOLD)
    ]
    lines += [(line, 26, 400, paper) for line in wrap(words(" ".join(verdict.details)), 26, room)]
    panel = np.full(
        (MARGIN + round(sum(1.4 * size for _, size, _, _ in lines)), width, 3), bgr(palette.INK), np.uint8
    )
    top = MARGIN / 2
    for text, size, weight, colour in lines:
        write(panel, text, (MARGIN, top + 0.7 * size), size, colour, weight)
        top += 1.4 * size
    return encoded(np.vstack([photo, panel]), ".png")
