name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      translator:
        description: Bundle the language-model translator
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu that Qt supports, since a bundle needs at least its builder's glibc.
          - { name: Linux, runner: ubuntu-22.04 }
          - { name: Windows, runner: windows-2025 }
          - { name: macOS, runner: macos-14 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          depends=$(sed -n '/^Depends:/,/^Section:/p' packaging/linux/control | grep -oE '\blib[a-z0-9.+-]+')
          xargs sudo apt-get install -y xvfb <<<"$depends"
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress -y

      - name: Build
        env:
          TRANSLATOR: ${{ inputs.translator && 'yes' || '' }}
          # Otherwise llama.cpp is compiled for the runner's own processor.
          CMAKE_ARGS: -DGGML_NATIVE=OFF
        run: |
          python -m pip install pyinstaller ".${TRANSLATOR:+[llm]}"
          python packaging/build.py ${TRANSLATOR:+--translator}

      - name: Install and try the Debian package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          xvfb-run -a packaging/smoke.sh /usr/bin
      - name: Install and try the Windows installer
        if: runner.os == 'Windows'
        run: |
          setup=(dist/AutoOpt-*-setup.exe)
          MSYS_NO_PATHCONV=1 "${setup[0]}" /VERYSILENT /SUPPRESSMSGBOXES /CURRENTUSER "/DIR=$RUNNER_TEMP\AutoOpt"
          packaging/smoke.sh "$(cygpath "$RUNNER_TEMP")/AutoOpt"
      - name: Mount and try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          packaging/smoke.sh "$RUNNER_TEMP/image/AutoOpt.app/Contents/MacOS"

      - uses: actions/upload-artifact@v4
        with:
          name: AutoOpt-${{ matrix.name }}
          path: |
            dist/*.deb
            dist/*.exe
            dist/*.dmg
          if-no-files-found: error
