#import <UIKit/UIKit.h>

// An app built with the iOS 27 SDK must have a scene, and a window outside it is never shown.
// winit 0.30 does not support scenes (winit#4224), so this attaches its window to the app's scene.
// winit still receives the application's life-cycle notifications, which UIKit also posts with scenes.
@interface SceneDelegate : UIResponder <UIWindowSceneDelegate>

// Call before winit starts. No API lists windows without a scene, so this observes their visibility.
+ (void)observeWindowVisibility;

@end
