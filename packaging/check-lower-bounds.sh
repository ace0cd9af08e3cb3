#!/usr/bin/env bash
# Runs the tests with the oldest release of each library that pyproject.toml allows. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

uv venv --quiet --no-project --python 3.15 "$scratch"
uv pip install --quiet --python "$scratch" --resolution lowest-direct --extra postgres --requirements pyproject.toml
uv pip install --quiet --python "$scratch" --group dev --editable .
"$scratch/bin/python" -m pytest "$@"
