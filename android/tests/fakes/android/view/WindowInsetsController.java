package android.view;

public class WindowInsetsController {
    public static final int BEHAVIOR_SHOW_TRANSIENT_BARS_BY_SWIPE = 2;

    public void setSystemBarsBehavior(int behavior) {}
    public void hide(int types) {}
}
