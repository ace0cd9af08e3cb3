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

  drivers:
    runs-on: ubuntu-latest
    container: debian:12 # the virtual machine is made from Debian's kernel packages
    steps:
      - run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git libgl1 libglib2.0-0 \
            qemu-system-x86 cpio kmod v4l-utils gcc make libelf1
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: tests/drivers/run

  lower-bounds:
    runs-on: ubuntu-22.04
    steps:
      - run: |
          sudo apt-get update
          sudo apt-get install --yes fonts-dejavu-core libgl1 libegl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: packaging/check-lower-bounds.sh
