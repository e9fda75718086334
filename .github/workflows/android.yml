name: Android

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: android-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
      - run: rustup toolchain install 1.100.1 --profile minimal && rustup default 1.100.1
      - uses: actions/cache@v6
        with:
          path: ~/.cache/picnic
          key: android-${{ hashFiles('Cargo.lock', 'scripts/build-android') }}
          restore-keys: android-
      - run: scripts/build-android arm64-v8a x86_64
      - run: scripts/check-platforms android_sdk
      - run: scripts/check-apk android/app/build/outputs/apk/release/app-release.apk
      - uses: actions/upload-artifact@v7
        with:
          name: debug-signed-apk
          path: android/app/build/outputs/apk/release/app-release.apk

  # A separate runner, because the build leaves too little disk space for an emulator.
  emulator:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        # Back is a key event up to API 35, and a callback from API 36.
        api-level: [35, 36]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: debug-signed-apk
          path: android/app/build/outputs/apk/release
      - name: Grant the emulator access to KVM
        run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          ram-size: 4096M
          emulator-options: >-
            -no-window -no-snapshot -no-boot-anim -noaudio
            -gpu swiftshader_indirect -feature Vulkan -camera-back virtualscene
          script: scripts/test-android
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: emulator-${{ matrix.api-level }}
          path: android/build/emulator
