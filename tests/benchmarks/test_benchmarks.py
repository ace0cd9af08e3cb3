import json

from iris_desktop.benchmarks.inputs import strangers
from iris_desktop.benchmarks.search import numpy_full_scan
from iris_desktop.cli.main import main
from iris_desktop.methods.iris_code import IrisCode


def test_the_baseline_does_the_searchs_job():
    records = strangers(50)
    assert numpy_full_scan(IrisCode.from_record(records[17]), records).argmin() == 17


def test_bench_prints_its_hardware_and_figures(capsys):
    assert main(["bench", "--only", "gallery", "--templates", "40", "--json"]) == 0
    hardware, *figures = map(json.loads, capsys.readouterr().out.splitlines())
    assert "cores" in hardware["hardware"]
    assert "  opening it" in [figure["name"] for figure in figures]
