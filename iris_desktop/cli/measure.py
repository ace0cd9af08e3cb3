"""iris-desktop evaluate and bench"""

from argparse import Namespace
from dataclasses import asdict, fields

from iris_desktop.capture.pictures import files_under
from iris_desktop.cli.console import Console
from iris_desktop.debugging.mask_files import class_named
from iris_desktop.errors import IrisError
from iris_desktop.evaluation.document import Report, check_report_folder
from iris_desktop.evaluation.pjatkin import pjatkin_report
from iris_desktop.evaluation.report import evaluation_report
from iris_desktop.evaluation.sarhan import sarhan_report
from iris_desktop.workers import processes_for
lazy from iris_desktop.benchmarks.suite import Options, hardware, run_benchmarks


def _report(arguments: Namespace, console: Console) -> Report:
    if arguments.paper == "pjatkin":
        return pjatkin_report(arguments.folder, console.progress, arguments.bins)
    if arguments.paper == "sarhan":
        return sarhan_report(arguments.folder, console.progress)
    iris_class = class_named(arguments.iris_class) if arguments.iris_class else None
    return evaluation_report(arguments.folder, console.progress, arguments.masks, iris_class)


def evaluate(arguments: Namespace, console: Console) -> None:
    if arguments.paper and arguments.masks:
        raise IrisError("A paper's protocol sets its own masks, so --masks cannot go with --paper.")
    check_report_folder(arguments.out)  # before the long work
    with processes_for(len(files_under(arguments.folder))):
        report = _report(arguments, console)
        for failure in report.data.get("errors", ()):
            console.fail(IrisError(failure["error"]), failure["file"])
        console.say_lines(report.data, report.text().split("\n"))
        console.note(f"Wrote {report.write(arguments.out)} and report.json beside it.")


def bench(arguments: Namespace, console: Console) -> None:
    console.say({"hardware": hardware()}, hardware())
    options = Options(**{option.name: getattr(arguments, option.name) for option in fields(Options)})
    for figure in run_benchmarks(arguments.only, options):
        console.say(asdict(figure), str(figure))
