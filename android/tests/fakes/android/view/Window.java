package android.view;

public class Window {
    public int flags;

    public void setFlags(int values, int mask) { flags = flags & ~mask | values & mask; }
    public View getDecorView() { return new View(); }
    public void setDecorFitsSystemWindows(boolean fits) { android.os.Build.requireApiLevel(30); }
    public WindowInsetsController getInsetsController() { return new WindowInsetsController(); }
}
