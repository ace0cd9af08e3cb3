#!/usr/bin/env bash
# Installs the project outside the checkout, then runs its demo, enrols and identifies.
# Usage: check-install.sh wheel|git [PYTHON]     or     check-install.sh PATH-OF-AN-INSTALLED-COMMAND
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case $1 in
wheel | git)
    uv venv -q --no-project ${2:+--python "$2"} "$scratch/venv"
    if [ "$1" = wheel ]; then
        uv build -q --out-dir "$scratch" "$project"
        origin=$(echo "$scratch"/*.whl)
    else
        origin="git+file://$project"
    fi
    uv pip install -q --python "$scratch/venv" "$origin"
    command="$scratch/venv/bin/iris-desktop"
    ;;
*) command=$(realpath "$1") ;;
esac

uv run --project "$project" python - "$scratch" <<'PYTHON'
import sys, cv2
from iris_desktop.synthetic.acting import close_up
from iris_desktop.synthetic.face import random_face
for take in (0, 1):
    cv2.imwrite(f"{sys.argv[1]}/{take}.png", close_up(random_face(1, 0.6), take))
PYTHON

cd "$scratch"
export XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_STATE_HOME=$scratch QT_QPA_PLATFORM=${QT_QPA_PLATFORM:-offscreen}
export PYTHON_KEYRING_BACKEND=keyring.backends.fail.Keyring
"$command" enroll Tester 0.png >/dev/null
"$command" identify 1.png | grep -q Tester

"$command" --demo --json >demo.jsonl &
for _ in $(seq 120); do
    grep -q '"match"' demo.jsonl && break
    sleep 0.5
done
kill $!
wait $!
grep -q '"match"' demo.jsonl
echo "Installed from $1: the demo, enrolment and identification work."
