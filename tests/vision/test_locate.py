from dataclasses import replace

import pytest

from calibration.camera import Prior
from calibration.errors import PictureError
from support.pictures import COAT, Card, photograph, small_world, tag_card
from vision.locate import locate
from vision.roster import TagMount

WORLD = small_world()
PRIORS = [Prior(height=32)]


def survey_of(world, *extras, roster=None):
    return locate(roster or world.roster, [world.photograph(*extras)], PRIORS)


def assert_right(world, survey):
    assert survey.fixes.keys() == world.places.keys()
    for stand, fix in survey.fixes.items():
        assert world.miss(stand, fix) < 0.03 < fix.error < 0.15
        assert abs((fix.facing - world.places[stand][2] + 180) % 360 - 180) < fix.facing_error < 3


def with_mounts(world, *mounts):
    return replace(world, roster=replace(world.roster, mounts=(*world.roster.mounts, *mounts)))


@pytest.mark.parametrize(
    ("family", "mirrored"), [("tag36h11", True), ("tagStandard41h12", False), ("tagStandard41h12", True)]
)
def test_stands_are_found_in_either_family_and_in_a_mirror(family, mirrored):
    world = small_world(1, family, tag_size=0.5)
    world = replace(world, camera=replace(world.camera, mirrored=mirrored))
    survey = survey_of(world)
    assert_right(world, survey)
    assert (survey.cameras[0].mirrored, survey.warnings) == (mirrored, ())


def test_absent_stands_are_missing_and_strange_tags_are_listed():
    world = WORLD.without("s1", "s6")
    survey = survey_of(world, tag_card("tag36h11", 300, 0.8, (8.5, 2.5), 90))
    assert_right(world, survey)
    assert survey.missing == ("s1", "s6")
    (stray,) = survey.unknown
    assert (stray.tag, stray.x, stray.y, stray.size) == pytest.approx((300, 8.5, 2.5, 0.8), abs=0.03)


def test_a_repeated_id_is_reported_and_never_guessed():
    survey = survey_of(
        WORLD, tag_card("tag36h11", 20, 0.8, (8.5, 2.5)), tag_card("tag36h11", 1, 1.5, (21, 2))
    )
    assert (survey.duplicates, survey.missing, survey.anchors_left_out) == ((1, 20), ("s0",), (1,))
    assert "Tag 20 is on the table more than once" in survey.warnings[1]


def test_either_of_a_stands_tags_will_do_but_they_must_agree():
    second = TagMount(90, "s1", 0.8, at=(1.4, 0.2), height=0.08, turn=90)
    world = with_mounts(WORLD, second)
    assert_right(world, survey_of(world, Card(COAT, world.places["s1"][:2], (1.3, 1.3), 0, 1.7, True)))
    survey = survey_of(world, roster=with_mounts(WORLD, replace(second, at=(-1.4, 0.2))).roster)
    assert survey.missing == ("s1",)
    assert "tags of stand s1 put it in different places" in survey.warnings[0]


def test_a_tag_of_the_wrong_size_is_not_used():
    survey = survey_of(WORLD.without("s0"), tag_card("tag36h11", 20, 1.4, (5, 5.5)))
    assert survey.missing == ("s0",)
    assert "Tag 20 is the wrong size" in survey.warnings[0]


def test_the_fourth_anchor_may_have_a_corner_hidden_but_not_be_missing():
    corners = tuple(anchor for anchor in WORLD.roster.anchors if anchor.tag not in (1, 4))
    world = replace(WORLD, roster=replace(WORLD.roster, anchors=corners))
    assert_right(world, survey_of(world, Card(COAT, (2.75, 2.75), (1, 1), 0, 0.01, True)))
    with pytest.raises(PictureError, match=r"Only 3 of the 4 anchors .* camera 1\. Not found: 0"):
        survey_of(world, Card(COAT, (2, 2), (3, 3), 0, 0.01))


def test_pictures_that_cannot_be_calibrated_say_why():
    with pytest.raises(PictureError, match=r"No tag36h11 tags can be read in hall\.jpg"):
        locate(WORLD.roster, [photograph(WORLD.camera, [])], names=["hall.jpg"])
    copies = [tag_card("tag36h11", 0, 2, (x, 10)) for x in range(5, 26, 5)]
    with pytest.raises(PictureError, match="Tag 0 appears more than once"):
        locate(WORLD.roster, [photograph(WORLD.camera, copies)])
    with pytest.raises(PictureError, match="needs 4 anchors or more, and the set-up has 0"):
        survey_of(WORLD, roster=replace(WORLD.roster, anchors=()))


def test_anchors_in_deep_shade_are_found_beside_a_patch_of_sun():
    frame = WORLD.photograph(light=0.12, noise=0.7)
    frame.grey[:12] = 255
    assert locate(WORLD.roster, [frame], PRIORS).fixes.keys() == WORLD.places.keys()
