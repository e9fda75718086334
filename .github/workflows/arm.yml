name: ARM

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: arm-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: scripts/test-arm
