"""Follows the stands through the frames of any number of cameras, and photos sent in between."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from calibration.camera import Camera, Prior
from calibration.errors import PictureError
from vision.formations.inferring import Fitted
from vision.frame import Frame
from vision.locate import tag_warnings
from vision.placing import Placer, agree
from vision.roster import Fix, SeenMove, TagRoster, UnknownTag
from vision.surveying import Picture, placers_for, read_quickly, read_thoroughly
from vision.tracking.edge_watch import EdgeWatch
from vision.tracking.resting import Report, Resting, Witness
from vision.tracking.spots import Spot
from vision.tracking.tag_follower import SHAKING, TagFollower
from vision.tracking.vacancy import CALM, Vacancy

# Seconds.
FIRST_RETRY, SLOWEST_RETRY = 0.4, 3.0  # between attempts to calibrate
PERSIST_EVERY = 8.0  # between attempts that read the whole picture at full size
START_AFRESH = 1.0  # adrift, before a camera is calibrated from scratch
MISSED = 0.7  # unseen, before a stand's place is judged
CARRIED = 4.0  # unseen, while a hand somewhere may be carrying it
CHECK_EVERY = 0.3
PHOTO_LASTS = 5.0  # for which a photo counts as seeing, while a live camera runs


@dataclass
class _Eye:
    """One camera, or the latest photo."""

    name: str
    prior: Prior
    vacancy: Vacancy
    follower: TagFollower | None = None
    lens: str = ""
    problem: str = ""
    failing_since: float | None = None
    retry_at: float = -math.inf
    persist_at: float = -math.inf
    checked_at: float = -math.inf
    calibrated_on: set[int] = field(default_factory=set)


class Tracker:
    """One caller at a time. Frames carry times from one rising clock."""

    def __init__(self, roster: TagRoster, priors: Sequence[Prior] = (), names: Sequence[str] = ()) -> None:
        self.fixes: dict[str, Fix] = {}  # replaced, never changed, so it can be kept and compared
        self.unknown: tuple[UnknownTag, ...] = ()
        self.layouts = roster.layouts  # those whose bases' edges are looked for
        self._edge_watch = EdgeWatch()
        self._roster, self._priors, self._names = roster, priors, names
        self._eyes: dict[int | None, _Eye] = {}
        self._stands: dict[str, Resting] = {}
        self._seen_at: dict[str, float] = {}
        self._tag_warnings: list[str] = []
        self._revisions: list[tuple[TagFollower, int]] = []

    @property
    def fitted(self) -> Fitted:
        return self._edge_watch.fitted

    @property
    def cameras(self) -> dict[int, Camera]:
        return {
            index: follower.placer.camera
            for index, follower in self._followers().items()
            if index is not None
        }

    @property
    def placers(self) -> dict[int | None, Placer]:
        """For each camera that is fitted. None is the last photo's."""
        return {index: follower.placer for index, follower in self._followers().items()}

    @property
    def problems(self) -> list[str]:
        """Why any camera can't be used at the moment."""
        return [eye.problem for eye in self._eyes.values() if eye.problem]

    @property
    def warnings(self) -> list[str]:
        found = [text for w in self._followers().values() for text in w.placer.warnings]
        return list(dict.fromkeys([*self.problems, *found, *self._tag_warnings]))

    def is_still(self, index: int, now: float) -> bool:
        """Whether a camera shows nothing that needs following closely."""
        follower = self._followers().get(index)
        return follower is None or follower.is_still(now)

    def update(self, index: int, frame: Frame) -> list[SeenMove]:
        """Takes a camera's next frame. One that can't be used only adds to the warnings."""
        if index not in self._eyes:
            name = self._names[index] if index < len(self._names) else f"camera {index + 1}"
            prior = self._priors[index] if index < len(self._priors) else Prior()
            self._eyes[index] = _Eye(name, prior, Vacancy(self._roster))
        eye, now = self._eyes[index], frame.time
        follower = eye.follower
        if follower and (follower.placer.camera.size != frame.grey.shape[::-1] or frame.lens != eye.lens):
            follower = eye.follower = None
        eye.lens = frame.lens
        if follower:
            follower.update(frame)
        if follower and follower.adrift_since is None:
            eye.problem, eye.failing_since = "", None
            self._improve(eye, follower)
        elif not follower or (
            now - (follower.adrift_since or 0) > START_AFRESH and follower.changes.motion < SHAKING
        ):
            self._start(index, frame)
        if (
            (photo := self._followers().get(None))
            and now - self._eyes[None].checked_at > PHOTO_LASTS
            and follower
        ):
            photo.blind()
        moves = self._gather(now)
        if eye.follower and eye.follower.adrift_since is None and now - eye.checked_at >= CHECK_EVERY:
            self._check_places(index, eye.follower, frame)
        self.find_edges(index, frame)
        return moves

    def photo(self, frame: Frame, now: float) -> list[SeenMove]:
        """Takes a photo from any viewpoint as the settled truth. One that can't be used changes nothing."""
        frame = replace(frame, time=now)
        picture = read_thoroughly(self._roster, frame, Prior(), "the photo")
        live = [follower.picture() for index, follower in self._followers().items() if index is not None]
        placer = placers_for(self._roster, [picture, *live])[0]
        eye = self._eyes.setdefault(None, _Eye("the photo", Prior(), Vacancy(self._roster)))
        eye.follower, eye.checked_at = TagFollower(self._roster, picture, placer, frame), now
        for stand in self._stands.values():
            stand.forget(None)
        moves = self._gather(now)
        held = {name: (name, fix) for name, fix in self.fixes.items() if fix.state == "held"}
        judge = max((each.vacancy for each in self._eyes.values()), key=lambda vacancy: vacancy.learnt_at)
        for name in judge.vacated(frame, placer, held):
            self._stands[name].clear()
        self._publish()
        eye.vacancy.learn(frame, placer, self._present())
        self._edge_watch.forget()
        self.find_edges(None, frame)
        return moves

    def find_edges(self, index: int | None, frame: Frame) -> None:
        """Call it with a camera's last frame, or the photo, if `layouts` has changed and no new one will come."""
        follower = self._followers().get(index)
        if self.layouts and follower and follower.adrift_since is None:
            self._edge_watch.update(self.layouts, self.fixes, frame, follower)

    def lose(self, index: int) -> None:
        """A camera is down, so whatever only it could see is held."""
        if follower := self._followers().get(index):
            follower.blind()
            # With one camera fewer, a stand that the rest agree on may have moved. The next frame reports it.
            in_view = {s.tag for other in self._followers().values() for s in other.spots if s.in_view}
            visible = {mount.stand for mount in self._roster.mounts if mount.tag in in_view}
            self._hold([name for name in self._stands if name not in visible])
            self._publish()

    def forget(self, index: int) -> None:
        """A camera has been turned to another use."""
        self.lose(index)
        self._eyes.pop(index, None)
        for stand in self._stands.values():
            stand.forget(index)

    def _followers(self) -> dict[int | None, TagFollower]:
        return {index: eye.follower for index, eye in self._eyes.items() if eye.follower}

    def _present(self) -> list[tuple[str, Fix]]:
        return [(name, fix) for name, fix in self.fixes.items() if fix.state != "gone"]

    def _start(self, index: int, frame: Frame) -> None:
        """Calibrates a camera from scratch, or says why not and waits before trying again."""
        eye, now = self._eyes[index], frame.time
        if now < eye.retry_at:
            return
        if persist := now >= eye.persist_at:
            eye.persist_at = now + PERSIST_EVERY
        try:
            self._calibrate(index, read_quickly(self._roster, frame, eye.prior, eye.name, persist), frame)
        except PictureError as problem:
            eye.problem = str(problem)
            eye.failing_since = now if eye.failing_since is None else eye.failing_since
            eye.retry_at = now + min(max(FIRST_RETRY, (now - eye.failing_since) / 2), SLOWEST_RETRY)
        else:
            eye.problem, eye.failing_since, eye.retry_at = "", None, now + FIRST_RETRY

    def _calibrate(self, index: int | None, picture: Picture, frame: Frame | None) -> None:
        """Fits one camera together with the other live ones. With no frame, its watch carries on."""
        others = {i: follower for i, follower in self._followers().items() if i not in (index, None)}
        placers = placers_for(self._roster, [picture, *(follower.picture() for follower in others.values())])
        eye = self._eyes[index]
        if frame:
            eye.follower = TagFollower(self._roster, picture, placers[0], frame)
        elif eye.follower:
            eye.follower.use(placers[0])
        eye.calibrated_on = {reading.tag for reading in picture.readings}
        for follower, placer in zip(others.values(), placers[1:], strict=True):
            follower.use(placer)
        for stand in self._stands.values():
            for camera in (index, *others):
                stand.forget(camera)

    def _improve(self, eye: _Eye, follower: TagFollower) -> None:
        """Calibrates again when there is much more to go on, as when armies are laid out on a bare table."""
        if (follower, follower.revision) in self._revisions:
            return
        picture = follower.picture()
        tags = {reading.tag for reading in picture.readings}
        anchors = {anchor.tag for anchor in self._roster.anchors}
        if (tags - eye.calibrated_on) & anchors or len(tags) > 1.5 * len(eye.calibrated_on) + 2:
            try:
                self._calibrate(next(i for i, each in self._eyes.items() if each is eye), picture, None)
            except PictureError:
                eye.calibrated_on |= tags  # the calibration in hand still fits the picture, so it stays

    def _gather(self, now: float) -> list[SeenMove]:
        """Brings each stand up to date with what the cameras say of its tags."""
        followers = self._followers()
        revisions = [(follower, follower.revision) for follower in followers.values()]
        if revisions == self._revisions:
            return []
        self._revisions = revisions
        reports: dict[str, dict[Witness, Report]] = defaultdict(dict)
        stirring, misshapen, strays = set(), set(), {}
        copies = set().union(*(w.duplicates for w in followers.values() if any(s.in_view for s in w.spots)))
        anchors = {anchor.tag for anchor in self._roster.anchors}
        for index, follower in followers.items():
            for spot in follower.spots:
                mount = follower.placer.mounts.get(spot.tag)
                if not mount and spot.resting and spot.tag not in anchors:
                    strays[spot.tag] = follower.placer.stray(spot.reading)
                if not mount or not spot.in_view or spot.tag in copies:
                    continue
                if not spot.resting:
                    stirring.add(mount.stand)
                elif spot.sighting:
                    reports[mount.stand][index, spot.tag] = Report(
                        spot.sighting.fix, spot.since, tuple(spot.trail)
                    )
                else:
                    misshapen.add(spot.tag)
        moves, torn, seen = [], [], set()
        for name, said in reports.items():
            # A photo is a moment, so a live camera that sees the stand knows better.
            said = {source: report for source, report in said.items() if source[0] is not None} or said
            if name in stirring:
                continue
            if len(said) > 1 and not agree([report.fix for report in said.values()]):
                torn.append(name)
                continue
            seen.add(name)
            self._seen_at[name] = now
            if name not in self._stands:
                self._stands[name] = Resting(name, said)
            elif move := self._stands[name].see(said):
                moves.append(move)
        self._hold([name for name in self._stands if name not in seen])
        self._tag_warnings = tag_warnings(copies, misshapen, torn)
        self.unknown = tuple(strays[tag] for tag in sorted(strays))
        self._publish()
        return moves

    def _hold(self, names: list[str]) -> None:
        for name in names:
            stand = self._stands[name]
            if stand.fix.state == "seen":
                spots = [
                    (index, spot) for index, follower in self._followers().items() for spot in follower.spots
                ]
                times = [spot.seen_at for index, spot in spots if (index, spot.tag) in stand.latest]
                stand.hold(max(times, default=self._seen_at[name]))

    def _publish(self) -> None:
        fixes = {name: stand.fix for name, stand in self._stands.items()}
        if fixes != self.fixes:
            self.fixes = fixes

    def _check_places(self, index: int, follower: TagFollower, frame: Frame) -> None:
        """Looks for empty ground where a stand, or one copy of a repeated tag, was last seen."""
        eye, now = self._eyes[index], frame.time
        eye.checked_at = now
        wait = MISSED if now - follower.changes.moved_at() > CALM else CARRIED
        in_view = {spot.sighting.mount.stand for spot in follower.spots if spot.in_view and spot.sighting}
        asked: dict[Resting | Spot, tuple[str, Fix]] = {}
        for name, stand in self._stands.items():
            # A camera that never saw it there may always have had something in its way.
            witnesses = {camera for camera, _ in stand.latest} - {None} or {index}
            missed = stand.fix.state == "held" and now - stand.fix.seen_at > wait and name not in in_view
            if missed and index in witnesses:
                asked[stand] = name, stand.fix
        copies = follower.duplicates
        for spot in follower.spots:
            if spot.tag in copies and spot.sighting and not spot.in_view:
                asked[spot] = spot.sighting.mount.stand, spot.sighting.fix
        for left in eye.vacancy.review(frame, follower, asked):
            if isinstance(left, Spot):
                follower.forget(left)
            else:
                left.clear()
        self._publish()
        eye.vacancy.keep_fresh(frame, follower, self._present())
