"""The commands that take a zoning proposal."""

import json
import sys
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..briefing import Briefing, ToolCall
from ..errors import InputError
from ..exports.text import printable
from .shell import Json, agent_and_answer, app, read_file, show, write

if TYPE_CHECKING:
    from ..geo.atlas import Atlas
    from ..geo.site_lists.answers import Describe


@app.command()
def check(
    proposals: Annotated[list[Path], typer.Argument(metavar="PROPOSAL.json...")],
    memo: Annotated[Path | None, typer.Option(help="Write a Word memo to this file.")] = None,
    drawing: Annotated[
        list[Path] | None, typer.Option(help="Write the envelope to this .dxf, .geojson or .png.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Hold each zoning proposal to the rules that apply to it."""
    from ..agent.tools.zoning import checking_request
    from ..json_files import read_json
    from ..zoning.proposal import MAX_BYTES, proposal_from

    if (memo or drawing) and len(proposals) > 1:
        raise InputError(f"{'--memo' if memo else '--drawing'} takes one proposal.")
    read = [proposal_from(read_json(path, MAX_BYTES), path.name) for path in proposals]
    agent, answer = agent_and_answer()
    briefings = []
    for path, proposal in zip(proposals, read, strict=True):
        conversation = agent.start("zoning")
        briefing = answer(conversation, *checking_request(proposal))
        if briefing.outcome == "failed":
            raise InputError(f"{path.name}: {briefing.content.summary}")
        briefings.append(briefing)
        if memo:
            _save_memo(answer(conversation, "Write a memo.", ToolCall(name="write_memo")), memo)
    for briefing in briefings:
        show(briefing, as_json)
    for file in drawing or ():  # last, since the check stands though there is nothing to draw
        _save_drawing(briefings[0], file)


@app.command()
def find(
    proposal: Annotated[Path, typer.Argument(metavar="PROPOSAL.json")],
    out: Annotated[
        Path | None, typer.Option(help="Write every lot's verdict to this .csv, .xlsx or .geojson.")
    ] = None,
    sites: Annotated[
        Path | None, typer.Option(help="A list of addresses or tax keys, to give back in --out.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="Its column, if that is unclear.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Its sheet, if it has several.")] = None,
    as_json: Json = False,
) -> None:
    """Try a zoning proposal with no site on every lot in the city."""
    from ..agent.tools.zoning import finding_request
    from ..json_files import read_json
    from ..zoning.find import search
    from ..zoning.find.listing import check_suffix, lots_file, parcel_rows
    from ..zoning.proposal import MAX_BYTES, plan_from

    plan = plan_from(read_json(proposal, MAX_BYTES), proposal.name)
    if out:
        check_suffix(out.suffix, is_a_list=bool(sites))
    if (sites and not out) or ((column or sheet) and not sites):
        raise InputError("--sites needs --out, and --column and --sheet need --sites.")
    agent, answer = agent_and_answer()
    atlas = agent.workspace.atlas("zoning")
    if sites and out:
        describe = partial(parcel_rows, search.find(plan, atlas), atlas)
        _answer_list(sites, out, atlas, describe, column=column, sheet=sheet, as_json=as_json)
        return
    briefing = answer(agent.start("zoning"), *finding_request(plan))
    if briefing.outcome == "failed":
        raise InputError(f"{proposal.name}: {briefing.content.summary}")
    if out:
        found = search.find(plan, atlas)
        write(out, lots_file(out.suffix, found, found.kept))
    show(briefing, as_json)


def _answer_list(
    sites: Path,
    out: Path,
    atlas: "Atlas",
    describe: "Describe",
    *,
    column: str | None,
    sheet: str | None,
    as_json: bool,
) -> None:
    from ..geo.site_lists.answers import answer_site_list
    from ..geo.site_lists.files import MAX_BYTES

    @cache
    def tell(percent: int) -> None:
        print(f"Matching: {percent}%", file=sys.stderr, flush=True)

    answered = answer_site_list(
        read_file(sites, MAX_BYTES),
        sites.name,
        atlas,
        describe,
        column=column,
        sheet=sheet,
        progress=lambda share, _: tell(int(share * 10) * 10),
    )
    write(out, answered.to_csv() if out.suffix.lower() == ".csv" else answered.to_xlsx())
    told = json.dumps({"verdicts": answered.verdicts, "notes": answered.notes})
    print(told if as_json else printable(" ".join([answered.tally, *answered.notes])))


def _save_drawing(briefing: Briefing, path: Path) -> None:
    from ..zoning.envelope.files import NOTHING_DRAWN, site_plan_file

    if "site_plan" not in briefing.result:
        raise InputError(f"{path.name} was not written. {NOTHING_DRAWN}")
    write(path, site_plan_file(path.suffix, briefing.result["site_plan"]))


def _save_memo(briefing: Briefing, path: Path) -> None:
    from ..exports.word import markdown_to_docx

    if not briefing.content.attachments:
        raise InputError(f"No memo was written. {briefing.content.summary}")
    write(path, markdown_to_docx(briefing.content.attachments[0].body))
