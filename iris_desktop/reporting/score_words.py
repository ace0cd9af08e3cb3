"""What the operator's panels say in words, so that a ranking is never taken for a match."""

from collections.abc import Mapping

from iris_desktop.live.state import State
from iris_desktop.messages import explain
from iris_desktop.methods.catalogue import METHODS
from iris_desktop.reporting.headline import Message
from iris_desktop.workflows.ranking import Standing


def _reaches(standing: Standing) -> bool:
    return bool(standing.best) and standing.best[0][1] >= standing.needed


def score_summary(state: State, standings: Mapping[str, Standing]) -> Message:
    """The line above these deciding scores."""
    decision = state.decision
    if decision.person:
        says = "✓ This is" if decision.outcome == "match" else "Recognised:"
        return Message(f"{says} {decision.person.name}", tone="good")
    if not state.gallery.fresh:
        return Message("The gallery is not open")
    if not state.gallery.fresh.extent.people:
        return Message("Nobody is enrolled yet")
    if decision.outcome == "no_match":
        return Message(f"✕ {explain(decision.reasons[:1]) or 'None of these people matches'}", tone="bad")
    if not standings:
        return Message("Comparing…")
    if any(map(_reaches, standings.values())):
        return Message(f"No name yet. {explain(decision.reasons[:1])}")
    return Message("Nobody reaches the line")


def ranking_rows(state: State) -> list[tuple[str, ...]]:
    """For each method: its title, what it says, and the person nearest by it. The method in front comes first."""
    rows: list[tuple[str, ...]] = []
    for name in sorted(METHODS, key=lambda name: name != state.controls.method):
        ranking, standing = state.scores.rankings.get(name), state.scores.standings.get(name)
        if standing is None:
            says, nearest = ("Only ranks", f"({ranking[0][0].name})") if ranking else ("", "")
        elif not standing.best:
            says, nearest = "Nothing to compare", ""
        elif _reaches(standing):
            says, nearest = "✓ Over the line", standing.best[0][0].name
        else:
            says, nearest = "✕ No match", f"({standing.best[0][0].name})"
        rows.append((METHODS[name].title, says, nearest))
    return rows
