name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  sites:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: scripts/build-web && scripts/build-web --designer
      - uses: actions/upload-artifact@v7
        with:
          name: sites
          path: |
            web/player
            web/site
            web/designer
      - run: cd web && python3 -m zipfile --create ../picnic-site.zip site
      - run: cd web && python3 -m zipfile --create ../picnic-player.zip player
      - uses: actions/upload-artifact@v7
        with:
          name: picnic-site
          path: |
            picnic-site.zip
            picnic-player.zip

  android:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
        with:
          # The version is compared with every tag.
          fetch-depth: 0
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
      - run: rustup toolchain install 1.100.1 --profile minimal && rustup default 1.100.1
      - run: scripts/release-android dist "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
          PICNIC_KEYSTORE_BASE64: ${{ secrets.PICNIC_KEYSTORE_BASE64 }}
          PICNIC_KEYSTORE_PASSWORD: ${{ secrets.PICNIC_KEYSTORE_PASSWORD }}
      - uses: actions/upload-artifact@v7
        with:
          name: picnic-android
          path: dist

  archive:
    needs: sites
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-latest, container: "rust:1.100-bookworm" }
          - { system: macos, runner: macos-15 }
          - { system: windows, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 180
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
      # Fails if Pages is disabled, in which case the mats' codes would lead nowhere.
      - if: matrix.system == 'linux'
        id: pages
        uses: actions/configure-pages@v6
      - uses: actions/download-artifact@v8
        with:
          name: sites
          path: web
      - if: matrix.system != 'linux'
        run: rustup toolchain install 1.100.1 --profile minimal && rustup default 1.100.1
      - if: matrix.system == 'windows'
        name: Install OpenCV
        run: |
          choco install opencv --version 4.11.0 --yes --no-progress
          build=C:/tools/opencv/build
          {
            echo OPENCV_LINK_LIBS=opencv_world4110
            echo OPENCV_LINK_PATHS=$build/x64/vc16/lib
            echo OPENCV_INCLUDE_PATHS=$build/include
            echo OPENCV_DLLS=$build/x64/vc16/bin
          } >>"$GITHUB_ENV"
          echo $build/x64/vc16/bin >>"$GITHUB_PATH"
      - run: scripts/build-release dist
      - if: matrix.system == 'linux'
        run: scripts/test-installed dist/*.tar.gz
      - if: matrix.system == 'linux'
        name: Print the mats
        run: |
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP"
          scripts/release-mats "$RUNNER_TEMP"/picnic-*/picnic "$SITE_URL" dist
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-artifact@v7
        with:
          name: picnic-${{ matrix.system }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [android, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: read
    steps:
      - id: pages
        uses: actions/configure-pages@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: picnic-*
          merge-multiple: true
          path: dist
      # The README sends parents to these notes for the site's address.
      - run: |
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes \
            --notes "## [Get the mat]($SITE_URL/?mat) and [play]($SITE_URL/)" dist/*
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
