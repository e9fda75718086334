# XcodeGen's spec. scripts/build-ios sets the PICNIC_ variables and generates Picnic.xcodeproj.
name: Picnic
options:
  minimumXcodeGenVersion: 2.38.0
targets:
  Picnic:
    type: application
    platform: iOS
    deploymentTarget: "${PICNIC_MIN_IOS_VERSION}"
    scheme: {}
    sources:
      - path: Sources
      - path: Assets.xcassets
      - path: Resources
      - path: PrivacyInfo.xcprivacy
        buildPhase: resources
    settings:
      base:
        PRODUCT_BUNDLE_IDENTIFIER: "${PICNIC_BUNDLE_ID}"
        DEVELOPMENT_TEAM: "${PICNIC_TEAM}"
        MARKETING_VERSION: "${PICNIC_VERSION}"
        CURRENT_PROJECT_VERSION: "${PICNIC_VERSION}"
        INFOPLIST_FILE: Info.plist
        ASSETCATALOG_COMPILER_APPICON_NAME: AppIcon
        TARGETED_DEVICE_FAMILY: "1,2"
        SUPPORTS_MAC_DESIGNED_FOR_IPHONE_IPAD: false
        SUPPORTS_XR_DESIGNED_FOR_IPHONE_IPAD: false
        ARCHS: arm64
        DEAD_CODE_STRIPPING: true
        LIBRARY_SEARCH_PATHS: '"${PICNIC_LIBRARIES}/$(PLATFORM_NAME)"'
        OTHER_LDFLAGS: -lpicnic_launcher
        # OpenCV's framework is static, so it is linked and not embedded.
        FRAMEWORK_SEARCH_PATHS[sdk=iphoneos*]: '"${PICNIC_OPENCV}"'
        OTHER_LDFLAGS[sdk=iphoneos*]: -lpicnic_launcher -framework opencv2
    # A static library does not declare its link dependencies, so they are listed here.
    dependencies:
      # The adapter, winit, wgpu and cpal. ios/check compares these with the crates.
      - sdk: AudioToolbox.framework
      - sdk: AVFAudio.framework
      - sdk: AVFoundation.framework
      - sdk: CoreAudio.framework
      - sdk: CoreFoundation.framework
      - sdk: CoreGraphics.framework
      - sdk: CoreMedia.framework
      - sdk: CoreMotion.framework
      - sdk: CoreVideo.framework
      - sdk: Foundation.framework
      - sdk: Metal.framework
      - sdk: QuartzCore.framework
      - sdk: UIKit.framework
      # Rust's standard library.
      - sdk: libiconv.tbd
      # OpenCV.
      - sdk: Accelerate.framework
      - sdk: CoreImage.framework
      - sdk: ImageIO.framework
      - sdk: libc++.tbd
      - sdk: libz.tbd
