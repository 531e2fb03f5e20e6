import numpy as np

from vision.tracking.changes import Changes


def test_only_where_the_picture_has_changed_can_a_new_tag_be():
    grey = np.full((300, 600), 120, np.uint8)
    changes = Changes(grey, 18, np.array([(0, 0), (600, 0), (600, 300), (0, 300)]), now=0)
    grey[91:109, 391:409] = 10
    changes.update(grey, 0.1)
    assert not changes.take_settled(0.1).any()  # it is still moving, as a tag in a hand is
    pixels = np.array([(400, 100), (100, 200), (400, 200), (-50, 900)], float)
    assert changes.has_changed(pixels).tolist() == [True, False, False, False]
    assert changes.has_changed(pixels[:0]).size == 0
