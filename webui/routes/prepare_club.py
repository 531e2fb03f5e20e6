"""What a club does between games: planning its cameras, printing its sheets, and keeping its library."""

from fastapi import APIRouter, Depends, Response

from battle import library
from battle.library import Kept, Shelf
from battle.prepare.kept_parts import Keeping
from battle.prepare.printing import PrintCount, PrintOrder
from battle.setup.army_lists.model import ArmyList
from battle.setup.army_lists.reading import read_army
from battle.setup.model import TableEntry
from calibration.planner import CAMERA_KINDS, TABLE_HEIGHT, CameraKind, Plan, plan, plan_from_side
from rules.charts import Strict
from webui.access import laptop_only
from webui.routes.prepare import FileName, ThePreparation, Upload
from webui.transfers import download

router = APIRouter(tags=["set-up"], dependencies=[Depends(laptop_only)])


class PlanQuestion(Strict):
    """Heights are from the floor."""

    table: TableEntry
    ceiling: float
    table_height: float = TABLE_HEIGHT
    camera: CameraKind
    side_height: float | None = None  # of a lens at the table's side, in place of cameras under the ceiling


@router.get("/planner/cameras")
def list_camera_kinds() -> list[CameraKind]:
    return list(CAMERA_KINDS)


@router.post("/planner")
def plan_cameras(asked: PlanQuestion) -> Plan:
    planner, height = (
        (plan, asked.ceiling) if asked.side_height is None else (plan_from_side, asked.side_height)
    )
    return planner(asked.table.size, height, asked.camera, asked.table.tag_family, asked.table_height)


@router.post("/sheets/count")
def count_sheets(order: PrintOrder, preparation: ThePreparation) -> PrintCount:
    return order.count(order.layout or preparation.draft)


@router.post("/sheets", response_class=Response)
def print_sheets(order: PrintOrder, preparation: ThePreparation) -> Response:
    subject = order.layout or preparation.draft
    pdf = order.pdf(subject)
    if not order.layout:
        preparation.note_printed(order.wanted(subject))
    return download(pdf, "vedette-sheets.pdf", "application/pdf")


@router.put("/army-list")
def read_army_list(content: Upload, name: FileName = "The list") -> ArmyList:
    """The units in pasted lines, a CSV, a .ros or a .rosz. Nothing is stored."""
    return read_army(content, name)


@router.get("/library")
def list_library() -> list[Kept]:
    return library.labels()


@router.post("/library")
def keep_in_library(keeping: Keeping, preparation: ThePreparation) -> list[Kept]:
    """Keeps a part of the draft, in place of any with the same name."""
    keeping.keep(preparation.draft)
    return library.labels()


@router.delete("/library/{shelf}/{key}")
def forget_from_library(shelf: Shelf, key: str) -> list[Kept]:
    library.forget(shelf, key)
    return library.labels()
