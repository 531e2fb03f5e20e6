"""The tools of Just measure and of club games."""

from fastapi import APIRouter

from battle.live.clocks import RunClock, SetClocks
from rules.charts import Strict
from rules.kit.tools import Use
from webui.access import Player
from webui.routes.play import Done, done

router = APIRouter(prefix="/games/{game}", tags=["live"])


class ToolUse(Strict):
    use: Use


@router.post("/tools")
def use_tool(who: Player, asked: ToolUse) -> Done:
    """One action in the log. It names no revision: each adds to the game, whatever came just before it."""
    who.served.battle.use_tool(who.seat, asked.use)
    return done(who.served)


@router.post("/clocks")
def run_clock(who: Player, asked: RunClock) -> Done:
    who.served.battle.change_clocks(who.seat, asked)
    return done(who.served)


@router.put("/clocks")
def set_clocks(who: Player, asked: SetClocks) -> Done:
    who.served.battle.change_clocks(who.seat, asked)
    return done(who.served)
