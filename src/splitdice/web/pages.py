"""The pages of the shared table. They are empty shells: their scripts fetch all that they show."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.templating import Jinja2Templates

from splitdice.reports.sheet import ASSETS

router = APIRouter(include_in_schema=False)
templates = Jinja2Templates(Path(__file__).with_name("templates"))


@router.get("/")
def front(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "front.html")


@router.get("/new")
def set_up(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "setup.html")


@router.get("/t/{table_id}")
def table(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "table.html")


@router.get("/t/{table_id}/faces")
def faces(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "faces.html")


@router.get("/sheet")
def sheet(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "sheet.html")


@router.get("/sheet.css")
def sheet_style() -> FileResponse:
    return FileResponse(ASSETS / "sheet.css", media_type="text/css")


@router.get("/sheet.js")
def sheet_script() -> FileResponse:
    return FileResponse(ASSETS / "sheet.js", media_type="text/javascript")
