package android.app;

import android.content.Intent;
import android.media.AudioManager;
import android.os.Bundle;
import android.view.Window;
import android.view.WindowManager;
import android.window.OnBackInvokedDispatcher;

public class NativeActivity {
    private final AudioManager audioManager = new AudioManager();
    public final OnBackInvokedDispatcher backDispatcher = new OnBackInvokedDispatcher();
    private final Window window = new Window();

    public OnBackInvokedDispatcher getOnBackInvokedDispatcher() {
        android.os.Build.requireApiLevel(33);
        return backDispatcher;
    }

    public <T> T getSystemService(Class<T> type) { return type.cast(audioManager); }
    public Window getWindow() { return window; }
    public WindowManager getWindowManager() { return new WindowManager(); }
    public String getPackageName() { return "org.picnic.bears"; }
    public int checkSelfPermission(String permission) { return 0; }
    public boolean shouldShowRequestPermissionRationale(String permission) { return false; }
    public void requestPermissions(String[] permissions, int request) {}
    public void startActivity(Intent intent) {}
    public void setVolumeControlStream(int stream) {}
    public void onWindowFocusChanged(boolean hasFocus) {}
    public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {}
    protected void onCreate(Bundle state) {}
    protected void onResume() {}
    protected void onPause() {}
    protected void onDestroy() {}
}
