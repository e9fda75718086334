package android.window;

public class OnBackInvokedDispatcher {
    public static final int PRIORITY_DEFAULT = 0;

    private Runnable callback;

    public void registerOnBackInvokedCallback(int priority, Runnable callback) {
        this.callback = callback;
    }

    /** Performs Back in an app that targets API 36. Returns true if the system leaves the app. */
    public boolean performBack() {
        if (android.os.Build.VERSION.SDK_INT < 36) {
            // Back is a key event, and winit marks it as handled.
            return false;
        }
        if (callback == null) {
            return true;
        }
        callback.run();
        return false;
    }
}
