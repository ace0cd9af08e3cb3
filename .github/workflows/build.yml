name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: uv run --locked pytest
      - run: uv run --locked --extra postgres --group package pyinstaller --noconfirm packaging/iris-desktop.spec
      - if: runner.os == 'Linux'
        run: |
          packaging/check-install.sh dist/iris-desktop/iris-desktop
          packaging/linux/build-deb.sh
      # An archive keeps the permissions and links that an artifact would lose.
      - if: runner.os == 'macOS'
        run: tar -C dist -czf dist/iris-desktop-macos.tar.gz "Iris Desktop.app"
      - uses: actions/upload-artifact@v4
        with:
          name: iris-desktop-${{ runner.os }}
          path: ${{ runner.os == 'Windows' && 'dist/iris-desktop' || runner.os == 'macOS' && 'dist/*.tar.gz' || 'dist/*.deb' }}
