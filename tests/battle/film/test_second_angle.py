"""A green table from above, and a red view from a phone beside it."""

from dataclasses import replace

import numpy as np

from battle.film.cuts import CARD_SECONDS
from battle.film.footage import footage_folder
from battle.film.footage_writer import FootageWriter
from battle.film.game_film import film_game
from battle.film.lettering import plain
from battle.film.notes import Calibrated, EachSecond, write_note
from tests.battle.film.decoded_film import Film
from tests.battle.film.scripted_camera import CAMERA, SIZE, arrival

SECONDS, STIRRED = 30, (17, 18)


def test_a_second_angle_fills_the_picture_for_a_while_whenever_the_table_is_still(game, tmp_path):
    folder, began = footage_folder(game.path), game._saved_game.entries()[0].ended
    table, phone = FootageWriter(folder, 0), FootageWriter(folder, 1)
    write_note(folder, Calibrated(time=began, source=0, camera=CAMERA))
    for second in range(SECONDS + 1):
        table.write(began + second, arrival(plain(*SIZE, (0, 200, 0))))
        phone.write(began + second, replace(arrival(plain(*SIZE, (0, 0, 200))), second_angle=True))
        write_note(folder, EachSecond(time=began + second, stirred=second in STIRRED))
    table.close()
    phone.close()
    film_game(game.path, tmp_path / "film.mp4", height=180)
    film = Film(tmp_path / "film.mp4")
    pictures = [film.at(CARD_SECONDS + second + 0.5) for second in range(SECONDS)]
    large, small = (
        "".join("?TA"[np.argmax(picture[spot])] for picture in pictures) for spot in ((90, 150), (155, 290))
    )
    assert large == "T" * 4 + "A" * 8 + "T" * 10 + "A" * 8
    assert small == large.translate(str.maketrans("TA", "AT"))
