#!/bin/sh
# Packs dist/Wolfdesk.app, which PyInstaller has signed, into dist/Wolfdesk.dmg.
# With SIGN_IDENTITY, the image is signed too, and notarised with the keychain profile NOTARY_PROFILE.
set -eu
app=dist/Wolfdesk.app
image=dist/Wolfdesk.dmg
stage=build/dmg

codesign --verify --deep --strict "$app"
rm -rf "$stage"
mkdir -p "$stage"
ditto "$app" "$stage/Wolfdesk.app"
ln -s /Applications "$stage/Applications"
hdiutil create -volname Wolfdesk -srcfolder "$stage" -format ULFO -ov "$image"

if [ -n "${SIGN_IDENTITY:-}" ]; then
    codesign --sign "$SIGN_IDENTITY" --timestamp "$image"
    xcrun notarytool submit "$image" --keychain-profile "${NOTARY_PROFILE:-wolfdesk}" --wait
    # This fails if Apple refused the image, which the line above does not.
    xcrun stapler staple "$image"
fi
