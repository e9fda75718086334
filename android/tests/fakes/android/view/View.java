package android.view;

import java.util.function.BiFunction;

public class View {
    public static final int SYSTEM_UI_FLAG_IMMERSIVE_STICKY = 0, SYSTEM_UI_FLAG_FULLSCREEN = 0,
            SYSTEM_UI_FLAG_HIDE_NAVIGATION = 0, SYSTEM_UI_FLAG_LAYOUT_FULLSCREEN = 0,
            SYSTEM_UI_FLAG_LAYOUT_HIDE_NAVIGATION = 0;

    public void setSystemUiVisibility(int flags) {}
    public void setOnApplyWindowInsetsListener(BiFunction<View, WindowInsets, WindowInsets> listener) {}
    public WindowInsets onApplyWindowInsets(WindowInsets insets) { return insets; }
}
