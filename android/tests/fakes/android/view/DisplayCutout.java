package android.view;

public interface DisplayCutout {
    int getSafeInsetLeft();
    int getSafeInsetTop();
    int getSafeInsetRight();
    int getSafeInsetBottom();
}
