import cv2
import numpy as np

from battle.film.tag_cover import TagCover, tag_outlines
from rules.table.pieces import Place
from support.labelled import TABLE, labelled_setup
from support.pictures import COAT, FELT
from vision.overhead import Overhead, Region


def test_an_anchor_card_is_painted_out_but_not_the_troops_on_it():
    setup = labelled_setup({"guns": ("red", 1, "line")})
    picture = Overhead(np.full((360, 520, 3), FELT, np.uint8), Region.of_table(TABLE))

    def pixel(x, y):
        return tuple(picture.pixel_from_table((x, y)).round().astype(int).tolist())

    cv2.rectangle(picture.pixels, pixel(12, 1), pixel(14, 3), (255, 255, 255), cv2.FILLED)
    cv2.rectangle(picture.pixels, pixel(12, 2.55), pixel(14, 3.45), COAT, cv2.FILLED)
    outlines = tag_outlines(setup.roster(), setup.laid_out(), {"guns-0": Place(13, 3)})
    covered = TagCover().covered(picture, outlines)
    assert tuple(covered[pixel(13, 3)[::-1]]) == COAT
    assert tuple(covered[pixel(12.2, 1.2)[::-1]]) == FELT
