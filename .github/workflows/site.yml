name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: site

jobs:
  build:
    runs-on: ubuntu-latest
    # Debian packages Chromium, Firefox and WebKit's driver; Ubuntu has the first two only as snaps.
    container:
      image: rust:1.100-bookworm
      # Browsers need more than Docker's 64 MB of shared memory, and leave processes to be reaped.
      options: --init --shm-size 2g
    timeout-minutes: 300
    permissions:
      contents: read
      pages: read
    env:
      XDG_CACHE_HOME: /var/cache/build
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/cache@v6
        with:
          path: /var/cache/build/picnic
          key: site-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: rustup component add clippy
      - id: pages
        uses: actions/configure-pages@v6
      # Firefox refuses to run as root while HOME belongs to the runner's user.
      - run: HOME=/root scripts/test-web
        env:
          PICNIC_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: screenshots
          path: web/screenshots
      - uses: actions/upload-pages-artifact@v5
        with:
          path: web/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
