"""The Sync button, its progress and its report."""

from collections.abc import Sequence

import streamlit as st

from core.loading.sources import GROUPS
from core.loading.sync import Outcome, tally

from .. import services, visitor
from ..markup import label, show, table, tag
from . import job
from .sources import link
from .wording import NOT_ALLOWED, size_text


def sync_controls() -> None:
    allowed, live = visitor.may_change_library(), services.workspace().settings.live
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Sync",
            type="primary",
            icon=":material/sync:",
            disabled=not (allowed and live and _chosen()) or job.running(),
            on_click=_start,
        )
        if not allowed:
            show(tag("p", NOT_ALLOWED, style="quiet"))
        elif not live:
            show(tag("p", "Sync is off, because SITECITE_LIVE is 0.", style="quiet"))
        else:
            st.pills(
                "What to sync",
                GROUPS,
                format_func=GROUPS.__getitem__,
                selection_mode="multi",
                default=list(GROUPS),
                key="sync_groups",
                label_visibility="collapsed",
            )
    with st.container(key="sync_report"):
        if (latest := job.latest()) and allowed:
            _report(latest) if latest.finished.is_set() else _progress(latest)


def _chosen() -> list[str]:
    return list(st.session_state.get("sync_groups", GROUPS))


def _start() -> None:
    if visitor.may_change_library() and _chosen():
        job.start(services.workspace().settings, _chosen())


def _stop(running: job.SyncJob) -> None:
    if visitor.may_change_library():
        running.stopping.set()


@st.fragment(run_every=0.5)
def _progress(running: job.SyncJob) -> None:
    if running.finished.is_set():
        st.rerun()
    done, total, name = running.step
    text = f"Fetching {name} ({done + 1} of {total})" if name else "Syncing"
    text += f": {size_text(running.received)}" if running.received else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(done / total, label("Stopping…" if running.stopping.is_set() else text))
        st.button("Stop", on_click=_stop, args=(running,), disabled=running.stopping.is_set())


def _report(finished: job.SyncJob) -> None:
    if finished.error:
        st.warning(label(finished.error))
        return
    outcomes = finished.outcomes
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    summary = f"Sync finished: {tally(outcomes)}."
    summary += " A source that failed keeps the copy it had." * bool(failed)
    show(
        tag("div", summary, style="notice" if failed else "notice info", role="status"),
        _fold("What failed", failed, opened=len(failed) <= 5),
        _fold("What changed", [o for o in outcomes if o.status in ("added", "updated")]),
        _fold("No longer published", [o for o in outcomes if o.status == "withdrawn"]),
    )
    if refused := [outcome for outcome in outcomes if outcome.status == "refused"]:
        advice = "Save each PDF from its link, then drop them on “Add or remove”, below."
        links = (tag("li", link(outcome.name, outcome.link)) for outcome in refused)
        show(
            tag(
                "div",
                f"{refused[0].note} {advice}",
                tag("ul", *links, style="links"),
                style="notice",
            )
        )


def _fold(title: str, outcomes: Sequence[Outcome], *, opened: bool = False) -> str:
    if not outcomes:
        return ""
    rows = [[link(each.name, each.link), each.status, each.note] for each in outcomes]
    return tag(
        "details",
        tag("summary", f"{title} ({len(rows)})"),
        table("", ["Source", "Result", "Note"], rows),
        style="fold",
        **({"open": "open"} if opened else {}),
    )
