"""iris-desktop identify"""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from threading import Lock
from typing import Any

from iris_desktop.capture.pictures import all_files, is_video
from iris_desktop.cli.batch import each_result
from iris_desktop.cli.console import REFUSED, Console
from iris_desktop.cli.opening import cache_of, claimed_id
from iris_desktop.codes import Evidence, Reason
from iris_desktop.methods.catalogue import EYE_REGION, IRIS_CODE
from iris_desktop.pipeline.analysis import analyses
from iris_desktop.reporting.events import decision_record, describe_decision
from iris_desktop.workflows.from_files import decisions
from iris_desktop.workflows.outcome import Decision
from iris_desktop.workflows.ranking import Ranker

type Record = dict[str, Any]

MATCHERS = {None: None, IRIS_CODE.name: Evidence.IRIS, EYE_REGION.name: Evidence.EYE_REGION}  # by --method


def run(arguments: Namespace, console: Console) -> None:
    with cache_of(arguments, console) as cache:
        cache.name_only_by(MATCHERS.get(arguments.method))
        claim, files = claimed_id(arguments, cache), all_files(arguments.paths)
        cache.warm_up(searches=len(files))
        ranker, ranking = Ranker(cache), Lock()

        def by_matchers(file: str) -> Iterator[Record]:
            for analysis, decision in decisions(file, cache, not arguments.no_liveness, claim, console.progress):
                yield {"file": file, **analysis.frame.place, **decision_record(decision)}

        def by_paper(file: str) -> Iterator[Record]:
            last = None
            for analysis in analyses(file, console.progress):
                view = analysis.view
                with ranking:
                    ranked = ranker.rank(view.subject, [arguments.method])[arguments.method] if view.subject else []
                person, distance = ranked[0] if ranked else (None, None)
                decision = (
                    Decision("no_match", None, (Reason.UNVERIFIED,), distance)
                    if view.subject
                    else Decision("unusable", None, view.reasons)
                )
                if (decision.outcome, person) != last:
                    last = decision.outcome, person
                    closest = {
                        "closest": person and person.name,
                        "closest_id": person and person.id,
                        "method": arguments.method,
                    }
                    yield {"file": file, **analysis.frame.place, **decision_record(decision), **closest}

        named = defaultdict[str, set[str | None]](set)
        for file, record in each_result(files, by_matchers if arguments.method in MATCHERS else by_paper, console):
            named[file].add(record["person_id"])
            frame = f" frame {record['frame']}" if is_video(file) else ""
            console.say(record, f"{file}{frame}: {describe_decision(record)}")
    if any(len(people - {None}) != 1 for people in named.values()):
        console.status = max(console.status, REFUSED)
