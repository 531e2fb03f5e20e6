import pytest

from rules import spoken
from rules.lengths import Length


@pytest.mark.parametrize(
    ("length", "inches", "centimetres"),
    [
        (Length(8), "eight inches", "twenty point three centimetres"),
        (Length(7.96, 1), "eight inches", "twenty centimetres"),
        (Length(7.5, 1), "seven and a half inches", "nineteen centimetres"),
        (Length(1.2, 1), "one and a quarter inches", "three centimetres"),
        (Length(1), "one inch", "two point five centimetres"),
        (Length(11.88, 2), "eleven and seven eighths inches", "thirty point two centimetres"),
        (Length(0.5, 2), "half an inch", "one point three centimetres"),
        (Length(0.19, 2), "three sixteenths", "five millimetres"),
        (Length(0.12, 1), "an eighth", "three millimetres"),
        (Length(0.05, 2), "a sixteenth", "one millimetre"),
        (Length(0.01, 2), "a hair", "a hair"),
        (Length(120), "120 inches", "304 point eight centimetres"),
    ],
)
def test_lengths(length, inches, centimetres):
    assert (spoken.length(length, "in"), spoken.length(length, "cm")) == (inches, centimetres)


def test_dice_go_by_the_score_that_they_need():
    assert spoken.dice_at([6, *[4] * 21], 6) == "Twenty-one dice, fours. One die, sixes."
    assert spoken.dice_at([10, 10], 10) == "Two ten-sided dice, tens."


def test_ordinals_in_names():
    written = "1st, 4th, 12th, 20th and 33rd Line, 105th Foot"
    assert spoken.ordinals(written) == "First, Fourth, Twelfth, Twentieth and Thirty-third Line, 105th Foot"
