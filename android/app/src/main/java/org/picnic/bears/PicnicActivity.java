package org.picnic.bears;

import android.Manifest;
import android.app.NativeActivity;
import android.content.ActivityNotFoundException;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.graphics.Insets;
import android.media.AudioManager;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.os.ConditionVariable;
import android.os.Handler;
import android.os.LocaleList;
import android.os.Looper;
import android.os.Process;
import android.provider.Settings;
import android.util.Log;
import android.view.DisplayCutout;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowInsetsController;
import android.view.WindowManager;
import android.window.OnBackInvokedDispatcher;

/**
 * Exposes state that NativeActivity does not forward, and runs operations that need the UI thread.
 *
 * <p>The public methods that override nothing are called through JNI on the Rust thread, by
 * app/platform/src/android/sys/activity.rs. Most run every frame, so they read a cached field.
 */
public final class PicnicActivity extends NativeActivity {
    private static final String CAMERA = Manifest.permission.CAMERA;
    private static final long POLL_INTERVAL_MILLISECONDS = 200;
    /** Shorter than the 500 ms that Android allows an activity for pausing. */
    private static final long PAUSE_TIMEOUT_MILLISECONDS = 400;

    private static boolean wasCreated;

    private final Handler handler = new Handler(Looper.getMainLooper());
    private final Runnable pollTask = this::pollDeviceState;
    private final ConditionVariable pauseObserved = new ConditionVariable();
    private volatile AudioFocus audioFocus;
    private volatile boolean isResumed;
    private volatile boolean hasFocus;
    private volatile boolean isOnCall;
    private volatile boolean isCameraGranted;
    private volatile boolean isPermissionRequestPending;
    private volatile int rotation;
    private volatile int[] insets = new int[4];

    public boolean isInForeground() {
        if (!isResumed) {
            pauseObserved.open();
            return false;
        }
        return hasFocus && !isOnCall && !audioFocus.isInterrupted();
    }

    /** Returns the display rotation in multiples of 90 degrees. */
    public int getRotation() {
        return rotation;
    }

    /** Returns the user's languages, most preferred first, as comma-separated BCP 47 tags. */
    public String getLanguageTags() {
        return LocaleList.getDefault().toLanguageTags();
    }

    /** Returns the safe-area inset in pixels of {@code edge}: 0 left, 1 top, 2 right, 3 bottom. */
    public int getInset(int edge) {
        return insets[edge];
    }

    /** Holds the wake lock and the audio focus while {@code isPlaying} is true. */
    public void setPlaying(boolean isPlaying) {
        int flag = WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON;
        handler.post(() -> {
            getWindow().setFlags(isPlaying ? flag : 0, flag);
            audioFocus.setPlaying(isPlaying);
        });
    }

    public boolean isCameraGranted() {
        return isCameraGranted;
    }

    public boolean isPermissionRequestPending() {
        return isPermissionRequestPending;
    }

    public boolean canRequestPermissionAgain() {
        return shouldShowRequestPermissionRationale(CAMERA);
    }

    public void requestCameraPermission() {
        isPermissionRequestPending = true;
        launchSystemScreen(() -> requestPermissions(new String[] {CAMERA}, 0));
    }

    public void openSettings() {
        Uri uri = Uri.fromParts("package", getPackageName(), null);
        launchSystemScreen(() ->
                startActivity(new Intent(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, uri)));
    }

    @Override
    protected void onCreate(Bundle state) {
        if (wasCreated) {
            // The previous activity is not destroyed yet. Android relaunches in a new process.
            killProcess();
        }
        wasCreated = true;
        audioFocus = new AudioFocus(getSystemService(AudioManager.class));
        // super.onCreate starts the Rust thread, which queries the permission immediately.
        readPermission();
        super.onCreate(state);
        setVolumeControlStream(AudioManager.STREAM_MUSIC);
        ignoreBackGesture();
        getWindow().getDecorView().setOnApplyWindowInsetsListener((view, windowInsets) -> {
            insets = computeSafeInsets(windowInsets);
            return view.onApplyWindowInsets(windowInsets);
        });
    }

    @Override
    protected void onResume() {
        // The permission dialog pauses the activity, so any request has finished by now.
        finishPermissionRequest();
        isResumed = true;
        pollDeviceState();
        super.onResume();
    }

