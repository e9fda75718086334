package android.view;

public class WindowManager {
    public static class LayoutParams {
        public static final int FLAG_KEEP_SCREEN_ON = 128;
    }

    public static class Display {
        public int getRotation() { return 0; }
    }

    public Display getDefaultDisplay() { return new Display(); }
}
