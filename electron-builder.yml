extends: file:scripts/product-name.cjs
appId: app.frame-companion.desktop
directories:
  output: release
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

# Libraries are already bundled into a few files. As plain files, the launcher, its workers and their wasm
# load exactly as they do from npm.
asar: false

# The addons are Node-API and are packed as installed, so build each system and CPU on its own kind.
npmRebuild: false
files:
  - dist/**
  - assets/**
  - personas/**
  - LICENSE
  - NOTICE.md
  # Electron has SQLite built in, and keytar's dependencies serve only its installation.
  - "!**/node_modules/**"
  - node_modules/keytar/{package.json,LICENSE.md,lib/keytar.js,build/Release/keytar.node}
  - node_modules/@bruits/satteri-*/**

# The model's runtime comes with a binary for every system. Where there is none, as on Intel Macs, WebAssembly runs.
extraResources:
  - from: node_modules/onnxruntime-node
    to: app/node_modules/onnxruntime-node
    filter: [package.json, dist/*.js, "bin/*/${platform}/${arch}/**"]
  - from: node_modules/onnxruntime-node/node_modules/onnxruntime-common
    to: app/node_modules/onnxruntime-common
    filter: [package.json, dist/cjs/*.js, dist/cjs/package.json]

# No electronFuses: clients start the launcher on this executable, which needs runAsNode to stay on.

# Signed when CSC_LINK is set, and notarised when APPLE_ID is set too. See docs/releasing.md.
mac:
  target: dmg
  icon: assets/icons/icon.icns
  category: public.app-category.productivity
  hardenedRuntime: true
  notarize: true
dmg:
  # `connect` knows the mounted image by this name, and refuses to write its path.
  title: ${productName} ${version}
  writeUpdateInfo: false

# Signed when WIN_CSC_LINK is set.
win:
  target: nsis
  icon: assets/icons/icon.ico
nsis:
  oneClick: true
  perMachine: false
  differentialPackage: false

# Linux desktops give a window its icon by this name.
extraMetadata:
  desktopName: frame-companion.desktop
linux:
  syncDesktopName: true
  desktop:
    entry:
      Name: Frame Companion
  target: deb
  icon: assets/icons/icon.png
  category: Office
  maintainer: The Frame Companion authors
  synopsis: Memory, brand, team and design tools for MCP clients
