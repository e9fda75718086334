#import "SceneDelegate.h"

// In app/launcher/src/ios.rs. It calls UIApplicationMain, through winit.
void picnic_play(void);

int main(void) {
    @autoreleasepool {
        [SceneDelegate observeWindowVisibility];
        picnic_play();
    }
    // UIApplicationMain never returns, so reaching this line means that the story failed to load.
    return EXIT_FAILURE;
}