    @Override
    protected void onPause() {
        // winit may run no frames after the pause event, and the camera is released during a frame.
        // Block until one frame has observed the pause.
        pauseObserved.close();
        isResumed = false;
        handler.removeCallbacks(pollTask);
        pauseObserved.block(PAUSE_TIMEOUT_MILLISECONDS);
        super.onPause();
    }

    @Override
    public void onWindowFocusChanged(boolean hasFocus) {
        this.hasFocus = hasFocus;
        if (hasFocus) {
            readPermission();
            audioFocus.clearInterruption();
            hideSystemBars();
        }
        super.onWindowFocusChanged(hasFocus);
    }

    @Override
    public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
        finishPermissionRequest();
    }

    /** NativeActivity would block indefinitely on winit, which ignores this event (winit#4303). */
    @Override
    protected void onDestroy() {
        killProcess();
        super.onDestroy();
    }

    /** winit's event loop runs only once in a process. */
    private static void killProcess() {
        Process.killProcess(Process.myPid());
    }

    /** Runs {@code launch}, which opens a system screen that a child's profile may restrict. */
    private void launchSystemScreen(Runnable launch) {
        handler.post(() -> {
            try {
                launch.run();
            } catch (ActivityNotFoundException | SecurityException error) {
                Log.w("picnic", "failed to launch the permission dialog or app settings", error);
                finishPermissionRequest();
            }
        });
    }

    /**
     * A child's grip triggers Back by accident. Up to Android 15 it is a key, which winit consumes.
     * From Android 16 it leaves the app, unless a callback is registered.
     */
    private void ignoreBackGesture() {
        if (Build.VERSION.SDK_INT >= 36) {
            getOnBackInvokedDispatcher()
                    .registerOnBackInvokedCallback(OnBackInvokedDispatcher.PRIORITY_DEFAULT, () -> {});
        }
    }

    private void readPermission() {
        isCameraGranted = checkSelfPermission(CAMERA) == PackageManager.PERMISSION_GRANTED;
    }

    private void finishPermissionRequest() {
        readPermission();
        isPermissionRequestPending = false;
    }

    /** Polls for incoming calls and 180-degree rotations, which send an activity no event. */
    @SuppressWarnings("deprecation") // getDisplay needs API 30.
    private void pollDeviceState() {
        int mode = getSystemService(AudioManager.class).getMode();
        isOnCall = mode == AudioManager.MODE_RINGTONE || mode == AudioManager.MODE_IN_CALL;
        rotation = getWindowManager().getDefaultDisplay().getRotation();
        handler.postDelayed(pollTask, POLL_INTERVAL_MILLISECONDS);
    }

    @SuppressWarnings("deprecation") // The insets controller needs API 30.
    private void hideSystemBars() {
        if (Build.VERSION.SDK_INT >= 30) {
            getWindow().setDecorFitsSystemWindows(false);
            WindowInsetsController controller = getWindow().getInsetsController();
            controller.setSystemBarsBehavior(
                    WindowInsetsController.BEHAVIOR_SHOW_TRANSIENT_BARS_BY_SWIPE);
            controller.hide(WindowInsets.Type.systemBars());
        } else {
            getWindow().getDecorView().setSystemUiVisibility(View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY
                    | View.SYSTEM_UI_FLAG_FULLSCREEN
                    | View.SYSTEM_UI_FLAG_HIDE_NAVIGATION
                    | View.SYSTEM_UI_FLAG_LAYOUT_FULLSCREEN
                    | View.SYSTEM_UI_FLAG_LAYOUT_HIDE_NAVIGATION);
        }
    }

    private static int[] computeSafeInsets(WindowInsets windowInsets) {
        if (Build.VERSION.SDK_INT >= 30) {
            int types = WindowInsets.Type.displayCutout() | WindowInsets.Type.systemBars();
            Insets edges = windowInsets.getInsets(types);
            return new int[] {edges.left, edges.top, edges.right, edges.bottom};
        }
        if (Build.VERSION.SDK_INT >= 28 && windowInsets.getDisplayCutout() != null) {
            DisplayCutout cutout = windowInsets.getDisplayCutout();
            return new int[] {
                cutout.getSafeInsetLeft(), cutout.getSafeInsetTop(),
                cutout.getSafeInsetRight(), cutout.getSafeInsetBottom(),
            };
        }
        return new int[4];
    }
}
