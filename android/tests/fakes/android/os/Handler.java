package android.os;

/** Runs posted tasks immediately, and delayed tasks never. */
public class Handler {
    public Handler(Looper looper) {}
    public boolean post(Runnable task) { task.run(); return true; }
    public boolean postDelayed(Runnable task, long delayMilliseconds) { return true; }
    public void removeCallbacks(Runnable task) {}
}
