"""A known world is recovered, and every mistake in the set-up is named or covered by the error."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.anchors import Anchor
from calibration.camera import Lens, Prior
from calibration.errors import PictureError
from support.halls import (
    CORNERS,
    SIX,
    askew,
    covered,
    drooping,
    errors,
    from_the_side,
    hall,
    hand_laid,
    measure,
    misses,
    overhead,
    ranges,
    readings,
    reframed,
    sagging,
    with_anchors,
)
from vision.locate import survey_of
from vision.roster import Hill
from vision.surveying import picture_of

HILL = Hill(((55, 30), (68, 30), (68, 44), (55, 44)), 1.5)


def shifted(world, tag, by):
    return with_anchors(world, lambda anchor: np.add(anchor.at, by) if anchor.tag == tag else anchor.at)


def changed(world, **parts):
    return replace(world, roster=replace(world.roster, **parts))


@settings(max_examples=10)
@given(
    st.integers(0, 10**6),
    st.sampled_from([SIX, CORNERS]),
    st.sampled_from([overhead, from_the_side]),
    st.booleans(),
)
def test_a_known_world_is_recovered(seed, spots, view, mirrored):
    world = hall(seed, spots, view=view)
    world = replace(world, camera=replace(world.camera, mirrored=mirrored))
    survey = measure(world)
    assert survey.warnings == ()
    assert misses(world, survey).max() < 0.04
    assert covered(world, survey) == 1
    assert np.median(errors(survey)) < 0.12
    assert survey.cameras[0].position == pytest.approx(world.camera.position, abs=1.5)


def test_errors_cover_hand_laid_anchors_and_tilted_tags():
    chance, shares = np.random.default_rng(0), []
    for seed in range(5):
        typed = hall(seed)
        world = with_anchors(typed, lambda anchor: anchor.at + chance.normal(0, 0.05, 2))
        shares.append(covered(world, measure(drooping(world, chance, 2, 2), typed)))
    assert np.mean(shares) >= 0.95


def test_errors_grow_with_noise():
    world = hall(0)
    assert np.median(errors(measure(world, noise=0.5))) > 1.2 * np.median(errors(measure(world)))


@pytest.mark.parametrize(("tag", "by"), [(0, (0.25, 0)), (5, (0, -0.25)), (3, (-2, 1)), (1, (-15, 8))])
def test_a_misplaced_anchor_is_named_and_left_out(tag, by):
    typed = hall(1)
    world = shifted(typed, tag, by)
    survey = measure(world, typed)
    assert survey.anchors_left_out == (tag,)
    said = re.match(rf"Anchor {tag} seems to be ([\d.]+) in from its place", survey.warnings[0])
    assert float(said[1]) == pytest.approx(np.hypot(*by), abs=0.05)
    assert misses(world, survey).max() < 0.04


def test_one_of_only_four_anchors_misplaced_widens_every_error():
    typed = hall(2, CORNERS)
    world = shifted(typed, 2, (0.25, 0))
    survey = measure(world, typed)
    assert "Anchor 2" in survey.warnings[0]
    assert errors(survey).min() > 0.25
    with pytest.raises(PictureError, match="Anchor 2"):
        measure(shifted(typed, 2, (2, 0)), typed)


@pytest.mark.parametrize(
    ("spots", "one", "other"), [(SIX, 0, 4), (SIX, 1, 2), (CORNERS, 0, 1), (CORNERS, 0, 3)]
)
def test_swapped_anchors_are_named(spots, one, other):
    typed = hall(3, spots)
    trades = {one: spots[other], other: spots[one]}
    with pytest.raises(PictureError, match=f"each other's places in camera 1: {one} and {other}"):
        measure(with_anchors(typed, lambda anchor: trades.get(anchor.tag, anchor.at)), typed)


@pytest.mark.parametrize("scales", [(70.87 / 72, 47.24 / 48), (71 / 72, 1), (1, 48.5 / 48)])
def test_a_slightly_mistyped_table_is_named_and_covered(scales):
    typed = hall(4)
    world = with_anchors(typed, lambda anchor: np.multiply(anchor.at, scales))
    survey = measure(world, typed)
    span = re.search(r"anchors span ([\d.]+) × ([\d.]+) in", survey.warnings[0]).groups()
    assert list(map(float, span)) == pytest.approx(np.multiply((68, 44), scales), abs=0.15)
    assert covered(world, survey) == 1


@pytest.mark.parametrize("scales", [(84 / 72, 1), (2.54, 2.54)])
def test_a_badly_mistyped_table_is_refused(scales):
    world = hall(4, stands=10)
    with pytest.raises(PictureError, match=r"span 68\.\d × 44\.\d in"):
        measure(world, with_anchors(world, lambda anchor: np.multiply(anchor.at, scales)))


def test_shrunken_sheets_are_named_and_lengths_still_come_from_the_anchors():
    world = hall(5)
    survey = measure(replace(world, printed=0.96))
    assert "printed at 96.0%" in survey.warnings[0]
    assert misses(world, survey).max() < 0.04
    assert np.median(errors(survey)) > 0.5


@pytest.mark.parametrize(
    ("view", "by"), [(overhead, 0.25), (overhead, -0.25), (from_the_side, 0.25), (overhead, 1)]
)
def test_mis_set_flags_are_named_and_covered(view, by):
    typed = hall(6, view=view)
    mounts = tuple(replace(m, height=m.height + by) if m.height > 1 else m for m in typed.roster.mounts)
    world = changed(typed, mounts=mounts)
    survey = measure(world, typed)
    assert "tags set at 1.6 in" in survey.warnings[0]
    assert misses(world, survey).max() > 0.1
    assert covered(world, survey) == 1


def test_a_mistyped_camera_height_is_named_and_ignored():
    world = hall(7)
    survey = measure(world, prior=Prior(height=160))
    assert "given as 160 in" in survey.warnings[0]
    assert misses(world, survey).max() < 0.05


def test_a_saved_lens_is_used_unless_it_is_another_cameras():
    world = hall(8, CORNERS, stands=3)
    camera = world.camera
    lens = Lens(camera.size, camera.focal, camera.centre, camera.distortion)
    survey = measure(world, prior=Prior(lens=lens))
    assert survey.cameras[0].position[2] == pytest.approx(camera.position[2], abs=0.4)
    survey = measure(world, prior=Prior(lens=replace(lens, distortion=(camera.distortion[0] + 0.1, 0, 0))))
    assert "saved lens doesn't match" in survey.warnings[0]
    assert covered(world, survey) == 1


@pytest.mark.parametrize(("x", "ground"), [(67.8, 1.5), (68.2, 1.5), (67.8, 0), (68.3, 0.7)])
def test_on_a_hills_edge_the_tags_size_says_how_high_it_is(x, ground):
    world = changed(hall(9, stands=3), hills=(HILL,)).moved("s0", x, 37).moved("s1", 62, 37).moved("s2", 9, 9)
    world = replace(world, grounds={"s0": ground, "s1": 1.5})
    fixes = measure(world).fixes
    assert world.miss("s0", fixes["s0"]) < fixes["s0"].error < 0.35
    assert fixes["s0"].ground == pytest.approx(ground, abs=0.2)
    assert world.miss("s1", fixes["s1"]) < 0.04 < fixes["s1"].error < 0.25


def test_a_stand_on_something_untraced_is_covered():
    world = replace(hall(10).moved("s1", 66, 40), grounds={"s1": 2.0})
    fix = measure(world).fixes["s1"]
    assert 0.8 < world.miss("s1", fix) < fix.error


def test_edge_cards_are_found_along_their_edges():
    typed = hall(11)
    typed = changed(
        typed, anchors=tuple(replace(a, slides="x") if a.tag > 3 else a for a in typed.roster.anchors)
    )
    world = shifted(shifted(typed, 4, (9, 0)), 5, (-6.5, 0))
    survey = measure(world, typed)
    assert survey.warnings == ()
    assert [anchor.at[0] for anchor in survey.anchors[4:]] == pytest.approx([45, 29.5], abs=0.03)
    assert misses(world, survey).max() < 0.04


def test_a_middle_camera_that_sees_only_edge_cards_is_chained_to_its_neighbours():
    chance, xs = np.random.default_rng(0), (2, 35, 68, 102, 136, 169, 202)
    anchors = tuple(
        Anchor(2 * n + far, 2.0, (x, 2 + 44 * far), "x" if 0 < n < 6 else None)
        for n, x in enumerate(xs)
        for far in (0, 1)
    )
    typed = changed(hall(12, stands=90, width=204), anchors=anchors)
    world = with_anchors(typed, lambda a: np.add(a.at, (chance.uniform(-4, 4) if a.slides else 0, 0)))
    survey = measure(world, typed, cameras=[overhead(chance, x) for x in (35, 102, 169)])
    assert (survey.warnings, survey.missing) == ((), ())
    assert misses(world, survey).max() < 0.06
    assert covered(world, survey) == 1


def test_anchors_in_a_line_are_refused():
    with pytest.raises(PictureError, match="lie in one line"):
        measure(hall(0, [(x, 2) for x in (2, 20, 50, 70)]))


def findings(world, typed, nudge):
    """All that a survey says, from corners that are off by a little."""
    chance = np.random.default_rng(1)
    seen = [
        replace(r, corners=r.corners + chance.normal(0, nudge, (4, 2))) for r in readings(world, world.camera)
    ]
    prior = Prior(height=round(world.camera.position[2]))
    try:
        survey = survey_of(
            typed.roster, [picture_of(typed.roster, world.camera.size, prior, "camera 1", seen)]
        )
    except PictureError as refusal:
        return str(refusal), []
    return survey.warnings, [figure for fix in survey.fixes.values() for figure in (fix.x, fix.y, fix.error)]


@pytest.mark.parametrize(
    "typed",
    [
        lambda world: world,
        lambda world: shifted(world, 3, (-2, 1)),
        lambda world: with_anchors(world, lambda anchor: np.multiply(anchor.at, (72.5 / 72, 1))),
        lambda world: with_anchors(world, lambda anchor: np.multiply(anchor.at, (84 / 72, 1))),
        lambda world: with_anchors(world, lambda anchor: np.multiply(anchor.at, 2.54)),
    ],
    ids=["right", "anchor", "a little long", "far too long", "centimetres"],
)
def test_inputs_nudged_by_a_billionth_give_the_same_findings(typed):
    world = hall(4, stands=10)
    (said, figures), (said_again, figures_again) = (
        findings(world, typed(world), nudge) for nudge in (0, 1e-9)
    )
    assert said_again == said
    assert figures_again == pytest.approx(figures, abs=1e-5)


@pytest.mark.parametrize("spots", [SIX, CORNERS])
@pytest.mark.parametrize("view", [overhead, from_the_side])
def test_anchors_laid_a_tenth_of_an_inch_off_raise_no_warning(spots, view):
    chance, typed = np.random.default_rng(0), hall(13, spots, view=view)
    for _ in range(2):
        ways = {anchor: chance.uniform(0, 7) for anchor in typed.roster.anchors}
        world = with_anchors(
            typed, lambda a, ways=ways: a.at + 0.1 * np.array([np.cos(ways[a]), np.sin(ways[a])])
        )
        survey = measure(world, typed)
        out, stated = ranges(world, survey)
        assert survey.warnings == ()
        assert np.mean(np.abs(out) <= stated) > 0.95
        assert np.median(stated) < 0.08


def test_a_range_is_good_to_a_sixteenth_on_a_sagging_table_with_drooping_flags():
    chance, found = np.random.default_rng(0), []
    for seed in range(14, 18):  # one table's ranges share their luck
        typed = hall(seed, stands=60)
        world = askew(drooping(hand_laid(sagging(typed, 0.5), chance, 0.06), chance, 6), chance)
        survey = measure(world, typed)
        assert survey.warnings == ()
        found.append(ranges(world, survey))
    out, stated = np.hstack(found)
    assert max(np.quantile(np.abs(out), 0.95), np.median(stated)) < 1 / 16
    assert np.mean(np.abs(out) <= stated) > 0.94
    assert np.median(stated) < np.median(errors(survey))


def test_a_tape_check_settles_whether_the_sheets_or_the_table_are_out():
    world = replace(hall(5), printed=0.96)
    survey = measure(world, changed(world, tape_check=(30.04, 30)))
    out, stated = ranges(world, survey)
    assert "printed at 96.0% scale. The tape check bears out" in survey.warnings[0]
    assert (np.abs(out) < stated).all()
    assert np.median(stated) < 0.08
    assert errors(survey).max() < 0.3
    for tape_check, said in (
        ((30, 31.25), "correct the table's size"),
        ((30, 25), "Either"),
        ((2, 2), "Either"),
    ):
        survey = measure(world, changed(world, tape_check=tape_check))
        out, stated = ranges(world, survey)
        assert said in survey.warnings[0]
        assert stated.min() > 0.04 * 3


@pytest.mark.parametrize(
    "change",
    [
        {"stretch": 4 / 3},
        {"stretch": 0.75},
        {"stretch": 1.02},
        {"top": 360, "bottom": 360},
        {"right": 900},
        {"left": -250},
    ],
    ids=str,
)
def test_a_stretched_padded_or_cropped_picture_is_read_rightly(change):
    world = reframed(hall(3), **change)
    survey = measure(world)
    assert survey.warnings == ()
    assert misses(world, survey).max() < 0.03


@pytest.mark.parametrize(
    ("least_height", "share", "said"),
    [
        (0, 1.03, "The 0.6 in tags measure 0.618 in"),
        (1, 0.9, "Check the size and print scale of the tags set at 1.6 in. They measure 90.0%"),
        (1, 1.33, "Check the size and print scale of the tags set at 1.6 in. They measure 133.0%"),
        (1, 1.03, "Either the tags set at 1.6 in are 103"),
    ],
)
def test_tags_of_the_wrong_size_are_not_blamed_on_their_height(least_height, share, said):
    typed = hall(5)
    mounts = tuple(
        replace(m, size=m.size * share) if m.height > least_height else m for m in typed.roster.mounts
    )
    world = changed(typed, mounts=mounts)
    survey = measure(world, typed)
    (warning,) = survey.warnings
    assert warning.startswith(said)
    assert misses(world, survey).max() < 0.03
