package android.os;

public class ConditionVariable {
    public void open() {}
    public void close() {}
    public boolean block(long timeoutMilliseconds) { return true; }
}
