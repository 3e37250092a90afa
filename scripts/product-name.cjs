// Part of electron-builder.yml. The .deb installs to /opt/<productName>, and Chromium's setuid sandbox, which runs where
// user namespaces are off, cannot start a program whose path has a space.
module.exports = process.platform === 'linux' ? { productName: 'frame-companion' } : {};
