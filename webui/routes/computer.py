"""The computer as an opponent, and as a judge of whether a scenario is fair."""

from fastapi import APIRouter, Depends
from pydantic import Field

from battle.computer.forecast import Scenario
from battle.computer.forecast_job import ForecastJob, ForecastStatus
from rules.charts import Strict
from webui.access import Player, TheOpenGames, laptop_only
from webui.routes.play import Change, Done, done

router = APIRouter()
_laptop = [Depends(laptop_only)]


class ForecastRequest(Strict):
    games: int = Field(40, ge=1, le=1000)


@router.post("/games/{game}/computer/go-on", tags=["play"])
def let_computer_go_on(who: Player, change: Change) -> Done:
    """After an undo, the computer waits for this."""
    who.served.battle.let_computer_go_on(change.revision)
    return done(who.served)


@router.post("/draft/forecast", tags=["set-up"], dependencies=_laptop)
def start_forecast(open_games: TheOpenGames, request: ForecastRequest) -> ForecastStatus:
    """Has the computer play the draft against itself, from where its stands are seen or drawn."""
    draft = open_games.preparation.draft
    scenario = Scenario(draft.deployed(open_games.preparation.camera_report().fixes))
    open_games.stop_forecast()
    open_games.forecast = ForecastJob(scenario, request.games, (draft.id, draft.revision))
    return open_games.forecast.status()


@router.get("/draft/forecast", tags=["set-up"], dependencies=_laptop)
def read_forecast(open_games: TheOpenGames) -> ForecastStatus | None:
    """None once the draft has changed."""
    job, draft = open_games.forecast, open_games.preparation.draft
    if job and job.about != (draft.id, draft.revision):
        open_games.stop_forecast()
        return None
    return job.status() if job else None


@router.delete("/draft/forecast", status_code=204, tags=["set-up"], dependencies=_laptop)
def stop_forecast(open_games: TheOpenGames) -> None:
    """The games played so far still count."""
    open_games.stop_forecast()
