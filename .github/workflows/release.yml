name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  archive:
    # Its distribution has no LLVM 22, and needs none.
    runs-on: ubuntu-22.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package archive
      # The action finds the archive by the tag, so the two must agree.
      - run: sudo scripts/test-archive "build/warptidy-${GITHUB_REF_NAME#v}-linux-x86_64.tar.xz"
      - uses: actions/upload-artifact@v4
        with:
          name: archive
          path: build/warptidy-*.tar.xz
          if-no-files-found: error

  deb:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container: debian:12
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/package deb
      - run: apt-get install -y ./build/warptidy_*.deb && { warptidy check examples || test $? = 1; }
      - uses: actions/upload-artifact@v4
        with:
          name: deb
          path: build/warptidy_*.deb
          if-no-files-found: error

  publish:
    needs: [archive, deb]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum warptidy* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.' warptidy* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
