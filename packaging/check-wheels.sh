#!/usr/bin/env bash
# Checks that the lock file has a wheel of everything for each supported system, so that no install needs a compiler.
set -euo pipefail
cd "$(dirname "$0")/.."
export MACOSX_DEPLOYMENT_TARGET=15.0
for platform in x86_64-manylinux_2_34 aarch64-manylinux_2_39 x86_64-pc-windows-msvc aarch64-apple-darwin; do
    uv sync --locked --dry-run --quiet --no-build --no-install-project --extra postgres --python-platform "$platform"
    echo "$platform has every wheel."
done
