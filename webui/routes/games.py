"""Starting, listing and putting away games."""

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from battle.setup import parse_setup
from rules.charts import Strict
from webui.access import TheOpenGames, UmpiresGame, laptop_only
from webui.demo import DemoCard, open_demo, openings, thumbnail
from webui.open_games import GameCard

router = APIRouter(tags=["games"], dependencies=[Depends(laptop_only)])


class Watched(Strict):
    sources: list[str] = Field([], max_length=8, description="Cameras, streams or files. None: a drawn map.")


class NewGame(Watched):
    setup: str = Field(description="The text of a set-up file.")


class Opened(BaseModel):
    id: str


@router.get("/games")
def list_games(open_games: TheOpenGames) -> list[GameCard]:
    return open_games.list()


@router.post("/games")
def create_game(open_games: TheOpenGames, new: NewGame) -> Opened:
    return Opened(id=open_games.create(parse_setup(new.setup, "The set-up"), new.sources).id)


@router.delete("/games/{game}", status_code=204)
def delete_game(open_games: TheOpenGames, game: str) -> None:
    """Erases a game with its recordings and films."""
    open_games.delete(game)


@router.post("/games/{game}/put-away", status_code=204)
def put_game_away(open_games: TheOpenGames, game: str) -> None:
    """Frees its cameras and its file. The laptop's next request about it opens it again."""
    open_games.put_away(game)


@router.put("/games/{game}/sources", status_code=204)
def change_sources(served: UmpiresGame, watched: Watched) -> None:
    served.use_sources(watched.sources)


@router.get("/demos")
def list_demos() -> list[DemoCard]:
    return [DemoCard(key=key, title=opening.title) for key, opening in openings().items()]


@router.post("/demos/{key}")
def start_demo(open_games: TheOpenGames, key: str) -> Opened:
    return Opened(id=open_demo(open_games, key).id)


@router.get("/demos/{key}/picture", response_class=Response)
def demo_picture(key: str) -> Response:
    return Response(thumbnail(key), media_type="image/jpeg")
