package android.view;

public interface WindowInsets {
    class Type {
        public static int systemBars() { return 0; }
        public static int displayCutout() { return 0; }
    }

    android.graphics.Insets getInsets(int types);
    DisplayCutout getDisplayCutout();
}
