#import "SceneDelegate.h"

// These are set in either order. In the background, the system may replace the scene with a new one.
static __weak UIWindow *playerWindow;
static __weak UIWindowScene *connectedScene;

static void attachWindowToScene(void) {
    UIWindow *window = playerWindow;
    UIWindowScene *scene = connectedScene;
    if (window == nil || scene == nil || window.windowScene == scene) {
        return;
    }
    window.windowScene = scene;
    window.frame = scene.coordinateSpace.bounds;
    [window makeKeyAndVisible];
}

@implementation SceneDelegate

+ (void)observeWindowVisibility {
    [NSNotificationCenter.defaultCenter addObserver:self
                                           selector:@selector(windowDidBecomeVisible:)
                                               name:UIWindowDidBecomeVisibleNotification
                                             object:nil];
}

+ (void)windowDidBecomeVisible:(NSNotification *)notification {
    UIWindow *window = notification.object;
    // Ignore UIKit's own windows.
    if ([window isKindOfClass:NSClassFromString(@"WinitUIWindow")]) {
        playerWindow = window;
        // Match the launch screen's colour until the first frame is rendered.
        window.rootViewController.view.backgroundColor = [UIColor colorNamed:@"Sky"];
        attachWindowToScene();
    }
}

- (void)scene:(UIScene *)scene
    willConnectToSession:(UISceneSession *)session
                 options:(UISceneConnectionOptions *)options {
    // Info.plist names this class only for the application's window scene.
    connectedScene = (UIWindowScene *)scene;
    attachWindowToScene();
}

- (void)sceneDidDisconnect:(UIScene *)scene {
    if (connectedScene == scene) {
        connectedScene = nil;
    }
}

@end
