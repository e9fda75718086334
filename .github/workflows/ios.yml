name: iOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ios-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Only the device build links OpenCV, and only the simulator build can run in CI.
        destination: [simulator, device]
    runs-on: macos-26
    timeout-minutes: 120
    env:
      RUSTUP_TOOLCHAIN: 1.100.1
      DESTINATION: ${{ matrix.destination }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/picnic/ios/target
            ~/.cache/picnic/ios/opencv-*
          key: ios-${{ matrix.destination }}-${{ hashFiles('Cargo.lock', 'scripts/build-ios') }}
          restore-keys: ios-${{ matrix.destination }}-
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the app
        run: |
          app=$(scripts/build-ios "$DESTINATION")
          echo "APP=$app" >>"$GITHUB_ENV"
      - name: Launch the app in the simulator
        if: matrix.destination == 'simulator'
        run: ios/start "$APP" "$RUNNER_TEMP/start"
      - name: Upload the screenshot and logs
        if: ${{ !cancelled() && matrix.destination == 'simulator' }}
        uses: actions/upload-artifact@v7
        with:
          name: ios-simulator
          path: ${{ runner.temp }}/start
