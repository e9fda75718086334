//! The iOS entry point, called by `main` in `ios/Sources/main.m`.

/// winit starts UIKit from here, on the main thread, and UIKit never returns.
#[allow(unsafe_code, reason = "main.m links to this symbol")]
// SAFETY: No other symbol in the app is named `picnic_play`.
#[unsafe(no_mangle)]
extern "C" fn picnic_play() {
    // The home directory is the app's container, and the Files app shows its `Documents` directory.
    let documents = std::env::home_dir().map(|home| home.join("Documents"));
    let instructions = picnic_locale::message!(
        "Put a story's .picnic file in the Files app, under Picnic. Then start Picnic again."
    );
    let pack_directory = documents.map(|path| (path, instructions));
    crate::play_built_in(picnic_platform::ios::create_device(), pack_directory);
}
